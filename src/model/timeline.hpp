#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "model/units.hpp"

// Times are instants: minutes since 1970, in UTC.
namespace ddbcap {

// Where a timeline starts when nothing places it: a Monday.
constexpr std::int64_t k_default_start =
    std::chrono::minutes(std::chrono::sys_days(std::chrono::year(2027) / 1 / 4).time_since_epoch()).count();

// Some minutes in a row.
struct Window {
  std::int64_t start = 0;
  int minutes = 0;

  static Window between(std::int64_t start, std::int64_t end) {
    return {start, static_cast<int>(end - start)};
  }

  std::int64_t end() const { return start + minutes; }
  int hours() const { return (minutes + 59) / 60; }
  int minutes_in_hour(int hour) const { return std::min(60, minutes - hour * 60); }
  // How many of its minutes lie between two instants.
  double overlap(double from, double to) const {
    return std::max(0.0,
                    std::min(to, static_cast<double>(end())) - std::max(from, static_cast<double>(start)));
  }
  bool operator==(const Window&) const = default;
};

// What an evaluation is asked of the calendar.
enum class Purpose {
  estimate,    // the first month, a share of what repeats rarely, and a check of every later episode
  forecast,    // one month as it falls, with its growth and its own episodes
  commitment,  // one month's usual traffic, following a decline but no growth
};

// The workload's place in time, and the month that is looked at.
struct Timeline {
  std::int64_t start = 0;
  int measured_minutes = 0;  // the span of the longest measured series
  double month_minutes = 0;
  Purpose purpose = Purpose::estimate;
  int month_index = 0;

  bool is_measured() const { return measured_minutes > 0; }
  Duration month() const { return k_minute * month_minutes; }
  double month_hours() const { return month() / k_hour; }
  Window month_at(int index) const {
    const auto begins = [&](int month) { return start + std::llround(month * month_hours()) * 60; };
    return Window::between(begins(index), begins(index + 1));
  }
  Window this_month() const { return month_at(month_index); }
  Timeline looking_at(Purpose other, int index) const {
    return {start, measured_minutes, month_minutes, other, index};
  }
  bool operator==(const Timeline&) const = default;
};

// A quantity, by what brings it.
struct Monthly {
  double usual = 0;     // what repeats at least monthly
  double rare = 0;      // what repeats less often: a month's share, or in a forecast what falls in the month
  double dated = 0;     // what single events and `points` change in this month
  double later = 0;     // what single events add after it
  double one_time = 0;  // jobs that do not repeat

  double total() const { return std::max(0.0, usual + rare + dated); }
  double outside_month() const { return later + one_time; }

  Monthly& operator+=(const Monthly& other) {
    usual += other.usual;
    rare += other.rare;
    dated += other.dated;
    later += other.later;
    one_time += other.one_time;
    return *this;
  }
  friend Monthly operator*(const Monthly& a, double factor) {
    return {a.usual * factor, a.rare * factor, a.dated * factor, a.later * factor, a.one_time * factor};
  }
};

// The remainder that is never negative.
constexpr std::int64_t wrapped(std::int64_t value, std::int64_t period) {
  return (value % period + period) % period;
}

}  // namespace ddbcap
