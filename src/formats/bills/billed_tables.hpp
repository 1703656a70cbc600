#pragma once

#include "formats/bills/billed.hpp"
#include "formats/metrics/series.hpp"

// A bill's lines, as the tables and commitments that they come from. Only its last run of whole hours
// counts, of 31 days at the most, since that is nearest to today.
namespace ddbcap {

// Hours since 1970.
struct BilledWindow {
  std::int64_t from = 0;
  std::int64_t until = 0;

  std::size_t hours() const { return static_cast<std::size_t>(until - from); }
};
BilledWindow latest_window(const Billed& billed);

// The quantity in each hour of the window, added to `sum`.
void add_hours(const BilledMonth& month, const BilledLine& line, const BilledWindow& window,
               std::vector<float>& sum, float factor = 1);

// With its indexes. Rows that name no table make one for each account and region.
struct BilledTable {
  ReadWrite<std::vector<float>> requests;  // units in each hour; empty where it has none
  ReadWrite<std::vector<float>> capacity;
  std::vector<float> storage;                     // GB
  TableClass table_class = TableClass::standard;  // its last
  bool has_pitr = false;
  bool is_replicated = false;

  bool has_requests() const { return !requests.read.empty() || !requests.write.empty(); }
  bool has_capacity() const { return !capacity.read.empty() || !capacity.write.empty(); }
  // Its capacity and storage stop before the bill does.
  bool is_deleted() const;
  bool ends_provisioned() const;
  // The hour of the window from which it has been as it ends: since it was created, or changed its mode.
  std::size_t settled_from() const;
  Bytes stored() const;  // on its last day
};

// The hours at the end of a bill that show what is still there. They hold a weekday.
constexpr std::size_t k_last_hours = 72;
// The fewest hours that show a table's load.
constexpr std::size_t k_week_hours = std::size_t{7} * 24;

// One past the last hour with a quantity, or 0.
std::size_t end_of_use(const std::vector<float>& hours);

std::map<TableId, BilledTable> tables_in(const Billed& billed);

constexpr const char* k_unnamed_table = "all-tables";
constexpr const char* k_unnamed_provisioned = "all-provisioned-tables";

// The units that each on-demand table consumed, by the hour.
std::vector<RawSeries> series_in(const Billed& billed, const Location& at);
RawSeries series_of(const TableId& id, const BilledTable& table, Dimension dimension,
                    const BilledWindow& window);

// By the last month that lists each.
std::vector<OwnedReservation> reservations_in(const Billed& billed);

// Those that still run when the bill ends. An account that shares another's reservation has no row for its
// fee, so what was covered in the fullest hour stands for it.
std::vector<OwnedReservation> reservations_held(const Billed& billed);

// In each hour of the latest window, by region: the capacity that can be reserved, of these kinds of line.
using CapacityByRegion = std::map<std::pair<std::string, Dimension>, std::vector<float>>;
CapacityByRegion reservable_capacity(const Billed& billed, std::initializer_list<LineKind> kinds);

bool has_free_tier(const Billed& billed);

// What is taken off the usage, by its own columns or by rows of discount.
Share discount_in(const Billed& billed);

}  // namespace ddbcap
