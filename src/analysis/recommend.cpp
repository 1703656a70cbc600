#include "analysis/recommend.hpp"

#include <fmt/format.h>

#include "model/text.hpp"

namespace ddbcap {

Share break_even(const Prices& prices, const Replica& site, Dimension dimension) {
  const auto price = [&](Mode mode) { return prices.of_throughput(site, mode, dimension); };
  return Share(price(Mode::on_demand).value > 0
                   ? price(Mode::provisioned) / (price(Mode::on_demand) * (k_hour / Duration(1)))
                   : 1);
}

TableChoice choose_mode(const Study& study, std::size_t place) {
  const Table& table = study.workload->tables[place];
  const ModeResult& on_demand = *study.tables[place].on_demand;
  const ModeResult& provisioned = *study.tables[place].provisioned;
  TableChoice choice{.break_even = break_even(study.prices, table.home(), Dimension::write)};
  if (provisioned.mode == Mode::on_demand) {
    choice.reason = "A vector index needs on-demand.";
    return choice;
  }
  if (!study.tables[place].has_traffic) {
    choice.mode = study.tables[place].configured->mode;
    choice.reason = "No traffic is given, so it stays as it is.";
    return choice;
  }
  Dollars at_full_use;
  for (const LaneResult& lane : provisioned.lanes)
    at_full_use += study.prices.of(lane.usage) * (lane.units_per_month / 3600);
  choice.at_full_use = at_full_use;
  if (provisioned.cost.value > 0) choice.utilization = Share(at_full_use / provisioned.cost);
  if (on_demand.cost.value > 0) choice.break_even = Share(at_full_use / on_demand.cost);

  const Planning& planning = study.workload->planning;
  const bool cheaper = provisioned.cost < on_demand.cost;
  if (!as_safe(on_demand, provisioned, planning) || !as_safe(provisioned, on_demand, planning)) {
    const bool provisioned_safer = as_safe(provisioned, on_demand, planning);
    choice.mode = provisioned_safer ? Mode::provisioned : Mode::on_demand;
    const ModeResult& other = provisioned_safer ? on_demand : provisioned;
    choice.reason = fmt::format("It throttles less than {}, which turns away {} of the units.",
                                name_of(other.mode), show_percent(other.throttled_share()));
    if (provisioned_safer && !cheaper) choice.reason += " Once that is cured, on-demand is cheaper.";
    return choice;
  }
  choice.mode = cheaper ? Mode::provisioned : Mode::on_demand;
  choice.reason = on_demand.demanded == 0
                      ? "Its traffic takes no units."
                      : fmt::format("Capacity that keeps up with it runs at {}, {} the break-even of {}.",
                                    show_percent(choice.utilization), cheaper ? "above" : "below",
                                    show_percent(choice.break_even));
  return choice;
}

Option recommend(const Study& study, std::vector<TableChoice>& choices) {
  const Workload& workload = *study.workload;
  std::vector<const ModeResult*> modes;
  for (std::size_t t = 0; t < choices.size(); ++t) {
    const TableResult& table = study.tables[t];
    const auto& best = choices[t].mode == Mode::on_demand ? table.on_demand : table.provisioned;
    modes.push_back((table.has_traffic ? best : table.configured).get());
  }
  if (!workload.is_pooled()) return price_option(study, modes, workload.commitments);
  std::vector<const ModeResult*> alternatives;
  for (std::size_t t = 0; t < modes.size(); ++t) {
    alternatives.push_back(study.tables[t].has_traffic ? study.tables[t].provisioned.get() : modes[t]);
  }
  modes = cheapest_mix(modes, alternatives, workload.planning,
                       [&](const auto& mix) { return study.pool(mix).bill(workload.commitments).total; });
  for (std::size_t t = 0; t < choices.size(); ++t) {
    if (modes[t]->mode == choices[t].mode) continue;
    choices[t].mode = modes[t]->mode;
    choices[t].reason = "What is already reserved, or free, pays for its capacity.";
  }
  return price_option(study, modes, workload.commitments);
}

}  // namespace ddbcap
