#include "capacity/search.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace ddbcap {
namespace {

// One dimension's demand, in the month as given and in the stressed month.
struct Months {
  std::array<const Trace*, 2> traces;
  bool is_proposed = true;

  bool varies() const { return traces[0]->demand().size() > 1; }
};

// The other dimension, which draws on the same quota of decreases.
struct Companion {
  const Months* months = nullptr;
  const Policy* policy = nullptr;
  bool must_stay_clean = false;
};

class Search {
public:
  Search(const Months& months, Companion companion, const Workload& workload)
      : m_months(months), m_companion(companion), m_workload(workload) {}

  bool is_clean(const Policy& policy) { return clean_cost(policy).has_value(); }

  Policy run() {
    const double most = m_workload.planning.utilization();
    m_best = at(capacity_for(m_months.traces[1]->peak(), most), most);
    if (!m_months.varies()) return m_best;
    m_best_cost = m_best.min;  // capacity that covers the peak never moves, and never throttles
    double frontier = m_best.min;
    for (double percent = most * 100; percent >= service::k_min_target * 100 - 1e-9;
         percent = std::ceil(percent - 1e-9) - 1) {
      const double target = percent / 100;
      const Policy free = at(1, target);
      if (consider(free)) {
        frontier = 1;
      } else if (frontier > 1) {
        frontier = lower_minimum(frontier, target);
      }
      // A lower target only costs more, give or take the luck of the decreases.
      run_month(free, 0, false);
      if (cost() > m_best_cost * 1.015) break;
    }
    raise_minimum();
    return m_best;
  }

private:
  Policy at(double min, double target) const {
    return {.min = min,
            .max = std::max(min, capacity_for(m_months.traces[1]->peak(), target)),
            .target = Share(target)};
  }

  bool run_month(const Policy& policy, int month, bool must_be_clean) {
    const auto allowance = [&](const Trace& trace, bool limited) {
      return limited ? tolerated_shortfall(trace, m_workload) : std::numeric_limits<double>::infinity();
    };
    const Trace& own = *m_months.traces[month];
    std::array<Lane, 2> lanes{Lane{&own, &policy, &m_course, allowance(own, must_be_clean)}};
    if (!m_companion.months)
      return simulate(std::span(lanes).first(1), m_workload.timeline, m_workload.planning);
    const Trace& other = *m_companion.months->traces[month];
    lanes[1] = {&other, m_companion.policy, &m_other,
                allowance(other, must_be_clean && m_companion.must_stay_clean)};
    // Reads come first, as they do when the result is priced: the order settles a tie for the quota.
    if (m_companion.months < &m_months) std::swap(lanes[0], lanes[1]);
    return simulate(lanes, m_workload.timeline, m_workload.planning);
  }

  double cost() const {
    // Throttled demand is charged as if it had been served, so that it never makes a policy cheaper.
    return m_course.billed_mean(m_workload.timeline, m_workload.pricing.bill_peak) +
           m_course.throttled_sum / m_workload.timeline.minutes / service::k_min_target;
  }

  std::optional<double> clean_cost(const Policy& policy) {
    if (!run_month(policy, 1, true) || !run_month(policy, 0, true)) return std::nullopt;
    return cost();
  }

  // True if the policy is clean.
  bool consider(const Policy& policy) {
    const std::optional<double> found = clean_cost(policy);
    if (found && *found < m_best_cost * (1 - 1e-9)) {
      m_best = policy;
      m_best_cost = *found;
    }
    return found.has_value();
  }

  // The lowest clean minimum under the one that higher targets needed. Cleanness is only nearly monotonic.
  double lower_minimum(double frontier, double target) {
    double clean = frontier;
    double dirty = 1;
    for (const double share : {0.99, 0.9, 0.7, 0.4}) {
      const double min = std::max(1.0, std::floor(frontier * share));
      if (consider(at(min, target))) {
        clean = min;
        dirty = 1;
      } else if (dirty == 1) {
        dirty = min;
      }
    }
    while (clean < frontier && clean - dirty > std::max(1.0, clean * 0.002)) {
      const double middle = std::floor((clean + dirty) / 2);
      (consider(at(middle, target)) ? clean : dirty) = middle;
    }
    return clean;
  }

  // A higher minimum may spend the day's decreases better, and one that is never reached costs nothing.
  void raise_minimum() {
    const Policy found = m_best;
    const double settled = capacity_for(m_months.traces[0]->mean(), *found.target);
    constexpr int k_tries = 8;
    for (int i = 1; i <= k_tries && found.min < settled; ++i) {
      consider(at(std::ceil(std::lerp(found.min, settled, static_cast<double>(i) / k_tries)), *found.target));
    }
    run_month(m_best, 0, false);
    const Policy floor =
        at(std::ranges::min(m_course.steps, {}, &Course::Step::capacity).capacity, *m_best.target);
    if (clean_cost(floor).value_or(2 * m_best_cost) <= m_best_cost * (1 + 1e-9)) m_best = floor;
  }

  const Months& m_months;
  Companion m_companion;
  const Workload& m_workload;
  Course m_course;
  Course m_other;
  Policy m_best;
  double m_best_cost = 0;
};

}  // namespace

ReadWrite<Policy> propose_policies(const ReadWrite<const Trace*>& traces,
                                   const ReadWrite<std::optional<Policy>>& given, const Workload& workload) {
  const double margin = workload.planning.surge_margin;
  const ReadWrite<Trace> surged{Trace(stressed(traces.read->demand(), margin)),
                                Trace(stressed(traces.write->demand(), margin))};
  const ReadWrite<Months> months{{{traces.read, &surged.read}, !given.read},
                                 {{traces.write, &surged.write}, !given.write}};
  ReadWrite<Policy> policies{given.read.value_or(Policy{}), given.write.value_or(Policy{})};
  const auto search = [&](Dimension d, bool keep_other_clean) {
    const Dimension other = d == Dimension::read ? Dimension::write : Dimension::read;
    const bool competes =
        !policies[other].is_fixed() && (months[other].varies() || !months[other].is_proposed);
    return Search(months[d],
                  competes ? Companion{&months[other], &policies[other], keep_other_clean} : Companion{},
                  workload);
  };
  // Writes cost more, so they choose first. Each later round must also keep the other dimension clean.
  if (!given.write) policies.write = search(Dimension::write, false).run();
  if (!given.read) policies.read = search(Dimension::read, false).run();
  if (given.read || given.write || !months.read.varies()) return policies;
  for (const Dimension d : {Dimension::write, Dimension::read}) {
    if (Search round = search(d, true); !round.is_clean(policies[d])) policies[d] = round.run();
  }
  return policies;
}

}  // namespace ddbcap
