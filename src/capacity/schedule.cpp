#include "capacity/schedule.hpp"

#include <algorithm>
#include <array>
#include <bitset>
#include <cmath>
#include <limits>
#include <utility>

#include "model/limits.hpp"

namespace ddbcap {
namespace {

constexpr int k_long_ago = std::numeric_limits<int>::min() / 2;
constexpr int k_longest_month = 31 * k_minutes_per_day;
constexpr int k_longest_year = 366 * k_minutes_per_day;

std::int64_t written_instant(const std::string& time, const std::string& zone) {
  return to_instant(parse_date_time(Node::scalar(time)), zone);
}

Firing firing_of(const Policy& policy, int action, int minute) {
  return {minute, policy.schedule[action].min ? action : -1, policy.schedule[action].max ? action : -1};
}

Bounds after_firing(const Bounds& before, const Policy& policy, const Firing& firing) {
  const std::optional<double> min =
      firing.min_action < 0 ? std::nullopt : policy.schedule[firing.min_action].min;
  const double max =
      firing.max_action < 0 ? std::max(before.max, min.value_or(0)) : *policy.schedule[firing.max_action].max;
  return {firing.minute, std::min(min.value_or(before.min), max), max};
}

// When a cron fires in a year of 365 days.
struct CronYear {
  std::bitset<12> months;
  int time_of_day = 0;  // of its first firing
  bool is_even = true;  // as often in each month
};

// That of the first such year after an instant, so that a cron for this year alone has none.
CronYear year_of(const Cron& cron, std::int64_t after) {
  const CivilTime now = to_civil(after);
  const std::int64_t first_of_month =
      after - wrapped(after, k_minutes_per_day) - std::int64_t{now.day - 1} * k_minutes_per_day;
  const std::int64_t january =
      add_months(first_of_month, 13 - now.month + ((now.year + 1) % 4 == 0 ? 12 : 0));
  CronYear year;
  std::array<std::size_t, 12> counts{};
  for (int month = 0; month < std::ssize(counts); ++month) {
    const std::vector<int> minutes =
        cron.minutes_in(Window::between(add_months(january, month), add_months(january, month + 1)), "UTC");
    if (minutes.empty()) continue;
    year.months.set(month);
    year.time_of_day = minutes.front() % k_minutes_per_day;
    counts[month] = minutes.size();
  }
  year.is_even = std::ranges::min(counts) == std::ranges::max(counts);
  return year;
}

}  // namespace

// Puts the firings of many actions in order. Where several share a minute, the last that names a bound sets
// it.
class Schedule::Gatherer {
public:
  Gatherer(const Policy& policy, const Window& window) : m_policy(policy), m_window(window) {}

  void add_earlier(int action, std::optional<std::int64_t> instant, int shift = 0) {
    if (instant)
      m_earlier.push_back(firing_of(m_policy, action, shift + static_cast<int>(*instant - m_window.start)));
  }

  void add(int action, int minute) {
    if (m_by_minute.empty()) m_by_minute.resize(m_window.minutes);
    const ScheduledAction& written = m_policy.schedule[action];
    Firing& firing = m_by_minute[minute];
    const bool other_min =
        written.min && firing.min_action >= 0 && m_policy.schedule[firing.min_action].min != written.min;
    const bool other_max =
        written.max && firing.max_action >= 0 && m_policy.schedule[firing.max_action].max != written.max;
    if ((other_min || other_max) && !m_race) m_race = action;
    firing = {minute, written.min ? action : firing.min_action, written.max ? action : firing.max_action};
  }

  std::vector<Firing> in_order() const {
    std::vector<Firing> firings = m_earlier;
    std::ranges::stable_sort(firings, {}, &Firing::minute);
    std::ranges::copy_if(m_by_minute, std::back_inserter(firings), [](const Firing& firing) {
      return firing.min_action >= 0 || firing.max_action >= 0;
    });
    return firings;
  }

  std::optional<int> race() const { return m_race; }

private:
  const Policy& m_policy;
  Window m_window;
  std::vector<Firing> m_earlier;
  std::vector<Firing> m_by_minute;
  std::optional<int> m_race;
};

Schedule::Schedule(const Policy& policy, const Timeline& timeline)
    : m_policy(policy), m_month(timeline.this_month()) {
  for (auto written = policy.schedule.begin(); written != policy.schedule.end(); ++written) {
    Action action{&*written, std::nullopt, written->from.empty() ? 0 : written_instant(written->from, "UTC"),
                  written->until.empty() ? std::numeric_limits<std::int64_t>::max() - 1
                                         : written_instant(written->until, "UTC")};
    action.repeats_earlier = written != policy.schedule.begin() && written[-1] == *written;
    if (written->fires_once()) {
      const std::int64_t instant = written_instant(written->at, written->timezone);
      action.first = std::max(action.first, instant);
      action.last = std::min(action.last, instant);
    } else {
      action.cron.emplace(Node::scalar(written->cron));
      action.usual = action.first <= m_month.start && first_in(action, {m_month.start, k_longest_month}) &&
                     first_in(action, {m_month.start + k_longest_month, k_longest_month});
    }
    // The bounds that are given already show what an action did that will never fire again.
    const bool has_ended = action.last < timeline.start ||
                           (action.cron && !action.usual && last_before(action, timeline.start) &&
                            !first_in(action, {timeline.start, limit::k_timeline_minutes}));
    if (has_ended) action.last = action.first - 1;
    m_actions.push_back(std::move(action));
  }
  find_monthly();
}

// A cron for the 30th is monthly although February has none, and so is one that stands in for it there. Such
// crons set the same bounds, and between them fire in every long month.
void Schedule::find_monthly() {
  constexpr std::bitset<12> k_long_months(0b1010'1101'0101);  // January is the lowest bit
  std::vector<std::pair<Action*, CronYear>> partial;
  for (Action& action : m_actions) {
    if (!action.cron || !action.cron->follows_dates()) continue;
    if (action.usual) action.months_differ = !year_of(action.cron->all_year(), m_month.start).is_even;
    if (action.first > m_month.start || action.last < m_month.start + k_longest_month) continue;
    const CronYear year = year_of(*action.cron, m_month.start);
    if (year.months.any() && !year.months.all()) partial.emplace_back(&action, year);
  }
  for (const auto& [action, year] : partial) {
    std::bitset<12> together;
    for (const auto& [other, its] : partial) {
      const bool is_alike =
          other->written->min == action->written->min && other->written->max == action->written->max;
      if (is_alike && (its.time_of_day == year.time_of_day || (its.months & year.months).none()))
        together |= its.months;
    }
    if ((together & k_long_months) != k_long_months) continue;
    action->usual = true;
    action->keeps_months = true;
    action->months_differ = true;
  }
}

std::optional<std::int64_t> Schedule::first_in(const Action& action, const Window& window) {
  const std::int64_t from = std::max(window.start, action.first);
  const std::int64_t end = std::min(window.end(), action.last + 1);
  if (from >= end) return std::nullopt;
  return action.cron ? action.cron->first_in(Window::between(from, end), action.written->timezone) : from;
}

std::optional<std::int64_t> Schedule::last_before(const Action& action, std::int64_t instant) {
  const std::int64_t end = std::min(instant, action.last + 1);
  if (action.first >= end) return std::nullopt;
  if (!action.cron) return action.first;
  const std::optional<std::int64_t> last = action.cron->last_before(end, action.written->timezone);
  return last && *last >= action.first ? last : std::nullopt;
}

std::optional<std::int64_t> Schedule::next_time(int action) const {
  const Action& one = m_actions[action];
  return first_in(one, {std::max(m_month.start, one.first), k_longest_year});
}

void Schedule::add_times_to(SettingTimes& times) const {
  for (int a = 0; a < std::ssize(m_actions); ++a) {
    const Action& action = m_actions[a];
    if (!action.usual) {
      if (const auto next = next_time(a)) times.dated.push_back(*next);
      continue;
    }
    times.zones.insert(action.written->timezone);
    if (!action.written->until.empty()) times.dated.push_back(action.last);
    if (action.cron->follows_dates()) {
      times.monthly = true;
      times.months_differ |= action.months_differ;
    } else {
      times.rhythm =
          std::max(times.rhythm, action.cron->follows_weekdays() ? k_minutes_per_week : k_minutes_per_day);
    }
  }
}

Schedule::Gatherer Schedule::gather_real(const Window& window) const {
  Gatherer gatherer(m_policy, window);
  for (int a = 0; a < std::ssize(m_actions); ++a) {
    const Action& action = m_actions[a];
    if (action.repeats_earlier) continue;
    gatherer.add_earlier(a, last_before(action, window.start));
    const std::optional<std::int64_t> first = first_in(action, window);
    if (!first) continue;
    const auto offset = static_cast<int>(*first - window.start);
    const Window active = Window::between(*first, std::min(window.end(), action.last + 1));
    for (const int minute :
         action.cron ? action.cron->minutes_in(active, action.written->timezone) : std::vector{0})
      gatherer.add(a, offset + minute);
  }
  return gatherer;
}

std::vector<Firing> Schedule::real_firings(const Window& window) const {
  return gather_real(window).in_order();
}

// The usual actions fire as they do in this month, on top of what dated ones have left.
std::vector<Firing> Schedule::usual_firings(const Window& window, std::int64_t since,
                                            bool with_monthly) const {
  Gatherer gatherer(m_policy, window);
  // Days of the month are simulated apart, so elsewhere their loosest bounds hold.
  Firing loosest{k_long_ago / 2};
  for (int a = 0; a < std::ssize(m_actions); ++a) {
    const Action& action = m_actions[a];
    const ScheduledAction& written = *action.written;
    if (action.repeats_earlier) continue;
    if (!action.usual) {
      gatherer.add_earlier(a, last_before(action, since + 1), k_long_ago);
    } else if (action.cron->follows_dates() && !with_monthly) {
      if (written.min && (loosest.min_action < 0 || written.min < m_policy.schedule[loosest.min_action].min))
        loosest.min_action = a;
      if (written.max && (loosest.max_action < 0 || written.max > m_policy.schedule[loosest.max_action].max))
        loosest.max_action = a;
    } else {
      const Cron cron = action.keeps_months ? *action.cron : action.cron->all_year();
      gatherer.add_earlier(a, cron.last_before(window.start, written.timezone));
      for (const int minute : cron.minutes_in(window, written.timezone)) gatherer.add(a, minute);
    }
  }
  std::vector<Firing> firings = gatherer.in_order();
  if (loosest.min_action >= 0 || loosest.max_action >= 0)
    firings.insert(std::ranges::lower_bound(firings, loosest.minute, {}, &Firing::minute), loosest);
  return firings;
}

// Dated actions that change the bounds for an episode, and put them back after it, are part of that episode.
void Schedule::drop_those_for(const Window& episode, const Window& window,
                              std::vector<Firing>& firings) const {
  const auto is_for_it = [&](const Firing& firing) {
    const std::int64_t instant = window.start + firing.minute;
    return instant >= episode.start && instant <= episode.end() &&
           !m_actions[std::max(firing.min_action, firing.max_action)].usual;
  };
  const auto last = std::ranges::find_if(firings.rbegin(), firings.rend(), is_for_it);
  if (last == firings.rend()) return;
  std::vector<Firing> rest = firings;
  std::erase_if(rest, is_for_it);
  const Bounds with = bounds_at(bounds_of(m_policy, firings), last->minute);
  const Bounds without = bounds_at(bounds_of(m_policy, rest), last->minute);
  if (episode.end() >= window.end() || (with.min == without.min && with.max == without.max))
    firings = std::move(rest);
}

std::vector<Firing> Schedule::firings(const Calendar& calendar, const Window& window,
                                      const Selection& selection) const {
  if (m_actions.empty()) return {};
  if (selection.depth < Depth::changes && !selection.dated_actions)
    return usual_firings(window, calendar.usual_since(),
                         selection.depth == Depth::usual || selection.monthly_actions);
  std::vector<Firing> firings = real_firings(window);
  for (const Surge* surge : calendar.surges()) {
    if (surge->is_usual() || surge->kind == Surge::Kind::rise || selection.includes(*surge)) continue;
    for (const double start : surge->starts_in(window)) {
      const Window episode{std::llround(start) - k_near_episode,
                           static_cast<int>(std::ceil(surge->length())) + 2 * k_near_episode};
      drop_those_for(episode, window, firings);
    }
  }
  return firings;
}

std::optional<ScheduleConflict> Schedule::conflict() const {
  if (m_actions.empty()) return std::nullopt;
  std::vector<Window> windows{{m_month.start, std::max(m_month.minutes, k_longest_month)}};
  for (int a = 0; a < std::ssize(m_actions); ++a) {
    if (const auto next = next_time(a); next && *next >= windows.front().end()) windows.push_back({*next, 1});
  }
  std::optional<ScheduleConflict> found;
  for (const Window& window : windows) {
    const Gatherer gatherer = gather_real(window);
    if (gatherer.race() && !found) found = {*gatherer.race(), false};
    Bounds bounds{k_long_ago, m_policy.min, m_policy.max};
    for (const Firing& firing : gatherer.in_order()) {
      const Bounds before = std::exchange(bounds, after_firing(bounds, m_policy, firing));
      if (firing.minute < 0 && !next_time(std::max(firing.min_action, firing.max_action))) continue;
      if (firing.max_action < 0 && bounds.max != before.max) return {{firing.min_action, true}};
      if (firing.min_action < 0 && bounds.min != before.min) return {{firing.max_action, true}};
    }
  }
  return found;
}

std::vector<Bounds> bounds_of(const Policy& policy, const std::vector<Firing>& firings) {
  std::vector<Bounds> all{{std::numeric_limits<int>::min(), policy.min, policy.max}};
  for (const Firing& firing : firings) {
    const Bounds next = after_firing(all.back(), policy, firing);
    if (next.min != all.back().min || next.max != all.back().max) all.push_back(next);
  }
  return all;
}

std::vector<Bounds> opening_bounds(const Policy& policy, std::vector<Firing> firings, int lead, bool is_new) {
  if (is_new) std::erase_if(firings, [&](const Firing& firing) { return firing.minute < lead; });
  std::vector<Bounds> all = bounds_of(policy, firings);
  const Bounds then = bounds_at(all, lead);
  std::erase_if(all, [&](const Bounds& bounds) { return bounds.minute <= lead; });
  all.insert(all.begin(), {{std::numeric_limits<int>::min(), policy.first(), policy.first()},
                           {lead, then.min, then.max, true}});
  return all;
}

const Bounds& bounds_at(const std::vector<Bounds>& bounds, int minute) {
  return *std::prev(std::ranges::upper_bound(bounds, minute, {}, &Bounds::minute));
}

bool has_opening(const Policy* policy, bool is_new) {
  return is_new || (policy != nullptr && policy->initial && policy->target);
}

}  // namespace ddbcap
