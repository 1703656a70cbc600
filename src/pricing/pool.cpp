#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "pricing/bill.hpp"

namespace ddbcap {

// What becomes of one group's quantity.
struct Pool::Cover {
  const Group* group = nullptr;
  double reserved_units = 0;
  double free = 0;
  double planned = 0;
  double paid = 0;  // at the list price
};

namespace {

constexpr double k_unlimited = std::numeric_limits<double>::infinity();

std::string reserved_charge(const Reservation& reservation, const char* part) {
  return fmt::format("reserved_{}y_{}_{}", reservation.years, name_of(reservation.dimension), part);
}

double units_reserved(const Commitments& commitments, const std::string& region, Dimension dimension) {
  double units = 0;
  for (const Reservation& one : commitments.reserved) {
    if (one.region == region && one.dimension == dimension) units += one.units;
  }
  return units;
}

Commitments with(Commitments commitments, const Reservation& added) {
  if (added.units > 0) commitments.reserved.push_back(added);
  return commitments;
}

bool is_priced_anywhere(const Prices& prices, const Workload& workload, const std::string& charge) {
  return std::ranges::any_of(workload.tables, [&](const Table& table) {
    return std::ranges::any_of(table.replicas, [&](const Replica& site) {
      return prices.find(site.region, TableClass::standard, charge).has_value();
    });
  });
}

std::string plan_charge(const Usage& usage) {
  return "savings_plan_1y_" + usage.charge;
}

// The lowest step from 0 to `most` at which a convex cost stops falling.
template <class Cost>
double cheapest_step(double most, Cost cost) {
  double low = 0;
  while (low < most) {
    const double middle = std::floor((low + most) / 2);
    if (cost(middle + 1) < cost(middle) - Dollars{1e-9}) {
      low = std::max(middle + 1, std::nextafter(middle, most));
    } else {
      most = middle < most ? middle : low;
    }
  }
  return low;
}

}  // namespace

std::vector<const Usage*> addresses_of(const std::vector<Usage>& usage) {
  std::vector<const Usage*> addresses;
  addresses.reserve(usage.size());
  for (const Usage& one : usage) addresses.push_back(&one);
  return addresses;
}

std::size_t Pool::Sums::add(const Usage& usage, double sign) {
  // Both classes share the free stream reads.
  const TableClass table_class = usage.charge == "streams_read" ? TableClass::standard : usage.table_class;
  const auto [place, is_new] = places.try_emplace({usage.region, usage.charge, table_class}, groups.size());
  if (is_new) groups.push_back({&usage});
  Group& group = groups[place->second];
  group.quantity += sign * usage.quantity;
  if (group.hourly.size() < usage.hourly.size())
    group.hourly.assign(usage.hourly.size(), group.hourly.empty() ? 0 : group.hourly[0]);
  for (int h = 0; h < std::ssize(group.hourly); ++h)
    group.hourly[h] = std::max(0.0, group.hourly[h] + sign * value_at(usage.hourly, h));
  return place->second;
}

std::vector<Usage> Pool::Sums::as_usage(double level) const {
  std::vector<Usage> usage;
  usage.reserve(groups.size());
  for (const Group& group : groups) {
    const Usage& first = *group.first;
    usage.push_back({"", first.region, first.table_class, first.charge, group.quantity * level,
                     Series(group.hourly.begin(), group.hourly.end()), first.at});
  }
  return usage;
}

Pool::Pool(std::vector<const Usage*> usage, const Prices& prices, const Workload& workload)
    : m_usage(std::move(usage)), m_prices(prices), m_workload(workload) {
  std::erase_if(m_usage, [](const Usage* one) { return one->quantity <= 0; });
  for (const Usage* one : m_usage) m_group_of.push_back(m_sums.add(*one, 1));
  m_groups = m_sums.groups;
  // The hours give the shape; the month's exact quantity gives the level.
  for (Group& group : m_groups) {
    const double sum = per_month(group.hourly, k_unlimited);
    if (sum <= 0 && !group.hourly.empty())
      group.hourly = {group.quantity * 60 / workload.timeline.month_minutes};
    if (sum <= 0) continue;
    for (double& quantity : group.hourly) quantity *= group.quantity / sum;
  }
}

double Pool::per_month(const std::vector<double>& hourly, double cap) const {
  const Timeline& timeline = m_workload.timeline;
  if (hourly.size() == 1) return std::min(hourly[0], cap) * timeline.month_minutes / 60;
  double sum = 0;
  for (int h = 0; h < std::ssize(hourly); ++h) sum += std::min(hourly[h], cap) * timeline.minutes_in_hour(h);
  return sum * timeline.to_month() / 60;
}

double Pool::free_allowance(const Group& group) const {
  const Usage& usage = *group.first;
  if (!m_workload.pricing.free_tier ||
      m_prices.book().find(usage.region, usage.table_class, "free_tier_" + usage.charge) == nullptr)
    return 0;
  if (usage.charge == "storage") return service::k_free_storage_gb;
  return usage.charge == "streams_read" ? service::k_free_stream_reads : service::k_free_capacity_hours;
}

const Pool::Group* Pool::reservable(const std::string& region, Dimension dimension) const {
  const std::string charge = throughput_charge(Mode::provisioned, dimension, false);
  const auto found = std::ranges::find_if(m_groups, [&](const Group& group) {
    return group.first->charge == charge && group.first->region == region &&
           group.first->table_class == TableClass::standard;
  });
  return found == m_groups.end() ? nullptr : &*found;
}

ReservationUse Pool::terms_of(const Reservation& reservation) const {
  const auto price = [&](const char* part) {
    return m_prices.of(reservation.region, TableClass::standard, reserved_charge(reservation, part),
                       m_workload.at) *
           reservation.units;
  };
  const Dollars upfront = price("upfront");
  return {reservation, upfront,
          upfront / reservation.months() + price("hourly") * m_workload.timeline.month_hours()};
}

// What is left to pay for a group with so many units reserved.
Dollars Pool::cost_with(const Group& group, double reserved) const {
  const double left = group.quantity - per_month(group.hourly, reserved);
  return m_prices.of(*group.first) * std::max(0.0, left - free_allowance(group));
}

std::vector<Pool::Cover> Pool::cover_by_reservations(const Commitments& commitments) const {
  std::vector<Cover> covers;
  covers.reserve(m_groups.size());
  for (const Group& group : m_groups) {
    Cover cover{.group = &group, .paid = group.quantity};
    for (const Dimension d : k_dimensions) {
      if (commitments.reserved.empty() || reservable(group.first->region, d) != &group) continue;
      cover.reserved_units = units_reserved(commitments, group.first->region, d);
      cover.paid = std::max(0.0, group.quantity - per_month(group.hourly, cover.reserved_units));
    }
    cover.free = std::min(cover.paid, free_allowance(group));
    cover.paid -= cover.free;
    covers.push_back(cover);
  }
  return covers;
}

// Spends each hour's commitment, on the largest discount first. Returns what is left unused in a month.
Dollars Pool::cover_by_plan(std::vector<Cover>& covers, Dollars per_hour) const {
  struct Eligible {
    double ratio;
    Dollars rate;
    Cover* cover;
  };
  std::vector<Eligible> eligible;
  std::size_t hours = 1;
  for (Cover& cover : covers) {
    const Usage& usage = *cover.group->first;
    const std::optional<Dollars> rate = m_prices.find(usage.region, usage.table_class, plan_charge(usage));
    if (!rate || cover.paid <= 0 || *rate >= m_prices.of(usage) || rate->value <= 0) continue;
    eligible.push_back({*rate / m_prices.of(usage), *rate, &cover});
    hours = std::max(hours, cover.group->hourly.size());
  }
  std::ranges::stable_sort(eligible, {}, &Eligible::ratio);
  std::vector<double> left(hours, per_hour.value);
  std::vector<double> covered(hours);
  for (const auto& [ratio, rate, cover] : eligible) {
    const std::vector<double>& hourly = cover->group->hourly;
    const double not_free = cover->paid / (cover->paid + cover->free);
    for (std::size_t h = 0; h < hours; ++h) {
      const double quantity =
          std::max(0.0, hourly[hourly.size() == 1 ? 0 : h] - cover->reserved_units) * not_free;
      covered[h] = std::min(quantity, left[h] / rate.value);
      left[h] = std::max(0.0, left[h] - covered[h] * rate.value);
    }
    cover->planned = per_month(covered, k_unlimited);
    cover->paid = std::max(0.0, cover->paid - cover->planned);
  }
  return {per_month(left, k_unlimited)};
}

void Pool::add_reservation_lines(const Commitments& commitments, Bill& bill) const {
  const double hours = m_workload.timeline.month_hours();
  Commitments earlier;
  for (const Reservation& reservation : commitments.reserved) {
    ReservationUse use = terms_of(reservation);
    if (const Group* group = reservable(reservation.region, reservation.dimension)) {
      const double below = units_reserved(earlier, reservation.region, reservation.dimension);
      const double used =
          per_month(group->hourly, below + reservation.units) - per_month(group->hourly, below);
      use.used = Share(std::min(1.0, used / (reservation.units * hours)));
    }
    earlier.reserved.push_back(reservation);
    bill.reservations.push_back(use);
    for (const auto& [part, quantity] :
         {std::pair("hourly", hours), std::pair("upfront", 1 / reservation.months())}) {
      bill.lines.push_back(m_prices.line({.region = reservation.region,
                                          .charge = reserved_charge(reservation, part),
                                          .quantity = reservation.units * quantity}));
    }
  }
}

Bill Pool::bill(const Commitments& commitments) const {
  Bill bill{.plan_per_hour = commitments.savings_plan_per_hour};
  std::vector<Cover> covers = cover_by_reservations(commitments);
  if (bill.plan_per_hour.value > 0) bill.plan_unused = cover_by_plan(covers, bill.plan_per_hour);

  bill.lines.reserve(m_usage.size());
  for (std::size_t i = 0; i < m_usage.size(); ++i) {
    const Cover& cover = covers[m_group_of[i]];
    const double share = cover.paid / cover.group->quantity;
    if (share < 1e-12) continue;
    Line& line = bill.lines.emplace_back(m_prices.line(*m_usage[i]));
    line.quantity *= share;
    line.cost = line.unit_price * line.quantity;
  }
  add_reservation_lines(commitments, bill);
  for (const Cover& cover : covers) {
    const Usage& usage = *cover.group->first;
    for (const auto& [charge, quantity] :
         {std::pair("free_tier_" + usage.charge, cover.free), std::pair(plan_charge(usage), cover.planned)}) {
      if (quantity > 0)
        bill.lines.push_back(m_prices.line({"", usage.region, usage.table_class, charge, quantity}));
    }
  }
  if (bill.plan_unused.value > 1e-9) {
    bill.lines.push_back(
        {"", m_workload.region, "savings_plan_unused", bill.plan_unused.value, "USD", {1}, bill.plan_unused});
  }
  for (const Line& line : bill.lines) {
    bill.total += line.cost;
    if (is_throughput(line.charge)) bill.throughput += line.cost;
  }
  return bill;
}

std::optional<Commitments> Pool::with_best_reservations(const Commitments& owned, int years) const {
  Commitments commitments = owned;
  if (!is_priced_anywhere(m_prices, m_workload, reserved_charge({.years = years}, "hourly")))
    return std::nullopt;
  for (const Group& group : m_groups) {
    for (const Dimension d : k_dimensions) {
      Reservation block{group.first->region, years, d, service::k_reservation_block};
      const auto has_price = [&](const char* part) {
        return m_prices.find(block.region, TableClass::standard, reserved_charge(block, part));
      };
      if (reservable(block.region, d) != &group || !has_price("hourly") || !has_price("upfront")) continue;
      const double held = units_reserved(owned, block.region, d);
      const Dollars each = terms_of(block).monthly;
      const double most =
          std::ceil(std::min(std::ranges::max(group.hourly), service::k_max_reservation) / block.units);
      block.units *= cheapest_step(most, [&](double blocks) {
        // An owned Savings Plan may already pay for what a reservation would cover.
        if (owned.savings_plan_per_hour.value > 0) {
          return bill(with(commitments, {block.region, years, d, blocks * service::k_reservation_block}))
              .total;
        }
        return each * blocks + cost_with(group, held + blocks * service::k_reservation_block);
      });
      if (block.units > 0) commitments.reserved.push_back(block);
    }
  }
  return commitments;
}

std::optional<Commitments> Pool::with_best_plan(const Commitments& owned) const {
  constexpr Dollars k_step{0.001};
  Dollars most;

  for (const Group& group : m_groups) {
    const Usage& usage = *group.first;
    const std::optional<Dollars> rate = m_prices.find(usage.region, usage.table_class, plan_charge(usage));

    if (rate) most += *rate * std::ranges::max(group.hourly);
  }
  if (!is_priced_anywhere(m_prices, m_workload, "savings_plan_1y_ondemand_read")) return std::nullopt;
  const std::vector<Cover> before = cover_by_reservations(owned);
  const double steps = cheapest_step(std::ceil(most / k_step), [&](double step) {
    std::vector<Cover> covers = before;
    const Dollars per_hour = owned.savings_plan_per_hour + k_step * step;
    cover_by_plan(covers, per_hour);
    Dollars cost = per_hour * m_workload.timeline.month_hours();
    for (const Cover& cover : covers) cost += m_prices.of(*cover.group->first) * cover.paid;
    return cost;
  });
  Commitments commitments = owned;
  commitments.savings_plan_per_hour += Dollars{steps / 1000};
  return commitments;
}

Dollars Pool::saving_of(const Commitments& owned, const Reservation& added, double level) const {
  std::vector<Usage> scaled = m_sums.as_usage(level);
  std::erase_if(scaled, [](const Usage& one) { return one.hourly.empty(); });
  const Pool pool(addresses_of(scaled), m_prices, m_workload);
  return pool.bill(owned).total - pool.bill(with(owned, added)).total;
}

double Pool::break_even_level(const Commitments& owned, const Reservation& added) const {
  double loses = 0;
  double pays = 1;
  while (pays - loses > 1e-4) {
    const double level = (loses + pays) / 2;
    (saving_of(owned, added, level).value >= 0 ? pays : loses) = level;
  }
  return pays;
}

Dollars Pool::total_replacing(const std::vector<const Usage*>& removed,
                              const std::vector<const Usage*>& added, const Commitments& commitments) const {
  Sums sums = m_sums;
  for (const auto& [usage, sign] : {std::pair(&added, 1), std::pair(&removed, -1)}) {
    for (const Usage* one : *usage) {
      if (one->quantity > 0) sums.add(*one, sign);
    }
  }
  const std::vector<Usage> usage = sums.as_usage(1);
  return Pool(addresses_of(usage), m_prices, m_workload).bill(commitments).total;
}

}  // namespace ddbcap
