#include "plan/commit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "model/text.hpp"
#include "plan/edits.hpp"
#include "plan/guesses.hpp"

namespace ddbcap {
namespace {

// The level of each different traffic in a month of the term, as a share of today's.
class Levels {
public:
  explicit Levels(const Evaluation& evaluation) : m_timeline(evaluation.workload->timeline) {
    const Workload& workload = *evaluation.workload;
    for (const Stream& stream : evaluation.demand.streams) {
      if (const auto curve = workload.caller(stream.caller).level.curve)
        m_traffic.emplace(&workload.curves[*curve], stream.shape);
    }
    if (const Curve* curve = workload.default_curve(); curve != nullptr && m_timeline.is_measured())
      m_traffic.emplace(curve, &evaluation.shapes->of_curve(*curve, m_timeline));
    m_last.assign(m_traffic.size(), 1);
  }

  // Whether any has moved enough to evaluate again, since the last month of which that was so.
  bool moved_by(int month) {
    constexpr double k_step = 0.02;
    std::vector<double> now;
    now.reserve(m_traffic.size());
    for (const auto& [curve, shape] : m_traffic)
      now.push_back(growth_of(curve, *shape, m_timeline.looking_at(Purpose::commitment, month)));
    if (std::ranges::equal(now, m_last, [](double a, double b) { return std::abs(a - b) <= k_step; }))
      return false;
    m_last = std::move(now);
    return true;
  }

private:
  Timeline m_timeline;
  std::set<std::pair<const Curve*, const Shape*>> m_traffic;
  std::vector<double> m_last;
};

// Capacity that follows the traffic exactly at its target, as if its minimum were lowered with it. Real
// capacity is no less, so nothing idle is bought for, and no month needs a search.
std::shared_ptr<const ModeResult> following(const ModeResult& today, const ModeResult& on_demand,
                                            const Planning& planning) {
  auto later = std::make_shared<ModeResult>(on_demand);
  later->alarms = today.alarms;
  for (std::size_t i = 0; i < later->lanes.size(); ++i) {
    const LaneResult& lane = today.lanes[i];
    Usage& usage = later->lanes[i].usage;
    usage.item = lane.usage.item;
    usage.quantity =
        usage.quantity * (1 / k_hour.count() / lane.policy->target.value_or(planning.utilization()));
    usage.quantity.usual = std::min(usage.quantity.usual, lane.usage.quantity.usual);
  }
  return later;
}

Pool later_pool(const Scenario& scenario, Modes modes, int month, const Evaluator& parent) {
  Workload workload = scenario.workload();
  workload.timeline = workload.timeline.looking_at(Purpose::commitment, month);
  for (Table& table : workload.tables) {
    for (Replica& site : table.replicas) site.mode = Mode::on_demand;
  }
  const Evaluation later = Evaluator(&parent).evaluate(workload);
  for (std::size_t t = 0; t < modes.size(); ++t) {
    const auto& on_demand = later.tables[t].configured;
    if (modes[t])
      modes[t] = modes[t]->mode() == Mode::on_demand ? on_demand
                                                     : following(*modes[t], *on_demand, workload.planning);
  }
  return {usage_of(later, modes), scenario.evaluation.prices, scenario.workload(), Span::usual};
}

// What a switch of table class adds to the mean month of a term, beyond what it adds today, as storage grows.
Dollars cost_of_growing(const Scenario& from, const Scenario& to, int months, const Evaluator& parent) {
  const auto same_classes = [](const Table& a, const Table& b) {
    return std::ranges::equal(a.replicas, b.replicas, {}, &Replica::table_class, &Replica::table_class);
  };
  if (std::ranges::equal(from.workload().tables, to.workload().tables, same_classes)) return {};
  Evaluator evaluator(&parent);
  const auto services = [&](const Scenario& scenario, int month) {
    Workload workload = scenario.workload();
    workload.timeline = workload.timeline.looking_at(Purpose::forecast, month);
    Dollars cost;
    for (const TableResult& table : evaluator.evaluate(workload).tables) cost += table.services_cost;
    return cost;
  };
  const auto added_in = [&](int month) { return services(to, month) - services(from, month); };
  const Dollars today = added_in(0);
  // By the trapezoid rule.
  return (today + added_in(months / 2) * 2 + added_in(months - 1)) / 4 - today;
}

// The best commitments for one scenario as it is configured.
struct Purchases {
  Purchases(Stage switches, Evaluator& evaluator)
      : stage(std::move(switches)),
        modes(committable(*stage.scenario)),
        term(term_of(*stage.scenario, modes, evaluator)),
        owned(stage.scenario->workload().owned()),
        option(price_option(stage.scenario, configured_modes(*stage.scenario), term.with_best(owned, 3),
                            term)) {}

  static Modes committable(const Scenario& scenario) {
    Modes all = configured_modes(scenario);
    for (int place = 0; place < std::ssize(all); ++place) {
      if (waits_for_measurement(scenario.evaluation, place) ||
          !scenario.evaluation.tables[place].has_traffic || scenario.evaluation.tables[place].lacks_rates)
        all[place].reset();
    }
    return all;
  }

  Dollars mean_month() const {
    return term.cost(owned, 3) - term.saving_of(owned, option.commitments) + growing;
  }

  int months() const {
    const auto is_long = [](const Purchase& one) { return one.use.reservation.years == 3; };
    return std::ranges::any_of(option.purchases, is_long) ? k_longest_term_months : 12;
  }

  Stage stage;
  Modes modes;
  Term term;
  Commitments owned;
  Option option;
  Dollars growing;  // what its switches add to the mean month, as storage grows
};

Remedy buying(const Purchases& best, const Committed& committed) {
  const Workload& workload = best.stage.scenario->workload();
  const auto money = [&](Dollars amount) { return show(amount, workload.pricing.currency); };
  std::vector<std::string> sentences;
  for (const Purchase& purchase : best.option.purchases) {
    const Reservation& one = purchase.use.reservation;
    sentences.push_back(fmt::format("Reserve {} {} units in {} for {} ({} upfront).", show_number(one.units),
                                    name_of(one.dimension), one.region, show_plural(one.years, "year"),
                                    money(purchase.use.upfront)));
  }
  if (const Dollars more = best.option.commitments.savings_plan_per_hour - best.owned.savings_plan_per_hour;
      more.value > 0)
    sentences.push_back(
        fmt::format("Commit ${} an hour to a Savings Plan, for 1 year.", show_fixed(more.value, 3)));
  const Dollars loss = committed.loss_if_halved;
  return {best.option.purchases.empty() ? RemedyId::savings_plan : RemedyId::reserve,
          -1,
          workload.region,
          workload.at,
          fmt::to_string(fmt::join(sentences, " ")),
          fmt::format("It cannot be cancelled. If today's traffic halves, it {} {} a month.{}",
                      loss.value > 0 ? "loses" : "still saves", money({std::abs(loss.value)}),
                      committed.declines ? " It is sized for the decline that the workload declares, and is "
                                           "not to be renewed. The saving is the mean over its term."
                                         : ""),
          committing_to(*best.stage.scenario->loaded, best.option.commitments, !committed.declines),
          "",
          Lead::launch_day};
}

}  // namespace

Term term_of(const Scenario& scenario, const Modes& modes, Evaluator& evaluator) {
  const Evaluation& today = scenario.evaluation;
  Levels levels(today);
  std::vector<int> first_months{0};
  const bool falls_at_once =
      levels.moved_by(0) ||
      !repeating_after(scenario.workload(), scenario.workload().timeline.this_month()).empty();
  for (int month = 1; month < k_longest_term_months; ++month) {
    if (levels.moved_by(month)) first_months.push_back(month);
  }
  std::vector<Pool> pools(first_months.size(),
                          Pool(usage_of(today, modes), today.prices, scenario.workload(), Span::usual));
  for_each_index(pools.size(), [&](std::size_t i) {
    if (i > 0 || falls_at_once) pools[i] = later_pool(scenario, modes, first_months[i], evaluator);
  });
  return {std::move(pools), std::move(first_months), today.prices, scenario.workload()};
}

Committed commit(const ScenarioPtr& from, const Planner& planner, Reach reach) {
  Evaluator& evaluator = planner.evaluator();
  Purchases best(Stage{from}, evaluator);
  const Dollars uncommitted = best.term.cost(best.owned, 3);
  // Under a decline, today's minimums would outlast the traffic, so no table switches for a reservation's
  // sake.
  if (best.term.is_level()) {
    reach.commitments = true;
    if (Stage switches = planner.switched(from, choose_settings(from, evaluator, reach));
        !switches.remedies.empty()) {
      Purchases other(std::move(switches), evaluator);
      other.growing = cost_of_growing(*from, *other.stage.scenario, other.months(), evaluator);
      if (other.mean_month() < best.mean_month() && other.option.bill.total < best.option.bill.total)
        best = std::move(other);
    }
  }
  Committed committed{.term_saving = uncommitted - best.mean_month(), .declines = !best.term.is_level()};
  if (best.option.commitments == best.owned || committed.term_saving < k_worth_saying) {
    Option as_it_is = price_option(from, configured_modes(*from));
    return {{from}, as_it_is, as_it_is.bill.total};
  }
  const Evaluation& evaluation = best.stage.scenario->evaluation;
  const Pool month(evaluation.usage(), evaluation.prices, *evaluation.workload);
  const Pool halved =
      Pool(usage_of(evaluation, best.modes), evaluation.prices, *evaluation.workload, Span::usual)
          .scaled(0.5);
  committed.option = best.option;
  committed.one_year_total = month.total(best.term.with_best(best.owned, 1));
  committed.loss_if_halved = halved.total(best.option.commitments) - halved.total(best.owned);
  committed.stage = best.stage;
  const Remedy& purchase = committed.stage.remedies.emplace_back(buying(best, committed));
  committed.stage.scenario = changed(best.stage.scenario, purchase.edits, evaluator);
  committed.stage.when = When::once_proven;
  return committed;
}

std::vector<Stage> all_stages(const Plan& plan, const Committed& committed, const Planner& planner,
                              Reach reach) {
  std::vector<Stage> stages = plan.stages;
  if (!committed.stage.remedies.empty()) stages.push_back(committed.stage);
  if (std::optional<Stage> measured = planner.once_measured(stages.back().scenario, reach)) {
    stages.push_back(std::move(*measured));
    Committed later = commit(stages.back().scenario, planner, reach);
    if (!later.stage.remedies.empty()) stages.push_back(std::move(later.stage));
  }
  return stages;
}

}  // namespace ddbcap
