#include "plan/cures.hpp"

#include <fmt/format.h>

#include <map>
#include <set>

#include "findings/wording.hpp"
#include "model/text.hpp"
#include "plan/edits.hpp"
#include "plan/guesses.hpp"
#include "plan/on_demand.hpp"
#include "plan/sharding.hpp"

namespace ddbcap {
namespace {

std::vector<Edit> local_indexes_as_global(const Scenario& scenario, int place) {
  const Table& table = scenario.workload().tables[place];
  std::vector<Edit> edits;
  for (int target = 1; target < table.targets(); ++target) {
    if (table.index(target)->type != IndexType::local) continue;
    edits.push_back({keys_of(table, target, {"type"}), Node::scalar("global")});
    edits.push_back({keys_of(table, target, {"key", "partition"}),
                     Node::string(spread_name(table.key.partition, nullptr))});
    for (const int p : scenario.evaluation.demand.patterns_of[place]) {
      const Pattern& pattern = scenario.workload().patterns[p];
      const Action& action = pattern.actions[0];
      if (action.table != place || action.target != target) continue;
      if (action.strong) edits.push_back(of_pattern(pattern, "consistency", Node::scalar("eventual")));
      if (!action.fetch) continue;
      edits.push_back(of_pattern(pattern, "fetch", {}));
      edits.push_back({keys_of(table, target, {"projection"}), Node::scalar("all")});
    }
  }
  return edits;
}

// One request covers every table, so it is for the largest need, in each region that has one.
void add_table_quota(const Scenario& scenario, const std::vector<Finding>& blocking, Dimension d,
                     std::vector<Remedy>& remedies) {
  double need = 0;
  std::set<std::string> regions;
  for (const Finding& finding : blocking) {
    const auto* quota = std::get_if<facts::TableQuota>(&finding.facts);
    if (quota == nullptr || quota->lane.dimension != d) continue;
    need = std::max(need, quota->need);
    regions.insert(scenario.workload().tables[finding.table].replicas[quota->lane.replica].region);
  }
  if (regions.empty() || quota_for(need) > limit::k_rate) return;
  const std::string key = fmt::format("table_{}", name_of(d));
  remedies.push_back({RemedyId::quota,
                      -1,
                      fmt::to_string(fmt::join(regions, ", ")),
                      scenario.workload().at,
                      fmt::format("Ask Service Quotas to raise the table-level {} throughput limit to {}.",
                                  name_of(d), show_number(quota_for(need))),
                      "",
                      {{{"planning", "quotas", key}, number_value(quota_for(need))}},
                      key});
}

void add_account_quota(const std::vector<Finding>& blocking, Dimension d, std::vector<Remedy>& remedies) {
  const Finding* largest = nullptr;
  std::set<std::string> regions;
  for (const Finding& finding : blocking) {
    const auto* quota = std::get_if<facts::AccountQuota>(&finding.facts);
    if (quota == nullptr || quota->dimension != d) continue;
    if (largest == nullptr || finding.magnitude > largest->magnitude) largest = &finding;
    regions.insert(finding.target);
  }
  if (largest == nullptr || quota_for(largest->magnitude) > limit::k_rate) return;
  const double units = quota_for(largest->magnitude);
  const std::string key = fmt::format("account_{}", name_of(d));
  remedies.push_back({RemedyId::quota,
                      -1,
                      fmt::to_string(fmt::join(regions, ", ")),
                      largest->at,
                      fmt::format("Ask Service Quotas to raise the account-level {} throughput limit to {}.",
                                  name_of(d), show_number(units)),
                      "",
                      {{{"planning", "quotas", key}, number_value(units)}},
                      key});
}

// Gathers the cures of on-demand tables, one for each setting.
class OnDemandCures {
public:
  OnDemandCures(const Scenario& scenario, Evaluator& evaluator)
      : m_scenario(scenario), m_evaluator(evaluator) {}

  // The table as it must be able to run: at the high guesses where it waits for measurement.
  const ModeResult& demanding(int place) {
    if (!waits_for_measurement(m_scenario.evaluation, place)) return likely(place);
    if (!m_high) m_high.emplace(m_scenario.workload(), 1, m_evaluator);
    return *m_high->evaluation.tables[place].configured;
  }

  void cure(int place, const facts::Lane& lane, Limit limit) {
    if (limit == Limit::growth) {
      const Warmth warmth =
          warmth_of(likely(place), lane.target, m_scenario.workload().planning, &demanding(place));
      if (warmth.needed == warmth.now) return;
      Remedy remedy = prewarm(m_scenario, place, lane.target, warmth);
      if (waits_for_measurement(m_scenario.evaluation, place)) remedy.text += " It covers the high guesses.";
      add(std::move(remedy));
    } else if (limit == Limit::maximum) {
      add(set_maximum(m_scenario, place, likely(place).lane(lane.replica, lane.target, lane.dimension),
                      demanding(place)));
    }
  }

  std::vector<Remedy> remedies() && { return std::move(m_remedies); }

private:
  const ModeResult& likely(int place) const { return *m_scenario.evaluation.tables[place].configured; }

  void add(Remedy remedy) {
    if (m_subjects.insert(remedy.subject).second) m_remedies.push_back(std::move(remedy));
  }

  const Scenario& m_scenario;
  Evaluator& m_evaluator;
  std::optional<Guessed> m_high;
  std::set<std::string> m_subjects;
  std::vector<Remedy> m_remedies;
};

}  // namespace

std::vector<Remedy> design_cures(const ScenarioPtr& scenario, const std::vector<Finding>& blocking,
                                 Evaluator& evaluator) {
  const Workload& workload = scenario->workload();
  std::vector<Remedy> remedies;
  std::set<int> rebuilt;
  for (const Finding& finding : blocking) {
    if (finding.id == FindingId::short_job) {
      const std::string& job = finding.patterns.front();
      remedies.push_back({RemedyId::short_job,
                          finding.table,
                          finding.target,
                          finding.at,
                          fmt::format("Spread {} over a minute or more.", job),
                          "",
                          {{{"patterns", job, "run", "duration"}, Node::scalar("1m")}},
                          job});
    } else if (finding.id == FindingId::item_collection && rebuilt.insert(finding.table).second) {
      remedies.push_back({RemedyId::item_collection, finding.table, finding.target, finding.at,
                          wording_of(finding, workload).fix,
                          "The table must be rebuilt, and its indexes give only eventual reads.",
                          local_indexes_as_global(*scenario, finding.table)});
    }
  }
  // Those change what the keys take, so shards are counted afterwards.
  return remedies.empty() ? shard_hot_keys(scenario, blocking, evaluator) : remedies;
}

std::vector<Remedy> limit_cures(const Scenario& scenario, const std::vector<Finding>& blocking,
                                Evaluator& evaluator) {
  OnDemandCures on_demand(scenario, evaluator);
  for (const Finding& finding : blocking) {
    if (const auto* lane = std::get_if<facts::Throttles>(&finding.facts))
      on_demand.cure(finding.table, lane->lane, lane->limit);
  }
  std::vector<Remedy> remedies = std::move(on_demand).remedies();
  for (const Dimension d : k_dimensions) {
    add_table_quota(scenario, blocking, d, remedies);
    add_account_quota(blocking, d, remedies);
  }
  return remedies;
}

std::vector<Remedy> high_guess_cures(const Scenario& scenario, Evaluator& evaluator) {
  OnDemandCures on_demand(scenario, evaluator);
  for (const int place : waiting_tables(scenario.evaluation)) {
    for (const LaneResult& lane : on_demand.demanding(place).lanes) {
      for (const Limit limit : {Limit::growth, Limit::maximum}) {
        if (lane.fails_at(limit, scenario.workload().planning))
          on_demand.cure(place, {lane.replica, lane.target, lane.dimension}, limit);
      }
    }
  }
  return std::move(on_demand).remedies();
}

bool blames_capacity(const Finding& finding) {
  if (finding.severity != Severity::error) return false;
  const auto* lane = std::get_if<facts::Throttles>(&finding.facts);
  return (lane != nullptr && lane->limit == Limit::provisioned) || finding.id == FindingId::backfill ||
         finding.id == FindingId::schedule_conflict;
}

}  // namespace ddbcap
