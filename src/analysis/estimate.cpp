#include "ddbcap/analysis/estimate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "ddbcap/model/text.hpp"

namespace ddbcap {
namespace {

// The utilization at which a provisioned unit costs what the on-demand units that it serves would.
Share break_even(const Prices& prices, const Replica& site, Dimension dimension) {
  const auto price = [&](Mode mode) {
    return prices.of(site.region, site.table_class, throughput_charge(mode, dimension, false), site.at);
  };
  return Share(price(Mode::on_demand).value > 0
                   ? price(Mode::provisioned) / (price(Mode::on_demand) * (k_hour / Duration(1)))
                   : 1);
}

bool lacks_traffic(const Study& study, std::size_t table) {
  return study.tables[table].contributions.empty() && study.demand.patterns_of[table].empty();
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
  if (lacks_traffic(study, place)) {
    choice.mode = study.tables[place].configured->mode;
    choice.reason = "No traffic is given, so it stays as it is.";
    return choice;
  }
  Dollars at_full_use;
  for (const LaneResult& lane : provisioned.lanes)
    at_full_use += study.prices.of(lane.usage) * (lane.units_per_month / 3600);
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

// A reservation that is owned, or the free tier, can make provisioned the cheaper mode for more tables.
Option recommend(const Study& study, std::vector<TableChoice>& choices) {
  const Workload& workload = *study.workload;
  std::vector<const ModeResult*> modes;
  for (std::size_t t = 0; t < choices.size(); ++t) {
    const TableResult& table = study.tables[t];
    const auto& best = choices[t].mode == Mode::on_demand ? table.on_demand : table.provisioned;
    modes.push_back((lacks_traffic(study, t) ? table.configured : best).get());
  }
  if (workload.commitments.empty() && !workload.pricing.free_tier)
    return price_option(study, modes, workload.commitments);
  std::vector<const ModeResult*> alternatives;
  for (std::size_t t = 0; t < modes.size(); ++t) {
    alternatives.push_back(lacks_traffic(study, t) ? modes[t] : study.tables[t].provisioned.get());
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

void sort_by_cost(std::vector<NamedCost>& costs) {
  std::ranges::stable_sort(costs, std::greater(), &NamedCost::cost);
}

void attribute_costs(Estimate& result) {
  const Workload& workload = result.workload();
  std::map<int, NamedCost> patterns;
  for (std::size_t t = 0; t < workload.tables.size(); ++t) {
    const Table& table = workload.tables[t];
    const TableResult& studied = result.study.tables[t];
    std::vector<NamedCost> targets(table.targets());
    for (const Contribution& part : studied.contributions) {
      for (NamedCost* cost : {&patterns[part.pattern], &targets[part.target]}) {
        cost->cost += studied.cost_of(part, table);
        cost->units[part.dimension] += part.per_month;
      }
    }
    for (const LaneResult& lane : studied.configured->lanes) {
      if (lane.units_per_month == 0) targets[lane.target].cost += lane.cost;
    }
    for (int target = 0; target < table.targets(); ++target) {
      targets[target].name = table.target_name(target);
      for (const Usage& usage : studied.services) {
        if (usage.target == targets[target].name) targets[target].cost += result.study.prices.cost(usage);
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
    charges[line.charge] += line.cost;
  for (const auto& [charge, cost] : charges) result.by_charge.push_back({charge, cost});
  for (auto* costs : {&result.by_pattern, &result.by_target, &result.by_charge}) sort_by_cost(*costs);
}

}  // namespace

const char* name_of(OptionKind kind) {
  constexpr std::array k_names{"configured",  "on_demand",    "provisioned", "reserved_1y",
                               "reserved_3y", "savings_plan", "recommended"};
  return k_names[static_cast<int>(kind)];
}

bool as_safe(const ModeResult& a, const ModeResult& b, const Planning& planning) {
  return a.throttled_share() <= planning.throttle_tolerance || a.throttled <= b.throttled * (1 + 1e-6);
}

std::vector<const ModeResult*> cheapest_mix(
    std::vector<const ModeResult*> modes, const std::vector<const ModeResult*>& alternatives,
    const Planning& planning, const std::function<Dollars(const std::vector<const ModeResult*>&)>& cost_of) {
  std::vector<std::size_t> candidates;
  for (std::size_t t = 0; t < modes.size(); ++t) {
    if (alternatives[t] != modes[t] && modes[t]->cost.value > 0 &&
        as_safe(*alternatives[t], *modes[t], planning))
      candidates.push_back(t);
  }
  std::ranges::stable_sort(candidates, {},
                           [&](std::size_t t) { return alternatives[t]->cost / modes[t]->cost; });
  // Many tables are tried in groups, the most promising first, so that the pool is priced a bounded number of
  // times.
  constexpr std::size_t k_most_trials = 16;
  const std::size_t group = (candidates.size() + k_most_trials - 1) / k_most_trials;
  Dollars best = cost_of(modes);
  for (std::size_t first = 0; first < candidates.size(); first += group) {
    std::vector<const ModeResult*> trial = modes;
    for (std::size_t i = first; i < std::min(first + group, candidates.size()); ++i)
      trial[candidates[i]] = alternatives[candidates[i]];
    if (const Dollars cost = cost_of(trial); cost < best - Dollars{1e-9})
      std::tie(best, modes) = std::pair(cost, std::move(trial));
  }
  return modes;
}

Option price_option(const Study& study, std::vector<const ModeResult*> tables,
                    const Commitments& commitments) {
  const Pool pool = study.pool(tables);
  Option option{std::move(tables), commitments, pool.bill(commitments)};
  ModeResult all;
  for (const ModeResult* table : option.tables) {
    all.demanded += table->demanded;
    all.throttled += table->throttled;
  }
  option.throttled_share = all.throttled_share();
  const Commitments& owned = study.workload->commitments;
  for (std::size_t i = owned.reserved.size(); i < commitments.reserved.size(); ++i) {
    const ReservationUse& use = option.bill.reservations[i];
    const Dollars saving = pool.saving_of(owned, use.reservation);
    const Dollars fee_per_month = use.upfront / (12.0 * use.reservation.years);
    option.purchases.push_back({use, saving, use.upfront / (saving + fee_per_month),
                                Share(1 - pool.break_even_level(owned, use.reservation))});
  }
  return option;
}

Estimate estimate(const Workload& workload, const PriceBook& book, const Progress& progress) {
  Estimate result{study_workload(workload, book, Scope::options, progress)};
  const Study& study = result.study;
  const Commitments& owned = workload.commitments;
  std::vector<const ModeResult*> on_demand;
  std::vector<const ModeResult*> provisioned;
  std::map<std::string, std::size_t> one_time;
  for (std::size_t t = 0; t < study.tables.size(); ++t) {
    on_demand.push_back(study.tables[t].on_demand.get());
    provisioned.push_back(study.tables[t].provisioned.get());
    result.choices.push_back(choose_mode(study, t));
    for (const OneTime& cost : study.tables[t].one_time) {
      const auto [place, is_new] = one_time.emplace(cost.name, result.one_time.size());
      if (is_new) result.one_time.push_back({cost.name});
      result.one_time[place->second].cost += cost.cost;
    }
  }
  const auto offer = [&](OptionKind kind, const std::vector<const ModeResult*>& modes,
                         const std::optional<Commitments>& commitments) {
    if (commitments) result.options[static_cast<int>(kind)] = price_option(study, modes, *commitments);
  };
  offer(OptionKind::configured, study.configured_modes(), owned);
  offer(OptionKind::on_demand, on_demand, owned);
  offer(OptionKind::provisioned, provisioned, owned);
  const Pool pool = study.pool(provisioned);
  offer(OptionKind::reserved_1y, provisioned, pool.with_best_reservations(owned, 1));
  offer(OptionKind::reserved_3y, provisioned, pool.with_best_reservations(owned, 3));
  const Option& recommended =
      result.options[static_cast<int>(OptionKind::recommended)].emplace(recommend(study, result.choices));
  offer(OptionKind::savings_plan, recommended.tables, study.pool(recommended.tables).with_best_plan(owned));

  for (const Dimension d : k_dimensions)
    result.break_even[d] = break_even(study.prices, workload.tables.front().home(), d);
  attribute_costs(result);
  result.findings = study.findings();
  result.assumptions = assumptions_of(study);
  result.price_date = price_date(book, regions_of(workload));
  return result;
}

}  // namespace ddbcap
