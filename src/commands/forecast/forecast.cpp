#include "commands/forecast/forecast.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "evaluate/run_units.hpp"
#include "findings/assumptions.hpp"
#include "model/text.hpp"
#include "plan/option.hpp"
#include "plan/plan.hpp"
#include "pricing/choose_book.hpp"

namespace ddbcap {
namespace {

// What is so in one month. A turn is a state that differs from the month before.
struct State {
  std::string value;
  std::string text;
  bool is_choice = false;
};
using States =
    std::map<std::tuple<std::string, std::string, std::string>, State>;  // by id, target and subject

States states_of(const Scenario& month, const Plan& plan, const std::vector<Choice>& with_classes) {
  const Workload& workload = month.workload();
  States states;
  const auto hold_budget = [&](const Budget& budget, const std::string& target, Dollars cost) {
    if (!budget.is_passed_by(cost)) return;
    states[{"budget", target, ""}] = {
        "over", fmt::format("{} passes its budget of {}.", target.empty() ? "The month" : target,
                            show(*budget.monthly, workload.pricing.currency))};
  };
  for (std::size_t t = 0; t < workload.tables.size(); ++t) {
    const std::string& name = workload.tables[t].name;
    const char* mode = name_of(plan.choices[t].chosen.mode->mode());
    states[{name_of(RemedyId::mode), name, ""}] = {
        mode, fmt::format("The best mode for {} becomes {}.", name, mode), true};
    const char* table_class =
        with_classes[t].chosen.table_class() == TableClass::standard_ia ? "Standard-IA" : "Standard";
    states[{name_of(RemedyId::table_class), name, ""}] = {
        table_class, fmt::format("{} becomes the cheaper class for {}.", table_class, name), true};
    hold_budget(workload.tables[t].budget, name, month.evaluation.tables[t].list_cost());
  }
  for (const Finding& finding : month.findings) {
    if (finding.severity == Severity::error || finding.hot_key() != nullptr)
      states[{name_of(finding.id), finding.target, finding.subject}] = {
          name_of(finding.severity), wording_of(finding, workload).message};
  }
  hold_budget(workload.budget, "", month.evaluation.total());
  return states;
}

Forecast::Month figures_of(const ScenarioPtr& month, const Plan& plan, Evaluator& evaluator) {
  const Evaluation& evaluation = month->evaluation;
  Modes on_demand;
  for (int place = 0; place < std::ssize(evaluation.tables); ++place)
    on_demand.push_back(evaluator.on_demand(evaluation, place));
  const Option configured = price_option(month, configured_modes(*month));
  Forecast::Month figures{configured.bill.total,
                          configured.bill.throughput,
                          price_option(month, on_demand).bill.total,
                          plan.recommended()->evaluation.total(),
                          0,
                          configured.throttled_share};
  for (const Usage* usage : evaluation.usage())
    figures.storage_gb += usage->item.charge == Charge::storage ? usage->quantity.total() : 0;
  for (const OneTime& cost : evaluation.one_time()) figures.one_time += cost.cost;
  return figures;
}

std::vector<std::string> forecast_assumptions(const Evaluation& first) {
  const bool grows =
      std::ranges::any_of(first.workload->curves, [](const Curve& curve) { return curve.growth != 1; });
  std::vector<std::string> all{
      grows ? "Each pattern grows as its curve's `growth` says, and measured "
              "traffic as the `default` curve's does."
            : "No curve has `growth`, so traffic changes only with `points` and events.",
      "Each event and job that repeats less than monthly is in the month in which "
      "it falls. One-time costs are beside the totals.",
      "Prices stay as they are, and a commitment is renewed unless it has `until`."};
  if (std::ranges::any_of(first.demand.contents, &Contents::unknown))
    all.emplace_back("Where no count is given, storage starts empty, so it is a floor.");
  std::ranges::move(assumptions_of(first), std::back_inserter(all));
  return all;
}

}  // namespace

Forecast forecast(const Loaded& loaded, const PriceBook& book, int months, std::int64_t now,
                  const Progress& progress) {
  const Workload& workload = loaded.workload;
  Forecast result{workload.name, workload.pricing.currency, std::vector<Forecast::Month>(months),
                  workload.unread, callers_without_rates(workload)};
  result.price_date = price_date(book, regions_of(workload));
  const Evaluator shared(book);
  std::vector<States> states(months);
  for_each_index(months, progress, "Pricing months", [&](std::size_t m) {
    Evaluator evaluator(&shared);
    const ScenarioPtr month = scenario_of(
        std::make_shared<const Loaded>(looking_at(loaded, Purpose::forecast, static_cast<int>(m))),
        evaluator);
    const Plan plan = Planner(evaluator, workload, now).plan(month);
    result.months[m] = figures_of(month, plan, evaluator);
    states[m] =
        states_of(*month, plan, choose_settings(plan.launch.scenario, evaluator, {.table_class = true}));
    if (m > 0) return;
    result.assumptions = forecast_assumptions(month->evaluation);
    result.journeys = journey_figures(month->evaluation);
  });

  for (int m = 0; m < months; ++m) {
    result.total += result.months[m].total;
    for (const auto& [key, state] : states[m]) {
      const bool turned = m == 0 ? !state.is_choice
                                 : !states[m - 1].contains(key) || states[m - 1].at(key).value != state.value;
      if (turned)
        result.turns.push_back({m + 1, std::get<0>(key), std::get<1>(key), state.text, state.is_choice});
    }
  }
  return result;
}

}  // namespace ddbcap
