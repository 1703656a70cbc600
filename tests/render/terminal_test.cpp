#include <absl/strings/str_split.h>

#include "model/text.hpp"
#include "render/markup.hpp"
#include "support/catch.hpp"
#include "support/documents.hpp"

namespace ddbcap::doc {
namespace {

using test::has;
using test::repeated;
using Lines = std::vector<std::string>;

Lines lines_of(const std::string& text) {
  return absl::StrSplit(text, '\n', absl::SkipEmpty());
}

std::string text_of(Block block) {
  return to_text({.blocks = {std::move(block)}}, false);
}

TEST_CASE("terminal: whatever the names, lines fit 80 columns and hold no control character") {
  for (const std::string& name : {std::string(), repeated("x", 300), repeated("注文", 70),
                                  repeated("a word ", 40), repeated("\x1b[2J\r\n\t\xff", 30)}) {
    Document document = test::document_of(name);
    for (Block& block : document.blocks) {
      if (auto* list = std::get_if<List>(&block))
        list->entries[0].commands.clear();  // their words stay whole
    }
    for (const std::string& line : lines_of(to_text(document, false))) {
      INFO(line);
      CHECK(display_width(line) <= 80);
      CHECK(printable(line) == line);
    }
  }
}

TEST_CASE("terminal: colour adds styles and changes nothing else") {
  const Document document = test::document_of("place-order");
  std::string coloured = to_text(document, true);
  CHECK(has(coloured, "\x1b[1;31m"));
  for (std::size_t at = 0; (at = coloured.find('\x1b')) != std::string::npos;)
    coloured.erase(at, coloured.find('m', at) - at + 1);
  CHECK(coloured == to_text(document, false));
}

TEST_CASE("terminal: text breaks at spaces, then at a name's joints, then anywhere") {
  CHECK(wrap("one two three", 7) == Lines{"one two", "three"});
  CHECK(wrap("orders/by-status", 9) == Lines{"orders/", "by-status"});
  CHECK(wrap("注文注文注", 5) == Lines{"注文", "注文", "注"});
}

TEST_CASE("terminal: a table aligns by columns on the screen, and marks a row without colour") {
  const Table table{{{"Name"}, {"Cost", true}}, {{"注文", "$1.00"}, {"carts", "$20.00"}, {"short"}}, 1};
  CHECK(lines_of(text_of(table)) ==
        Lines{"  Name     Cost", "  注文    $1.00", "> carts  $20.00", "  short"});
}

TEST_CASE("terminal: a wide table keeps its numbers whole, however many there are") {
  for (int numbers = 1; numbers < 12; ++numbers) {
    Table table{{{"Name"}}, {{repeated("name-", 30)}}};
    for (int i = 0; i < numbers; ++i) {
      table.columns.push_back({"A long title", true});
      table.rows[0].emplace_back("1,234,567 B");
    }
    const std::string text = text_of(table);
    CHECK(test::count_of(text, "1,234,567 B") == numbers);
    CHECK(test::count_of(text, "name-") == 30);
    for (const std::string& line : lines_of(text)) CHECK(display_width(line) <= 80);
  }
}

TEST_CASE("terminal: a command breaks only where a shell parts words") {
  CHECK(wrap_command(R"(aws --name 'a b c d e' "f \" g h i j" k\ l)", 16) ==
        Lines{"aws --name \\", "  'a b c d e' \\", R"(  "f \" g h i j" \)", "  k\\ l"});
  CHECK(wrap_command("aws update --table orders", 20) == Lines{"aws update \\", "  --table orders"});
  CHECK(wrap_command("run # it's the night before", 14) == Lines{"run", "# it's the", "# night before"});
  const std::string word = repeated("w", 80);
  CHECK(lines_of(text_of(List{{{.text = "Do", .commands = {"aws " + word}}}})).back() == word);
  CHECK(
      lines_of(text_of(List{{{.text = "Do", .commands = {"aws w" + word}}}})).back().ends_with(" w" + word));
}

TEST_CASE("terminal: a long command is given whole") {
  CHECK(has(text_of(List{{{.text = "Do", .commands = {repeated("x", 500)}}}}), repeated("x", 500)));
}

TEST_CASE("terminal: a label begins under its tick, and one without room is dropped") {
  const LineChart chart{.lines = {{"demand", std::vector(140, 1.0)}},
                        .in_terminal = true,
                        .ticks = {{0, "Mon"}, {4, "crowded"}, {20, "Tue"}, {138, "late"}}};
  const Lines lines = lines_of(text_of(chart));
  CHECK(lines.at(8) == "       0 └┬" + repeated("─", 9) + "┬" + repeated("─", 59));
  CHECK(lines.at(9) == repeated(" ", 10) + "Mon       Tue");
}

TEST_CASE("terminal: a level line keeps its row where demand crosses it") {
  const LineChart chart{.lines = {{"demand", {100, 400, 800}}, {"capacity", {400, 400, 400}}},
                        .in_terminal = true};
  const Lines lines = lines_of(text_of(chart));
  for (int row = 0; row < 8; ++row) CHECK((has(lines[row], "─") || has(lines[row], "_")) == (row == 4));
}

TEST_CASE("terminal: the plot keeps a peak of one point and flags it in the same column") {
  constexpr std::size_t k_points = 7000;  // 100 for each column
  LineChart chart{
      .x_labels = Lines(k_points, "-"),
      .lines = {{"demand", std::vector(k_points, 100.0)}, {"capacity", std::vector(k_points, 400.0)}},
      .flagged = std::vector<bool>(k_points),
      .flag_name = "throttled",
      .in_terminal = true};
  chart.lines[0].values[3050] = 800;
  chart.flagged[3050] = true;
  chart.x_labels.front() = "first";
  chart.x_labels[k_points / 2] = "middle";
  chart.x_labels.back() = "last";
  const Lines lines = lines_of(text_of(chart));
  REQUIRE(lines.size() == 12);  // eight rows of 100, the axis, flags, labels and the legend
  CHECK(lines[0] == "     800 ┤" + repeated(" ", 30) + "█");
  CHECK(lines[4] == "     400 ┤" + repeated("─", 70));
  CHECK(lines[7] == "         │" + repeated("█", 70));
  CHECK(lines[9] == repeated(" ", 40) + "^");
  CHECK(Lines(absl::StrSplit(lines[10], ' ', absl::SkipEmpty())) == Lines{"first", "middle", "last"});
  CHECK(has(lines[11], "^ throttled"));
  chart.in_terminal = false;
  CHECK(to_text({.blocks = {chart, Fold{"detail"}, BarChart{.bars = {{"a", 1}}}}}, false).empty());
}

}  // namespace
}  // namespace ddbcap::doc
