#include "pricing/pool.hpp"

#include <algorithm>
#include <numeric>

// Gathers usage into groups and hours. bill.cpp pays for them.
namespace ddbcap {

Pool::Pool(const std::vector<const Usage*>& usage, const Prices& prices, const Workload& workload, Span span)
    : m_prices(&prices), m_workload(&workload), m_span(span), m_per_month{workload.timeline.month_hours()} {
  for (const Usage* one : usage) {
    if (one->hourly) lengthen_cycle(*one->hourly);
  }
  for (const Usage* one : usage) add(*one, 1);
}

std::size_t Pool::cycle_column(std::int64_t hour) const {
  return static_cast<std::size_t>(wrapped(hour - m_first_hour, static_cast<std::int64_t>(m_cycle_hours)));
}

void Pool::lengthen_cycle(const HourlyUse& use) {
  const std::size_t hours = use.cycle.size();
  if (hours <= m_cycle_hours) return;
  for (Group& group : m_groups) {
    if (group.hourly.empty()) continue;
    std::vector<double> longer(hours);
    for (std::size_t h = 0; h < hours; ++h)
      longer[h] = group.hourly[cycle_column(use.first_hour + static_cast<std::int64_t>(h))];
    longer.insert(longer.end(), group.hourly.begin() + static_cast<std::ptrdiff_t>(m_cycle_hours),
                  group.hourly.end());
    group.hourly = std::move(longer);
  }
  m_per_month.erase(m_per_month.begin(), m_per_month.begin() + static_cast<std::ptrdiff_t>(m_cycle_hours));
  m_per_month.insert(m_per_month.begin(), hours,
                     m_workload->timeline.month_hours() / static_cast<double>(hours));
  m_first_hour = use.first_hour;
  m_cycle_hours = hours;
  for (std::size_t i = 0; i < m_extra_hours.size(); ++i)
    m_per_month[cycle_column(m_extra_hours[i])] -= m_per_month[hours + i];
}

// An hour with something outside the cycle takes the place of so many of the cycle's own.
std::size_t Pool::column_for(const HourlyUse::Extra& extra) {
  const auto [place, is_new] = m_columns.try_emplace({extra.hour, extra.per_month}, m_extra_hours.size());
  if (is_new) {
    const std::size_t usual = cycle_column(extra.hour);
    m_extra_hours.push_back(extra.hour);
    m_per_month.push_back(extra.per_month);
    m_per_month[usual] -= extra.per_month;
    for (Group& group : m_groups) {
      if (!group.hourly.empty()) group.hourly.push_back(group.hourly[usual]);
    }
  }
  return m_cycle_hours + place->second;
}

// The hours give the shape, and the month's exact quantity gives the level.
void Pool::add_hours(const HourlyUse& use, double quantity, Group& group) {
  group.hourly.resize(m_per_month.size());
  const auto own_hours = static_cast<std::int64_t>(std::max<std::size_t>(use.cycle.size(), 1));
  std::vector<double> cycle(m_cycle_hours);
  for (std::size_t h = 0; h < m_cycle_hours; ++h)
    cycle[h] = value_at(
        use.cycle,
        static_cast<int>(wrapped(m_first_hour + static_cast<std::int64_t>(h) - use.first_hour, own_hours)));
  const double month_hours = m_workload->timeline.month_hours();
  double sum =
      std::accumulate(cycle.begin(), cycle.end(), 0.0) * month_hours / static_cast<double>(m_cycle_hours);
  for (const HourlyUse::Extra& extra : use.extras)
    sum += extra.span <= m_span ? static_cast<double>(extra.quantity) * extra.per_month : 0;
  if (sum <= 0) {
    for (double& hour : group.hourly) hour += quantity / month_hours;
    return;
  }
  const double scale = quantity / sum;
  for (std::size_t h = 0; h < m_cycle_hours; ++h) group.hourly[h] += cycle[h] * scale;
  for (std::size_t i = 0; i < m_extra_hours.size(); ++i)
    group.hourly[m_cycle_hours + i] += cycle[cycle_column(m_extra_hours[i])] * scale;
  for (const HourlyUse::Extra& extra : use.extras) {
    if (extra.span > m_span) continue;
    const std::size_t column = column_for(extra);
    group.hourly[column] += extra.quantity * scale;
  }
}

std::size_t Pool::group_of(const Usage& usage) const {
  const auto found = std::ranges::find_if(m_groups, [&](const Group& group) {
    // Where the price is the same for both classes, so is the free tier.
    const bool same_class =
        group.usage.table_class == usage.table_class || usage.item.charge == Charge::streams_read;
    return group.usage.item.charge == usage.item.charge && same_class && group.usage.region == usage.region &&
           group.usage.item.node == usage.item.node;
  });
  return static_cast<std::size_t>(found - m_groups.begin());
}

void Pool::add(const Usage& usage, double sign) {
  const double quantity = quantity_in(usage.quantity, m_span);
  if (quantity <= 0) return;
  const std::size_t place = group_of(usage);
  if (place == m_groups.size())
    m_groups.push_back({{"", usage.region, usage.table_class, usage.item, {}, nullptr, usage.at}});
  Group& group = m_groups[place];
  group.quantity += sign * quantity;
  if (usage.hourly) add_hours(*usage.hourly, sign * quantity, group);
}

Pool Pool::scaled(double level) const {
  Pool pool = *this;
  for (Group& group : pool.m_groups) {
    group.quantity *= level;
    for (double& hour : group.hourly) hour *= level;
  }
  return pool;
}

Pool Pool::only(const std::string& region, Dimension dimension) const {
  Pool pool({}, *m_prices, *m_workload, m_span);
  if (const Group* group = reservable(region, dimension)) pool.m_groups.push_back(*group);
  pool.m_first_hour = m_first_hour;
  pool.m_cycle_hours = m_cycle_hours;
  pool.m_extra_hours = m_extra_hours;
  pool.m_columns = m_columns;
  pool.m_per_month = m_per_month;
  return pool;
}

Pool Pool::replacing(const std::vector<const Usage*>& removed, const std::vector<const Usage*>& added) const {
  Pool pool = *this;
  for (const Usage* one : removed) pool.add(*one, -1);
  for (const Usage* one : added) {
    if (one->hourly) pool.lengthen_cycle(*one->hourly);
  }
  for (const Usage* one : added) pool.add(*one, 1);
  return pool;
}

double Pool::per_month(const std::vector<double>& hourly, double cap) const {
  double sum = 0;
  for (std::size_t h = 0; h < hourly.size(); ++h) sum += std::min(hourly[h], cap) * m_per_month[h];
  return sum;
}

const Pool::Group* Pool::reservable(const std::string& region, Dimension dimension) const {
  const std::size_t place =
      group_of({.region = region, .item = {throughput_charge(Mode::provisioned, dimension)}});
  return place < m_groups.size() ? &m_groups[place] : nullptr;
}

}  // namespace ddbcap
