#include "policy/propose.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>

#include "model/parallel.hpp"
#include "policy/room.hpp"

namespace ddbcap {
namespace {

void make_safer(Policy& policy, int round) {
  const double raise = 1 + 0.02 * std::pow(1.5, round);
  const auto raised = [&](double units) { return std::min(policy.max, round_up(units * raise)); };
  policy.min = raised(policy.min);
  for (ScheduledAction& action : policy.schedule) action.min = raised(*action.min);
  if (policy.initial) policy.initial = raised(*policy.initial);
}

// Proposes for one table or GSI, in all of its regions.
class TargetProposer {
public:
  TargetProposer(const Workload& workload, const Table& table, const TableLoad& load, const Outlook& outlook,
                 int target, Proposing proposing, Share risk)
      : m_workload(workload),
        m_table(table),
        m_load(load),
        m_outlook(outlook),
        m_target(target),
        m_proposing(proposing),
        m_risk(risk),
        m_is_new(table.target_is_new(target) && workload.timeline.month_index == 0),
        m_policies(load.size()) {}

  void run() {
    // Every region takes the same writes, but for transactions and TTL deletes.
    const auto writes = [&](const std::vector<TargetLoad>& replica) {
      return replica[m_target].peak.write.ever;
    };
    m_busiest = static_cast<int>(std::ranges::max_element(highest(), {}, writes) - highest().begin());
    // The reads of each region, and then the writes.
    std::vector<SearchResult> found(m_load.size() + 1);
    const auto search_lane = [&](std::size_t i) {
      found[i] = i < m_load.size() ? search(static_cast<int>(i), Dimension::read)
                                   : search(m_busiest, Dimension::write);
    };
    if (m_load.size() > 1) {
      for_each_index(found.size(), search_lane);
    } else {
      // The search of drawn months makes better use of the cores.
      for (std::size_t i = 0; i < found.size(); ++i) search_lane(i);
    }
    const Policy write = take(m_busiest, Dimension::write, std::move(found.back()));
    for (int replica = 0; replica < std::ssize(m_load); ++replica)
      m_policies[replica] = {take(replica, Dimension::read, std::move(found[replica])),
                             given(replica, Dimension::write).value_or(write)};
    hold_together();
    for (int replica = 0; replica < std::ssize(m_load); ++replica) {
      for (const Dimension d : k_dimensions) widen(replica, d);
    }
  }

  const ReadWrite<Policy>& policies(int replica) const { return m_policies[replica]; }
  const std::vector<LaneRisk>& risks() const { return m_risks; }
  Share risk() const { return m_risk_found; }

private:
  const Load& load_of(int replica, Dimension d) const { return m_load[replica][m_target].load[d]; }

  const TableLoad& highest() const { return m_outlook.high.empty() ? m_load : m_outlook.high; }

  std::optional<Policy> given(int replica, Dimension d) const {
    if (m_proposing != Proposing::missing) return std::nullopt;
    return m_table.replicas[replica].capacity[m_target].policy[d];
  }

  bool is_drawn(int replica, Dimension d) const {
    return m_proposing == Proposing::measured && can_draw_months(load_of(replica, d), m_workload.timeline);
  }

  Cases cases_of(int replica, Dimension d, const Calendar& calendar) const {
    LaneTraffic traffic{&load_of(replica, d), nullptr, m_is_new};
    if (const Load& high = highest()[replica][m_target].load[d]; high.terms() != traffic.likely->terms())
      traffic.high = &high;
    if (!is_drawn(replica, d)) return stressed_cases(traffic, calendar, m_workload.planning);
    return drawn_cases(traffic, calendar, m_workload.planning,
                       2 * m_target + (d == Dimension::write ? 1 : 0));
  }

  SearchResult search(int replica, Dimension d) const {
    if (const std::optional<Policy> own = given(replica, d)) return {.policy = *own, .is_still = true};
    const Load& load = load_of(replica, d);
    const Calendar calendar({&highest()[replica][m_target].load[d]}, {.opens = m_is_new},
                            m_workload.timeline);
    Cases cases = cases_of(replica, d, calendar);
    add_what_is_hidden(load, cases);
    return search_policy(cases, load.timezone(), m_risk, m_workload);
  }

  Policy take(int replica, Dimension d, SearchResult found) {
    m_moves[d] |= !found.is_still;
    if (found.months > 0) {
      m_risk_found = Share(1 - m_risk_found.rest() *
                                   std::ranges::find(found.curve, true, &RiskPoint::chosen)->risk.rest());
      m_risks.push_back({replica, m_target, d, found.months, std::move(found.curve)});
    }
    return std::move(found.policy);
  }

  // The search's maximum only keeps out of its way.
  void widen(int replica, Dimension d) {
    if (given(replica, d)) return;
    const int region = d == Dimension::write ? m_busiest : replica;
    const std::vector<TargetLoad>& high = highest()[region];
    // A high guess does not by itself call for a higher quota.
    const double today = m_load[region][m_target].peak[d].ever;
    double planned = high[m_target].peak[d].ever;
    // What nothing uses today may still be used, as much as the table is.
    if (planned <= 0) planned = std::max(high[0].peak[d].ever, high[m_target].peak.write.ever);
    const auto set_maximum = [&](Policy& policy) {
      policy.max =
          roomy_maximum(policy, today, planned * m_outlook.growth, m_workload.planning.table_quota[d]);
    };
    set_maximum(m_policies[replica][d]);
    for (LaneRisk& lane : m_risks) {
      if (lane.replica != replica || lane.dimension != d) continue;
      for (RiskPoint& point : lane.curve) set_maximum(point.policy);
    }
  }

  // A lane whose capacity never moves takes none of the decreases.
  bool moves(int replica, Dimension d) const {
    const std::optional<Policy> own = given(replica, d);
    return own ? own->min < own->max || !own->schedule.empty() : m_moves[d];
  }

  bool may_differ(int replica) const {
    const ReadWrite<Policy>& both = m_policies[replica];
    const bool reads_move = moves(replica, Dimension::read);
    const bool writes_move = moves(replica, Dimension::write);
    const bool is_alone = m_load.size() == 1 && m_table.targets() == 1 && reads_move != writes_move &&
                          both.read.schedule.empty() && both.write.schedule.empty();
    return (reads_move || writes_move) && !is_alone;
  }

  // Each lane was searched alone. Reads and writes share the day's decreases, regions share the write policy,
  // and a schedule brings dates of its own, so by ill luck one may now throttle. A higher minimum ends that.
  void hold_together() {
    bool any_differs = false;
    for (int replica = 0; replica < std::ssize(m_load); ++replica) any_differs |= may_differ(replica);
    if (!any_differs) return;
    TableSetup setup{std::vector<Policies>(m_load.size(), Policies(m_table.targets()))};
    for (std::size_t replica = 0; replica < m_load.size(); ++replica)
      setup.replicas[replica][m_target] = m_policies[replica];
    const Calendar calendar = calendar_for(m_table, highest(), setup, m_workload.timeline);
    const Cases writes = cases_of(m_busiest, Dimension::write, calendar);
    for (bool writes_raised = true; writes_raised;) {
      std::vector<char> raised(m_load.size());
      for_each_index(m_load.size(), [&](std::size_t replica) {
        raised[replica] = hold_replica(static_cast<int>(replica), writes) ? 1 : 0;
      });
      writes_raised = m_load.size() > 1 && std::ranges::contains(raised, 1);
      if (!writes_raised) continue;
      const Policy safest = std::ranges::max(m_policies, {}, [](const ReadWrite<Policy>& both) {
                              return both.write.min;
                            }).write;
      for (ReadWrite<Policy>& both : m_policies) both.write = safest;
    }
  }

  // True if it had to raise the writes.
  bool hold_replica(int replica, const Cases& writes) {
    constexpr int k_most_rounds = 30;
    ReadWrite<Policy>& policies = m_policies[replica];
    const double first_minimum = policies.write.min;
    const Cases reads = cases_of(replica, Dimension::read, *writes.calendar);
    const ReadWrite<const Cases*> cases{&reads, &writes};
    const ReadWrite<CaseFirings> firings{{reads, policies.read}, {writes, policies.write}};
    for (int round = 0; round < k_most_rounds; ++round) {
      const ReadWrite<bool> fails = failing_lanes(cases, firings, policies);
      bool raised = false;
      for (const Dimension d : k_dimensions) {
        if (!fails[d] || given(replica, d) || policies[d].min >= policies[d].max) continue;
        make_safer(policies[d], round);
        raised = true;
      }
      if (!raised) break;
    }
    return policies.write.min > first_minimum;
  }

  ReadWrite<bool> failing_lanes(const ReadWrite<const Cases*>& cases, const ReadWrite<CaseFirings>& firings,
                                const ReadWrite<Policy>& policies) const {
    ReadWrite<bool> fails;
    ReadWrite<std::atomic<int>> failed_months;
    for (std::size_t s = 0; s < cases.read->scenes.size(); ++s) {
      const ReadWrite<const Case*> both{&cases.read->scenes[s], &cases.write->scenes[s]};
      const ReadWrite<std::vector<Bounds>> bounds{firings.read.bounds(s, policies.read),
                                                  firings.write.bounds(s, policies.write)};
      const auto run = [&](const Trace& reads, const Trace& writes) {
        ReadWrite<CapacityHistory> history;
        simulate(std::array{ScalerInput{&reads, &policies.read, bounds.read, &history.read},
                            ScalerInput{&writes, &policies.write, bounds.write, &history.write}},
                 both.read->scene->window, both.read->scene->lead, m_workload.planning);
        return ReadWrite<bool>{history.read.throttled_sum > both.read->allowance,
                               history.write.throttled_sum > both.write->allowance};
      };
      for (const ReadWrite<bool>& failed : {run(both.read->traces.front(), both.write->traces.front()),
                                            run(both.read->traces.back(), both.write->traces.back())})
        fails = {fails.read || failed.read, fails.write || failed.write};
      if (s > 0) continue;
      const auto month = [&](Dimension d, std::size_t i) -> const Trace& {
        return cases[d]->drawn.empty() ? both[d]->traces.back() : cases[d]->drawn[i];
      };
      for_each_index(std::max(cases.read->drawn.size(), cases.write->drawn.size()), [&](std::size_t i) {
        const ReadWrite<bool> failed = run(month(Dimension::read, i), month(Dimension::write, i));
        for (const Dimension d : k_dimensions) failed_months[d] += failed[d] ? 1 : 0;
      });
    }
    for (const Dimension d : k_dimensions) {
      const auto months = static_cast<double>(cases[d]->drawn.size());
      if (months > 0 && risk_per_month(failed_months[d], months, cases[d]->calendar->cycle()) > m_risk)
        fails[d] = true;
    }
    return fails;
  }

  const Workload& m_workload;
  const Table& m_table;
  const TableLoad& m_load;
  const Outlook& m_outlook;
  int m_target;
  Proposing m_proposing;
  Share m_risk;  // that each drawn lane may run
  bool m_is_new;
  ReadWrite<bool> m_moves;                    // in any region, of the policies that were searched
  int m_busiest = 0;                          // the replica that takes the most writes
  std::vector<ReadWrite<Policy>> m_policies;  // by replica
  std::vector<LaneRisk> m_risks;
  Share m_risk_found;
};

}  // namespace

int lanes_to_draw(const TableLoad& load, const Timeline& timeline) {
  const auto is_drawn = [&](const Load* lane) { return can_draw_months(*lane, timeline); };
  return static_cast<int>(std::ranges::count_if(loads_of(load), is_drawn));
}

Evidence weakest_evidence(const TableLoad& load, const Timeline& timeline) {
  std::optional<Evidence> weakest;
  for (const Load* lane : loads_of(load)) {
    if (!lane->empty()) weakest = std::min(weakest.value_or(Evidence::ample), evidence_for(*lane, timeline));
  }
  return weakest.value_or(Evidence::declared);
}

Proposal propose_policies(const Workload& workload, const Table& table, const TableLoad& load,
                          Proposing proposing, const Outlook& outlook) {
  const Share each(workload.planning.throttle_risk / std::max(lanes_to_draw(load, workload.timeline), 1));
  Proposal proposal{{std::vector<Policies>(load.size(), Policies(table.targets()))}};
  for (int target = 0; target < table.targets(); ++target) {
    if (!table.has_capacity(target)) continue;
    TargetProposer proposer(workload, table, load, outlook, target, proposing, each);
    proposer.run();
    for (int replica = 0; replica < std::ssize(load); ++replica)
      proposal.setup.replicas[replica][target] = proposer.policies(replica);
    proposal.risk = Share(1 - proposal.risk.rest() * proposer.risk().rest());
    proposal.lanes.insert(proposal.lanes.end(), proposer.risks().begin(), proposer.risks().end());
  }
  return proposal;
}

}  // namespace ddbcap
