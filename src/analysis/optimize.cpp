#include "analysis/optimize.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "analysis/trial.hpp"
#include "model/text.hpp"

namespace ddbcap {
namespace {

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
    const Pool pool = m_result.current->pool(today.tables);
    std::vector<DesignAdvice> parts(m_parts.size());
    for_each_index(m_parts.size(), progress, "Searching",
                   [&](std::size_t i) { parts[i] = search_part(m_parts[i], pool); });
    for (DesignAdvice& part : parts) {
      std::ranges::move(part.actions, std::back_inserter(m_result.actions));
      m_result.design_together += part.together;
    }
    make_plans();
    for (Advice& action : m_result.actions) {
      const bool on_plan = action.kind == Advice::Kind::commitment;
      action.total = (on_plan ? m_result.plan.option.bill.total : m_result.current_total) - action.saving;
    }
    std::ranges::stable_sort(m_result.actions, std::greater(), &Advice::saving);
    return std::move(m_result);
  }

private:
  static std::vector<const Usage*> usage_of(const Study& study) {
    std::vector<const Usage*> usage;
    for (const TableResult& table : study.tables) table.add_usage(*table.configured, usage);
    return usage;
  }

  DesignAdvice search_part(const Part& part, const Pool& pool) {
    auto loaded = std::make_shared<const Loaded>(slice(m_loaded, part));
    const Trial base{{}, loaded, std::make_shared<const Study>(restudy(loaded->workload, *m_result.current))};
    const SavingOf saving_of = [&](const Trial& trial) {
      if (!m_workload.is_pooled()) return base.study->list_cost() - trial.study->list_cost();
      return m_result.current_total -
             pool.total_replacing(usage_of(*base.study), usage_of(*trial.study), m_workload.commitments);
    };
    std::vector<Dollars> by_settings;
    for (int place = 0; place < std::ssize(part.tables); ++place) {
      const TableSettings& settings = m_tables[part.tables[place]] = choose_settings(base, place, saving_of);
      by_settings.push_back(settings.cheapest.part_cost);
    }
    return advise_design(base, by_settings, saving_of);
  }

  // Which of its candidates each table takes, given how the pool is paid for.
  std::vector<const Candidate*> best_mix(const std::function<Commitments(const Pool&)>& commit) const {
    std::map<const ModeResult*, const Candidate*> owners;
    std::vector<const ModeResult*> today;
    std::vector<const ModeResult*> cheapest;
    std::vector<const ModeResult*> provisioned;
    const auto own = [&](const Candidate& candidate) {
      owners[candidate.result.configured.get()] = &candidate;
      return candidate.result.configured.get();
    };
    for (const TableSettings& settings : m_tables) {
      today.push_back(own(settings.today));
      cheapest.push_back(own(settings.cheapest));
      const ModeResult* own_reservable = own(settings.reservable ? *settings.reservable : settings.cheapest);
      provisioned.push_back(
          as_safe(*own_reservable, *cheapest.back(), m_workload.planning) ? own_reservable : cheapest.back());
    }
    const auto cost_of = [&](const std::vector<const ModeResult*>& mix) {
      std::vector<const Usage*> usage;
      for (const ModeResult* mode : mix) owners.at(mode)->result.add_usage(*mode, usage);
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
    std::vector<const Candidate*> chosen;
    chosen.reserve(best.size());
    for (const ModeResult* mode : best) chosen.push_back(owners.at(mode));
    return chosen;
  }

  Plan plan_of(const std::vector<const Candidate*>& chosen) const {
    Plan plan;
    for (std::size_t t = 0; t < chosen.size(); ++t) {
      plan.settings.insert(plan.settings.end(), chosen[t]->settings.begin(), chosen[t]->settings.end());
      if (chosen[t]->searched) plan.risk = std::max(plan.risk, m_tables[t].risk.risk);
    }
    plan.loaded = std::make_unique<Loaded>(vary(m_loaded, plan.settings));
    plan.study = std::make_unique<Study>(restudy(plan.loaded->workload, *m_result.current));
    plan.option = price_option(*plan.study, plan.study->configured_modes(), m_workload.commitments);
    return plan;
  }

  Dollars loss_if_halved(const Plan& plan, const Commitments& commitments) const {
    std::vector<Usage> halved;
    for (const TableResult& table : plan.study->tables) {
      for (const LaneResult& lane : table.configured->lanes) halved.emplace_back(lane.usage).quantity /= 2;
    }
    const Pool pool(addresses_of(halved), plan.study->prices, m_workload);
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
    const std::vector<const Candidate*> chosen = best_mix([&](const Pool&) { return owned; });
    m_result.plan = plan_of(chosen);
    for (std::size_t t = 0; t < chosen.size(); ++t) {
      TableRisk risk = m_tables[t].risk;
      risk.in_plan = chosen[t]->searched;
      if (!risk.lanes.empty()) m_result.risks.push_back(risk);
      if (chosen[t]->settings.empty()) continue;
      m_result.actions.push_back(
          describe_settings(m_workload.tables[t], m_tables[t], *chosen[t], m_workload.planning));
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
  std::vector<TableSettings> m_tables;
  Optimization m_result;
};

}  // namespace

Optimization optimize(const Loaded& loaded, const PriceBook& book, const Progress& progress) {
  const Workload& workload = loaded.workload;
  Optimization result = Optimizer(loaded, book).run(progress);
  if (workload.has_guesses()) {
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
