#include "ddbcap/analysis/optimize.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "ddbcap/model/text.hpp"

namespace ddbcap {
namespace {

constexpr Dollars k_worth_saying{0.01};

void add_usage(const TableResult& table, std::vector<const Usage*>& usage) {
  for (const LaneResult& lane : table.configured->lanes) usage.push_back(&lane.usage);
  for (const Usage& service : table.services) usage.push_back(&service);
}

// The best reservations, for three years where they are sold, and a Savings Plan for what is left.
Commitments best_commitments(const Pool& pool, Commitments commitments, int longest_years) {
  for (const int years : {3, 1}) {
    if (years <= longest_years)
      commitments = pool.with_best_reservations(commitments, years).value_or(commitments);
  }
  return pool.with_best_plan(commitments).value_or(commitments);
}

std::vector<Setting> committing_to(const Commitments& commitments, const Commitments& owned) {
  std::vector<Setting> settings;
  std::string list;
  for (const Reservation& one : commitments.reserved) {
    list += fmt::format("{}{{region: {}, term: {}y, {}: {}}}", list.empty() ? "" : ", ", one.region,
                        one.years, name_of(one.dimension), show_exact(one.units));
  }
  if (commitments.reserved != owned.reserved)
    settings.push_back({{"commitments", "reserved"}, "[" + list + "]"});
  if (commitments.savings_plan_per_hour != owned.savings_plan_per_hour) {
    settings.push_back(
        {{"commitments", "savings_plan", "per_hour"}, show_exact(commitments.savings_plan_per_hour.value)});
  }
  return settings;
}

Advice describe_settings(const Table& before, const Trial& trial, int place, const TableRisk& risk,
                         bool cures) {
  const Table& table = trial.loaded->workload.tables[place];
  const ModeResult& result = *trial.study->tables[place].configured;
  const bool new_mode = (before.home().mode == Mode::on_demand) != (result.mode == Mode::on_demand);
  const bool new_class = before.home().table_class != table.home().table_class;
  Advice advice{new_mode ? "mode" : "auto-scaling",
                table.name,
                "",
                "",
                table.at,
                trial.settings,
                Advice::Kind::setting};
  if (new_class && !new_mode) advice.id = "table-class";
  if (cures)
    advice.id = result.mode == Mode::provisioned && before.home().mode == Mode::on_demand ? "needs-prewarm"
                                                                                          : "throttling";
  advice.text = fmt::format("Run {} {}, in the {} class.", table.name, name_of(result.mode),
                            name_of(table.home().table_class));
  for (const LaneResult& lane : result.lanes) {
    if (!lane.policy || lane.replica > 0 || lane.demanded == 0) continue;
    advice.text +=
        fmt::format(" {} {}s: {}.", lane.usage.target, name_of(lane.dimension), describe(*lane.policy));
  }
  if (result.mode == Mode::on_demand)
    advice.caveat = new_mode ? "Nothing caps the bill unless you set a maximum. " : "";
  if (result.mode == Mode::provisioned && risk.in_plan) {
    advice.caveat =
        risk.risk == 0
            ? "It holds for the traffic as written; a surge that the workload does not name may throttle. "
            : fmt::format("It throttles in about {} of months like these. ", show_percent(risk.risk));
  }
  if (new_class)
    advice.caveat += "The class may change twice in 30 days, and Standard-IA cannot be reserved. ";
  if (!advice.caveat.empty()) advice.caveat.pop_back();
  return advice;
}

class Optimizer {
public:
  Optimizer(const Loaded& loaded, const PriceBook& book)
      : m_loaded(loaded), m_workload(loaded.workload), m_book(book), m_parts(independent_parts(m_workload)) {}

  Optimization run(const Progress& progress) {
    m_result.current =
        std::make_unique<Study>(study_workload(m_workload, m_book, Scope::configured, progress));
    const Option today =
        price_option(*m_result.current, m_result.current->configured_modes(), m_workload.commitments);
    m_result.current_total = today.bill.total;
    m_result.current_throttled = today.throttled_share;
    m_tables.resize(m_workload.tables.size());
    std::vector<PartResult> parts(m_parts.size());
    for_each_index(m_parts.size(), progress, "Searching",
                   [&](std::size_t i) { parts[i] = search_part(m_parts[i]); });
    for (PartResult& part : parts) {
      std::ranges::move(part.actions, std::back_inserter(m_result.actions));
      m_result.design_together += part.together;
    }
    make_plans();
    std::ranges::stable_sort(m_result.actions, std::greater(), &Advice::saving);
    return std::move(m_result);
  }

private:
  struct TableState {
    TableSettings settings;
    Trial base;
    const Part* part = nullptr;
    int place = 0;  // in its part
  };
  struct PartResult {
    std::vector<Advice> actions;
    Dollars together;
  };

  // Commitments and the free tier tie the tables together. Without them, a part's saving is its own.
  Dollars saving_of(const Part& part, const Trial& base, const Trial& trial) const {
    if (m_workload.commitments.empty() && !m_workload.pricing.free_tier)
      return base.list_cost() - trial.list_cost();
    std::vector<const Usage*> usage;
    for (int t = 0; t < std::ssize(m_workload.tables); ++t) {
      if (!std::ranges::binary_search(part.tables, t)) add_usage(m_result.current->tables[t], usage);
    }
    for (const TableResult& table : trial.study->tables) add_usage(table, usage);
    return m_result.current_total -
           Pool(usage, m_result.current->prices, m_workload).bill(m_workload.commitments).total;
  }

  PartResult search_part(const Part& part) {
    auto loaded = std::make_shared<const Loaded>(slice(m_loaded, part));
    const Trial base{
        {},
        loaded,
        std::make_shared<const Study>(study_workload(loaded->workload, m_book, Scope::configured))};
    PartResult result;
    for (int place = 0; place < std::ssize(part.tables); ++place) {
      const TableState& state =
          m_tables[part.tables[place]] = {choose_settings(base, place, m_book), base, &part, place};
      std::vector<Advice> changes = item_changes(*base.study, place);
      std::ranges::move(design_changes(*loaded, *base.study, place), std::back_inserter(changes));
      for (Advice& change : changes) {
        const std::optional<Trial> trial = try_settings(*loaded, m_book, change.settings);
        if (!trial || !adds_no_risk(*base.study, *trial->study)) continue;
        change.saving = saving_of(part, base, *trial);
        const bool one_table_does_it = change.id == "split-table" && state.settings.cheapest &&
                                       state.settings.cheapest->list_cost() <= trial->list_cost();
        if ((change.saving >= k_worth_saying && !one_table_does_it) || change.id == "hot-key")
          result.actions.push_back(std::move(change));
      }
    }
    // Savings overlap, so what they come to together is found by making them one after another.
    std::ranges::stable_sort(result.actions, std::greater(), &Advice::saving);
    Trial all = base;
    std::set<std::string> changed;
    for (const Advice& change : result.actions) {
      const auto owner = [](const Setting& setting) {
        return Setting{{setting.keys.begin(),
                        setting.keys.begin() + std::min<std::ptrdiff_t>(setting.keys[0] == "patterns" ? 2 : 4,
                                                                        std::ssize(setting.keys))}}
            .text();
      };
      if (std::ranges::any_of(change.settings,
                              [&](const Setting& setting) { return changed.contains(owner(setting)); }))
        continue;
      std::optional<Trial> next = try_settings(*all.loaded, m_book, change.settings);
      if (!next || next->list_cost() >= all.list_cost() || !adds_no_risk(*base.study, *next->study)) continue;
      all = std::move(*next);
      for (const Setting& setting : change.settings) changed.insert(owner(setting));
    }
    result.together = saving_of(part, base, all);
    return result;
  }

  // Which of its trials each table takes, given how the pool is paid for.
  std::vector<const Trial*> best_mix(const std::function<Commitments(const Pool&)>& commit) const {
    std::map<const ModeResult*, std::pair<const Trial*, const TableResult*>> owners;
    std::vector<const ModeResult*> today;
    std::vector<const ModeResult*> cheapest;
    std::vector<const ModeResult*> provisioned;
    for (const TableState& state : m_tables) {
      const auto own = [&](const Trial& trial) {
        const TableResult& table = trial.study->tables[state.place];
        owners[table.configured.get()] = {&trial, &table};
        return table.configured.get();
      };
      today.push_back(own(state.base));
      cheapest.push_back(own(state.settings.cheapest ? *state.settings.cheapest : state.base));
      const ModeResult* own_reservable =
          state.settings.reservable ? own(*state.settings.reservable) : cheapest.back();
      provisioned.push_back(
          as_safe(*own_reservable, *cheapest.back(), m_workload.planning) ? own_reservable : cheapest.back());
    }
    const auto cost_of = [&](const std::vector<const ModeResult*>& mix) {
      std::vector<const Usage*> usage;
      for (const ModeResult* mode : mix) add_usage(*owners.at(mode).second, usage);
      const Pool pool(std::move(usage), m_result.current->prices, m_workload);
      return pool.bill(commit(pool)).total;
    };
    // Small tables may fill a block only together, so the search starts from both ends.
    const auto from_cheapest = cheapest_mix(cheapest, provisioned, m_workload.planning, cost_of);
    const auto from_reservable = cheapest_mix(provisioned, cheapest, m_workload.planning, cost_of);
    auto best =
        cost_of(from_reservable) < cost_of(from_cheapest) - k_worth_saying ? from_reservable : from_cheapest;
    // What is owned may leave nothing to save, and then nothing should change.
    bool today_is_as_safe = true;
    for (std::size_t t = 0; t < today.size(); ++t)
      today_is_as_safe &= as_safe(*today[t], *best[t], m_workload.planning);
    if (today_is_as_safe && cost_of(today) < cost_of(best) + k_worth_saying) best = today;
    std::vector<const Trial*> trials;
    trials.reserve(best.size());
    for (const ModeResult* mode : best) trials.push_back(owners.at(mode).first);
    return trials;
  }

  Plan plan_of(const std::vector<const Trial*>& trials) const {
    Plan plan;
    for (std::size_t t = 0; t < trials.size(); ++t) {
      plan.settings.insert(plan.settings.end(), trials[t]->settings.begin(), trials[t]->settings.end());
      if (uses_search(t, *trials[t])) plan.risk = std::max(plan.risk, m_tables[t].settings.risk.risk);
    }
    plan.loaded = std::make_unique<Loaded>(vary(m_loaded, plan.settings));
    plan.study = std::make_unique<Study>(study_workload(plan.loaded->workload, m_book, Scope::configured));
    plan.option = price_option(*plan.study, plan.study->configured_modes(), m_workload.commitments);
    return plan;
  }

  bool uses_search(std::size_t table, const Trial& trial) const {
    const TableSettings& settings = m_tables[table].settings;
    return (settings.reservable && &trial == &*settings.reservable) ||
           (settings.cheapest && &trial == &*settings.cheapest && settings.risk.in_plan);
  }

  Dollars loss_if_halved(const Plan& plan, const Commitments& commitments) const {
    std::vector<Usage> halved;
    for (const TableResult& table : plan.study->tables) {
      for (const LaneResult& lane : table.configured->lanes) halved.emplace_back(lane.usage).quantity /= 2;
    }
    std::vector<const Usage*> usage;
    usage.reserve(halved.size());
    for (const Usage& one : halved) usage.push_back(&one);
    const Pool pool(std::move(usage), plan.study->prices, m_workload);
    return pool.bill(commitments).total - pool.bill(m_workload.commitments).total;
  }

  // What the commitments save on top of the plan that has none.
  void offer(const Plan& plan, const Commitments& commitments) {
    const Option option = price_option(*plan.study, plan.study->configured_modes(), commitments);
    const auto money = [&](Dollars amount) { return show(amount, m_workload.pricing.currency); };
    Advice advice{option.purchases.empty() ? "savings-plan" : "reserve",
                  m_workload.region,
                  "On top of the plan:",
                  "",
                  m_workload.at,
                  plan.settings,
                  Advice::Kind::commitment,
                  m_result.plan.option.bill.total - option.bill.total};
    if (advice.saving < k_worth_saying) return;
    for (const Purchase& purchase : option.purchases) {
      const Reservation& one = purchase.use.reservation;
      advice.text += fmt::format(" Reserve {} {} units in {} for {} ({} upfront).", show_number(one.units),
                                 name_of(one.dimension), one.region, show_plural(one.years, "year"),
                                 money(purchase.use.upfront));
    }
    if (const Dollars more = commitments.savings_plan_per_hour - m_workload.commitments.savings_plan_per_hour;
        more.value > 0) {
      advice.text += fmt::format(" Commit ${} an hour to a Savings Plan.", show_fixed(more.value, 3));
    }
    const Dollars loss = loss_if_halved(plan, commitments);
    advice.caveat = fmt::format("It cannot be cancelled. If traffic halves, it {} {} a month.",
                                loss.value > 0 ? "loses" : "still saves", money({std::abs(loss.value)}));
    std::ranges::move(committing_to(commitments, m_workload.commitments),
                      std::back_inserter(advice.settings));
    m_result.actions.push_back(std::move(advice));
  }

  void make_plans() {
    const Commitments& owned = m_workload.commitments;
    const std::vector<const Trial*> trials = best_mix([&](const Pool&) { return owned; });
    m_result.plan = plan_of(trials);
    for (std::size_t t = 0; t < trials.size(); ++t) {
      const TableState& state = m_tables[t];
      TableRisk risk = state.settings.risk;
      risk.in_plan = uses_search(t, *trials[t]);
      if (!risk.lanes.empty()) m_result.risks.push_back(risk);
      if (trials[t]->settings.empty()) continue;
      const bool cures = !as_safe(*state.base.study->tables[state.place].configured,
                                  *trials[t]->study->tables[state.place].configured, m_workload.planning);
      m_result.actions.push_back(
          describe_settings(m_workload.tables[t], *trials[t], state.place, risk, cures));
      m_result.actions.back().saving = saving_of(*state.part, state.base, *trials[t]);
    }

    Plan& committed = m_result.committed_plan =
        plan_of(best_mix([&](const Pool& pool) { return best_commitments(pool, owned, 3); }));
    const Pool pool = committed.study->pool(committed.study->configured_modes());
    const Commitments best = best_commitments(pool, owned, 3);
    offer(committed, best);
    committed.option = price_option(*committed.study, committed.study->configured_modes(), best);
    m_result.one_year_total = pool.bill(best_commitments(pool, owned, 1)).total;
    m_result.loss_if_halved = loss_if_halved(committed, best);
    std::ranges::move(committing_to(best, owned), std::back_inserter(committed.settings));
  }

  const Loaded& m_loaded;
  const Workload& m_workload;
  const PriceBook& m_book;
  std::vector<Part> m_parts;
  std::vector<TableState> m_tables;
  Optimization m_result;
};

}  // namespace

Optimization optimize(const Loaded& loaded, const PriceBook& book, const Progress& progress) {
  const Workload& workload = loaded.workload;
  Optimization result = Optimizer(loaded, book).run(progress);
  if (std::ranges::any_of(workload.patterns,
                          [](const Pattern& pattern) { return pattern.guess.has_value(); })) {
    result.uncertainty = weigh_guesses(estimate(workload, book));
  }
  result.assumptions = assumptions_of(
      *result.current,
      fmt::format("The plan's policies aim at no more than {}. They hold with every declared surge {} "
                  "larger, and each table's throttle in at most {} of stressed months.",
                  show_percent(workload.planning.target_utilization.value_or(k_optimize_utilization)),
                  show_percent(workload.planning.surge_margin),
                  show_percent(workload.planning.throttle_risk)));
  return result;
}

}  // namespace ddbcap
