#pragma once

#include <optional>
#include <string>
#include <vector>

#include "input/clock.hpp"
#include "input/node.hpp"

namespace ddbcap {

// An AWS schedule of six fields.
class Cron {
public:
  // Throws InputError.
  explicit Cron(const Node& node);

  // The minutes of the window at which it fires, in order.
  std::vector<int> minutes_in(const Window& window, const std::string& zone) const;
  // The instant of its first firing in the window, and of its last in the year before an instant.
  std::optional<std::int64_t> first_in(const Window& window, const std::string& zone) const;
  std::optional<std::int64_t> last_before(std::int64_t instant, const std::string& zone) const;

  bool follows_weekdays() const { return m_weekdays.size() < k_days_in_week; }
  bool follows_dates() const { return m_days.size() < k_most_days || m_day != 0 || m_week != 0; }
  // The same in every month and year.
  Cron all_year() const;
  // As the mean of a year.
  double runs_per_day() const;

private:
  static constexpr std::size_t k_days_in_week = 7;
  static constexpr std::size_t k_most_days = 31;
  static constexpr int k_last = -1;

  bool fires_on(std::int64_t midnight) const;
  int wanted_day(const CivilTime& date) const;
  // The instants on the day that begins at the local time `midnight`.
  std::vector<std::int64_t> instants_on(std::int64_t midnight, const std::string& zone) const;

  // Each is in order. Weekdays count from Sunday, which is 1.
  std::vector<int> m_times;  // minutes of the day
  std::vector<int> m_days;
  std::vector<int> m_weekdays;
  std::vector<int> m_months;
  std::vector<int> m_years;
  int m_day = 0;   // of `L` or `W`
  int m_week = 0;  // of `#` or `L`
  bool m_nearest_workday = false;
};

// The six fields of an AWS schedule, without any cron( ) around them.
std::string cron_fields(const std::string& text);
// The same, of a valid schedule. Throws InputError.
std::string parse_cron(const Node& node);

// Throws InputError.
double cron_runs_per_day(const Node& cron);

}  // namespace ddbcap
