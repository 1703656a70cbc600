#include "commands/optimize/optimize.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "commands/estimate/estimate.hpp"
#include "findings/assumptions.hpp"
#include "model/text.hpp"
#include "plan/design/advise.hpp"
#include "plan/edits.hpp"

namespace ddbcap {
namespace {

// All that the plan sets on each table, as one remedy.
std::vector<std::optional<Remedy>> settings_by_table(const Plan& plan) {
  std::vector<std::optional<Remedy>> tables(plan.choices.size());
  for (const Stage& stage : plan.stages) {
    for (const Remedy& remedy : stage.remedies) {
      if (remedy.table < 0 || kind_of(remedy.id) != RemedyKind::setting) continue;
      std::optional<Remedy>& all = tables[remedy.table];
      const std::string& name = stage.scenario->workload().tables[remedy.table].name;
      const std::string text =
          remedy.subject.empty() || remedy.target == name ? remedy.text : remedy.target + ": " + remedy.text;
      if (!all) all = Remedy{remedy.id, remedy.table, name, remedy.at};
      // A later choice of settings takes the place of an earlier one.
      const bool replaces = remedy.subject.empty() && all->id == RemedyId::throttling;
      all->text = all->text.empty() || replaces ? text : all->text + " " + text;
      if (!remedy.caveat.empty()) all->caveat = remedy.caveat;
      all->edits = followed_by(std::move(all->edits), remedy.edits);
    }
  }
  return tables;
}

// Its reads and its writes were measured, with those of each GSI, and there were none.
bool is_idle(const Evaluation& evaluation, int place) {
  const Table& table = evaluation.workload->tables[place];
  for (int target = 0; target < table.targets(); ++target) {
    if (target > 0 && table.index(target)->type != IndexType::global) continue;
    for (const Dimension d : k_dimensions) {
      const auto& series = table.target_measured(target)[d];
      if (series ? std::ranges::max(series->values) > 0 : (target == 0 || d == Dimension::read)) return false;
    }
  }
  // A series of one value is one whose window is not known.
  const Measurement& writes = *table.measured.write;
  if (writes.values.size() > 1 && writes.minutes() < k_minutes_per_day) return false;
  // Another region may read a global table.
  return evaluation.demand.patterns_of[place].empty() && !table.is_global();
}

// For a table that is idle, the plan's settings are called that. Where it has none, only deleting it saves.
void name_idle_tables(const Optimization& result, std::vector<std::optional<Remedy>>& settings) {
  const Evaluation& today = result.written->evaluation;
  for (int place = 0; place < std::ssize(settings); ++place) {
    if (!is_idle(today, place)) continue;
    const Table& table = today.workload->tables[place];
    const Dollars left = result.plan.recommended()->evaluation.tables[place].list_cost();
    if (!settings[place] && left < k_worth_saying) continue;
    std::string text =
        settings[place] ? settings[place]->text : "Delete it, after an export if you need its items.";
    if (settings[place] && left >= k_worth_saying)
      text += fmt::format(" Deleting it would save {} more.", show(left, today.workload->pricing.currency));
    Remedy idle{RemedyId::idle_table, place, table.name, table.at};
    idle.text = "It served nothing while it was measured. " + text;
    idle.caveat = "A table that is used once a month, or only after a failure, looks the same.";
    if (settings[place]) idle.edits = settings[place]->edits;
    if (!settings[place]) idle.edits.push_back({keys_of(table, 0), Node::map()});
    settings[place] = std::move(idle);
  }
}

struct PartAdvice : DesignAdvice {
  std::vector<Waste> waste;
};

// Prices each table's settings and each design change alone, on today's workload.
class Pricer {
public:
  explicit Pricer(Optimization& result)
      : m_result(result),
        m_today(result.written->evaluation),
        m_workload(*m_today.workload),
        m_pool(m_today.usage(), m_today.prices, m_workload),
        m_settings(settings_by_table(result.plan)) {
    name_idle_tables(result, m_settings);
  }

  void run() {
    const std::vector<WorkloadPart> parts = independent_parts(m_workload);
    std::vector<PartAdvice> advice(parts.size());
    for_each_index(parts.size(), m_result.evaluator->progress(), "Pricing changes",
                   [&](std::size_t i) { advice[i] = price_part(parts[i]); });
    for (PartAdvice& part : advice) {
      m_result.waste.append_range(part.waste);
      for (PricedRemedy& one : part.changes)
        m_result.actions.push_back(
            {std::move(one.remedy), one.saving, m_result.today.bill.total - one.saving});
      m_result.design_together += part.together;
      std::ranges::move(part.unpriced, std::back_inserter(m_result.unpriced));
    }
  }

private:
  PartAdvice price_part(const WorkloadPart& places) const {
    Evaluator evaluator(m_result.evaluator.get());
    const ScenarioPtr part = part_of(m_result.written, places, evaluator);
    const SavingOf saving_of = [&](const Scenario& after) {
      if (!m_workload.is_pooled()) return part->evaluation.list_cost() - after.evaluation.list_cost();
      return m_result.today.bill.total -
             m_pool.replacing(part->evaluation.usage(), after.evaluation.usage()).total(m_workload.owned());
    };
    Dollars by_settings;
    for (const int place : places.tables)
      by_settings += m_result.plan.recommended()->evaluation.tables[place].list_cost();
    PartAdvice advice{advise_design(part, by_settings, saving_of, evaluator)};
    const std::vector<PricedRemedy> designs = advice.changes;
    for (int in_part = 0; in_part < std::ssize(places.tables); ++in_part) {
      const int place = places.tables[in_part];
      ScenarioPtr so_far = part;
      const auto add_waste = [&](const Remedy& remedy, const ScenarioPtr& after) {
        const Dollars saving = saving_of(*after) - (so_far == part ? Dollars{} : saving_of(*so_far));
        if (saving < k_half_cent) return;
        advice.waste.push_back({remedy.id, place, remedy.target, saving});
        so_far = after;
      };
      if (m_settings[place]) {
        Remedy settings = *m_settings[place];
        settings.edits = on_today(settings);
        const ScenarioPtr after = changed(part, settings.edits, evaluator);
        advice.changes.push_back({settings, saving_of(*after)});
        add_waste(settings, after);
      }
      for (const auto& [remedy, alone] : designs) {
        const bool is_waste = remedy.id == RemedyId::unused_index || remedy.id == RemedyId::backups;
        // An earlier entry may have taken away what this one edits.
        if (is_waste && remedy.table == in_part)
          succeeds([&] { add_waste(remedy, changed(so_far, remedy.edits, evaluator)); });
      }
    }
    return advice;
  }

  // Settings for a table whose indexes the plan rebuilds need those indexes.
  std::vector<Edit> on_today(const Remedy& settings) const {
    std::vector<Edit> edits;
    for (const Remedy& cure : m_result.plan.required.remedies) {
      if (cure.id == RemedyId::item_collection && cure.table == settings.table) append(edits, cure.edits);
    }
    append(edits, settings.edits);
    return edits;
  }

  Optimization& m_result;
  const Evaluation& m_today;
  const Workload& m_workload;
  Pool m_pool;
  std::vector<std::optional<Remedy>> m_settings;
};

void add_purchase(Optimization& result) {
  const Committed& committed = result.committed;
  if (committed.stage.remedies.empty()) return;
  Remedy remedy = committed.stage.remedies.back();
  std::string text = "On top of the plan:";
  for (const Remedy& step : committed.stage.remedies) text += " " + step.text;
  remedy.text = std::move(text);
  remedy.edits = committed.stage.scenario->edits;
  const Dollars total = committed.option.bill.total;
  result.actions.push_back({std::move(remedy),
                            committed.declines ? committed.term_saving : result.planned.bill.total - total,
                            total});
}

std::vector<std::string> additions(const OptimizedPlan& result) {
  std::vector<std::string> adds;
  for (std::size_t t = 0; t < result.plan.choices.size(); ++t) {
    const Choice& before = result.estimated.choices[t];
    const Candidate& after = result.plan.choices[t].chosen;
    const std::string& name = result.written->workload().tables[t].name;
    if (after.table_class() != before.chosen.table_class())
      adds.push_back(fmt::format("the {} class for {}", name_of(after.table_class()), name));
    if (result.plan.choices[t].measured->proposal->lanes.empty() ||
        after.mode->setup() == before.chosen.mode->setup())
      continue;
    adds.push_back(fmt::format("{} for {} that holds on other months than the measured one",
                               after.mode->mode() == Mode::on_demand ? "on-demand" : "auto scaling", name));
  }
  return adds;
}

std::vector<TableRisk> risks_of(const Plan& plan) {
  std::vector<TableRisk> risks;
  for (const Choice& choice : plan.choices) {
    const Proposal& proposal = *choice.measured->proposal;
    if (proposal.lanes.empty()) continue;
    const Scenario& scenario = *plan.launch.scenario;
    const Table& table = scenario.workload().tables[choice.chosen.place];
    TableRisk& risk = risks.emplace_back(
        TableRisk{table.name, proposal.risk, choice.chosen.mode->setup() == proposal.setup});
    for (const LaneRisk& lane : proposal.lanes) {
      const Dollars price = scenario.evaluation.prices.of(
          choice.measured->lane(lane.replica, lane.target, lane.dimension).usage);
      TableRisk::Lane& shown = risk.lanes.emplace_back(
          TableRisk::Lane{fmt::format("{} {}s{}", table.target_name(lane.target), name_of(lane.dimension),
                                      table.where(lane.replica)),
                          lane.months});
      for (const RiskPoint& point : lane.curve)
        shown.points.push_back(
            {point, price * (point.capacity * scenario.workload().timeline.month_hours())});
    }
  }
  return risks;
}

}  // namespace

OptimizedPlan optimize_plan(const Loaded& loaded, const PriceBook& book, std::int64_t now,
                            const Progress& progress) {
  OptimizedPlan result{std::make_unique<Evaluator>(book, progress)};
  result.planner = std::make_unique<Planner>(*result.evaluator, loaded.workload, now);
  result.written = scenario_of(loaded, *result.evaluator);
  result.estimated = result.planner->plan(result.written);
  result.plan = result.planner->going_further(result.estimated, k_furthest);
  result.committed = commit(result.plan.recommended(), *result.planner, k_furthest);
  return result;
}

Optimization optimize(const Loaded& loaded, const PriceBook& book, std::int64_t now,
                      const Progress& progress) {
  const Workload& workload = loaded.workload;
  Optimization result{optimize_plan(loaded, book, now, progress)};
  result.today = price_option(result.written, configured_modes(*result.written));
  result.planned = price_option(result.plan.recommended(), configured_modes(*result.plan.recommended()));
  result.stages = all_stages(result.plan, result.committed, *result.planner, k_furthest);
  result.adds = additions(result);
  Pricer(result).run();
  add_purchase(result);
  std::ranges::stable_sort(result.actions, std::greater(), &Advice::saving);
  std::ranges::stable_sort(result.waste, std::greater(), &Waste::saving);
  result.risks = risks_of(result.plan);
  if (workload.has_guesses())
    result.uncertainty =
        weigh_guesses(price_options(result.written, result.estimated, *result.evaluator), *result.evaluator);
  result.assumptions = assumptions_of(result.written->evaluation);
  for (const Choice& choice : result.plan.choices) {
    if (choice.why == Choice::Why::partly_measured || choice.why == Choice::Why::lacks_rates ||
        choice.why == Choice::Why::no_traffic)
      result.unmeasured.push_back(workload.tables[choice.chosen.place].name);
  }
  if (!result.risks.empty()) {
    result.assumptions.insert(
        result.assumptions.begin(),
        fmt::format("Policies fitted to traffic that was measured every five minutes or more often aim at no "
                    "more than {}, and each table's throttle "
                    "in at most {} of months drawn from it.",
                    show_percent(workload.planning.target_utilization.value_or(k_measured_utilization)),
                    show_percent(workload.planning.throttle_risk)));
  }
  return result;
}

PlanRisk risk_of(const Option& option, const Plan& plan) {
  Share highest;
  std::map<std::string, std::vector<std::string>> tables_by_cause;
  const Workload& workload = option.scenario->workload();
  for (std::size_t t = 0; t < option.tables.size(); ++t) {
    const Proposal& fitted = *plan.choices[t].measured->proposal;
    const Evidence evidence =
        weakest_evidence(option.scenario->evaluation.tables[t].demand.load, workload.timeline);
    if (evidence < Evidence::enough) {
      tables_by_cause[why_risk_is_unknown(evidence)].push_back(workload.tables[t].name);
    } else if (option.tables[t]->setup() == fitted.setup) {
      highest = std::max(highest, fitted.risk);
    } else if (option.tables[t]->mode() == Mode::provisioned) {
      tables_by_cause["the capacity that stays as configured was tried on the measured days only"].push_back(
          workload.tables[t].name);
    }
  }
  if (tables_by_cause.empty()) return {highest};
  PlanRisk risk;
  for (const auto& [cause, tables] : tables_by_cause)
    risk.unknown.push_back(
        fmt::format("The risk of throttling is unknown for {}, since {}.", show_list(tables), cause));
  return risk;
}

}  // namespace ddbcap
