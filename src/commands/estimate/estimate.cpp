#include "commands/estimate/estimate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "findings/assumptions.hpp"
#include "model/text.hpp"
#include "plan/commit.hpp"
#include "plan/sharding.hpp"
#include "pricing/choose_book.hpp"

namespace ddbcap {
namespace {

void sort_by_cost(std::vector<NamedCost>& costs) {
  std::ranges::stable_sort(costs, std::greater(), &NamedCost::cost);
}

void attribute_costs(Estimate& result) {
  const Workload& workload = result.workload();
  std::map<int, NamedCost> patterns;
  for (std::size_t t = 0; t < workload.tables.size(); ++t) {
    const Table& table = workload.tables[t];
    const TableResult& evaluated = result.evaluation().tables[t];
    std::vector<NamedCost> targets(table.targets());
    for (const Contribution& part : evaluated.demand.contributions) {
      for (NamedCost* cost : {&patterns[part.pattern], &targets[part.target]}) {
        cost->cost += evaluated.cost_of(part, table);
        cost->units[part.dimension] += Rate{part.units.total() / workload.timeline.month().count()};
      }
    }
    for (const LaneResult& lane : evaluated.configured->lanes) {
      if (lane.units.total() == 0) targets[lane.target].cost += lane.cost;
    }
    std::vector<const Usage*> usage;
    evaluated.add_usage(*evaluated.configured, usage);
    for (int target = 0; target < table.targets(); ++target) {
      targets[target].name = table.target_name(target);
      for (const Usage* one : usage) {
        if (one->target == targets[target].name && !is_throughput(one->item.charge))
          targets[target].cost += result.evaluation().prices.cost(*one);
      }
      result.by_target.push_back(std::move(targets[target]));
    }
  }
  for (auto& [pattern, cost] : patterns) {
    cost.name = contributor_name(workload, pattern);
    result.by_pattern.push_back(std::move(cost));
  }
  std::map<std::string, Dollars> charges;
  for (const Line& line : result.option(OptionKind::configured)->bill.lines)
    charges[name_of(line.item)] += line.cost;
  for (const auto& [charge, cost] : charges) result.by_charge.push_back({charge, cost});
  for (auto* costs : {&result.by_pattern, &result.by_target, &result.by_charge}) sort_by_cost(*costs);
}

std::string reason_for(const Choice& choice, const TableChoice& figures) {
  switch (choice.why) {
    case Choice::Why::needs_on_demand:
      return "A vector index needs on-demand.";
    case Choice::Why::partly_measured:
      return "Part of its load is not measured, so its settings stay as they are.";
    case Choice::Why::lacks_rates:
      return "Some of its recorded calls have no rate, so its settings stay as they are.";
    case Choice::Why::no_traffic:
      return "No traffic is given, so it stays as it is.";
    case Choice::Why::waits_for_measurement:
      return "It is new and its rates are guesses, so it launches on-demand and is measured first.";
    case Choice::Why::already_paid:
      return "What is already reserved, or free, pays for its capacity.";
    case Choice::Why::cheapest:
      break;
  }
  const ModeResult& chosen = *choice.chosen.mode;
  const bool is_provisioned = chosen.mode() == Mode::provisioned;
  if (chosen.demanded == 0) return "Its traffic takes no units.";
  if (!is_provisioned && choice.proposed->cost < chosen.cost - k_half_cent)
    return "No policy was found that keeps up with it.";
  if (is_provisioned && chosen.cost < choice.proposed->cost - k_half_cent) {
    return "Its own capacity serves it, and costs less than a proposal, which keeps room for larger surges. "
           "Keep it if the headroom that `ddbcap review` finds is enough.";
  }
  return fmt::format(
      "Provisioned capacity that keeps up with it is {} used on average, {} the {} at which both modes cost "
      "the same.",
      show_percent(figures.utilization), is_provisioned ? "above" : "below",
      show_percent(figures.break_even));
}

Dollars outside_month(const ModeResult& mode, const Prices& prices) {
  Dollars cost;
  for (const LaneResult& lane : mode.lanes)
    cost += prices.cost(lane.usage, lane.usage.quantity.outside_month());
  return cost;
}

// The mode is chosen for the month, and can be switched for what lies outside it.
std::string note_on_one_time(const Choice& choice) {
  const Scenario& scenario = *choice.chosen.scenario;
  const bool is_provisioned = choice.chosen.mode->mode() == Mode::provisioned;
  const ModeResult& other = is_provisioned ? *choice.on_demand : *choice.proposed;
  const Dollars own = outside_month(*choice.chosen.mode, scenario.evaluation.prices);
  const Dollars instead = outside_month(other, scenario.evaluation.prices);
  if (choice.why != Choice::Why::cheapest ||
      own - instead < std::max(other.cost - choice.chosen.mode->cost, Dollars{1}))
    return "";
  const Currency& currency = scenario.workload().pricing.currency;
  return fmt::format(
      " Its one-time jobs and later events cost {} that way and {} {}, so switch while they run.",
      show(own, currency), show(instead, currency), name_of(other.mode()));
}

TableChoice figures_of(const Choice& choice) {
  const Scenario& scenario = *choice.chosen.scenario;
  const Prices& prices = scenario.evaluation.prices;
  TableChoice figures{.mode = choice.chosen.mode->mode(),
                      .break_even = break_even(prices, scenario.workload().tables[choice.chosen.place].home(),
                                               Dimension::write)};
  if (choice.proposed->mode() == Mode::provisioned) {
    for (const LaneResult& lane : choice.proposed->lanes)
      figures.at_full_use += prices.of(lane.usage) * (lane.units.total() / k_hour.count());
    if (choice.proposed->cost.value > 0)
      figures.utilization = Share(figures.at_full_use / choice.proposed->cost);
    if (choice.on_demand->cost.value > 0)
      figures.break_even = Share(figures.at_full_use / choice.on_demand->cost);
  }
  figures.reason = reason_for(choice, figures) + note_on_one_time(choice);
  return figures;
}

// The search draws many months for each measured lane, which is quick only for short series.
bool can_draw_months_quickly(const Evaluation& evaluation) {
  constexpr double k_most_minutes = 2 * k_minutes_per_week;
  double lanes = 0;
  for (const TableResult& table : evaluation.tables)
    lanes += lanes_to_draw(table.demand.load, evaluation.workload->timeline);
  return lanes * evaluation.workload->timeline.measured_minutes <= k_most_minutes;
}

}  // namespace

Options price_options(const ScenarioPtr& written, const Plan& plan, Evaluator& evaluator) {
  const bool is_as_written = plan.launch.scenario == written;
  Modes on_demand(plan.choices.size());
  Modes provisioned(plan.choices.size());
  for_each_index(plan.choices.size(), [&](std::size_t t) {
    const auto place = static_cast<int>(t);
    on_demand[t] =
        is_as_written ? plan.choices[t].on_demand : evaluator.on_demand(written->evaluation, place);
    provisioned[t] =
        is_as_written ? plan.choices[t].proposed : evaluator.proposed(written->evaluation, place);
  });
  Options options;
  const auto option = [&](OptionKind kind) -> std::optional<Option>& {
    return options[static_cast<int>(kind)];
  };
  const ScenarioPtr& recommended = plan.recommended();
  option(OptionKind::configured) = price_option(written, configured_modes(*written));
  option(OptionKind::on_demand) = price_option(written, on_demand);
  option(OptionKind::provisioned) = price_option(written, provisioned);
  option(OptionKind::recommended) = price_option(recommended, configured_modes(*recommended));

  const Commitments owned = written->workload().owned();
  const Term reservable = term_of(*written, provisioned, evaluator);
  for (const auto& [kind, years] :
       {std::pair(OptionKind::reserved_1y, 1), std::pair(OptionKind::reserved_3y, 3)}) {
    if (const auto best = reservable.with_best_reservations(owned, years))
      option(kind) = price_option(written, provisioned, *best, reservable);
  }
  const Modes& modes = option(OptionKind::recommended)->tables;
  const Term term = term_of(*recommended, modes, evaluator);
  if (const auto best = term.with_best_plan(owned))
    option(OptionKind::savings_plan) = price_option(recommended, modes, *best, term);
  return options;
}

Estimate estimate(const Loaded& loaded, const PriceBook& book, std::int64_t now, const Progress& progress) {
  const Workload& workload = loaded.workload;
  Estimate result{std::make_unique<Evaluator>(book, progress)};
  Evaluator& evaluator = *result.evaluator;
  result.planner = std::make_unique<Planner>(evaluator, workload, now);
  result.written = scenario_of(loaded, evaluator);
  result.plan = result.planner->plan(result.written);
  result.stages = result.plan.stages;
  if (std::optional<Stage> later = result.planner->once_measured(result.plan.recommended()))
    result.stages.push_back(std::move(*later));
  if (can_draw_months_quickly(result.evaluation()))
    result.optimized =
        result.planner->going_further(result.plan, k_furthest).recommended()->evaluation.total();

  result.options = price_options(result.written, result.plan, evaluator);
  for (const Choice& choice : result.plan.choices) result.choices.push_back(figures_of(choice));
  for (const Dimension d : k_dimensions)
    result.break_even[d] = break_even(result.evaluation().prices, workload.tables.front().home(), d);
  attribute_costs(result);
  result.findings = worded(result.written, result.written->findings, evaluator);
  result.one_time = result.evaluation().one_time();
  result.assumptions = assumptions_of(result.evaluation());
  result.price_date = price_date(book, regions_of(workload));
  return result;
}

void add_commitment_stages(Estimate& estimate) {
  const Planner& planner = *estimate.planner;
  estimate.stages = all_stages(estimate.plan, commit(estimate.plan.recommended(), planner, {}), planner, {});
}

}  // namespace ddbcap
