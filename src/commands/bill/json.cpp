#include <fmt/format.h>

#include <ranges>

#include "commands/bill/report.hpp"
#include "commands/shared/json_parts.hpp"
#include "input/clock.hpp"
#include "input/csv.hpp"
#include "model/text.hpp"

namespace ddbcap {
namespace {

Json json_of_tables(const BillSummary& summary) {
  Json tables = Json::array();
  for (const auto& [id, amount] : summary.tables) {
    if (!id.name.empty())
      tables.push_back(object_of({{"account", id.account},
                                  {"region", id.region},
                                  {"name", id.name},
                                  {"cost", amount.amortized.value},
                                  {"unblended", amount.cash.value}}));
  }
  return tables;
}

Dollars cost_without_table(const BillSummary& summary) {
  Dollars sum;
  for (const auto& [id, amount] : summary.tables) sum += id.name.empty() ? amount.amortized : Dollars{};
  return sum;
}

Json json_of_days(const Billed& billed) {
  Json days = Json::array();
  for (const BilledMonth& month : billed.months | std::views::values) {
    for (std::int64_t day = 0; day < std::ssize(month.daily); ++day) {
      const std::int64_t hour = month.first_hour + day * 24;
      const bool was_read = month.used_from && hour + 24 > *month.used_from && hour < month.used_until;
      if (was_read || month.daily[day].value != 0)
        days.push_back(object_of({{"date", show_date(hour * 60)}, {"cost", month.daily[day].value}}));
    }
  }
  return days;
}

}  // namespace

std::string to_json(const BillSummary& summary) {
  const auto charge = [](const auto& entry) {
    const auto& [key, amount] = entry;
    return object_of({{"region", key.region},
                      {"charge", key.charge},
                      {"class", name_of(key.table_class)},
                      {"usage_type", key.usage_type},
                      {"quantity", amount.quantity},
                      {"cost", amount.amortized.value},
                      {"unblended", amount.cash.value}});
  };
  const auto group = [](const auto& entry) {
    return object_of({{"name", entry.first},
                      {"cost", entry.second.amortized.value},
                      {"unblended", entry.second.cash.value}});
  };
  const auto owned = [](const OwnedReservation& one) {
    return object_of({{"region", one.region},
                      {"dimension", name_of(one.dimension)},
                      {"units", json_of_units(one.units)},
                      {"until", one.until ? Json(show_date(*one.until)) : Json()},
                      {"unused", one.unused.value}});
  };
  const auto coverage = [](const auto& entry) {
    return object_of({{"region", entry.first.first},
                      {"dimension", name_of(entry.first.second)},
                      {"unit_hours", entry.second.all},
                      {"reserved", entry.second.reserved}});
  };
  const auto purchase = [](const BillPurchase& one) {
    return object_of({{"region", one.reservation.region},
                      {"dimension", name_of(one.reservation.dimension)},
                      {"term", fmt::format("{}y", one.reservation.years)},
                      {"units", json_of_units(one.reservation.units)},
                      {"upfront", one.upfront.value},
                      {"saving", one.saving.value}});
  };
  const auto action = [&](const BillAction& one) {
    return object_of({{"id", name_of(one.id)},
                      {"target", summary.label_of(one.table)},
                      {"saving", one.saving.value},
                      {"text", one.text},
                      {"catch", one.caveat}});
  };
  const auto related = [](const auto& entry) {
    return object_of({{"service", entry.first}, {"cost", entry.second.value}});
  };
  return dumped(json_start({{"total", summary.total.amortized.value},
                            {"unblended", summary.total.cash.value},
                            {"hours", json_of_units(summary.billed.hours())},
                            {"tax", summary.tax.value},
                            {"credits", summary.credits.value},
                            {"related", json_list(summary.related, related)},
                            {"by", summary.by.word()},
                            {"groups", json_list(summary.groups, group)},
                            {"tables", json_of_tables(summary)},
                            {"without_table", cost_without_table(summary).value},
                            {"charges", json_list(summary.charges, charge)},
                            {"days", json_of_days(summary.billed)},
                            {"owned_reservations", json_list(summary.owned, owned)},
                            {"coverage", json_list(summary.coverage, coverage)},
                            {"reservations", json_list(summary.advice.purchases, purchase)},
                            {"actions", json_list(summary.advice.actions, action)},
                            {"limits", summary.advice.limits},
                            {"notes", summary.billed.notes}}));
}

std::string to_csv(const BillSummary& summary) {
  std::string text = to_csv_cell(summary.by.word()) + ",cost,unblended\n";
  for (const auto& [name, amount] : summary.groups)
    text += fmt::format("{},{},{}\n", to_csv_cell(name), show_exact(round_half_up(amount.amortized.value, 8)),
                        show_exact(round_half_up(amount.cash.value, 8)));
  return text;
}

}  // namespace ddbcap
