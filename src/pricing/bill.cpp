#include <algorithm>
#include <limits>
#include <span>

#include "pricing/pool.hpp"

// Pays for a pool: reservations first, then the free tier, then a Savings Plan, and the rest at list prices.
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

double units_reserved(std::span<const Reservation> reserved, const std::string& region, Dimension dimension) {
  double units = 0;
  for (const Reservation& one : reserved) {
    if (one.region == region && one.dimension == dimension) units += one.units;
  }
  return units;
}

Usage paid_by(Usage usage, Payment payment) {
  usage.item.payment = payment;
  return usage;
}

Usage reserved_usage(const Reservation& reservation, bool upfront, const Location& at) {
  return {.region = reservation.region,
          .item = {reserved_charge(reservation.years, reservation.dimension, upfront)},
          .at = at};
}

}  // namespace

double Pool::free_allowance(const Group& group) const {
  const Usage& usage = group.usage;
  if (!m_workload->pricing.free_tier) return 0;
  double units = info_of(usage.item.charge).free_tier;
  if (usage.item.charge != Charge::autoscaling_alarms) {
    const std::string name = name_of({usage.item.charge, Payment::free_tier});
    return m_prices->book().find(usage.region, usage.table_class, name) != nullptr ? units : 0;
  }
  // The free alarms are the account's, and not each region's.
  for (const Group* other = m_groups.data(); other != &group; ++other)
    units -= other->usage.item.charge == Charge::autoscaling_alarms ? other->quantity : 0;
  return std::max(units, 0.0);
}

ReservationUse Pool::terms_of(const Reservation& reservation) const {
  const Dollars upfront = m_prices->of(reserved_usage(reservation, true, m_workload->at)) * reservation.units;
  const Dollars hourly = m_prices->of(reserved_usage(reservation, false, m_workload->at)) * reservation.units;
  return {reservation, upfront, upfront / reservation.months() + hourly * m_workload->timeline.month_hours()};
}

std::vector<Pool::Cover> Pool::covers_of(const Commitments& commitments, Dollars& plan_unused) const {
  std::vector<Cover> covers;
  covers.reserve(m_groups.size());
  for (const Group& group : m_groups) {
    Cover cover{.group = &group, .paid = std::max(0.0, group.quantity)};
    for (const Dimension d : k_dimensions) {
      if (commitments.reserved.empty() || reservable(group.usage.region, d) != &group) continue;
      cover.reserved_units = units_reserved(commitments.reserved, group.usage.region, d);
      cover.paid =
          std::clamp(group.quantity - per_month(group.hourly, cover.reserved_units), 0.0, cover.paid);
    }
    cover.free = std::min(cover.paid, free_allowance(group));
    cover.paid -= cover.free;
    covers.push_back(cover);
  }
  if (commitments.savings_plan_per_hour.value > 0)
    plan_unused = cover_by_plan(covers, commitments.savings_plan_per_hour);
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
  for (Cover& cover : covers) {
    const Usage& usage = cover.group->usage;
    if (cover.group->hourly.empty() || cover.paid <= 0) continue;
    const std::optional<Dollars> rate =
        m_prices->find(usage.region, usage.table_class, {usage.item.charge, Payment::savings_plan});
    if (rate && rate->value > 0 && *rate < m_prices->of(usage))
      eligible.push_back({*rate / m_prices->of(usage), *rate, &cover});
  }
  std::ranges::stable_sort(eligible, {}, &Eligible::ratio);
  std::vector<double> left(m_per_month.size(), per_hour.value);
  std::vector<double> covered(left.size());
  Dollars unused = per_hour * m_workload->timeline.month_hours();
  for (const auto& [ratio, rate, cover] : eligible) {
    const double not_free = cover->paid / (cover->paid + cover->free);
    for (std::size_t h = 0; h < left.size(); ++h) {
      const double quantity = std::max(0.0, cover->group->hourly[h] - cover->reserved_units) * not_free;
      covered[h] = std::min(quantity, left[h] / rate.value);
      left[h] = std::max(0.0, left[h] - covered[h] * rate.value);
    }
    cover->planned = std::clamp(per_month(covered, k_unlimited), 0.0, cover->paid);
    cover->paid -= cover->planned;
    unused -= rate * cover->planned;
  }
  return std::max(unused, Dollars{});
}

void Pool::add_pooled_lines(const Commitments& commitments, const std::vector<Cover>& covers,
                            Bill& bill) const {
  const double hours = m_workload->timeline.month_hours();
  for (std::size_t i = 0; i < commitments.reserved.size(); ++i) {
    const Reservation& reservation = commitments.reserved[i];
    ReservationUse& use = bill.reservations.emplace_back(terms_of(reservation));
    if (const Group* group = reservable(reservation.region, reservation.dimension)) {
      const double below =
          units_reserved(std::span(commitments.reserved).first(i), reservation.region, reservation.dimension);
      const double used =
          per_month(group->hourly, below + reservation.units) - per_month(group->hourly, below);
      use.used = Share(std::clamp(used / (reservation.units * hours), 0.0, 1.0));
    }
    bill.lines.push_back(m_prices->line(reserved_usage(reservation, false, {}), reservation.units * hours));
    bill.lines.push_back(
        m_prices->line(reserved_usage(reservation, true, {}), reservation.units / reservation.months()));
  }
  for (const Cover& cover : covers) {
    if (cover.free > 0)
      bill.lines.push_back(m_prices->line(paid_by(cover.group->usage, Payment::free_tier), cover.free));
    if (cover.planned > 0)
      bill.lines.push_back(m_prices->line(paid_by(cover.group->usage, Payment::savings_plan), cover.planned));
  }
  if (bill.plan_unused.value > 1e-9) {
    bill.lines.push_back({"",
                          m_workload->region,
                          {Charge::savings_plan_unused},
                          bill.plan_unused.value,
                          std::string(info_of(Charge::savings_plan_unused).unit),
                          {1},
                          bill.plan_unused});
  }
}

Bill Pool::bill(const std::vector<const Usage*>& usage, const Commitments& commitments) const {
  Bill bill{.plan_per_hour = commitments.savings_plan_per_hour};
  const std::vector<Cover> covers = covers_of(commitments, bill.plan_unused);
  bill.lines.reserve(usage.size());
  for (const Usage* one : usage) {
    const double quantity = quantity_in(one->quantity, m_span);
    if (quantity <= 0) continue;
    const Cover& cover = covers[group_of(*one)];
    const double share = cover.paid / cover.group->quantity;
    if (share >= 1e-12) bill.lines.push_back(m_prices->line(*one, quantity * share));
  }
  add_pooled_lines(commitments, covers, bill);
  for (const Line& line : bill.lines) {
    bill.total += line.cost;
    if (is_throughput(line.item.charge)) bill.throughput += line.cost;
  }
  return bill;
}

Dollars Pool::total(const Commitments& commitments) const {
  Bill pooled;
  const std::vector<Cover> covers = covers_of(commitments, pooled.plan_unused);
  add_pooled_lines(commitments, covers, pooled);
  Dollars total;
  for (const Line& line : pooled.lines) total += line.cost;
  for (const Cover& cover : covers) total += m_prices->cost(cover.group->usage, cover.paid);
  return total;
}

}  // namespace ddbcap
