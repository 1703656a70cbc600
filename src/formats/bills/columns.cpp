#include "formats/bills/columns.hpp"

#include <algorithm>
#include <map>

#include "formats/bills/names.hpp"
#include "formats/bills/row_blocks.hpp"

namespace ddbcap::bills {
namespace {

// Where a file has two names for one field, the earlier counts.
// clang-format off
constexpr auto k_column_names = std::to_array<std::pair<std::string_view, Field>>({
    {"lineitemproductcode", Field::service}, {"xservicecode", Field::service}, {"servicename", Field::service},
    {"lineitemlineitemtype", Field::kind}, {"chargecategory", Field::kind},
    {"lineitemusagetype", Field::usage_type}, {"xusagetype", Field::usage_type}, {"skumeter", Field::usage_type},
    {"lineitemresourceid", Field::resource}, {"resourceid", Field::resource},
    {"lineitemusageaccountid", Field::account}, {"subaccountid", Field::account},
    {"productregioncode", Field::region}, {"productregion", Field::region}, {"regionid", Field::region},
    {"consumedunit", Field::unit}, {"pricingunit", Field::unit},
    {"lineitemlineitemdescription", Field::description}, {"chargedescription", Field::description},
    {"lineitemcurrencycode", Field::currency}, {"billingcurrency", Field::currency},
    {"resourcetags", Field::tags}, {"tags", Field::tags},
    {"commitmentdiscountstatus", Field::commitment_status}, {"commitmentdiscounttype", Field::commitment_type},
    {"reservationreservationarn", Field::reservation}, {"commitmentdiscountid", Field::reservation},
    {"chargefrequency", Field::frequency},
    {"lineitemusagestartdate", Field::start}, {"chargeperiodstart", Field::start},
    {"lineitemusageenddate", Field::end}, {"chargeperiodend", Field::end},
    {"billbillingperiodstartdate", Field::billing_start}, {"billingperiodstart", Field::billing_start},
    {"lineitemusageamount", Field::quantity}, {"pricingquantity", Field::quantity}, {"consumedquantity", Field::quantity},
    {"lineitemunblendedcost", Field::cash}, {"billedcost", Field::cash}, {"lineitemnetunblendedcost", Field::net_cash},
    {"effectivecost", Field::effective},
    {"reservationeffectivecost", Field::reserved_cost}, {"reservationneteffectivecost", Field::net_reserved_cost},
    {"savingsplansavingsplaneffectivecost", Field::plan_cost},
    {"savingsplannetsavingsplaneffectivecost", Field::net_plan_cost},
    {"reservationunusedamortizedupfrontfeeforbillingperiod", Field::unused_upfront},
    {"reservationnetunusedamortizedupfrontfeeforbillingperiod", Field::net_unused_upfront},
    {"reservationunusedrecurringfee", Field::unused_hourly}, {"reservationnetunusedrecurringfee", Field::net_unused_hourly},
    {"reservationstarttime", Field::reservation_start}, {"reservationendtime", Field::reservation_end},
    {"savingsplanendtime", Field::plan_end}});
// clang-format on

std::optional<Header> header_of(std::string_view row, char separator) {
  constexpr std::string_view k_tags = "resourcetags";
  std::vector<std::string_view> cells;
  split_row(row, separator, cells);
  Header header{.width = cells.size(), .separator = separator};
  std::map<std::string, std::size_t, std::less<>> columns;
  for (std::size_t column = 0; column < cells.size(); ++column) {
    const std::string name = plain(cells[column]);
    columns.emplace(name, column);
    if (name.starts_with(k_tags) && name != k_tags)
      header.tag_columns.emplace_back(
          tag_key(cells[column].substr(
              std::min(cells[column].find_first_of("sS", k_tags.size() - 1) + 2, cells[column].size()))),
          column);
  }
  header.is_focus = columns.contains("billedcost") || columns.contains("chargeperiodstart");
  if (!header.is_focus && std::ranges::count_if(columns, [](const auto& column) {
                            return column.first.starts_with("lineitem");
                          }) < 2)
    return std::nullopt;
  for (const auto& [name, field] : k_column_names) {
    std::optional<std::size_t>& place = header.places[std::to_underlying(field)];
    if (const auto found = columns.find(name); !place && found != columns.end()) place = found->second;
  }
  return header;
}

}  // namespace

const char* Header::missing_column() const {
  if (!has(Field::service)) return is_focus ? "ServiceName" : "line_item_product_code";
  if (!has(Field::cash)) return is_focus ? "BilledCost" : "line_item_unblended_cost";
  if (!has(Field::kind)) return is_focus ? "ChargeCategory" : "line_item_line_item_type";
  if (!has(Field::start)) return is_focus ? "ChargePeriodStart" : "line_item_usage_start_date";
  if (!has(Field::end)) return is_focus ? "ChargePeriodEnd" : "line_item_usage_end_date";
  return nullptr;
}

std::optional<Header> find_header(std::string_view start) {
  constexpr std::size_t k_most_title_lines = 20;
  std::size_t at = start.starts_with("\xef\xbb\xbf") ? 3 : 0;
  for (std::size_t line = 1; line <= k_most_title_lines && at < start.size(); ++line) {
    const std::string_view row = start.substr(at, start.find('\n', at) - at);
    at = std::min(at + row.size() + 1, start.size());
    const char separator =
        std::ranges::max({',', ';', '\t', '|'}, {}, [&](char c) { return std::ranges::count(row, c); });
    if (std::optional<Header> header = header_of(row, separator)) {
      header->lines = line;
      header->bytes = at;
      return header;
    }
  }
  return std::nullopt;
}

std::string tag_key(std::string_view name) {
  if (name.size() > 5 && plain(name.substr(0, 5)) == "user") name.remove_prefix(5);
  return std::string(name);
}

}  // namespace ddbcap::bills
