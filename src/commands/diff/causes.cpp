#include "commands/diff/causes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "commands/diff/pattern_wording.hpp"
#include "model/text.hpp"

namespace ddbcap {
namespace {

// One table on one side of the comparison. Empty where that side lacks it.
struct Side {
  const Evaluation* evaluation = nullptr;
  const Table* table = nullptr;
  const TableResult* result = nullptr;

  const Replica* site(const std::string& region) const {
    const auto found = std::ranges::find(table->replicas, region, &Replica::region);
    return found == table->replicas.end() ? nullptr : &*found;
  }
  int target(const std::string& name) const {
    for (int t = 0; t < table->targets(); ++t) {
      if (table->target_name(t) == name) return t;
    }
    return -1;
  }
};

// Before and after.
template <class T>
using Both = std::array<T, 2>;

// What takes units from a table or index.
struct Contributor {
  int source = 0;  // k_measured or k_expiry; zero for a pattern
  std::string name;
  std::string target;
  std::string journey;  // that calls the pattern

  auto operator<=>(const Contributor&) const = default;
};

// Changes with the same key are added up in one cause.
struct CauseKey {
  enum class About {
    table,
    index,
    regions,
    pattern,
    journey,
    contributor,
    table_setting,
    policy,
    following,
    charge
  };
  About about;
  std::string subject;
  std::string region;
  std::string detail;

  auto operator<=>(const CauseKey&) const = default;
};

// A change to the settings that a lane runs on.
struct SettingsChange {
  bool of_table = false;  // its mode or class, and not the lane's own policy
  std::string why;
};

struct LaneChange {
  Both<const LaneResult*> lanes{};
  std::map<Contributor, Both<double>> units;
};

class Attribution {
public:
  Attribution(const Evaluation& before, const Evaluation& after, CauseKind kind, Diff& diff)
      : m_evaluations{&before, &after}, m_kind(kind), m_diff(diff) {
    for (int side = 0; side < 2; ++side) {
      const Workload& workload = *m_evaluations[side]->workload;
      for (int place = 0; place < workload.callers(); ++place)
        m_callers
            .try_emplace({workload.journey_of(place) != nullptr, workload.caller(place).name},
                         Both<int>{-1, -1})
            .first->second[side] = place;
    }
  }

  void run() {
    std::map<std::string_view, Both<Side>> tables;
    for (int side = 0; side < 2; ++side) {
      const Evaluation& evaluation = *m_evaluations[side];
      for (std::size_t t = 0; t < evaluation.tables.size(); ++t)
        tables[evaluation.workload->tables[t].name][side] = {&evaluation, &evaluation.workload->tables[t],
                                                             &evaluation.tables[t]};
    }
    for (const auto& entry : tables) {
      m_sides = entry.second;
      throughput();
      services();
    }
  }

private:
  using About = CauseKey::About;

  const Table& table() const { return m_sides[1].table ? *m_sides[1].table : *m_sides[0].table; }

  template <class Why>
  void add(const CauseKey& key, const Location& at, const std::string& target, Dollars change, Why why) {
    if (change.value == 0) return;
    const auto [place, is_new] = m_places.try_emplace(key, m_diff.causes.size());
    if (is_new) m_diff.causes.push_back({m_kind, key.subject, why(), {}, at});
    m_diff.causes[place->second].change += change;
    m_diff.by_target[target] += change;
  }

  // Whatever lies in a table, replica or index that only one side has goes to that fact. False if both have
  // it.
  bool add_structural(const std::string& region, const std::string& target, Dollars change) {
    const Table& now = table();
    if (m_sides[0].table == nullptr || m_sides[1].table == nullptr) {
      add({About::table, now.name}, now.at, target, change,
          [&] { return fmt::format("the table {} is {}", now.name, m_sides[0].table ? "removed" : "new"); });
      return true;
    }
    const int place = m_sides[1].target(target);
    if (m_sides[0].target(target) < 0 || place < 0) {
      add({About::index, target}, place < 0 ? now.at : now.target_at(place), target, change,
          [&] { return fmt::format("the index {} is {}", target, place < 0 ? "removed" : "new"); });
      return true;
    }
    if (m_sides[0].site(region) != nullptr && m_sides[1].site(region) != nullptr) return false;
    add({About::regions, now.name}, now.replicas.back().at, target, change, [&] {
      const auto regions = [](const Table& one) {
        std::vector<std::string> names;
        names.reserve(one.replicas.size());
        for (const Replica& replica : one.replicas) names.push_back(replica.region);
        return show_list(names);
      };
      return fmt::format("{} is in {}, not {}", now.name, regions(now), regions(*m_sides[0].table));
    });
    return true;
  }

  void add_contributor(const Contributor& who, const std::string& region, Dollars change) {
    const std::string& name = who.name;
    const std::string& target = who.target;
    m_diff.by_pattern[name] += change;
    if (add_structural(region, target, change)) return;
    if (who.source < 0) {
      return add({About::contributor, target, "", name}, table().at, target, change, [&] {
        return fmt::format("the {} units of {} {}", who.source == k_measured ? "measured" : "TTL deletes'",
                           target, change.value > 0 ? "rose" : "fell");
      });
    }
    const bool is_journey = !who.journey.empty();
    const std::string& caller = is_journey ? who.journey : name;
    const Both<int> places = m_callers.at({is_journey, caller});
    add({is_journey ? About::journey : About::pattern, caller},
        places[1] < 0 ? table().at : m_evaluations[1]->workload->caller(places[1]).at, target, change, [&] {
          return explain_caller_change(*m_evaluations[0], places[0], *m_evaluations[1], places[1], m_kind);
        });
  }

  std::optional<SettingsChange> settings_change(const LaneResult& old, const LaneResult& now) const {
    const Both<const Replica*> sites{m_sides[0].site(old.usage.region), m_sides[1].site(now.usage.region)};
    const auto of_table = [&](const char* is, const char* was) {
      return SettingsChange{true, fmt::format("{} is {}, not {}", table().name, is, was)};
    };
    if ((old.policy == nullptr) != (now.policy == nullptr))
      return of_table(name_of(sites[1]->mode), name_of(sites[0]->mode));
    if (sites[0]->table_class != sites[1]->table_class)
      return of_table(name_of(sites[1]->table_class), name_of(sites[0]->table_class));
    if (now.policy == nullptr || sites[0]->capacity[old.target].policy[old.dimension] ==
                                     sites[1]->capacity[now.target].policy[now.dimension])
      return std::nullopt;
    const std::string what = fmt::format("{} capacity of {}", name_of(now.dimension), now.usage.target);
    const auto outline = [](const Policy& policy) {
      return std::tuple(policy.min, policy.max, policy.target, policy.schedule.size());
    };
    if (outline(*old.policy) != outline(*now.policy))
      return SettingsChange{
          false, fmt::format("{} is {}, not {}", what, describe(*now.policy), describe(*old.policy))};
    const bool same_schedule = old.policy->schedule == now.policy->schedule;
    return SettingsChange{
        false, fmt::format("{} has {}", what, same_schedule ? "other scaling settings" : "another schedule")};
  }

  // What one more unit of a pattern is taken to cost.
  static Dollars unit_cost(const LaneChange& change, bool settings_changed) {
    const auto [old, now] = change.lanes;
    const auto mean = [](const LaneResult* lane) {
      return lane != nullptr && lane->units.total() > 0 ? lane->cost / lane->units.total() : Dollars{};
    };
    if (old == nullptr || now == nullptr) return mean(old ? old : now);
    if (!old->policy && old->units.total() > 0) return mean(old);
    if (settings_changed) return {};
    double moved = 0;
    for (const auto& part : change.units) moved += std::abs(part.second[1] - part.second[0]);
    const double net = now->units.total() - old->units.total();
    if (std::abs(net) > moved / 4 && moved > 0) return (now->cost - old->cost) / net;
    return old->policy && old->policy->is_fixed() ? Dollars{} : mean(old);
  }

  void lane(const LaneChange& change) {
    const auto [old, now] = change.lanes;
    const Usage& usage = (now ? now : old)->usage;
    const auto settings = old != nullptr && now != nullptr ? settings_change(*old, *now) : std::nullopt;
    const Dollars price = unit_cost(change, settings.has_value());
    Dollars rest = (now ? now->cost : Dollars{}) - (old ? old->cost : Dollars{});
    for (const auto& [who, units] : change.units) {
      const Dollars part = price * (units[1] - units[0]);
      if (part.value != 0) add_contributor(who, usage.region, part);
      rest -= part;
    }
    if (add_structural(usage.region, usage.target, rest)) return;
    const Location& at = now ? m_sides[1].site(usage.region)->capacity[now->target].at : table().at;
    CauseKey key{About::following, usage.target, usage.region};
    if (settings && settings->of_table) {
      key = {About::table_setting, table().name, usage.region};
    } else if (settings) {
      key = {About::policy, usage.target, usage.region, name_of(now->dimension)};
    }
    add(key, at.file ? at : table().at, usage.target, rest, [&] {
      return settings ? settings->why
                      : fmt::format("the capacity of {} follows its traffic differently", usage.target);
    });
  }

  void throughput() {
    std::map<std::tuple<std::string, std::string, Dimension>, LaneChange> lanes;
    for (int side = 0; side < 2; ++side) {
      const Side& one = m_sides[side];
      if (!one.table) continue;
      const auto change_of = [&](const LaneResult& result) -> LaneChange& {
        return lanes[{result.usage.region, result.usage.target, result.dimension}];
      };
      for (const LaneResult& result : one.result->configured->lanes) change_of(result).lanes[side] = &result;
      for (const Contribution& part : one.result->demand.contributions) {
        const Workload& workload = *one.evaluation->workload;
        const Journey* journey = workload.journey_of(part.caller);
        change_of(one.result->lane_of(part, *one.table))
            .units[{std::min(part.pattern, 0), contributor_name(workload, part.pattern),
                    one.table->target_name(part.target), journey ? journey->name : ""}][side] +=
            part.units.total();
      }
    }
    for (const auto& entry : lanes) lane(entry.second);
  }

  void services() {
    struct Amounts {
      Both<double> quantity{};
      Both<Dollars> cost{};
      std::string_view unit;
    };
    std::map<std::tuple<std::string, std::string, std::string>, Amounts> charges;
    for (int side = 0; side < 2; ++side) {
      if (!m_sides[side].table) continue;
      std::vector<Usage> all = m_sides[side].result->services;
      all.append_range(m_sides[side].result->configured->alarms);
      for (const Usage& usage : all) {
        Amounts& amounts = charges[{usage.region, usage.target, name_of(usage.item)}];
        amounts.quantity[side] += usage.quantity.total();
        amounts.cost[side] += m_sides[side].evaluation->prices.cost(usage);
        amounts.unit = info_of(usage.item.charge).unit;
      }
    }
    for (const auto& [key, amounts] : charges) {
      const auto& [region, target, charge] = key;
      const Dollars change = amounts.cost[1] - amounts.cost[0];
      if (change.value == 0 || add_structural(region, target, change)) continue;
      const TableClass table_class = m_sides[1].site(region)->table_class;
      const std::string what =
          fmt::format("{} of {}{}", charge, target, table().is_global() ? " in " + region : "");
      std::string why = amounts.quantity[0] == amounts.quantity[1]
                            ? fmt::format("{} is priced as {}", what, name_of(table_class))
                            : fmt::format("{} is {} {}, not {}", what, show_count(amounts.quantity[1]),
                                          amounts.unit, show_count(amounts.quantity[0]));
      add({About::charge, target, region, charge}, table().target_at(m_sides[1].target(target)), target,
          change, [&] { return why; });
    }
  }

  Both<const Evaluation*> m_evaluations;
  Both<Side> m_sides;
  CauseKind m_kind;
  Diff& m_diff;
  std::map<std::pair<bool, std::string_view>, Both<int>> m_callers;  // by whether it is a journey, and name
  std::map<CauseKey, std::size_t> m_places;
};

}  // namespace

void attribute_change(const Evaluation& before, const Evaluation& after, CauseKind kind, Diff& diff) {
  Attribution(before, after, kind, diff).run();
}

}  // namespace ddbcap
