#include "formats/bills/billed.hpp"

#include <algorithm>
#include <ranges>

#include "input/clock.hpp"

namespace ddbcap {

BilledAmount& BilledAmount::operator+=(const BilledAmount& other) {
  quantity += other.quantity;
  cash += other.cash;
  amortized += other.amortized;
  gross += other.gross;
  return *this;
}

BilledMonth BilledMonth::around(std::int64_t hour) {
  const CivilTime time = to_civil(hour * 60);
  BilledMonth month{hour - time.hour - (time.day - 1) * std::int64_t{24}, time.days_in_month * 24};
  month.daily.resize(time.days_in_month);
  return month;
}

BilledMonth& month_around(BilledMonths& months, std::int64_t hour) {
  auto next = months.upper_bound(hour);
  if (next != months.begin() && hour < std::prev(next)->first + std::prev(next)->second.hours)
    return std::prev(next)->second;
  BilledMonth month = BilledMonth::around(hour);
  return months[month.first_hour] = month;
}

void BilledMonth::add(const BilledKey& key, BilledLine& line, const BilledAmount& amount, std::int64_t from,
                      std::int64_t until) {
  line += amount;
  if (!is_in_total(key)) return;
  until = std::clamp(until, from + 1, first_hour + hours);
  const auto length = static_cast<double>(until - from);
  for (std::int64_t hour = from; hour < until;) {
    const std::int64_t end = std::min(until, hour / 24 * 24 + 24);
    daily[(hour - first_hour) / 24] += amount.amortized * (static_cast<double>(end - hour) / length);
    hour = end;
  }
  // Backups are charged ahead, to the end of the month.
  if (!is_usage(key.kind) || key.charge == Charge::backup) return;
  used_from = std::min(used_from.value_or(from), from);
  used_until = std::max(used_until, until);
  if (!throughput_dimension(key.charge) && key.charge != Charge::storage) return;
  if (key.charge != Charge::storage) longest_row = std::max(longest_row, until - from);
  line.hourly.resize(hours);
  for (std::int64_t hour = from; hour < until; ++hour)
    line.hourly[hour - first_hour] += static_cast<float>(amount.quantity / length);
}

void BilledMonth::add(BilledMonth other) {
  if (other.used_from) used_from = std::min(used_from.value_or(*other.used_from), *other.used_from);
  used_until = std::max(used_until, other.used_until);
  longest_row = std::max(longest_row, other.longest_row);
  plan_until = std::max(plan_until, other.plan_until);
  is_net |= other.is_net;
  for (std::size_t day = 0; day < daily.size(); ++day) daily[day] += other.daily[day];
  lines.merge(other.lines);
  for (const auto& [key, more] : other.lines) {
    BilledLine& line = lines.at(key);
    line += more;
    line.hourly.resize(std::max(line.hourly.size(), more.hourly.size()));
    for (std::size_t hour = 0; hour < more.hourly.size(); ++hour) line.hourly[hour] += more.hourly[hour];
  }
  reservations.merge(other.reservations);
  for (const auto& [arn, more] : other.reservations) reservations.at(arn).unused += more.unused;
}

double Billed::hours() const {
  std::int64_t sum = 0;
  for (const BilledMonth& month : months | std::views::values) sum += month.hours_read();
  return static_cast<double>(sum);
}

bool Billed::is_hourly() const {
  return std::ranges::all_of(months | std::views::values,
                             [](const BilledMonth& month) { return month.longest_row <= 1; });
}

std::map<BilledKey, BilledAmount> Billed::totals() const {
  std::map<BilledKey, BilledAmount> all;
  for (const BilledMonth& month : months | std::views::values) {
    for (const auto& [key, line] : month.lines) all[key] += line;
  }
  return all;
}

std::optional<Dimension> throughput_dimension(std::optional<Charge> charge) {
  if (!charge || info_of(*charge).group != ChargeGroup::throughput) return std::nullopt;
  return charge == Charge::ondemand_read || charge == Charge::provisioned_read ? Dimension::read
                                                                               : Dimension::write;
}

bool is_on_demand(Charge charge) {
  return charge == Charge::ondemand_read || charge == Charge::ondemand_write ||
         charge == Charge::ondemand_replicated_write;
}

}  // namespace ddbcap
