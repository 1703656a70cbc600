#include "commands/bill/advice.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <ranges>
#include <span>

#include "formats/bills/billed_tables.hpp"
#include "load/starter.hpp"
#include "model/text.hpp"
#include "plan/choice.hpp"
#include "pricing/choose_book.hpp"
#include "pricing/term.hpp"

namespace ddbcap {
namespace {

bool shows_load(const Billed& billed) {
  return billed.is_hourly() && latest_window(billed).hours() >= k_week_hours;
}

// The workload that `init` would write, with the series that are at hand already.
Loaded workload_of(const Billed& billed, const Starter& starter,
                   const std::map<TableId, BilledTable>& tables) {
  const BilledWindow window = latest_window(billed);
  Node document = Node::map(start_of_file("bill"));
  write_starter(starter, document);
  Attachments attachments;
  for (const Node& table : document["tables"].children) {
    const TableId& id = starter.tables.at(table.key).known.id;
    for (const Dimension d : k_dimensions) {
      if (const Node* file = table["measured"].find(name_of(d)))
        attachments.series[attachment_key(table.key, *file)] =
            std::make_shared<const Measurement>(to_measurement(series_of(id, tables.at(id), d, window), {}));
    }
  }
  return reread({.attachments = std::make_shared<const Attachments>(std::move(attachments))},
                std::move(document), false);
}

// Capacity that a Savings Plan covers is left to it.
std::vector<BillPurchase> best_purchases(const Billed& billed, const Workload& workload,
                                         const Prices& prices) {
  std::vector<Usage> usage;
  for (auto& [place, hours] :
       reservable_capacity(billed, {LineKind::usage, LineKind::free_usage, LineKind::reserved_usage})) {
    if (hours.empty()) continue;
    // Capacity that is gone by the end is not bought for.
    const float still_there = std::ranges::max(std::span(hours).last(k_last_hours));
    for (float& hour : hours) hour = std::min(hour, still_there);
    if (still_there <= 0) continue;
    const double mean = std::accumulate(hours.begin(), hours.end(), 0.0) / static_cast<double>(hours.size());
    usage.push_back(
        {.region = place.first,
         .item = {throughput_charge(Mode::provisioned, place.second)},
         .quantity = {mean * workload.timeline.month_hours()},
         .hourly = std::make_shared<const HourlyUse>(latest_window(billed).from, std::move(hours))});
  }
  const Pool pool(
      usage | std::views::transform([](const Usage& one) { return &one; }) | std::ranges::to<std::vector>(),
      prices, workload);
  const Term term({pool}, {0}, prices, workload);
  const Commitments owned{workload.commitments.reserved};
  std::vector<BillPurchase> purchases;
  for (const int years : {1, 3}) {
    const Commitments best = term.with_best_reservations(owned, years).value_or(owned);
    for (const Reservation& added : best.reserved | std::views::drop(owned.reserved.size()))
      purchases.push_back({added, pool.terms_of(added).upfront, term.saving_of(owned, added)});
  }
  return purchases;
}

std::optional<BillAction> action_for(const TableId& id, const Table& table, const Candidate& chosen,
                                     Dollars saving) {
  const bool has_other_class = chosen.table_class() != table.home().table_class;
  const std::string in_class = fmt::format("the {} class", name_of(chosen.table_class()));
  if (saving < k_worth_saying || table.deployed_name == k_unnamed_table ||
      table.deployed_name == k_unnamed_provisioned)
    return std::nullopt;
  if (chosen.mode->mode() != table.home().mode)
    return BillAction{
        RemedyId::mode, id, saving,
        fmt::format("Run it {}{}.", name_of(chosen.mode->mode()), has_other_class ? ", in " + in_class : ""),
        "A bill hides every spike within an hour, and those throttle. Collect its metrics, and run `ddbcap "
        "optimize` before you switch."};
  if (!has_other_class) return std::nullopt;
  return BillAction{RemedyId::table_class, id, saving, fmt::format("Move it to {}.", in_class),
                    "A table may change its class twice in 30 days."};
}

std::vector<BillAction> best_actions(const Billed& billed,
                                     const std::map<TableId, BilledTable>& billed_tables,
                                     const Starter& starter, const Loaded& loaded, Evaluator& evaluator) {
  const ScenarioPtr scenario = scenario_of(loaded, evaluator);
  const Evaluation& today = scenario->evaluation;
  const Workload& workload = loaded.workload;
  const Pool pool(workload.is_pooled() ? today.usage() : std::vector<const Usage*>(), today.prices, workload);
  const Dollars total = workload.is_pooled() ? pool.total(workload.owned()) : Dollars{};
  const std::size_t hours = latest_window(billed).hours();
  std::set<TableId> unclear;
  for (const auto& [id, table] : billed_tables) {
    const bool has_stopped =
        table.has_requests() && !table.ends_provisioned() &&
        std::max(end_of_use(table.requests.read), end_of_use(table.requests.write)) + k_last_hours < hours;
    const bool is_young = table.settled_from() > 0 && table.settled_from() + k_week_hours > hours;
    if (table.is_replicated || has_stopped || is_young) unclear.insert(id);
  }
  const bool may_change_mode = shows_load(billed);
  std::vector<BillAction> actions;
  for (const Choice& choice : choose_settings(scenario, evaluator, {.table_class = true})) {
    const Candidate& chosen = choice.chosen;
    const Table& table = workload.tables[chosen.place];
    const TableResult& before = today.tables[chosen.place];
    const bool has_other_mode = chosen.mode->mode() != table.home().mode;
    const TableId& id = starter.tables.at(table.name).known.id;
    if (unclear.contains(id) || (has_other_mode && !may_change_mode)) continue;
    Dollars saving = before.list_cost() - chosen.cost();
    if (workload.is_pooled() && saving.value != 0) {
      std::vector<const Usage*> removed;
      std::vector<const Usage*> added;
      before.add_usage(*before.configured, removed);
      chosen.result().add_usage(*chosen.mode, added);
      saving = total - pool.replacing(removed, added).total(workload.owned());
    }
    if (std::optional<BillAction> action = action_for(id, table, chosen, saving))
      actions.push_back(std::move(*action));
  }
  std::ranges::stable_sort(actions, std::greater(), &BillAction::saving);
  return actions;
}

std::vector<std::string> limits_of(const Billed& billed, const Workload& workload) {
  std::vector<std::string> limits;
  const auto is_provisioned = [](const Table& table) { return table.home().mode == Mode::provisioned; };
  if (std::ranges::any_of(workload.tables, is_provisioned))
    limits.emplace_back(
        "A provisioned table's bill shows the capacity that was bought, and not what was used. To find its "
        "waste, run collect-metrics, and `ddbcap optimize` on its folder. Do that before you reserve.");
  if (std::ranges::contains(workload.tables, k_unnamed_table, &Table::deployed_name))
    limits.emplace_back(
        "Some rows name no table. For costs and advice by table, export the bill with resource ids.");
  if (!billed.is_hourly()) {
    limits.emplace_back(
        "Its rows cover more than an hour each, so no reservation and no billing mode is advised. Export it "
        "by the hour.");
  } else if (latest_window(billed).hours() < k_week_hours) {
    limits.emplace_back("It covers less than a week, so no reservation and no billing mode is advised.");
  }
  limits.emplace_back("No bill shows throttling, item sizes or hot keys.");
  return limits;
}

}  // namespace

BillAdvice advise_on(const Billed& billed) {
  BillAdvice advice;
  const std::map<TableId, BilledTable> tables = tables_in(billed);
  if (tables.empty()) {
    if (billed.hours() > 0)
      advice.limits.emplace_back(
          "It shows no quantities of throughput or storage, so nothing is advised. Export it with usage "
          "types and quantities.");
    return advice;
  }
  try {
    Starter starter;
    add_bill(billed, "bill", starter);
    const Loaded loaded = workload_of(billed, starter, tables);
    if (loaded.workload.tables.empty()) return advice;
    const PriceBook book = book_for(loaded, DiskFiles());
    Evaluator evaluator(book);
    advice.limits = limits_of(billed, loaded.workload);
    if (shows_load(billed))
      advice.purchases = best_purchases(billed, loaded.workload, Prices(book, loaded.workload.pricing));
    advice.actions = best_actions(billed, tables, starter, loaded, evaluator);
  } catch (const InputError& error) {
    // The costs hold without any advice.
    advice.limits.push_back(
        fmt::format("Not all advice could be worked out: {}.", error.diagnostics().front().cause));
  }
  return advice;
}

}  // namespace ddbcap
