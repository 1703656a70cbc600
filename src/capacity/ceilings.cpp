#include "capacity/ceilings.hpp"

#include <algorithm>
#include <cmath>

#include "capacity/autoscaling.hpp"

namespace ddbcap {
namespace {

float excess(double demand, double ceiling) {
  return demand > ceiling * (1 + k_float_slack) ? static_cast<float>(demand - ceiling) : 0;
}

}  // namespace

Series above(const Series& demand, double ceiling) {
  if (excess(peak_of(demand), ceiling) == 0) return {};
  Series shortage(demand.size());
  std::ranges::transform(demand, shortage.begin(), [&](float units) { return excess(units, ceiling); });
  return shortage;
}

Series outrunning_growth(const Series& demand, double warm, double cap, const Window& window) {
  if (excess(std::min(peak_of(demand), cap), warm) == 0) return {};
  constexpr int k_lag = service::k_on_demand_growth_minutes;
  Series shortage(window.minutes);
  std::vector<double> served(window.minutes);
  const auto offered = [&](int t) { return std::min<double>(value_at(demand, t), cap); };
  double ceiling = warm;
  bool any = false;
  for (int t = 0; t < window.minutes; ++t) {
    if (t >= k_lag) ceiling = std::max(ceiling, service::k_on_demand_growth * served[t - k_lag]);
    served[t] = std::min(offered(t), ceiling);
    if (excess(offered(t), ceiling) == 0) continue;
    shortage[t] = excess(value_at(demand, t), ceiling);
    any = true;
  }
  return any ? shortage : Series{};
}

Series waiting_for_splits(const Series& load, const KeyRange& range, const Window& window) {
  double ceiling = range.limit * (range.rotation ? 1 : capacity_for(range.seen, range.limit));
  if (excess(peak_of(load), ceiling) == 0) return {};
  Series shortage(window.minutes);
  int hot_minutes = 0;
  for (int t = 0; t < window.minutes; ++t) {
    if (range.rotation && (window.start + t) % *range.rotation == 0) ceiling = range.limit;
    shortage[t] = excess(value_at(load, t), ceiling);
    hot_minutes = shortage[t] > 0 ? hot_minutes + 1 : 0;
    if (hot_minutes == 0 || hot_minutes < range.split_time) continue;
    ceiling += range.limit;
    hot_minutes = 0;
  }
  return shortage;
}

Series back_pressure(const Series& table_writes, const Series& index_writes, const Series& index_shortage) {
  if (index_shortage.empty()) return {};
  Series shortage(std::max({table_writes.size(), index_writes.size(), index_shortage.size()}));
  for (int t = 0; t < std::ssize(shortage); ++t) {
    const float refused = value_at(index_shortage, t);
    if (refused > 0)
      shortage[t] = value_at(table_writes, t) * std::min(1.0F, refused / value_at(index_writes, t));
  }
  return shortage;
}

}  // namespace ddbcap
