#include "formats/bills/billed_tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <ranges>
#include <span>

#include "input/diagnostics.hpp"
#include "model/limits.hpp"
#include "model/text.hpp"

namespace ddbcap {

namespace {

std::size_t end_of_both(const ReadWrite<std::vector<float>>& hours) {
  return std::max(end_of_use(hours.read), end_of_use(hours.write));
}

}  // namespace

BilledWindow latest_window(const Billed& billed) {
  constexpr std::int64_t k_most_hours = 31 * 24L;
  BilledWindow window;
  for (const BilledMonth& month : billed.months | std::views::values) {
    if (!month.used_from) continue;
    if (*month.used_from != window.until) window.from = *month.used_from;
    window.until = month.used_until;
  }
  window.from = std::max(window.from, window.until - k_most_hours);
  return window;
}

void add_hours(const BilledMonth& month, const BilledLine& line, const BilledWindow& window,
               std::vector<float>& sum, float factor) {
  const std::int64_t end = std::min(window.until, month.first_hour + std::ssize(line.hourly));
  for (std::int64_t hour = std::max(window.from, month.first_hour); hour < end; ++hour) {
    if (line.hourly[hour - month.first_hour] <= 0) continue;
    sum.resize(window.hours());
    sum[hour - window.from] += line.hourly[hour - month.first_hour] * factor;
  }
}

std::size_t end_of_use(const std::vector<float>& hours) {
  const auto last = std::ranges::find_last_if(hours, [](float quantity) { return quantity > 0; });
  return last.empty() ? 0 : hours.size() - last.size() + 1;
}

bool BilledTable::is_deleted() const {
  const std::size_t hours = std::max({capacity.read.size(), capacity.write.size(), storage.size()});
  const std::size_t end = std::max({end_of_both(capacity), end_of_both(requests), end_of_use(storage)});
  return hours > 0 && end + k_last_hours < hours;
}

bool BilledTable::ends_provisioned() const {
  return end_of_both(capacity) >= std::max<std::size_t>(end_of_both(requests), 1);
}

std::size_t BilledTable::settled_from() const {
  const auto start_of_use = [](const std::vector<float>& hours) {
    const auto first = std::ranges::find_if(hours, [](float quantity) { return quantity > 0; });
    return first == hours.end() ? std::numeric_limits<std::size_t>::max()
                                : static_cast<std::size_t>(first - hours.begin());
  };
  if (ends_provisioned()) return std::min(start_of_use(capacity.read), start_of_use(capacity.write));
  // Without rows of storage, a table that is not there yet looks like one that is idle.
  if (has_capacity() || storage.empty()) return end_of_both(capacity);
  return std::min({start_of_use(storage), start_of_use(requests.read), start_of_use(requests.write)});
}

Bytes BilledTable::stored() const {
  const std::size_t end = end_of_use(storage);
  const std::span<const float> last_day = std::span(storage).first(end).last(std::min<std::size_t>(end, 24));
  return k_gigabyte * (std::ranges::fold_left(last_day, 0.0, std::plus()) /
                       std::max(1.0, static_cast<double>(last_day.size())));
}

std::map<TableId, BilledTable> tables_in(const Billed& billed) {
  const BilledWindow window = latest_window(billed);
  std::map<TableId, BilledTable> tables;
  std::map<TableId, std::int64_t> class_seen_until;
  for (const BilledMonth& month : billed.months | std::views::values) {
    if (!month.used_from || month.used_until <= window.from) continue;
    for (const auto& [key, line] : month.lines) {
      if (!is_in_total(key) || !is_usage(key.kind) || line.quantity <= 0 || key.table.region.empty() ||
          (line.hourly.empty() && key.charge != Charge::pitr))
        continue;
      const TableId id{key.table.account, key.table.region,
                       key.table.name.empty() ? k_unnamed_table : key.table.name};
      BilledTable& table = tables[id];
      table.has_pitr |= key.charge == Charge::pitr;
      table.is_replicated |= key.charge == Charge::ondemand_replicated_write ||
                             key.charge == Charge::provisioned_replicated_write;
      const std::int64_t until = month.first_hour + static_cast<std::int64_t>(end_of_use(line.hourly));
      if (!line.hourly.empty() && until > class_seen_until[id]) {
        class_seen_until[id] = until;
        table.table_class = key.table_class;
      }
      if (const std::optional<Dimension> dimension = throughput_dimension(key.charge)) {
        add_hours(month, line, window,
                  (is_on_demand(*key.charge) ? table.requests : table.capacity)[*dimension]);
      } else {
        // A GB-month is divided by the calendar month's own length.
        add_hours(month, line, window, table.storage, static_cast<float>(month.hours));
      }
    }
  }
  return tables;
}

RawSeries series_of(const TableId& id, const BilledTable& table, Dimension dimension,
                    const BilledWindow& window) {
  constexpr auto k_seconds = static_cast<std::int64_t>(k_hour.count());
  const std::size_t first = id.name == k_unnamed_table || table.ends_provisioned() ? 0 : table.settled_from();
  RawSeries series{.label = fmt::format("billed {} units of {} in {} {}", name_of(dimension), id.name,
                                        id.region, id.account),
                   .metric = Metric::consumed,
                   .dimension = dimension,
                   .table = id,
                   .statistic = "Sum",
                   .values = SeriesValues::sum,
                   .period = k_hour,
                   .window = SeriesWindow{(window.from + static_cast<std::int64_t>(first)) * k_seconds,
                                          window.until * k_seconds}};
  const std::vector<float>& units = table.requests[dimension];
  for (std::size_t hour = first; hour < window.hours(); ++hour)
    series.points.push_back(
        {(window.from + static_cast<std::int64_t>(hour)) * k_seconds, units.empty() ? 0 : units[hour]});
  return series;
}

std::vector<RawSeries> series_in(const Billed& billed, const Location& at) {
  const BilledWindow window = latest_window(billed);
  std::vector<RawSeries> all;
  for (const auto& [id, table] : tables_in(billed)) {
    for (const Dimension d : k_dimensions) {
      if (!table.has_requests()) continue;
      RawSeries& series = all.emplace_back(series_of(id, table, d, window));
      series.at = at;
      if (!billed.is_hourly())
        series.notes.emplace_back(
            "The bill's rows cover more than an hour each, so the load is held level over them.");
    }
  }
  if (all.empty())
    throw InputError(at,
                     "this bill has no on-demand requests, which are all that a bill shows of a table's load",
                     "collect the table's metrics");
  return all;
}

std::vector<OwnedReservation> reservations_in(const Billed& billed) {
  std::map<std::string, OwnedReservation> by_arn;
  for (const BilledMonth& month : billed.months | std::views::values) {
    for (const auto& [arn, reservation] : month.reservations) {
      const Dollars unused_before = by_arn[arn].unused;
      by_arn[arn] = reservation;
      by_arn[arn].unused += unused_before;
    }
  }
  std::vector<OwnedReservation> all = by_arn | std::views::values | std::ranges::to<std::vector>();
  std::ranges::stable_sort(
      all, {}, [](const OwnedReservation& one) { return std::tie(one.region, one.dimension, one.until); });
  return all;
}

std::vector<OwnedReservation> reservations_held(const Billed& billed) {
  const std::vector<OwnedReservation> listed = reservations_in(billed);
  std::vector<OwnedReservation> held = listed;
  const std::int64_t end = latest_window(billed).until * 60;
  std::erase_if(held,
                [&](const OwnedReservation& one) { return one.units == 0 || one.until.value_or(end) < end; });
  for (const auto& [place, covered] : reservable_capacity(billed, {LineKind::reserved_usage})) {
    const auto is_here = [&](const OwnedReservation& one) {
      return std::pair(one.region, one.dimension) == place && one.units > 0;
    };
    if (covered.empty() || std::ranges::any_of(listed, is_here)) continue;
    const double blocks = std::ceil(std::ranges::max(covered) / service::k_reservation_block - 1e-3);
    held.push_back({place.first, place.second, blocks * service::k_reservation_block});
  }
  return held;
}

CapacityByRegion reservable_capacity(const Billed& billed, std::initializer_list<LineKind> kinds) {
  const BilledWindow window = latest_window(billed);
  CapacityByRegion capacity;
  for (const BilledMonth& month : billed.months | std::views::values) {
    for (const auto& [key, line] : month.lines) {
      if (is_reservable(key) && is_in_total(key) && std::ranges::contains(kinds, key.kind))
        add_hours(month, line, window, capacity[{key.table.region, *throughput_dimension(key.charge)}]);
    }
  }
  return capacity;
}

bool has_free_tier(const Billed& billed) {
  return std::ranges::any_of(billed.months | std::views::values, [](const BilledMonth& month) {
    return std::ranges::contains(month.lines | std::views::keys, LineKind::free_usage, &BilledKey::kind);
  });
}

Share discount_in(const Billed& billed) {
  Dollars gross;
  Dollars taken_off;
  const std::map<BilledKey, BilledAmount> totals = billed.totals();
  for (const auto& [key, amount] : totals) {
    if (!is_in_total(key)) continue;
    if (key.kind == LineKind::discount) taken_off -= amount.cash;
    if (key.kind != LineKind::usage) continue;
    gross += amount.gross;
    taken_off += amount.gross - amount.cash;
  }
  return Share(gross.value > 0 ? std::clamp(round_half_up(taken_off / gross, 4), 0.0, 0.99) : 0);
}

}  // namespace ddbcap
