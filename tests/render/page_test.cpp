#include "support/catch.hpp"
#include "support/documents.hpp"

namespace ddbcap::doc {
namespace {

using test::count_of;

TEST_CASE("page: a name adds no element and ends no attribute, wherever it stands") {
  const std::string tame = to_html(test::document_of("just_as_long_as"));
  const std::string hostile = to_html(test::document_of("\"></script><b>&"));
  for (const char* syntax : {"<", ">"}) CHECK(count_of(hostile, syntax) == count_of(tame, syntax));
  CHECK(!test::has(hostile, "\"&gt;&lt;/script"));
  CHECK(test::has(hostile, R"(<p class="verdict bad">&quot;&gt;&lt;/script&gt;&lt;b&gt;&amp;</p>)"));
  CHECK(test::has(hostile, "default-src 'none'"));
}

TEST_CASE("page: a tick, a note and a fold's summary stay text") {
  const std::string html =
      to_html({.blocks = {Fold{"<b>", true},
                          LineChart{.lines = {{"demand", {1, 2}}}, .ticks = {{0, "<b>"}}, .note = "<b>"}}});
  CHECK(count_of(html, "&lt;b&gt;") == 3);
  CHECK(!test::has(html, "<b>"));
}

TEST_CASE("page: commands are folded away, and a fold ends at the next") {
  CHECK_HAS(
      to_html({.blocks = {List{{{.text = "Do", .commands = {"a", "b"}}}}}}),
      "<details><summary>Commands</summary><pre><code>a</code></pre><pre><code>b</code></pre></details>");
  const std::string html =
      to_html({.blocks = {Fold{"One", true}, Heading{"in"}, Fold{"Two"}, Heading{"out", true}}});
  CHECK_HAS(html, "<summary>One</summary>\n<h2>in</h2>\n</details>\n<h3>out</h3>\n</main>");
}

TEST_CASE("page: a long chart is thinned and keeps its peak") {
  LineChart chart{.lines = {{"demand", std::vector(500'000, 1.0)}}};
  chart.lines[0].values[123'457] = 4321;
  const std::string html = to_html({.blocks = {chart}});
  CHECK(html.size() < 60'000);
  CHECK(count_of(html, "\n4,321\n") == 1);
}

TEST_CASE("page: bars and the limit are drawn to one scale") {
  // The axis runs to 2,500 in steps of 500.
  const std::string html =
      to_html({.blocks = {BarChart{"Keys", "units", {{"hot", 2400, "2,400", Tone::bad}}, 1000}}});
  CHECK(test::has(html, R"(<rect class="bad" x="0.00%" width="96.00%")"));
  CHECK(test::has(html, R"(<line class="limit" x1="40.00%")"));
}

}  // namespace
}  // namespace ddbcap::doc
