#include "commands/bill/bill.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "formats/bills/billed_tables.hpp"

namespace ddbcap {
namespace {

// What a line is called where the price book has no charge for it.
std::string other_name(const BilledKey& key) {
  if (key.kind == LineKind::reservation_fee) return "reservations: " + key.usage_type;
  if (key.kind == LineKind::upfront_fee) return "upfront fees";
  if (key.kind == LineKind::discount) return "discounts";
  if (key.kind == LineKind::plan_negation) return "Savings Plan negation";
  return key.usage_type.empty() ? "no usage type" : key.usage_type;
}

void add_groups(const std::map<BilledKey, BilledAmount>& lines, BillSummary& summary) {
  std::map<std::string, BilledAmount> groups;
  for (const auto& [key, amount] : lines) {
    if (!is_in_total(key)) continue;
    if (summary.by.word() == "table") {
      groups[summary.label_of(key.table)] += amount;
    } else if (summary.by.word() == "charge") {
      groups[key.charge ? charge_name(key) : other_name(key)] += amount;
    } else {
      groups[summary.by.group_of(key.table, key.tags)] += amount;
    }
  }
  summary.groups.assign(groups.begin(), groups.end());
  std::ranges::stable_sort(summary.groups, std::greater(),
                           [](const auto& group) { return group.second.amortized; });
}

void add_line(const BilledKey& key, BilledAmount amount, BillSummary& summary) {
  if (!is_usage(key.kind)) amount.quantity = 0;
  summary.total += amount;
  if (!summary.tables.contains(key.table)) ++summary.namesakes[key.table.name];
  summary.tables[key.table] += amount;
  summary.charges[{key.table.region, charge_name(key), key.charge ? "" : other_name(key), key.table_class}] +=
      amount;
  if (!is_reservable(key)) return;
  BillSummary::Coverage& coverage = summary.coverage[{key.table.region, *throughput_dimension(key.charge)}];
  coverage.all += amount.quantity;
  if (key.kind == LineKind::reserved_usage) coverage.reserved += amount.quantity;
}

}  // namespace

std::string charge_name(const BilledKey& key) {
  return key.charge ? std::string(info_of(*key.charge).name) : "other";
}

std::string BillSummary::label_of(const TableId& table) const {
  if (table.name.empty()) return "(no table)";
  return namesakes.at(table.name) == 1 ? table.name
                                       : fmt::format("{} ({}, {})", table.name, table.account, table.region);
}

BillSummary summarize_bill(Billed billed, const Grouping& by) {
  BillSummary summary{std::move(billed), by};
  const std::map<BilledKey, BilledAmount> lines = summary.billed.totals();
  for (const auto& [key, amount] : lines) {
    if (is_in_total(key)) {
      add_line(key, amount, summary);
    } else if (key.service.empty()) {
      (key.kind == LineKind::tax ? summary.tax : summary.credits) += amount.cash;
    } else if (key.kind != LineKind::tax && key.kind != LineKind::credit) {
      summary.related[key.service] += amount.amortized;
    }
  }
  add_groups(lines, summary);
  if (summary.groups.size() == 1 && summary.groups.front().first == "(no tag)")
    summary.billed.notes.emplace_back(
        "No row has that tag. A bill has only those that are activated for cost allocation.");
  summary.owned = reservations_in(summary.billed);
  summary.advice = advise_on(summary.billed);
  return summary;
}

}  // namespace ddbcap
