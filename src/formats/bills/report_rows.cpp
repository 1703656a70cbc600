#include "formats/bills/report_rows.hpp"

#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "formats/bills/names.hpp"
#include "input/clock.hpp"
#include "input/csv.hpp"
#include "input/diagnostics.hpp"
#include "input/quantity.hpp"
#include "model/limits.hpp"

namespace ddbcap::bills {
namespace {

constexpr std::int64_t k_hour_seconds = 3600;
constexpr const char* k_fetch_again = "download the file again, and give it unchanged";

std::int64_t hour_after(std::int64_t second) {
  return (second + k_hour_seconds - 1) / k_hour_seconds;
}

}  // namespace

void ReportRows::read(const RowBlock& block) {
  m_block = &block;
  for (const std::string_view row : rows_of_dynamodb(block.text())) {
    m_row = row;
    read_row();
  }
  if (block.is_last) check_last_row(block);
}

// A file that is cut short mostly ends in a row of another service.
void ReportRows::check_last_row(const RowBlock& block) {
  std::string_view rest = block.text();
  while ((m_row = first_row(rest)).size() < rest.size()) rest.remove_prefix(m_row.size() + 1);
  if (std::ranges::count(m_row, '"') % 2 == 1)
    refuse("the file ends inside the quotes that start in this row", k_fetch_again);
  split_row(m_row, m_header.separator, m_cells);
  if (m_cells.size() < m_header.width && m_row.find_first_not_of(" \t\r\x1a") != std::string_view::npos)
    refuse("the file ends in the middle of this row", k_fetch_again);
}

void ReportRows::check_width() const {
  const auto is_empty = [](std::string_view cell) { return cell.empty(); };
  if (m_cells.size() < m_header.width ||
      !std::all_of(m_cells.begin() + static_cast<std::ptrdiff_t>(m_header.width), m_cells.end(), is_empty))
    refuse(fmt::format("this row has {} cells, but the file has {} columns", m_cells.size(), m_header.width),
           k_fetch_again);
}

void ReportRows::read_row() {
  split_row(m_row, m_header.separator, m_cells);
  check_width();
  Known& row = known();
  if (!row.key) return;
  const std::int64_t from = required_second(Field::start) / k_hour_seconds;
  const std::int64_t until = hour_after(required_second(Field::end));
  if (row.month == nullptr || from < row.month->first_hour ||
      from >= row.month->first_hour + row.month->hours) {
    row.month = &month_around(m_file.months, from);
    row.line = &row.month->lines[*row.key];
    if (m_file.months.size() > limit::k_bill_months)
      refuse(fmt::format("the file covers more than the limit of {} months", limit::k_bill_months),
             "check this row's date, or split the file");
  }
  const BilledAmount amount = amount_of(row.key->kind);
  row.month->add(*row.key, *row.line, amount, from, until);
  row.month->is_net |= std::exchange(m_is_net, false);
  if (is_usage(row.key->kind)) m_file.first_rows[row.month->first_hour].add(from, *row.key);
  note_commitment(*row.key, amount, *row.month);
}

// Working out what a row is takes many times longer than looking its words up.
ReportRows::Known& ReportRows::known() {
  m_wording.clear();
  for (auto field = std::to_underlying(Field::service); field <= std::to_underlying(Field::frequency);
       ++field)
    m_wording.append(text(static_cast<Field>(field))).push_back('\0');
  for (const auto& column : m_header.tag_columns) m_wording.append(m_cells[column.second]).push_back('\0');
  const auto found = m_known.find(m_wording);
  if (found != m_known.end()) return found->second;
  // Rows of other services may all differ.
  if (m_known.size() > limit::k_tables * 10) m_known.clear();
  return m_known[m_wording] = {key_of_row()};
}

std::optional<BilledKey> ReportRows::key_of_row() const {
  const std::optional<std::string> service = service_of(text(Field::service), text(Field::usage_type));
  if (!service) return std::nullopt;
  if (const std::string_view currency = text(Field::currency); !currency.empty() && plain(currency) != "usd")
    refuse(fmt::format("this cost is in {}, and prices are in US dollars", quote(currency)),
           "give a bill in USD");
  BilledKey key{.table = {std::string(text(Field::account)), std::string(text(Field::region)), ""},
                .service = *service};
  if (plain(key.table.region) == "global") key.table.region.clear();
  if (text(Field::usage_type).empty()) {
    read_unit(text(Field::unit), text(Field::description), key);
  } else {
    read_usage_type(text(Field::usage_type), key);
  }
  key.kind = kind_of_row(key);
  if (!reserved_dimension_of(key) && key.kind != LineKind::reservation_fee &&
      key.kind != LineKind::upfront_fee)
    read_resource(text(Field::resource), key);
  read_tags(key);
  return key;
}

LineKind ReportRows::kind_of_row(const BilledKey& key) const {
  const std::string type = plain(text(Field::kind));
  const std::string status = plain(text(Field::commitment_status));
  if (type == "fee" && !text(Field::reservation).empty()) return LineKind::upfront_fee;
  if (type == "purchase")
    return plain(text(Field::frequency)) == "onetime" ? LineKind::upfront_fee : LineKind::reservation_fee;
  if (status == "unused") return LineKind::reservation_fee;
  if (status == "used")
    return plain(text(Field::commitment_type)).contains("saving") ? LineKind::plan_usage
                                                                  : LineKind::reserved_usage;
  const LineKind kind = kind_named(type);
  const std::string words = plain(text(Field::description));
  const bool is_free = key.charge && words.contains("free") && !words.contains("beyond") &&
                       number(Field::cash).value_or(0) == 0;
  return kind == LineKind::usage && is_free ? LineKind::free_usage : kind;
}

// One column may hold them all, as JSON or as {key=value, ...}.
void ReportRows::read_tags(BilledKey& key) const {
  for (const auto& [name, column] : m_header.tag_columns) {
    if (!m_cells[column].empty())
      key.tags[name] = absl::StrReplaceAll(std::string(m_cells[column]), {{"\"\"", "\""}});
  }
  const std::string all = absl::StrReplaceAll(std::string(text(Field::tags)), {{"\"\"", "\""}});
  if (!all.starts_with('{')) return;
  succeeds([&] {
    for (const Node& tag : parse_document(decode("tags", all, Quoting::hidden)).children) {
      const std::pair<std::string, std::string> parts = absl::StrSplit(tag.key, absl::MaxSplits('=', 1));
      key.tags[tag_key(tag.is_null() ? parts.first : tag.key)] = tag.is_null() ? parts.second : tag.text;
    }
  });
}

BilledAmount ReportRows::amount_of(LineKind kind) {
  const Dollars gross{number(Field::cash).value_or(0)};
  const Dollars cash = kind == LineKind::discount ? gross : net(Field::net_cash, Field::cash);
  return {number(Field::quantity).value_or(0), cash, amortized(kind, cash), gross};
}

// Upfront fees are spread over their terms, and what a commitment covers is at its rate.
Dollars ReportRows::amortized(LineKind kind, Dollars cash) {
  const bool is_committed = kind >= LineKind::reserved_usage && kind <= LineKind::plan_negation;
  if (!is_committed) return cash;
  if (m_header.has(Field::effective)) return {number(Field::effective).value_or(0)};
  const bool is_of_plan = kind == LineKind::plan_usage || kind == LineKind::plan_negation;
  if (!m_header.has(is_of_plan ? Field::plan_cost : Field::reserved_cost)) {
    m_file.notes.insert(
        "The bill lacks the columns of effective cost, so its commitments are counted as cash.");
    return cash;
  }
  if (kind == LineKind::reserved_usage) return net(Field::net_reserved_cost, Field::reserved_cost);
  if (kind == LineKind::plan_usage) return net(Field::net_plan_cost, Field::plan_cost);
  if (kind != LineKind::reservation_fee) return {};
  return net(Field::net_unused_upfront, Field::unused_upfront) +
         net(Field::net_unused_hourly, Field::unused_hourly);
}

void ReportRows::note_commitment(const BilledKey& key, const BilledAmount& amount, BilledMonth& month) {
  if (key.kind == LineKind::plan_usage) {
    if (const auto end = second(Field::plan_end))
      month.plan_until = std::max(month.plan_until, std::optional(*end / 60));
  }
  if (key.kind != LineKind::reservation_fee || !reserved_dimension_of(key)) return;
  const std::optional<std::int64_t> start = second(Field::reservation_start);
  const std::optional<std::int64_t> end = second(Field::reservation_end);
  const std::string arn(text(Field::reservation));
  OwnedReservation& owned = month.reservations[arn.empty() ? fmt::format("{} {} {}", key.table.region,
                                                                         key.usage_type, end.value_or(0))
                                                           : arn];
  owned.region = key.table.region;
  owned.dimension = *reserved_dimension_of(key);
  owned.unused += amount.amortized;
  if (end) owned.until = (*end + 59) / 60;
  if (start && end) owned.years = Duration(static_cast<double>(*end - *start)) > k_day * 730 ? 3 : 1;
  // The quantity is units times the hours in which the reservation ran.
  const std::int64_t from = std::max(required_second(Field::start), start.value_or(0));
  const std::int64_t until = std::min(required_second(Field::end), end.value_or(required_second(Field::end)));
  if (until <= from || plain(text(Field::commitment_status)) == "unused") return;
  const double blocks =
      amount.quantity / (Duration(static_cast<double>(until - from)) / k_hour) / service::k_reservation_block;
  owned.units = std::max(owned.units, std::round(blocks) * service::k_reservation_block);
}

std::string_view ReportRows::text(Field field) const {
  const std::optional<std::size_t>& place = m_header.places[std::to_underlying(field)];
  return !place || m_cells[*place] == "NULL" ? std::string_view() : m_cells[*place];
}

std::optional<double> ReportRows::number(Field field) const {
  const std::string_view cell = text(field);
  if (cell.empty()) return std::nullopt;
  std::optional<double> value = to_number(cell);
  // As a spreadsheet saves it.
  if (!value)
    value = to_cell_number(cell, evident_decimal_mark(cell).value_or(m_header.separator == ',' ? '.' : ','));
  if (!value || std::abs(*value) > limit::k_number) refuse(quote(cell) + " is not an amount", k_fetch_again);
  return value;
}

// The net columns are empty or zero in a month without a discount.
Dollars ReportRows::net(Field net_field, Field gross_field) {
  const double gross = number(gross_field).value_or(0);
  const double after = number(net_field).value_or(0);
  m_is_net |= after != 0 && after != gross;
  return {after != 0 ? after : gross};
}

std::optional<std::int64_t> ReportRows::second(Field field) {
  const std::string_view cell = text(field);
  if (cell.empty()) return std::nullopt;
  const std::optional<std::int64_t> by_month = m_month_first.read(cell);
  const std::optional<std::int64_t> by_day =
      by_month && !m_month_first.used_order() ? by_month : m_day_first.read(cell);
  if (!by_month && !by_day) refuse(quote(cell) + " is not a date and time", k_fetch_again);
  if (!by_month || !by_day || by_month == by_day) return by_month ? by_month : by_day;
  // The billing period starts on the first of a month, and the usage lies in that month.
  const auto fits = [&](TimestampReader& reader, std::int64_t time) {
    const std::optional<std::int64_t> period = reader.read(text(Field::billing_start));
    return period && to_civil(*period / 60).day == 1 &&
           (field > Field::end || (time >= *period && time / 60 <= add_months(*period / 60, 1)));
  };
  const bool is_month_first = fits(m_month_first, *by_month);
  if (is_month_first == fits(m_day_first, *by_day))
    refuse(quote(cell) + " could have the day or the month first", k_fetch_again);
  return is_month_first ? by_month : by_day;
}

std::int64_t ReportRows::required_second(Field field) {
  const std::optional<std::int64_t> time = second(field);
  if (!time || *time < 0) refuse("this row has no start or no end", k_fetch_again);
  return *time;
}

void ReportRows::refuse(const std::string& cause, std::string remedy) const {
  throw InputError(line_in(m_file.path, m_block->line_of(std::to_address(m_row.begin()))), cause,
                   std::move(remedy));
}

}  // namespace ddbcap::bills
