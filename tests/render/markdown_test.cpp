#include "render/markup.hpp"
#include "support/catch.hpp"
#include "support/documents.hpp"

namespace ddbcap::doc {
namespace {

using test::count_of;
using test::has;
using test::repeated;

Table table_of(const std::string& name, int rows) {
  return {{{"Name"}}, std::vector(rows, std::vector{name + repeated(".", 80)})};
}

TEST_CASE("markdown: ordinary names and amounts are left as they are") {
  for (const char* text : {"place-order", "orders/by-status", "order_items", "$1,234.50 to $2,000.00 (+12%)",
                           "-$5.00", "day 12 10:00:00", "cost: 2.5 KB"}) {
    CHECK(markdown_text(text) == text);
  }
}

TEST_CASE("markdown: syntax is escaped, and references are broken by a zero-width space") {
  const std::vector<std::pair<const char*, const char*>> cases = {
      {"a|b`c`\\", R"(a\|b\`c\`\\)"},
      {"*a* _b_ ~c~", R"(\*a\* \_b\_ \~c\~)"},
      {"![a](b)", R"(!\[a\](b))"},
      {"<b>&amp;", "&lt;b>&amp;amp;"},
      {"a\n# b", R"(a \# b)"},
      {"    - a", R"(\- a)"},
      {"> a", R"(\> a)"},
      {"12. a", R"(12\. a)"},
      {"$x$", "<span>$</span>x<span>$</span>"},
      {"@team", "@&#8203;team"},
      {"#12 GH-3", R"(\#&#8203;12 GH-&#8203;3)"},
      {"::error", ":&#8203;:error"},
      {":smile:", ":&#8203;smile:"},
      {"http://a www.b", "http:&#8203;//a www&#8203;.b"}};
  for (const auto& [text, expected] : cases) CHECK(markdown_text(text) == expected);
  CHECK(markdown_text("*<b>", Within::html) == "*&lt;b>");
}

TEST_CASE("markdown: the marker comes first and cannot end its comment") {
  CHECK(to_markdown({.title = "T", .marker = "ddbcap check app/w.yaml"}) ==
        "<!-- ddbcap check app/w.yaml -->\n## T\n");
  CHECK(to_markdown({.marker = "a-->\nb"}) == "<!-- a-%2D%3E%0Ab -->\n");
}

TEST_CASE("markdown: the lead and the marked row are bold, and each fold closes the one before") {
  const std::string text =
      to_markdown({.blocks = {Paragraph{"Go.", Tone::good, true}, Fold{"One"},
                              Table{{{"A"}, {"B", true}}, {{"x", "1"}, {"y"}}, 1}, Fold{"Two"}}});
  CHECK(
      text ==
      "**Go.**\n\n<details>\n<summary>One</summary>\n\n| A | B |\n| --- | ---: |\n| x | 1 |\n| **y** |  |\n\n"
      "</details>\n\n<details>\n<summary>Two</summary>\n\n</details>\n");
}

TEST_CASE("markdown: a command is folded away, and cannot close its fence") {
  CHECK(to_markdown({.blocks = {List{{{.text = "Run", .commands = {"a\n````"}}}, true}}}) ==
        "1. Run\n   <details><summary>Command</summary>\n\n   `````sh\n   a ````\n   `````\n   </details>\n");
}

TEST_CASE("markdown: a chart is the terminal's, in a fence that its title cannot close") {
  LineChart chart{.title = "```", .lines = {{"demand", {1, 2}}}, .in_terminal = true};
  CHECK(to_markdown({.blocks = {chart}}) == "````text\n" + to_text({.blocks = {chart}}, false) + "````\n");
  chart.in_terminal = false;
  CHECK(to_markdown({.blocks = {chart}}).empty());
}

TEST_CASE("markdown: a long report loses detail first, closes its folds and says what went") {
  Document document{.marker = "m", .blocks = {Paragraph{"Verdict", Tone::bad, true}}};
  SECTION("long detail") {
    document.blocks.insert(document.blocks.end(), {table_of("main", 300), Fold{"More"},
                                                   table_of("detail", 900), Paragraph{"The end"}});
    const std::string text = to_markdown(document);
    CHECK(count_of(text, "| main") == 300);
    CHECK(has(text, "_" + std::to_string(900 - count_of(text, "| detail")) + " more cut._"));
    CHECK(has(text, "The end"));
    CHECK(text.size() > 60'000 - 100);  // within a row of the limit
  }
  SECTION("many folds") {
    for (int i = 0; i < 500; ++i)
      document.blocks.insert(document.blocks.end(), {Fold{"More"}, table_of("detail", 9)});
  }
  SECTION("a long table above the findings") {
    document.blocks.insert(document.blocks.end(), {table_of("main", 5000), List{{{.text = "A finding"}}},
                                                   Fold{"More"}, table_of("detail", 9)});
    CHECK_HAS(to_markdown(document), "A finding");
    CHECK(!has(to_markdown(document), "| detail"));
  }
  SECTION("huge names") {
    for (const Block& block : test::document_of(repeated("$", 100'000)).blocks) document.add(block);
  }
  const std::string text = to_markdown(document);
  CHECK(text.size() < 60'000);
  CHECK(text.starts_with("<!-- m -->\n\n**Verdict**"));
  CHECK(count_of(text, "<details>") == count_of(text, "</details>"));
  CHECK(has(text, "was cut to fit"));
}

}  // namespace
}  // namespace ddbcap::doc
