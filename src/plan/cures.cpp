#include "plan/cures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <optional>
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

std::optional<facts::TableQuota> quota_passed(const Finding& finding) {
  if (const auto* quota = std::get_if<facts::TableQuota>(&finding.facts)) return *quota;
  const auto* event = std::get_if<facts::ShortEvent>(&finding.facts);
  if (event == nullptr || event->spike.limit != Limit::quota) return std::nullopt;
  const Spike& spike = event->spike;
  return facts::TableQuota{{spike.replica, spike.target, spike.dimension}, spike.peak};
}

// One request covers every table, so it is for the largest need, in each region that has one.
void add_table_quota(const Scenario& scenario, const std::vector<Finding>& blocking, Dimension d,
                     std::vector<Remedy>& remedies) {
  double need = 0;
  std::set<std::string> regions;
  bool is_global = false;
  for (const Finding& finding : blocking) {
    const std::optional<facts::TableQuota> quota = quota_passed(finding);
    if (!quota || quota->lane.dimension != d) continue;
    const Table& table = scenario.workload().tables[finding.table];
    need = std::max(need, quota->need);
    is_global |= table.is_global();
    for (const std::string& region : quota_regions(table, quota->lane)) regions.insert(region);
  }
  if (regions.empty() || quota_for(need) > limit::k_rate) return;
  const std::string key = fmt::format("table_{}", name_of(d));
  remedies.push_back(
      {RemedyId::quota,
       -1,
       fmt::to_string(fmt::join(regions, ", ")),
       scenario.workload().at,
       fmt::format("Ask Service Quotas to raise the table-level {} throughput limit to {}{}.{}", name_of(d),
                   show_number(quota_for(need)), regions.size() > 1 ? " in each of these regions" : "",
                   is_global ? " Global tables have a quota of their own, which must be as high." : ""),
       "",
       {{{"planning", "quotas", key}, number_value(quota_for(need))}},
       key});
}

// The first capacity with which a provisioned GSI is filled within a week, as far as the quota allows.
std::optional<Remedy> faster_backfill(const Scenario& scenario, const Finding& finding,
                                      const facts::Backfill& fill) {
  constexpr Duration k_soon = k_day * 7;
  const ModeResult& configured = *scenario.evaluation.tables[finding.table].configured;
  const Policy* given = configured.lane(0, fill.target, Dimension::write).policy;
  const Planning& planning = scenario.workload().planning;
  const double first = std::min(std::ceil((fill.usual_peak + fill.units / k_soon.count()) / 100) * 100,
                                planning.table_quota.write);
  if (given == nullptr || first <= std::max(given->first(), fill.usual_peak)) return std::nullopt;
  Policy writes = *given;
  writes.initial = first;
  writes.max = std::max(writes.max, first);
  if (writes.is_fixed()) writes.target = planning.utilization();
  const Table& table = scenario.workload().tables[finding.table];
  const Node capacity =
      map_value({{"mode", Node::scalar("provisioned")},
                 {"read", value_of(*configured.lane(0, fill.target, Dimension::read).policy)},
                 {"write", value_of(writes)}});
  return Remedy{
      RemedyId::backfill,
      finding.table,
      finding.target,
      finding.at,
      fmt::format("Create it with {} write units, which fill it in {}, and let auto scaling lower them "
                  "afterwards.",
                  show_number(first), show_roughly(Duration(fill.units / (first - fill.usual_peak)))),
      "",
      {{keys_of(table, fill.target, {"capacity"}), capacity}},
      finding.target};
}

// Most refused designs leave a choice to their author. These two do not.
std::optional<Remedy> accepted_setting(const Scenario& scenario, const Finding& finding,
                                       const facts::Unsupported& design) {
  const Table& table = scenario.workload().tables[finding.table];
  const facts::Lane& lane = design.lane;
  Remedy remedy{RemedyId::unsupported, finding.table, finding.target, finding.at};
  remedy.subject = finding.target + finding.subject + design.name;
  remedy.lead = Lead::days;
  if (design.what == facts::Unsupported::What::export_without_pitr) {
    remedy.text = fmt::format("Turn on PITR in {}, which its exports need.", design.name);
    if (lane.replica > 0) remedy.edits = replicas_as_map(*scenario.loaded, finding.table);
    remedy.edits.push_back({keys_in_replica(table, lane.replica, 0, {"pitr"}), flag_value(true)});
  } else if (design.what == facts::Unsupported::What::low_warm_throughput) {
    remedy.text = fmt::format("Leave out its warm {} throughput, which is less than DynamoDB accepts.",
                              name_of(lane.dimension));
    remedy.edits = {{keys_of(table, lane.target, {"warm_throughput", name_of(lane.dimension)}), {}}};
  }
  return remedy.edits.empty() ? std::nullopt : std::optional(std::move(remedy));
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

  // Pre-warming brings a provisioned table its partitions too.
  void cure(int place, const Spike& spike) {
    const ModeResult real = at_real_rates(m_scenario.evaluation.tables[place]);
    if (spike.limit == Limit::maximum)
      add(set_maximum(m_scenario, place, real.lane(spike.replica, spike.target, spike.dimension), real));
    if (spike.limit != Limit::growth && spike.limit != Limit::provisioned) return;
    const Planning& planning = m_scenario.workload().planning;
    Warmth warmth = warmth_of(real, spike.target, planning, &demanding(place));
    for (const LaneResult& lane : real.lanes) {
      if (lane.target != spike.target || lane.policy == nullptr) continue;
      const Dimension d = lane.dimension;
      warmth.now[d] =
          std::max(m_scenario.workload().tables[place].target_warm(lane.target)[d], lane.capacity_peak);
      warmth.needed[d] =
          std::max({warmth.needed[d], lane.capacity_peak,
                    within_quota(quota_for(lane.peak.ever), lane.peak.ever, planning.table_quota[d])});
    }
    add(prewarm(m_scenario, place, spike.target, warmth));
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
    if (const auto* brief = std::get_if<facts::ShortJob>(&finding.facts)) {
      const std::string& job = finding.patterns.front();
      const std::string time = brief->longest < k_minute ? "the " + show(brief->longest) + " between its runs"
                                                         : "a minute or more";
      remedies.push_back({RemedyId::short_job,
                          finding.table,
                          finding.target,
                          finding.at,
                          fmt::format("Spread {} over {}.", job, time),
                          "",
                          {{{keys_of_caller(workload, brief->caller).front(), job, "run", "duration"},
                            Node::scalar(show(brief->longest))}},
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
    if (const auto* event = std::get_if<facts::ShortEvent>(&finding.facts))
      on_demand.cure(finding.table, event->spike);
  }
  std::vector<Remedy> remedies = std::move(on_demand).remedies();
  for (const Finding& finding : blocking) {
    std::optional<Remedy> remedy;
    if (const auto* fill = std::get_if<facts::Backfill>(&finding.facts))
      remedy = faster_backfill(scenario, finding, *fill);
    if (const auto* design = std::get_if<facts::Unsupported>(&finding.facts))
      remedy = accepted_setting(scenario, finding, *design);
    if (remedy) remedies.push_back(std::move(*remedy));
  }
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
  const auto* fill = std::get_if<facts::Backfill>(&finding.facts);
  return (lane != nullptr && lane->limit == Limit::provisioned) || (fill != nullptr && fill->starves) ||
         finding.id == FindingId::schedule_conflict;
}

}  // namespace ddbcap
