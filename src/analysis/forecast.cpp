#include "analysis/forecast.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/ageing.hpp"
#include "model/text.hpp"

namespace ddbcap {
namespace {

Dollars cost_in_class(const Study& study, const TableResult& table, const ModeResult& mode,
                      TableClass table_class) {
  Dollars cost;
  const auto add = [&](const Usage& usage) {
    cost += study.prices.find(usage.region, table_class, usage.charge).value_or(study.prices.of(usage)) *
            usage.quantity;
  };
  for (const LaneResult& lane : mode.lanes) add(lane.usage);
  std::ranges::for_each(table.services, add);
  return cost;
}

// What is so in one month. A turn is a state that differs from the month before.
using States =
    std::map<std::tuple<std::string, std::string, std::string>, std::pair<std::string, std::string>>;

States states_of(const Estimate& month) {
  States states;
  const auto hold_budget = [&](const Budget& budget, const std::string& target, Dollars cost) {
    if (!budget.is_passed_by(cost)) return;
    states[{"budget", target, ""}] = {
        "over", fmt::format("{} passes its budget of {}.", target.empty() ? "The month" : target,
                            show(*budget.monthly, month.workload().pricing.currency))};
  };
  for (std::size_t t = 0; t < month.choices.size(); ++t) {
    const std::string& name = month.workload().tables[t].name;
    const ModeResult& mode = *month.option(OptionKind::recommended)->tables[t];
    states[{"mode", name, ""}] = {name_of(mode.mode),
                                  fmt::format("The best mode for {} becomes {}.", name, name_of(mode.mode))};
    const auto cost = [&](TableClass table_class) {
      return cost_in_class(month.study, month.study.tables[t], mode, table_class);
    };
    const bool infrequent = cost(TableClass::standard_ia) < cost(TableClass::standard);
    states[{"table-class", name, ""}] = {
        infrequent ? "ia" : "",
        fmt::format("{} becomes the cheaper class for {}.", infrequent ? "Standard-IA" : "Standard", name)};
    hold_budget(month.workload().tables[t].budget, name, month.study.tables[t].list_cost());
  }
  for (const Finding& finding : month.findings) {
    if (finding.severity == Severity::error || finding.key)
      states[{finding.id, finding.target, finding.subject}] = {name_of(finding.severity), finding.message};
  }
  hold_budget(month.workload().budget, "", month.option(OptionKind::configured)->bill.total);
  return states;
}

}  // namespace

Forecast forecast(const Workload& workload, const PriceBook& book, int months, const Progress& progress) {
  const auto in_month = ageing_of(workload, months);
  Forecast result{workload.name, workload.pricing.currency, std::vector<Forecast::Month>(months)};
  std::vector<States> states(months);
  for_each_index(months, progress, "Pricing months", [&](std::size_t m) {
    const Workload aged = in_month(static_cast<int>(m));
    const Estimate month = estimate(aged, book);
    const Option& configured = *month.option(OptionKind::configured);
    result.months[m] = {configured.bill.total,
                        configured.bill.throughput,
                        month.option(OptionKind::on_demand)->bill.total,
                        month.option(OptionKind::recommended)->bill.total,
                        0,
                        configured.throttled_share};
    for (const TableResult& table : month.study.tables) {
      for (const Usage& usage : table.services)
        result.months[m].storage_gb += usage.charge == "storage" ? usage.quantity : 0;
    }
    states[m] = states_of(month);
    if (m == 0)
      std::tie(result.assumptions, result.price_date) = std::pair(month.assumptions, month.price_date);
    if (m == 0 && std::ranges::any_of(month.study.demand.contents, &Contents::unknown)) {
      result.assumptions.insert(result.assumptions.begin(),
                                "Where no count is given, storage starts empty, so it is a floor.");
    }
  });
  for (int m = 0; m < months; ++m) {
    result.total += result.months[m].total;
    for (const auto& [key, state] : states[m]) {
      const Forecast::Turn turn{m + 1, std::get<0>(key), std::get<1>(key), state.second};
      const bool turned = m == 0 ? !turn.is_choice()
                                 : !states[m - 1].contains(key) || states[m - 1].at(key).first != state.first;
      if (turned) result.turns.push_back(turn);
    }
  }
  const bool grows =
      std::ranges::any_of(workload.curves, [](const Curve& curve) { return curve.growth != 1; });
  result.assumptions.insert(result.assumptions.begin(),
                            {grows ? "Each pattern grows as its curve's `growth` says, and measured traffic "
                                     "as the `default` curve's does."
                                   : "No curve has `growth`, so traffic stays level.",
                             "Single events and one-time jobs fall in the first month only. Prices and "
                             "commitments stay as they are."});
  return result;
}

}  // namespace ddbcap
