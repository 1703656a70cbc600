#include "commands/diff/diff.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "commands/diff/causes.hpp"
#include "commands/diff/stages.hpp"
#include "evaluate/services.hpp"
#include "findings/rules.hpp"
#include "model/text.hpp"
#include "plan/sharding.hpp"
#include "pricing/choose_book.hpp"

namespace ddbcap {
namespace {

void compare_findings(const Evaluation& base, Diff& diff) {
  const std::vector<Finding> before = base.tables.empty() ? std::vector<Finding>() : findings_of(base);
  std::map<Finding::Identity, const Finding*> old;
  for (const Finding& finding : before) old.emplace(finding.identity(), &finding);
  std::set<Finding::Identity> kept;
  for (const WordedFinding& finding : diff.findings) {
    const auto found = old.find(finding.identity());
    kept.insert(finding.identity());
    if (found == old.end()) {
      diff.finding_changes.push_back({FindingChange::State::added, finding});
    } else if (std::pair(finding.severity, finding.magnitude) >
               std::pair(found->second->severity, found->second->magnitude * (1 + 1e-5))) {
      diff.finding_changes.push_back({FindingChange::State::worse, finding});
    }
  }
  for (const Finding& finding : before) {
    if (!kept.contains(finding.identity()))
      diff.finding_changes.push_back(
          {FindingChange::State::gone, {finding, wording_of(finding, *base.workload)}});
  }
}

// What it takes to get from the old table to the new: indexes to fill, and copies to new regions.
void add_costs_of_moving(const Table& old, const Evaluation& after, std::size_t place, Diff& diff) {
  const Table& table = after.workload->tables[place];
  const Contents& contents = after.demand.contents[place];
  const std::string floor = contents.unknown ? " (at least: how much is stored is not given)" : "";
  for (int target = 1; target < table.targets(); ++target) {
    const Index& index = *table.index(target);
    const auto was = std::ranges::find(old.indexes, index.name, &Index::name);
    const bool rebuilt = was == old.indexes.end() || was->key != index.key ||
                         was->projection != index.projection ||
                         !std::ranges::is_permutation(was->projected, index.projected);
    if (index.type != IndexType::global || index.is_new || !rebuilt) continue;
    diff.one_time.push_back({"backfill of " + table.target_name(target) + floor,
                             backfill_cost(after.prices, table, contents, target)});
  }
  for (const Replica& site : std::span(table.replicas).subspan(1)) {
    if (std::ranges::find(old.replicas, site.region, &Replica::region) != old.replicas.end()) continue;
    diff.one_time.push_back({fmt::format("copy of {} to {}{}", table.name, site.region, floor),
                             after.prices.of(site.region, site.table_class, {Charge::restore}, site.at) *
                                 (contents.all() / k_gigabyte)});
  }
}

void add_one_time_costs(const Evaluation& before, const Evaluation& after, Diff& diff) {
  const auto identity = [](const OneTime& cost) {
    return std::pair(cost.name, round_half_up(cost.cost.value, 2));
  };
  std::set<std::pair<std::string, double>> paid;
  std::map<std::string_view, const Table*> old_tables;
  for (std::size_t t = 0; t < before.tables.size(); ++t) {
    for (const OneTime& cost : before.tables[t].one_time) paid.insert(identity(cost));
    old_tables.emplace(before.workload->tables[t].name, &before.workload->tables[t]);
  }
  for (std::size_t t = 0; t < after.tables.size(); ++t) {
    for (const OneTime& cost : after.tables[t].one_time) {
      if (!paid.contains(identity(cost))) diff.one_time.push_back(cost);
    }
    const auto old = old_tables.find(after.workload->tables[t].name);
    if (old != old_tables.end()) add_costs_of_moving(*old->second, after, t, diff);
  }
}

// Drops causes that are only rounding, and gives their dust to the largest, so that the sum stays exact.
void settle(Diff& diff) {
  const double dust = 1e-9 + 1e-7 * std::min(std::max(diff.before, diff.after).value, 1e4);
  std::erase_if(diff.causes, [&](const Cause& cause) { return std::abs(cause.change.value) <= dust; });
  for (auto* sums : {&diff.by_pattern, &diff.by_target})
    std::erase_if(*sums, [&](const auto& sum) { return std::abs(sum.second.value) <= dust; });
  std::ranges::stable_sort(diff.causes, std::greater(),
                           [](const Cause& cause) { return std::abs(cause.change.value); });
  if (diff.causes.empty()) {
    diff.before = diff.after;
    return;
  }
  Dollars rest = diff.change();
  for (const Cause& cause : diff.causes) rest -= cause.change;
  diff.causes.front().change += rest;
}

// The causes of one kind, between two evaluations at the same prices.
void add_causes_between(const Evaluation& from, const Evaluation& to, CauseKind kind, const Location& at,
                        Diff& diff) {
  attribute_change(from, to, kind, diff);
  diff.causes.push_back({kind, "commitments", "what commitments and the free tier cover",
                         (to.total() - to.list_cost()) - (from.total() - from.list_cost()), at});
}

// All that is told beside the causes.
void compare_tables(const Evaluation& base, const Evaluation& after, Diff& diff) {
  for (std::size_t t = 0; t < base.tables.size(); ++t)
    diff.tables[base.workload->tables[t].name].before = base.tables[t].list_cost();
  for (std::size_t t = 0; t < after.tables.size(); ++t)
    diff.tables[after.workload->tables[t].name].after = after.tables[t].list_cost();
  compare_findings(base, diff);
  add_one_time_costs(base, after, diff);
}

// Adds what a saved report's own prices and total account for, and gives the total to start from.
// `at_new_book` is what its workload costs at today's prices.
Dollars compare_with_saved(const Loaded& before, const Files& files, const Evaluation& after,
                           Dollars at_new_book, Diff& diff) {
  const Location& at = after.workload->at;
  const PriceBook old_book = book_for(before, files);
  const bool new_prices = std::ranges::any_of(old_book.prices(), [&](const Price& old) {
    const Price* now =
        after.prices.book().find(old.region, old.table_class.value_or(TableClass::standard), old.charge);
    return now != nullptr && now->price != old.price;
  });
  const Dollars at_old_book =
      new_prices ? Evaluator(old_book).evaluate(before.workload).total() : at_new_book;
  const Dollars saved = before.overridden ? at_old_book : before.saved->configured_total;
  diff.causes.push_back({CauseKind::price, "model", "this release of ddbcap prices the baseline differently",
                         at_old_book - saved, at});
  if (new_prices) {
    diff.causes.push_back(
        {CauseKind::price, "prices",
         fmt::format("the baseline has the prices of {}", price_date(old_book, old_book.regions())),
         at_new_book - at_old_book, at});
  }
  return saved;
}

// The old workload takes on the new one's prices, pricing settings, traffic and design, one at a time.
void compare(const Loaded& before, const Scenario& after, Evaluator& evaluator, const Files& files,
             Diff& diff) {
  const Location& at = after.workload().at;
  const std::optional<Workload> repriced = with_new_pricing(before.workload, after.workload());
  const Evaluation base = evaluator.evaluate(repriced ? *repriced : before.workload);
  const Dollars at_base = base.total();
  const Dollars at_old_settings = repriced ? evaluator.evaluate(before.workload).total() : at_base;
  diff.before = before.saved ? compare_with_saved(before, files, after.evaluation, at_old_settings, diff)
                             : at_old_settings;
  diff.causes.push_back(
      {CauseKind::price, "pricing", "the `pricing` settings changed", at_base - at_old_settings, at});

  if (const std::optional<Workload> with_traffic =
          with_new_traffic(*base.workload, before.document, *after.loaded)) {
    const Evaluation between = evaluator.evaluate(*with_traffic);
    add_causes_between(base, between, CauseKind::traffic, at, diff);
    add_causes_between(between, after.evaluation, CauseKind::design, at, diff);
  } else {
    add_causes_between(base, after.evaluation, CauseKind::design, at, diff);
  }
  compare_tables(base, after.evaluation, diff);
}

void compare_with_nothing(const Evaluation& after, Diff& diff) {
  const Workload empty;
  const Evaluation nothing{&empty, after.prices};
  add_causes_between(nothing, after, CauseKind::design, after.workload->at, diff);
  compare_tables(nothing, after, diff);
}

}  // namespace

const char* name_of(CauseKind kind) {
  constexpr std::array k_names{"design", "traffic", "price"};
  return k_names[static_cast<int>(kind)];
}

const char* name_of(FindingChange::State state) {
  constexpr std::array k_names{"new", "worse", "gone"};
  return k_names[static_cast<int>(state)];
}

Dollars Diff::change_of(CauseKind kind) const {
  Dollars sum;
  for (const Cause& cause : causes) sum += cause.kind == kind ? cause.change : Dollars{};
  return sum;
}

Diff diff_workloads(const Loaded* before, const Loaded& after, const Files& files) {
  const PriceBook book = book_for(after, files, before ? &before->workload : nullptr);
  Evaluator evaluator(book);
  // The scenario does not outlive `after`, so it need not own it.
  const ScenarioPtr scenario = scenario_of({std::shared_ptr<const Loaded>(), &after}, evaluator);
  Diff diff{.name = after.workload.name,
            .currency = after.workload.pricing.currency,
            .has_base = before != nullptr,
            .after = scenario->evaluation.total(),
            .findings = worded(scenario, scenario->findings, evaluator),
            .price_date = price_date(book, regions_of(after.workload))};
  if (before) {
    compare(*before, *scenario, evaluator, files, diff);
    if (!before->saved && before->workload.pricing.book != after.workload.pricing.book) {
      diff.notes.emplace_back(
          "The workloads name different price books. Both are priced with the new one's.");
    }
  } else {
    compare_with_nothing(scenario->evaluation, diff);
  }
  settle(diff);
  return diff;
}

}  // namespace ddbcap
