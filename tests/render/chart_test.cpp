#include "render/chart.hpp"

#include <cmath>
#include <limits>

#include "support/catch.hpp"

namespace ddbcap::doc {
namespace {

using test::has;

TEST_CASE("chart: thinning keeps a peak, its label, its flag and its mark together, wherever they are") {
  for (std::size_t peak = 0; peak < 100; ++peak) {
    LineChart chart{.x_labels = std::vector<std::string>(100),
                    .lines = {{"demand", std::vector(100, 1.0)}},
                    .flagged = std::vector<bool>(100),
                    .marks = {{peak, 9, "top"}}};
    chart.lines[0].values[peak] = 9;
    chart.x_labels[peak] = "then";
    chart.flagged[peak] = true;
    const LineChart thin = resampled(chart, 7);
    const std::size_t at = thin.marks.at(0).index;
    CHECK(thin.lines[0].values.at(at) == 9);
    CHECK(thin.x_labels.at(at) == "then");
    CHECK(thin.flagged.at(at));
  }
}

TEST_CASE("chart: an axis has round ticks and covers its values") {
  const Axis axis({0, 930}, 5);  // 930 / 5 = 186, and the next round step is 200
  CHECK(axis.steps() == 5);
  CHECK(axis.tick(1) == 200);
  CHECK(axis.fraction(250) == 0.25);
  CHECK(Axis({-30, 70}, 5).tick(0) == -40);
  CHECK(Axis({0, 0}, 5).fraction(0) == 0);
  for (int power = -40; power < 60; ++power) {
    const double high = std::pow(1.7, power);
    const Axis any({0, high}, 5);
    CHECK(any.steps() <= 5);
    CHECK(any.tick(any.steps()) >= high * (1 - 1e-9));
    CHECK(any.tick(any.steps() - 1) < high);
  }
  CHECK(tick_label(2500) == "2.5k");
  CHECK(tick_label(4e7) == "40M");
}

TEST_CASE("chart: empty, ragged and infinite data is safe in every renderer") {
  constexpr double k_infinity = std::numeric_limits<double>::infinity();
  constexpr double k_huge = std::numeric_limits<double>::max();
  Document document;
  for (const std::vector<double>& values :
       {std::vector<double>{}, {0}, {5, -5}, {std::nan(""), k_infinity, 1}, {k_huge, -k_huge}, {1e-320}}) {
    document.add(LineChart{.x_labels = {"a"},
                           .lines = {{"one", values}, {"two", {}}},
                           .flagged = {true},
                           .marks = {{99, 1, "lost"}, {0, k_infinity, "lost"}},
                           .in_terminal = true,
                           .ticks = {{99, "lost"}}});
    BarChart bars{.limit = k_infinity};
    for (const double value : values) bars.bars.push_back({"bar", value});
    document.add(bars);
  }
  document.add(LineChart{.in_terminal = true});
  const std::string html = to_html(document);
  for (const std::string& text :
       {to_text(document, false), to_markdown(document), html.substr(html.find("<body>"))}) {
    for (const char* word : {"nan", "inf", "lost"}) CHECK(!has(text, word));
  }
}

}  // namespace
}  // namespace ddbcap::doc
