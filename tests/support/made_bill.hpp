#pragma once

#include <fmt/format.h>

#include <string>

// A Cost and Usage Report for November 2026, made up row by row.
namespace ddbcap::test {

constexpr int k_november_hours = 720;

struct BillRow {
  std::string usage_type;
  int hour = 0;
  double quantity = 0;
  double cost = 0;
  std::string table = "orders";
  std::string type = "Usage";
  double effective = 0;  // of covered use, or the unused part of a fee
  int hours = 1;
  std::string account = "111111111111";
  std::string product = "AmazonDynamoDB";
  std::string description = "a description, with a comma";
};

inline std::string november(int hour) {
  if (hour >= k_november_hours) return "2026-12-01T00:00:00Z";
  return fmt::format("2026-11-{:02}T{:02}:00:00Z", hour / 24 + 1, hour % 24);
}

constexpr const char* k_bill_header =
    "lineItem/UsageAccountId,lineItem/LineItemType,lineItem/UsageStartDate,lineItem/UsageEndDate,lineItem/"
    "ProductCode,"
    "lineItem/UsageType,lineItem/ResourceId,lineItem/UsageAmount,lineItem/UnblendedCost,lineItem/"
    "LineItemDescription,"
    "reservation/EffectiveCost,savingsPlan/SavingsPlanEffectiveCost,reservation/UnusedRecurringFee,"
    "reservation/ReservationARN,reservation/StartTime,reservation/EndTime,resourceTags/user:Team\n";

inline std::string to_row(const BillRow& row) {
  const bool is_reserved = row.type == "RIFee" || row.type == "Fee" || row.type == "DiscountedUsage";
  const auto effective_if = [&](const char* type) {
    return row.type == type ? fmt::format("{}", row.effective) : "";
  };
  return fmt::format("{},{},{},{},{},{},{},{},{},\"{}\",{},{},{},{},{}\n", row.account, row.type,
                     november(row.hour), november(row.hour + row.hours), row.product, row.usage_type,
                     row.table.empty() ? "" : "arn:aws:dynamodb:x:1:table/" + row.table, row.quantity,
                     row.cost, row.description, effective_if("DiscountedUsage"),
                     effective_if("SavingsPlanCoveredUsage"), effective_if("RIFee"),
                     is_reserved ? "arn:reserved/1,2026-03-01T00:00:00Z,2027-03-01T00:00:00Z" : ",,",
                     row.table == "orders" ? "shop" : "");
}

// The row in every hour of the month.
inline std::string every_hour(BillRow row, int hours = k_november_hours) {
  std::string rows;
  for (row.hour = 0; row.hour < hours; ++row.hour) rows += to_row(row);
  return rows;
}

}  // namespace ddbcap::test
