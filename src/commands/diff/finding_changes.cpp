#include "commands/diff/finding_changes.hpp"

#include <algorithm>
#include <set>
#include <unordered_map>
#include <utility>

#include "findings/rules.hpp"
#include "plan/sharding.hpp"

namespace ddbcap {
namespace {

Served served_by(const TargetLoad& load) {
  Served served{{load.peak.read.usual, load.peak.write.usual}};
  for (const HotKey& key : load.keys.hottest)
    served.on_one_key[key.dimension] = std::max(served.on_one_key[key.dimension], key.peak.usual);
  return served;
}

// Holds what each region has served to the base's. Says whether that is less than its usual month.
bool limit_to_base(Table& table, const TableLoad& load, const Table& old, const TableLoad& old_load) {
  bool is_less = false;
  for (std::size_t replica = 0; replica < table.replicas.size(); ++replica) {
    Replica& site = table.replicas[replica];
    const auto was = std::ranges::find(old.replicas, site.region, &Replica::region);
    // A new replica starts as warm as its table.
    const std::vector<TargetLoad>& old_targets =
        old_load[was == old.replicas.end() ? 0 : was - old.replicas.begin()];
    for (int target = 0; target < table.targets(); ++target) {
      Served& served = site.served.emplace_back(served_by(load[replica][target]));
      int old_target = 0;
      while (old_target < old.targets() && old.target_name(old_target) != table.target_name(target))
        ++old_target;
      if (old_target == old.targets()) continue;
      const Served before = served_by(old_targets[old_target]);
      for (const Dimension d : k_dimensions) {
        // A newer measurement shows what has been served since.
        const auto& measured = table.target_measured(target)[d];
        if (measured && !same_series(measured, old.target_measured(old_target)[d])) continue;
        for (const auto part : {&Served::in_all, &Served::on_one_key}) {
          if (!is_past((served.*part)[d], (before.*part)[d])) continue;
          (served.*part)[d] = (before.*part)[d];
          is_less = true;
        }
      }
    }
  }
  return is_less;
}

// Says whether there is any.
bool mark_new_indexes(Table& table, const Table& old) {
  bool has_any = false;
  for (Index& index : table.indexes) {
    const bool is_in_use =
        index.measured.read || index.measured.write || (index.stored && index.stored->count > 0);
    const bool was_there = holds(names_of(old.indexes), index.name);
    if (index.type != IndexType::global || index.is_new || (is_in_use && !was_there) ||
        !is_built_anew(index, old))
      continue;
    // One that is only renamed is judged as the same index.
    if (was_there && std::ranges::find(old.indexes, index.name, &Index::name)->is_replaced) continue;
    has_any = index.is_new = true;
  }
  return has_any;
}

// Nothing where the base has served all of it.
std::optional<Workload> as_it_ships(const Evaluation& base, const Evaluation& after) {
  std::unordered_map<std::string_view, std::size_t> old_places;
  for (std::size_t place = 0; place < base.tables.size(); ++place)
    old_places.emplace(base.workload->tables[place].name, place);
  Workload workload = *after.workload;
  bool differs = false;
  for (std::size_t place = 0; place < workload.tables.size(); ++place) {
    Table& table = workload.tables[place];
    const auto was = old_places.find(table.name);
    if (was != old_places.end()) {
      const Table& old = base.workload->tables[was->second];
      // A table with no traffic on the base was not described there, and may well have been busy.
      if (base.tables[was->second].has_traffic)
        differs |=
            limit_to_base(table, after.tables[place].demand.load, old, base.tables[was->second].demand.load);
      differs |= mark_new_indexes(table, old);
    } else if (!has_been_in_use(table).has_value()) {
      table.is_new = differs = true;
    }
  }
  return differs ? std::optional(std::move(workload)) : std::nullopt;
}

bool is_worse(const Finding& now, const Finding& old) {
  return std::pair(now.severity, now.magnitude) > std::pair(old.severity, old.magnitude * (1 + 1e-5));
}

// Of each identity, the worst.
std::map<Finding::Identity, const Finding*> by_identity(const std::vector<Finding>& findings) {
  std::map<Finding::Identity, const Finding*> worst;
  for (const Finding& finding : findings) {
    const auto [known, is_first] = worst.emplace(finding.identity(), &finding);
    if (!is_first && is_worse(finding, *known->second)) known->second = &finding;
  }
  return worst;
}

std::string digest_in(const Finding& finding) {
  const auto* unread = std::get_if<Unread>(&finding.facts);
  return unread ? unread->digest : "";
}

}  // namespace

const char* name_of(FindingChange::State state) {
  constexpr std::array k_names{"new", "worse", "gone"};
  return k_names[std::to_underlying(state)];
}

bool is_built_anew(const Index& index, const Table& old) {
  const auto was = std::ranges::find(old.indexes, index.name, &Index::name);
  return was == old.indexes.end() || was->is_replaced || was->key != index.key ||
         was->projection != index.projection || !std::ranges::is_permutation(was->projected, index.projected);
}

std::vector<WordedFinding> findings_after(const Evaluation& base, const ScenarioPtr& after,
                                          Evaluator& evaluator) {
  std::optional<Workload> shipped = as_it_ships(base, after->evaluation);
  if (!shipped) return worded(after, after->findings, evaluator);
  auto loaded = std::make_shared<Loaded>(*after->loaded);
  loaded->workload = std::move(*shipped);
  const ScenarioPtr scenario = scenario_of(std::move(loaded), evaluator);
  std::vector<WordedFinding> findings = worded(scenario, scenario->findings, evaluator);
  const auto settled = by_identity(after->findings);
  // A backfill that harms nothing is told among the one-time costs.
  std::erase_if(findings, [&](const Finding& finding) {
    return finding.id == FindingId::backfill && finding.severity == Severity::note &&
           !settled.contains(finding.identity());
  });
  for (WordedFinding& finding : findings) {
    const auto known = settled.find(finding.identity());
    const bool is_of_first_days = known == settled.end() || known->second->severity < finding.severity;
    if (is_of_first_days && finding.severity == Severity::error && finding.id != FindingId::index_empty &&
        finding.id != FindingId::backfill) {
      finding.message += " What is new since the base has not been served before.";
      finding.fix +=
          " If it has been, say so: `new: false` on a table that the base lacks, or its `warm_throughput`.";
    }
  }
  return findings;
}

std::vector<FindingChange> compare_findings(const Evaluation& base, const std::vector<WordedFinding>& after) {
  const std::vector<Finding> before = findings_of(base);
  const auto old = by_identity(before);
  std::vector<FindingChange> changes;
  std::set<Finding::Identity> kept;
  for (const WordedFinding& finding : after) {
    const auto found = old.find(finding.identity());
    kept.insert(finding.identity());
    if (found == old.end()) {
      changes.push_back({FindingChange::State::added, finding});
      // Its cost is then unknown because of this change.
      if (finding.id == FindingId::index_empty) changes.back().finding.severity = Severity::error;
    } else if (is_worse(finding, *found->second) || digest_in(finding) != digest_in(*found->second)) {
      changes.push_back({FindingChange::State::worse, finding});
    }
  }
  for (const Finding& finding : before) {
    if (!kept.contains(finding.identity()))
      changes.push_back({FindingChange::State::gone, {finding, wording_of(finding, *base.workload)}});
  }
  return changes;
}

}  // namespace ddbcap
