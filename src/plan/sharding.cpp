#include "plan/sharding.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "capacity/autoscaling.hpp"
#include "evaluate/run_units.hpp"
#include "model/text.hpp"
#include "plan/edits.hpp"
#include "plan/empty_indexes.hpp"
#include "plan/repeat_items.hpp"

namespace ddbcap {
namespace {

// Each price takes an evaluation of the key's part of the workload.
constexpr std::size_t k_most_priced_keys = 32;

// The same items, gathered from every shard.
Pattern scattered(Pattern pattern, int shards_now, int shards) {
  const double calls = pattern.fan_out * shards / shards_now;
  for (ItemCount& items : pattern.actions[0].items)
    items.count = whole_numbers_around(round_half_up(items.count.mean() * pattern.fan_out / calls, 3));
  pattern.fan_out = round_half_up(calls, 3);
  pattern.cases.clear();
  return pattern;
}

// The types with an item on which too many transactions conflict, now or before the entry had shards.
std::set<std::string> conflicting_types(const Scenario& scenario, int place, const std::string& entry) {
  const double most = transactions_at(k_conflicts_warned, scenario.workload().planning.transaction_time);
  std::set<std::string> types;
  for (const std::vector<TargetLoad>& replica : scenario.evaluation.tables[place].demand.load) {
    for (const HeldItem& item : replica[0].held) {
      if (item.entry == entry && is_past(item.transactions * item.shards, most)) types.insert(item.type);
    }
  }
  return types;
}

// Spreads one entry over more shards, in every table, index and region where it is a key.
class Sharder {
public:
  Sharder(const Scenario& scenario, int place, const std::string& entry, int shards)
      : m_loaded(*scenario.loaded),
        m_workload(scenario.workload()),
        m_demand(scenario.evaluation.demand),
        m_place(place),
        m_table(m_workload.tables[place]),
        m_load(scenario.evaluation.tables[place].demand.load),
        m_entry(entry),
        m_shards(shards),
        m_conflicting(conflicting_types(scenario, place, entry)) {
    set_shards();
    for (int target = 0; target < m_table.targets(); ++target) adapt_readers(target);
  }

  const std::vector<Edit>& edits() const { return m_edits; }
  bool changes_requests() const { return !m_adapted.empty(); }

  // `cost` is a phrase, such as "$12.00 a month".
  std::string text(const std::string& cost) const {
    if (m_copies) {
      return fmt::format(
          "Cache these reads, or keep {} copies of each item under shards of {} and read any one; "
          "writing the copies costs {} more on-demand.",
          m_shards, m_entry, cost);
    }
    std::string text = fmt::format("Spread {0} over {1} shards (spread.{0}.shards: {1}).", m_entry, m_shards);
    if (!m_conflicting.empty())
      text += " Each transaction then uses one part of the item that they conflict on.";
    if (m_reads_one_shard)
      return text + " Each read must go to one shard, since reading them all would leave each as hot.";
    if (m_gets_know_shard)
      text += m_scatters_gets ? " A get of an item type that is not hot must work out its shard."
                              : " A get must work out its item's shard.";
    if (!changes_requests()) return text + " No pattern queries this key, so no read is scattered.";
    const char* readers = "Queries";
    if (m_scatters_gets) readers = m_gets_know_shard ? "Other readers" : "Readers";
    return text + fmt::format(" {} must then read every shard, for {} more on-demand.", readers, cost);
  }

private:
  void set_shards() {
    const Node value = number_value(m_shards);
    const auto overrides = [&](const Spreads& spreads) {
      return spreads.contains(m_entry) && spreads.at(m_entry).shards > 1;
    };
    m_edits.push_back({keys_of(m_table, 0, {"spread", m_entry, "shards"}), value});
    for (const ItemType& item : m_table.items) {
      if (overrides(item.spread))
        m_edits.push_back({keys_of(m_table, 0, {"items", item.name, "spread", m_entry, "shards"}), value});
    }
    for (const int p : m_demand.patterns_of[m_place]) {
      const Pattern& pattern = m_workload.patterns[p];
      if (overrides(pattern.spread))
        m_edits.push_back({{"patterns", pattern.name, "spread", m_entry, "shards"}, value});
    }
  }

  // In its busiest region.
  const HotKey* hottest(int target, Dimension dimension) const {
    const HotKey* found = nullptr;
    for (const std::vector<TargetLoad>& replica : m_load) {
      for (const HotKey& key : replica[target].keys.hottest) {
        const bool matches = key.entry == m_entry && key.dimension == dimension;
        if (matches && (found == nullptr || key.demand() > found->demand())) found = &key;
      }
    }
    return found;
  }

  // Shards that hold whole items do not help one that is too hot by itself, so such an item is split.
  bool is_split(int type) const {
    const std::string& name = m_table.items[type].name;
    return m_conflicting.contains(name) ||
           std::ranges::any_of(m_load, [&](const std::vector<TargetLoad>& replica) {
             return replica[0].keys.hot_types.contains(name) || replica[0].keys.hot_types.contains("");
           });
  }

  // The items that such actions reach by the entry. Any write counts as a put.
  ItemTest reached_by(int target, Verb verb) const {
    return [this, target, verb](const Action& action, const ItemCount& items) {
      if (action.table != m_place) return false;
      const bool reaches = is_write(verb)
                               ? is_write(action.verb)
                               : action.verb == verb && m_table.capacity_owner(action.target) == target;
      return reaches &&
             spread_name(m_table.target_key(target).partition, &m_table.items[items.type]) == m_entry;
    };
  }

  // The patterns that have such items, each with the shards that it finds them on now.
  std::map<int, int> users(const ItemTest& is_reached) const {
    std::map<int, int> patterns;
    for (const int p : m_demand.patterns_of[m_place]) {
      const Pattern& pattern = m_workload.patterns[p];
      for (const Action& action : pattern.actions) {
        for (const ItemCount& items : action.items) {
          if (is_reached(action, items))
            patterns[p] = shards_of(m_entry, pattern.spread, &m_table.items[items.type], m_table);
        }
      }
    }
    return patterns;
  }

  // The read load on one shard once queries go to all of them. Each call takes at least half a unit.
  double scattered_load(const HotKey& reads, const std::map<int, int>& queries,
                        const std::map<int, int>& gathering) const {
    const double share = static_cast<double>(reads.shards) / m_shards;
    double load = 0;
    for (const auto& [p, part] : reads.patterns) {
      if (!queries.contains(p)) {
        load += gathering.contains(p) ? part : part * share;
        continue;
      }
      const Metered after = meter(scattered(m_workload.patterns[p], reads.shards, m_shards), m_workload, {});
      load += part * share * (units_in_all(after).read / units_in_all(*m_demand.patterns[p].metered).read);
    }
    return load;
  }

  void scatter(int query, int shards_now) {
    m_adapted.insert(query);
    const Pattern after = scattered(m_workload.patterns[query], shards_now, m_shards);
    m_edits.push_back(of_pattern(after, "fan_out", number_value(after.fan_out)));
    if (m_loaded.document["patterns"].children[query].find("item"))
      m_edits.push_back(of_pattern(after, "item", {}));
    for (const ItemCount& items : after.actions[0].items)
      m_edits.push_back({{"patterns", after.name, "items", m_table.items[items.type].name},
                         number_value(items.count.mean())});
  }

  void repeat_on_every_shard(const ItemTest& is_reached) {
    for (const auto& [p, shards_now] : users(is_reached)) {
      if (m_adapted.insert(p).second)
        append(m_edits, repeating_items(m_loaded, p, is_reached, static_cast<double>(m_shards) / shards_now));
    }
  }

  void adapt_readers(int target) {
    const HotKey* reads = hottest(target, Dimension::read);
    const HotKey* writes = hottest(target, Dimension::write);
    const std::map<int, int> queries = users(reached_by(target, Verb::query));
    const auto gets_of = [&](bool split) -> ItemTest {
      return [this, split, is_get = reached_by(target, Verb::get)](const Action& action,
                                                                   const ItemCount& items) {
        return is_get(action, items) && is_split(items.type) == split;
      };
    };
    const std::map<int, int> gathering = users(gets_of(true));
    const double room = service::k_partition_limit.read * m_workload.planning.utilization();

    const bool writes_need_shards =
        (target == 0 && !m_conflicting.empty()) ||
        (writes != nullptr &&
         passes_partition(writes->demand() * writes->shards / m_workload.planning.utilization(),
                          Dimension::write));
    if (reads == nullptr || scattered_load(*reads, queries, gathering) <= room) {
      for (const auto& [query, shards_now] : queries) scatter(query, shards_now);
      // An item that is itself split, such as a counter, is whole only when every part is read.
      repeat_on_every_shard(gets_of(true));
      m_scatters_gets |= !gathering.empty();
      m_gets_know_shard |= !users(gets_of(false)).empty();
      return;
    }
    m_reads_one_shard = true;
    for (const auto& query : queries)
      m_edits.push_back(of_pattern(m_workload.patterns[query.first], "fan_out", number_value(1)));
    // Where the writes need no shards, each shard holds a copy.
    if (writes_need_shards) return;
    m_copies = true;
    repeat_on_every_shard(reached_by(target, Verb::put));
  }

  const Loaded& m_loaded;
  const Workload& m_workload;
  const Demand& m_demand;
  int m_place;
  const Table& m_table;
  const TableLoad& m_load;
  std::string m_entry;
  int m_shards;
  std::set<std::string> m_conflicting;

  std::vector<Edit> m_edits;
  std::set<int> m_adapted;  // the patterns that make more calls
  bool m_scatters_gets = false;
  bool m_gets_know_shard = false;
  bool m_reads_one_shard = false;
  bool m_copies = false;
};

// The list cost with every table on-demand. Provisioned capacity would hide what does not fit in it.
Dollars on_demand_cost(const Scenario& scenario, Evaluator& evaluator) {
  Dollars cost;
  for (int place = 0; place < std::ssize(scenario.evaluation.tables); ++place)
    cost += evaluator.on_demand(scenario.evaluation, place)->cost +
            scenario.evaluation.tables[place].services_cost;
  return cost;
}

Dollars extra_cost(const ScenarioPtr& scenario, int place, const std::vector<Edit>& edits,
                   Evaluator& evaluator) {
  const std::vector<WorkloadPart> parts = independent_parts(scenario->workload());
  const auto holds_table = [&](const WorkloadPart& part) {
    return std::ranges::binary_search(part.tables, place);
  };
  const ScenarioPtr before = part_of(scenario, *std::ranges::find_if(parts, holds_table), evaluator);
  return on_demand_cost(*changed(before, edits, evaluator), evaluator) - on_demand_cost(*before, evaluator);
}

}  // namespace

std::vector<Remedy> shard_hot_keys(const ScenarioPtr& scenario, const std::vector<Finding>& findings,
                                   Evaluator& evaluator) {
  std::vector<Remedy> remedies;
  std::set<std::pair<int, std::string>> seen;
  std::size_t priced = 0;
  for (const Finding& finding : findings) {
    const auto cure = finding.shards();
    if (!cure || !seen.emplace(finding.table, cure->first).second) continue;
    const auto& [entry, shards] = *cure;
    const Sharder sharder(*scenario, finding.table, entry, shards);
    std::string cost = show(Dollars{}, scenario->workload().pricing.currency) + " a month";
    if (sharder.changes_requests()) {
      cost = ++priced > k_most_priced_keys
                 ? "an amount (not priced, among so many hot keys)"
                 : show(extra_cost(scenario, finding.table, sharder.edits(), evaluator),
                        scenario->workload().pricing.currency) +
                       " a month";
    }
    remedies.push_back({RemedyId::hot_key, finding.table, finding.target, finding.at, sharder.text(cost), "",
                        sharder.edits(), entry});
  }
  return remedies;
}

std::vector<WordedFinding> worded(const ScenarioPtr& scenario, std::vector<Finding> findings,
                                  Evaluator& evaluator) {
  price_empty_indexes(*scenario, findings, evaluator);
  std::map<std::pair<int, std::string>, std::string> fixes;
  for (Remedy& remedy : shard_hot_keys(scenario, findings, evaluator))
    fixes[{remedy.table, remedy.subject}] = std::move(remedy.text);
  std::vector<WordedFinding> all;
  all.reserve(findings.size());
  for (const Finding& finding : findings) {
    all.push_back({finding, wording_of(finding, scenario->workload())});
    if (const auto cure = finding.shards()) all.back().fix = fixes.at({finding.table, cure->first});
    if (finding.id == FindingId::transaction_conflict && finding.severity > Severity::note)
      all.back().fix += " Or write that item outside the transaction.";
  }
  return all;
}

}  // namespace ddbcap
