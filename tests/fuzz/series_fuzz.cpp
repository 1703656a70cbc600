#include "formats/observed.hpp"
#include "fuzz/fuzzing.hpp"

void ddbcap::fuzz::try_input(const std::string& bytes) {
  const SourcePtr file = decode("series", bytes, Quoting::allowed);
  attempt([&] {
    const double hottest = read_insights_report(file).hottest.value;
    require(hottest >= 0 && hottest <= 1, "the hottest key has a share of the traffic");
  });

  // The length picks the options, so that a real file stays a valid input.
  const SeriesOptions options = bytes.size() % 2 == 0 ? SeriesOptions{}
                                                      : SeriesOptions{.values = SeriesValues::sum,
                                                                      .gaps = Gaps::zero,
                                                                      .timezone = "America/New_York",
                                                                      .dates = DateOrder::day_first};
  Observed observed;
  observe(accept_as(Role::series, file), {.series = options}, observed);
  const std::vector<RawSeries>& series = observed.series;
  attempt([&] { select_shape(series, options); });
  SeriesFinder(series).consumed(options, {{.name = "orders"}, "", Dimension::write});
}
