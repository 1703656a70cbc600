#include <cmath>

#include "fuzz/fuzzing.hpp"
#include "input/clock.hpp"
#include "input/cron.hpp"
#include "input/quantity.hpp"
#include "input/timestamp.hpp"

void ddbcap::fuzz::try_input(const std::string& bytes) {
  constexpr std::int64_t k_before_clocks_change = 1'804'896'000 / 60;  // 2027-03-13
  const Node node = Node::scalar(bytes);
  const auto amount = [](auto parse) {
    attempt([&] {
      const double value = parse();
      require(std::isfinite(value) && value >= 0, "a quantity is finite and not negative");
    });
  };
  amount([&] { return parse_count(node); });
  amount([&] { return parse_size(node).value; });
  amount([&] { return parse_duration(node).count(); });
  amount([&] { return parse_share(node).value; });
  amount([&] { return parse_ratio(node); });
  amount([&] { return parse_factor(node); });
  amount([&] { return parse_dollars(node).value; });
  amount([&] { return parse_rate(node, k_day * 30).value; });
  amount([&] { return parse_growth(node); });
  attempt([&] { parse_flag(node); });
  attempt([&] { parse_moment(node, k_before_clocks_change); });
  attempt([&] { TimestampReader("Europe/Berlin", DateOrder::day_first).read(bytes); });

  constexpr int k_minutes = 3 * k_minutes_per_day;
  const Cron cron(Node::scalar(cron_fields(bytes)));
  for (const int minute : cron.minutes_in({k_before_clocks_change, k_minutes}, "America/New_York"))
    require(minute >= 0 && minute < k_minutes, "a schedule fires within the window");
}
