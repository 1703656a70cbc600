#include "commands/calibrate/against_bill.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>

#include "formats/bills/billed_tables.hpp"
#include "input/clock.hpp"
#include "input/diagnostics.hpp"
#include "model/text.hpp"
#include "pricing/pool.hpp"
#include "traffic/series.hpp"

namespace ddbcap {
namespace {

using BillRow = Calibration::BillRow;

// Only what DynamoDB's own part of a bill holds.
bool is_on_its_bill(Charge charge) {
  return !info_of(charge).usage_type.empty();
}

class BillComparison {
public:
  BillComparison(const Evaluation& evaluation, const Billed& billed)
      : m_evaluation(evaluation),
        m_workload(*evaluation.workload),
        m_billed(billed),
        m_lines(billed.totals()) {
    m_names_tables = std::ranges::any_of(m_lines | std::views::keys,
                                         [](const BilledKey& key) { return !key.table.name.empty(); });
  }

  void run(Calibration& result) {
    add_observed();
    add_predicted();
    for (auto& [key, row] : m_rows) {
      std::tie(row.target, row.charge) = key;
      if (!row.matches()) row.cause = cause_of(row);
      if (row.predicted.quantity > 0 || row.observed.quantity > 0 || row.observed.cost.value != 0)
        result.bill.push_back(row);
    }
    std::ranges::stable_sort(result.bill, std::greater(), [](const BillRow& row) {
      return std::abs((row.predicted.cost - row.observed.cost).value);
    });
    result.notes.append_range(m_billed.notes);
    result.notes.push_back(
        fmt::format("Both sides are for the bill's {}, amortized and before tax and credits.",
                    show_plural(m_billed.hours(), "hour")));
    if (!m_unknown.empty())
      result.notes.push_back(fmt::format("The bill has {} for tables that the workload lacks: {}.",
                                         show(m_of_unknown),
                                         show_list({m_unknown.begin(), m_unknown.end()})));
    if (std::abs(m_unmatched.value) >= k_half_cent.value)
      result.notes.push_back(
          fmt::format("The bill has {} that belongs to no table's charge, such as transfer and "
                      "unused reservations.",
                      show(m_unmatched)));
  }

private:
  std::string target_of(const Table& table, const std::string& region) const {
    if (!m_names_tables) return region;
    return region == table.home().region ? table.name : fmt::format("{} in {}", table.name, region);
  }

  void add_observed() {
    std::map<TableId, std::optional<int>> places;
    // Rows of discount name no table, so each table's usage has its share of them.
    const bool has_discount_rows =
        std::ranges::contains(m_lines | std::views::keys, LineKind::discount, &BilledKey::kind);
    const Share paid = has_discount_rows ? discount_in(m_billed).rest() : Share(1);
    for (const auto& [key, amount] : m_lines) {
      if (!is_in_total(key) || key.kind == LineKind::discount) continue;
      if (!key.charge || (m_names_tables && key.table.name.empty())) {
        m_unmatched += amount.amortized;
        continue;
      }
      if (m_names_tables && !places.contains(key.table)) places[key.table] = place_in_region(key.table);
      const std::optional<int> place = m_names_tables ? places.at(key.table) : 0;
      if (!place) {
        m_unknown.insert(key.table.name);
        m_of_unknown += amount.amortized;
        continue;
      }
      const Table& table = m_workload.tables[*place];
      // The workload may price each replica as a table of its own.
      const std::optional<Dimension> dimension = throughput_dimension(key.charge);
      Charge charge = *key.charge;
      if (dimension && !table.is_global() && m_names_tables)
        charge = throughput_charge(is_on_demand(charge) ? Mode::on_demand : Mode::provisioned, *dimension);
      BillRow::Side& observed = m_rows[{target_of(table, key.table.region), charge}].observed;
      observed.cost += amount.amortized * (key.kind == LineKind::usage ? paid.value : 1);
      if (is_usage(key.kind)) observed.quantity += amount.quantity;
    }
  }

  // A table of that name in another region is another table.
  std::optional<int> place_in_region(const TableId& id) {
    const std::optional<int> place = find_table(m_workload, id);
    if (!place || !std::ranges::contains(m_workload.tables[*place].replicas, id.region, &Replica::region))
      return std::nullopt;
    const auto [first, is_new] = m_accounts.try_emplace({*place, id.region}, id.account);
    if (first->second != id.account)
      throw InputError(m_workload.tables[*place].at,
                       fmt::format("the bill has tables called {} in several accounts", quote(id.name)),
                       "give the table its `account`");
    return place;
  }

  // Commitments and the free tier are the account's, so each charge has a share of what they take off.
  double paid_share(Charge charge, const Bill& pooled) const {
    const auto is_its = [&](const ReservationUse& use) {
      return charge == throughput_charge(Mode::provisioned, use.reservation.dimension);
    };
    Dollars paid;
    Dollars at_list;
    for (const Line& line : pooled.lines) paid += line.item.charge == charge ? line.cost : Dollars{};
    for (const ReservationUse& use : pooled.reservations)
      paid += is_its(use) ? use.monthly - use.unused() : Dollars{};
    for (const Usage* usage : m_evaluation.usage())
      at_list += usage->item.charge == charge ? m_evaluation.prices.cost(*usage) : Dollars{};
    return at_list.value > 0 ? paid / at_list : 1;
  }

  void add_predicted() {
    const Bill pooled = Pool(m_evaluation.usage(), m_evaluation.prices, m_workload)
                            .bill(m_evaluation.usage(), m_workload.owned());
    // Storage is billed by the calendar month, whatever its length.
    double calendar_months = 0;
    for (const BilledMonth& month : m_billed.months | std::views::values)
      calendar_months += static_cast<double>(month.hours_read()) / month.hours;
    std::map<Charge, double> paid_shares;
    for (std::size_t place = 0; place < m_workload.tables.size(); ++place) {
      const TableResult& table = m_evaluation.tables[place];
      std::vector<const Usage*> all;
      table.add_usage(*table.configured, all);
      for (const Usage* usage : all) {
        const Charge charge = usage->item.charge;
        if (!is_on_its_bill(charge)) continue;
        if (!paid_shares.contains(charge)) paid_shares[charge] = paid_share(charge, pooled);
        const double months = info_of(charge).unit == "GB-month"
                                  ? calendar_months
                                  : m_billed.hours() / m_workload.timeline.month_hours();
        BillRow::Side& predicted =
            m_rows[{target_of(m_workload.tables[place], usage->region), charge}].predicted;
        predicted.quantity += usage->quantity.total() * months;
        predicted.cost += m_evaluation.prices.cost(*usage) * (months * paid_shares.at(charge));
      }
    }
  }

  static std::string cause_of(const BillRow& row) {
    const auto is_off = [](double a, double b) {
      return std::abs(a - b) > Calibration::k_close * std::max(a, b) / 2;
    };
    const std::string_view unit = info_of(row.charge).unit;
    if (row.predicted.quantity <= 0) return "The workload has no such charge.";
    if (row.observed.quantity <= 0)
      return row.observed.cost.value == 0 ? "The bill has no such charge." : "The bill gives no quantity.";
    std::string cause;
    if (is_off(row.predicted.quantity, row.observed.quantity))
      cause = fmt::format("The quantity differs: {} {} were billed, not {}.",
                          show_count(row.observed.quantity), unit, show_count(row.predicted.quantity));
    if (is_off(row.predicted.rate(), row.observed.rate()))
      cause += fmt::format(
          "{}The rate differs: one {} was billed at ${}, not ${}. Check `pricing`, `commitments`, the class "
          "and the bill's date.",
          cause.empty() ? "" : " ", unit, show_exact(round_half_up(row.observed.rate(), 10)),
          show_exact(round_half_up(row.predicted.rate(), 10)));
    return cause;
  }

  const Evaluation& m_evaluation;
  const Workload& m_workload;
  const Billed& m_billed;
  std::map<BilledKey, BilledAmount> m_lines;
  bool m_names_tables = false;
  std::map<std::pair<std::string, Charge>, BillRow> m_rows;
  std::map<std::pair<int, std::string>, std::string> m_accounts;  // by table and region
  std::set<std::string> m_unknown;
  Dollars m_of_unknown;
  Dollars m_unmatched;
};

// A workload describes the tables at one time, so a longer bill is cut to its last month with a week of use.
Billed last_month_of(const Billed& billed) {
  const auto rank = [](const BilledMonths::value_type& entry) {
    return std::pair(std::min<std::int64_t>(entry.second.hours_read(), k_week_hours), entry.first);
  };
  const auto& [first_hour, month] = *std::ranges::max_element(billed.months, {}, rank);
  Billed last{{{first_hour, month}}, billed.notes};
  last.notes.push_back(fmt::format(
      "A workload describes one month, so only the bill's rows from {} to {} are compared. Its other {} are "
      "left out.",
      show_date(month.used_from.value_or(first_hour) * 60), show_date((month.used_until - 1) * 60),
      show_plural(billed.hours() - last.hours(), "hour")));
  return last;
}

// Of the table and its GSIs together, as the bill has them. Nothing unless each was recorded through the
// hour.
std::optional<std::pair<double, double>> peak_and_mean(const Table& table, int place, Dimension d,
                                                       std::int64_t hour, const RecordedCapacity& recorded) {
  std::pair<double, double> sum;
  for (int target = 0; target < table.targets(); ++target) {
    if (table.capacity_owner(target) != target ||
        (target > 0 && table.index(target)->type != IndexType::global))
      continue;
    const auto found = recorded.find({place, target});
    if (found == recorded.end() || !found->second[d]) return std::nullopt;
    const Measurement& series = *found->second[d];
    if (hour * 60 < series.start || hour * 60 + 60 > series.start + series.minutes()) return std::nullopt;
    const Series minutes = lay_on_window(series, {hour * 60, 60});
    sum.first += std::ranges::max(minutes);
    sum.second += mean_of(minutes, 60);
  }
  return sum;
}

}  // namespace

std::optional<int> find_table(const Workload& workload, const TableId& id) {
  std::vector<int> found;
  for (int place = 0; place < std::ssize(workload.tables); ++place) {
    const Table& table = workload.tables[place];
    const bool has_name = table.deployed_name == id.name || table.name == id.name ||
                          (table.name_is_generated && is_generated_name(id.name, table.name));
    if (has_name && id.may_be({table.account, "", ""})) found.push_back(place);
  }
  const auto prefer = [&](auto passes) {
    if (std::ranges::any_of(found, passes)) std::erase_if(found, std::not_fn(passes));
  };
  prefer([&](int place) {
    return std::ranges::contains(workload.tables[place].replicas, id.region, &Replica::region);
  });
  prefer([&](int place) { return id.region.empty() && workload.tables[place].name == id.name; });
  if (found.size() > 1)
    throw InputError(workload.tables[found[1]].at,
                     fmt::format("it cannot be told which table is {}", quote(id.name)),
                     "give each its `account` and `region`");
  return found.empty() ? std::nullopt : std::optional(found.front());
}

void compare_bill(const Evaluation& evaluation, const Billed& billed, Calibration& result) {
  if (billed.hours() <= 0) {
    result.notes.emplace_back("The bill has no usage of DynamoDB.");
  } else if (billed.hours() <= static_cast<double>(latest_window(billed).hours())) {
    BillComparison(evaluation, billed).run(result);
  } else {
    BillComparison(evaluation, last_month_of(billed)).run(result);
  }
}

Calibration::CapacityBilling tell_capacity_billing(const Workload& workload, const Billed& billed,
                                                   const RecordedCapacity& recorded) {
  Calibration::CapacityBilling count;
  if (recorded.empty() || !billed.is_hourly()) return count;
  const BilledWindow window = latest_window(billed);
  for (const auto& [id, from_bill] : tables_in(billed)) {
    const std::optional<int> place = find_table(workload, id);
    if (!place || workload.tables[*place].home().region != id.region) continue;
    for (const Dimension d : k_dimensions) {
      for (std::int64_t hour = 0; hour < std::ssize(from_bill.capacity[d]); ++hour) {
        const auto [peak, mean] =
            peak_and_mean(workload.tables[*place], *place, d, window.from + hour, recorded)
                .value_or(std::pair(0.0, 0.0));
        // Billed quantities are whole, so the two must be further apart than their rounding.
        if (peak - mean <= 2) continue;
        ++count.hours;
        count.at_peak += std::abs(from_bill.capacity[d][hour] - peak) <= 1 ? 1 : 0;
        count.at_mean += std::abs(from_bill.capacity[d][hour] - mean) <= 1 ? 1 : 0;
      }
    }
  }
  return count;
}

std::optional<std::string> Calibration::CapacityBilling::verdict() const {
  constexpr Share k_most{0.8};
  if (hours < 3 || std::max(at_peak, at_mean) < hours * k_most) return std::nullopt;
  return at_peak > at_mean ? "peak" : "mean";
}

std::optional<double> Calibration::BillRow::error() const {
  return observed.cost.value > 0 ? std::optional(predicted.cost / observed.cost - 1) : std::nullopt;
}

bool Calibration::BillRow::matches() const {
  return std::abs((predicted.cost - observed.cost).value) <=
         std::max(k_half_cent, observed.cost * k_close).value;
}

}  // namespace ddbcap
