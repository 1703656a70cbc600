#include "evaluate/ageing.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace ddbcap {
namespace {

using Flows = std::vector<std::vector<ItemFlow>>;  // by month, then by item type

// Each stream's requests in each month up to this one.
class PastRequests {
public:
  explicit PastRequests(const Workload& workload) : m_workload(workload) {}

  Monthly of(const Stream& now, int month) {
    const Timeline then = m_workload.timeline.looking_at(Purpose::forecast, month);
    const std::optional<int> place = m_workload.caller(now.caller).level.curve;
    const Curve* curve = place ? &m_workload.curves[*place] : nullptr;
    const double grown = growth_of(curve, *now.shape, m_workload.timeline);
    const double level = grown > 0 ? now.level / grown * growth_of(curve, *now.shape, then) : 0;
    if (now.shape->is_job()) return now.shape->seconds(then) * level;
    const auto [seconds, is_new] = m_seconds.try_emplace({now.shape, month});
    if (is_new) seconds->second = now.shape->seconds(then);
    return seconds->second * level;
  }

private:
  const Workload& m_workload;
  std::map<std::pair<const Shape*, int>, Monthly> m_seconds;
};

Flows flows_of(const Workload& workload, const Demand& demand, int table, PastRequests& past) {
  Flows flows(workload.timeline.month_index + 1, std::vector<ItemFlow>(workload.tables[table].items.size()));
  each_draw(demand, table, [&](const Stream& stream, const Draw& draw) {
    if (draw.item < 0 || draw.flow.inserts + draw.flow.deletes == 0) return;
    for (int month = 0; month < std::ssize(flows); ++month)
      add_flow(flows[month][draw.item], draw, past.of(stream, month));
  });
  return flows;
}

// A type's mean count in each month. Under a TTL, what was there at first expires evenly.
std::vector<double> counts_of(const Contents::Type& first, const Flows& flows, std::size_t type,
                              double months_kept) {
  const auto net = [&](int month) { return flows[month][type].inserts - flows[month][type].deletes; };
  const auto life = [&](int month) { return net(month) > 0 ? months_kept : limit::k_number; };
  std::vector<double> counts;
  for (int now = 0; now < std::ssize(flows); ++now) {
    double count = first.count * std::max(0.0, 1 - now / life(0));
    for (int month = 0; month <= now; ++month) {
      // A one-time job runs in mid-month, on average. A type that starts empty holds the first month's
      // already.
      const bool is_held = month == 0 && first.basis == Contents::Basis::starts_empty;
      const double once = is_held ? std::min(0.0, flows[0][type].once) : flows[month][type].once;
      if (now > 0)
        count += once * (month == now ? 0.5 : std::clamp(0.5 + months_kept - (now - month), 0.0, 1.0));
      if (month == 0) continue;
      const double alive = std::clamp(std::min(life(month), life(month - 1)) - (now - month), 0.0, 1.0);
      count += alive * std::lerp(net(month), net(month - 1), alive / 2);
    }
    counts.push_back(std::max(0.0, count));
  }
  return counts;
}

void age_table(const Workload& workload, int place, PastRequests& past, Demand& demand) {
  Table table = workload.tables[place];
  const Flows flows = flows_of(workload, demand, place, past);
  const Contents first = contents_of(table, flows.front(), workload);
  const double scale = std::max(workload.storage_scale, 1e-9);
  std::vector<Bytes>& sizes = demand.past_sizes[place];
  sizes.assign(flows.size(), first.targets[0].size);
  double items = first.targets[0].count;
  for (std::size_t i = 0; i < table.items.size(); ++i) {
    ItemType& item = table.items[i];
    const double kept =
        item.ttl ? (*item.ttl + workload.planning.ttl_lag) / workload.timeline.month() : limit::k_number;
    const std::vector<double> counts = counts_of(first.types[i], flows, i, kept);
    item.count = counts.back() / scale;
    items += counts.back() - counts.front();
    for (std::size_t month = 0; month < sizes.size(); ++month)
      sizes[month] += Bytes{item.profile.size.mean()} * (counts[month] - counts.front());
  }
  if (first.from_description)
    table.stored = Stored{std::max(items, 0.0) / scale, std::max(sizes.back(), Bytes{}) / scale};
  const double grown = sizes.front().value > 0 ? std::max(0.0, sizes.back() / sizes.front()) : 1;
  for (Index& index : table.indexes) {
    if (index.stored) index.stored = Stored{index.stored->count * grown, index.stored->size * grown};
  }
  demand.contents.push_back(contents_of(table, flows.back(), workload));
}

}  // namespace

void age_contents(const Workload& workload, Demand& demand) {
  PastRequests past(workload);
  for (int table = 0; table < std::ssize(workload.tables); ++table) age_table(workload, table, past, demand);
}

double size_of_held_backups(const std::vector<Bytes>& past_sizes, const Backups& backups,
                            const Timeline& timeline) {
  constexpr int k_samples = 48;
  if (past_sizes.empty() || past_sizes.back().value <= 0) return 1;
  const auto now = static_cast<double>(past_sizes.size() - 1);
  const double kept = backups.keep ? *backups.keep / timeline.month() : now;
  double sum = 0;
  for (int i = 0; i < k_samples; ++i) {
    const double taken = std::max(0.0, now - kept * (i + 0.5) / k_samples);
    const auto month = static_cast<std::size_t>(taken);
    sum += std::lerp(past_sizes[month].value, past_sizes[std::min(month + 1, past_sizes.size() - 1)].value,
                     taken - static_cast<double>(month));
  }
  return sum / (past_sizes.back().value * k_samples);
}

}  // namespace ddbcap
