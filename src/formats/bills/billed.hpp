#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/charge.hpp"
#include "model/table.hpp"
#include "model/table_id.hpp"

// What AWS's billing files say of DynamoDB. Hours count from 1970, in UTC.
namespace ddbcap {

enum class LineKind {
  usage,
  free_usage,
  reserved_usage,
  plan_usage,
  reservation_fee,  // the hourly fees. Amortized, it is the part that nothing used.
  upfront_fee,
  plan_negation,
  discount,
  other_fee,
  tax,
  credit
};

// Whether the quantity is of something that was used.
constexpr bool is_usage(LineKind kind) {
  return kind <= LineKind::plan_usage;
}

// Rows that agree in all of this are added up.
struct BilledKey {
  TableId table;  // its name is empty where the row names none
  std::string index;
  std::string service;           // empty for DynamoDB itself
  std::string usage_type;        // without its region
  std::optional<Charge> charge;  // none for a usage type that the price book lacks
  TableClass table_class = TableClass::standard;
  LineKind kind = LineKind::usage;
  std::map<std::string, std::string> tags;

  auto operator<=>(const BilledKey&) const = default;
};

struct BilledAmount {
  double quantity = 0;
  Dollars cash;
  Dollars amortized;
  Dollars gross;  // cash, before a discount that the row's own columns take off

  BilledAmount& operator+=(const BilledAmount& other);
};

struct BilledLine : BilledAmount {
  std::vector<float> hourly;  // the quantity of throughput or storage in each hour of the month
};

struct OwnedReservation {
  std::string region;
  Dimension dimension = Dimension::read;
  double units = 0;
  std::optional<int> years;
  std::optional<std::int64_t> until;  // an instant
  Dollars unused;
};

// A calendar month of one delivery, or of several added up.
struct BilledMonth {
  std::int64_t first_hour = 0;
  int hours = 0;
  // The part of it that rows of usage cover.
  std::optional<std::int64_t> used_from;
  std::int64_t used_until = 0;
  std::int64_t longest_row = 0;  // hours, of throughput
  std::map<BilledKey, BilledLine> lines;
  std::vector<Dollars> daily;                            // amortized, of what the total counts
  std::map<std::string, OwnedReservation> reservations;  // by ARN
  std::optional<std::int64_t> plan_until;
  bool is_net = false;  // discounts are taken off each row, so rows of discount would count them twice

  static BilledMonth around(std::int64_t hour);
  std::int64_t hours_read() const { return used_from ? used_until - *used_from : 0; }
  // Spreads the amount evenly from one hour to another. `line` is this month's for `key`.
  void add(const BilledKey& key, BilledLine& line, const BilledAmount& amount, std::int64_t from,
           std::int64_t until);
  void add(BilledMonth other);
};

using BilledMonths = std::map<std::int64_t, BilledMonth>;  // by their first hours

BilledMonth& month_around(BilledMonths& months, std::int64_t hour);

struct Billed {
  BilledMonths months;
  std::vector<std::string> notes;  // what was left out or assumed

  double hours() const;
  bool is_hourly() const;
  // Of each month, added up.
  std::map<BilledKey, BilledAmount> totals() const;
};

// Whether it counts in DynamoDB's cost, which is before tax and credits.
inline bool is_in_total(const BilledKey& key) {
  return key.service.empty() && key.kind != LineKind::tax && key.kind != LineKind::credit;
}

// Whether it is for capacity that a reservation could cover.
inline bool is_reservable(const BilledKey& key) {
  return (key.charge == Charge::provisioned_read || key.charge == Charge::provisioned_write) &&
         key.table_class == TableClass::standard;
}

// Whether it is a charge for reads or writes, and which.
std::optional<Dimension> throughput_dimension(std::optional<Charge> charge);
bool is_on_demand(Charge charge);

}  // namespace ddbcap
