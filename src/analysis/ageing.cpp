#include "analysis/ageing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "analysis/demand.hpp"
#include "input/cron.hpp"
#include "input/diagnostics.hpp"

namespace ddbcap {
namespace {

class Ageing {
public:
  Ageing(const Workload& first, int months) : m_first(first), m_demand(demand_of(first)), m_factors(months) {
    for (const Curve& curve : first.curves) {
      const double at_first = launch_level(curve, 0);
      for (int m = 0; m < months; ++m)
        m_factors[m].push_back(std::pow(curve.growth, m) *
                               (at_first > 0 ? launch_level(curve, m) / at_first : 1));
    }
  }

  Workload at(int month) const {
    Workload workload = m_first;
    if (month == 0) return workload;
    workload.months_elapsed = month;
    const auto usual = std::ranges::find(m_first.curves, "default", &Curve::name);
    const double of_measured = usual == m_first.curves.end() ? 1 : std::pow(usual->growth, month);
    workload.traffic_scale *= of_measured;
    for (Curve& curve : workload.curves) {
      std::erase_if(curve.events, [](const Event& event) { return !event.every; });
      for (Event& event : curve.events) event.start = std::fmod(event.start, *event.every);
      curve.points = shifted_points(curve, month);
    }
    for (std::size_t p = 0; p < workload.patterns.size(); ++p) {
      Pattern& pattern = workload.patterns[p];
      const double factor = growth(pattern, month) / of_measured;
      pattern.rate = pattern.rate * (factor / (pattern.rate_is_peak ? m_demand.patterns[p].shape->top : 1));
      pattern.rate_is_peak = false;
      if (pattern.run) pattern.run->requests *= pattern.run->every ? factor : 0;
      if (pattern.run && pattern.run->every)
        pattern.run->start = std::fmod(pattern.run->start, *pattern.run->every);
      if (std::max(pattern.rate.value, 1.0) * workload.traffic_scale > limit::k_rate * 1000) {
        throw InputError(pattern.at,
                         fmt::format("by month {} this grows past any rate that can be planned", month + 1),
                         "forecast fewer months, or lower `growth`");
      }
    }
    for (int t = 0; t < std::ssize(workload.tables); ++t) age_table(workload.tables[t], t, month);
    return workload;
  }

private:
  std::vector<Curve::Point> shifted_points(const Curve& curve, int month) const {
    std::vector<Curve::Point> points = curve.points;
    for (Curve::Point& point : points) point.minute -= month * m_first.timeline.month_minutes;
    return points;
  }

  double launch_level(const Curve& curve, int month) const {
    return curve.points.empty() ? 1 : mean_level(shifted_points(curve, month), m_first.timeline.minutes);
  }

  double growth(const Pattern& pattern, int month) const {
    if (!pattern.curve) return 1;
    return pattern.run ? std::pow(m_first.curves[*pattern.curve].growth, month)
                       : m_factors[month][*pattern.curve];
  }

  // A type's mean count in each month up to this one. Under a TTL, what was there at first expires evenly.
  std::vector<double> counts(int table, int type, int month) const {
    std::vector<double> net(month + 1);
    each_draw(m_demand, table, [&](int p, const Draw& draw) {
      for (int m = 0; m <= month && draw.item == type; ++m) {
        net[m] += (draw.flow.inserts - draw.flow.deletes) * m_demand.patterns[p].requests_per_month() *
                  growth(m_first.patterns[p], m);
      }
    });
    const Contents::Type& held = m_demand.contents[table].types[type];
    const std::optional<Duration>& ttl = m_first.tables[table].items[type].ttl;
    const double kept = ttl ? (*ttl + m_first.planning.ttl_lag) / m_first.timeline.month() : limit::k_number;
    const double life = net[0] > 0 ? kept : limit::k_number;
    // A type that starts empty holds a one-time job's inserts already. The job runs in mid-month, on average.
    const double once =
        held.basis == Contents::Basis::starts_empty ? std::min(0.0, held.flow.once) : held.flow.once;
    std::vector<double> result;
    for (int m = 0; m <= month; ++m) {
      double count = held.count * std::max(0.0, 1 - m / life);
      if (m > 0) count += once * std::clamp(0.5 + kept - m, 0.0, 1.0);
      for (int k = 1; k <= m; ++k) {
        const double alive = std::clamp(life - (m - k), 0.0, 1.0);
        count += alive * std::lerp(net[k], net[k - 1], alive / 2);
      }
      result.push_back(std::max(0.0, count));
    }
    return result;
  }

  void age_table(Table& table, int place, int month) const {
    const Contents& first = m_demand.contents[place];
    const double scale = std::max(m_first.storage_scale, 1e-9);
    std::vector<Bytes> sizes(month + 1, first.targets[0].size);
    double items = first.targets[0].count;
    for (int i = 0; i < std::ssize(table.items); ++i) {
      const std::vector<double> count = counts(place, i, month);
      table.items[i].count = count.back() / scale;
      items += count.back() - count.front();
      for (int m = 0; m <= month; ++m)
        sizes[m] += Bytes{table.items[i].profile.size.mean()} * (count[m] - count.front());
    }
    if (first.from_description) {
      table.stored = Stored{std::max(items, 0.0) / scale, std::max(sizes.back(), Bytes{}) / scale};
      const double grown =
          first.targets[0].size.value > 0 ? std::max(0.0, sizes.back() / first.targets[0].size) : 1;
      for (Index& index : table.indexes) {
        if (index.stored) index.stored = Stored{index.stored->count * grown, index.stored->size * grown};
      }
    }
    table.is_new = false;
    for (Index& index : table.indexes) index.is_new = false;
    for (Replica& replica : table.replicas) {
      std::erase_if(replica.transfers, [](const Transfer& one) { return !one.every; });
      for (Backups& backups : replica.backups) backups.size_factor = held_size(sizes, backups);
      for (Capacity& capacity : replica.capacity) {
        for (const Dimension d : k_dimensions) {
          if (capacity.policy[d]) move_schedule(*capacity.policy[d], month);
        }
      }
    }
  }

  // By whole days, since the traffic keeps the first month's times of day.
  void move_schedule(Policy& policy, int month) const {
    const auto days = static_cast<int>(std::lround(month * (m_first.timeline.month() / k_day)));
    for (ScheduledAction& action : policy.schedule)
      action.minutes = firing_minutes(action, m_first.timeline, days);
  }

  // The backups that are held were taken when the table had another size.
  double held_size(const std::vector<Bytes>& sizes, const Backups& backups) const {
    constexpr int k_samples = 48;
    const auto now = static_cast<double>(sizes.size() - 1);
    const double kept = backups.keep ? *backups.keep / m_first.timeline.month() : now;
    Bytes sum;
    for (int i = 0; i < k_samples; ++i) {
      const double taken = std::max(0.0, now - kept * (i + 0.5) / k_samples);
      const auto m = static_cast<std::size_t>(taken);
      sum += Bytes{std::lerp(sizes[m].value, sizes[std::min(m + 1, sizes.size() - 1)].value,
                             taken - static_cast<double>(m))};
    }
    return sizes.back().value > 0 ? sum / (sizes.back() * k_samples) : 1;
  }

  const Workload& m_first;
  Demand m_demand;
  std::vector<std::vector<double>> m_factors;  // by month, then by curve
};

}  // namespace

std::function<Workload(int)> ageing_of(const Workload& first, int months) {
  return [ageing = Ageing(first, months)](int month) { return ageing.at(month); };
}

}  // namespace ddbcap
