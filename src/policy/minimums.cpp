#include "policy/minimums.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>
#include <tuple>

#include "policy/room.hpp"
#include "policy/surge_crons.hpp"

namespace ddbcap {
namespace {

constexpr int k_lead_minutes = 10;

// A stretch of time through which a minimum is held.
struct Hold {
  double from;
  double to;
  double min;
};

// An instant at which a cron fires, and its period in a day.
struct Taken {
  std::int64_t instant;
  std::int64_t period;
  std::string zone;
};

// Auto scaling follows a rise by itself unless it is a tenth within minutes.
bool is_worth_scheduling(const Surge& surge) {
  constexpr double k_slowest_rise = 0.01;  // of the level, in a minute
  if (surge.any_time) return false;
  if (surge.kind == Surge::Kind::rise) return (surge.multiplier - 1) / surge.ramp > k_slowest_rise;
  return surge.multiplier > 1;
}

class MinimumPlanner {
public:
  MinimumPlanner(const Cases& cases, MinimumChoice choice, const Planning& planning)
      : m_cases(cases), m_timeline(cases.calendar->timeline()), m_choice(choice), m_planning(planning) {}

  Minimums run() {
    std::vector<std::pair<double, const Surge*>> repeating;
    std::vector<Hold> singles;
    for (const Surge* surge : m_cases.calendar->surges()) {
      if (!is_worth_scheduling(*surge)) continue;
      const double min = minimum_for(*surge);
      if (min <= 1) continue;
      if (surge->every) {
        repeating.emplace_back(min, surge);
      } else {
        singles.push_back({surge->start - k_lead_minutes, surge->start + held_for(*surge), min});
      }
    }
    // The highest comes first, so that where two start together it is the one that fires last.
    std::ranges::stable_sort(repeating, std::greater(), &std::pair<double, const Surge*>::first);
    for (const auto& [min, surge] : repeating) add_crons(*surge, min);
    const Policy with_crons{.max = limit::k_number, .schedule = m_actions};
    for (const Hold& hold : joined_holds(singles)) add_dates(hold, with_crons);
    return {m_actions, std::vector<double>(m_actions.size(), 1)};
  }

private:
  // Once a long surge is under way, auto scaling follows it for less than a minimum at its peak would cost.
  double held_for(const Surge& surge) const {
    constexpr double k_onset = 120;
    if (m_choice.cautious || surge.length() < k_minutes_per_day - k_onset) return surge.length();
    return std::min<double>(surge.ramp, k_minutes_per_day / 2.0) + k_onset;
  }

  // Without caution a surge answers for what repeats at least as often, so a rarer one does not raise it
  // always.
  bool answers_for(const Surge& surge, const Scene& scene) const {
    if (m_choice.cautious) return scene.whole().includes(surge);
    if (!surge.every) return scene.kind == Scene::Kind::dated && scene.whole().includes(surge);
    if (scene.kind == Scene::Kind::cycle) return scene.whole().includes(surge);
    return std::ranges::contains(scene.whole().also, &surge);
  }

  double minimum_for(const Surge& surge) const {
    const double minutes = held_for(surge);
    double min = 0;
    for (const Case& one : m_cases.scenes) {
      const Window& window = one.scene->window;
      if (!answers_for(surge, *one.scene)) continue;
      for (const double start : surge.starts_in(window)) {
        const double first = start - static_cast<double>(window.start);
        for (double t = std::max(first, 0.0); t < std::min<double>(first + minutes, window.minutes); ++t) {
          const auto at = [&](const Trace& trace) { return value_at(trace.demand(), static_cast<int>(t)); };
          min = std::max({min, capacity_for(at(one.traces.front()), m_planning.utilization()),
                          capacity_for(at(one.traces.back()), 1)});
        }
      }
    }
    return round_up(min);
  }

  bool has_room() const { return m_actions.size() + 3 <= service::k_max_scheduled_actions; }

  // Each action gets a minute of the hour to itself where it can, so that no two race.
  int free_offset(const Surge& surge, int minutes, int step) {
    for (int tried = 0; tried < 2 * k_lead_minutes; ++tried) {
      const std::int64_t instant = std::llround(surge.start) + minutes + std::int64_t{tried} * step;
      const std::int64_t period =
          std::gcd<std::int64_t>(std::llround(*cron_period(surge)), k_minutes_per_day);
      const auto races = [&](const Taken& other) {
        // The clocks of another zone may move by an hour against these.
        const std::int64_t shift = other.zone == surge.timezone ? 0 : 60;
        return wrapped(instant - other.instant, std::gcd(std::gcd(period, other.period), shift)) == 0;
      };
      if (std::ranges::any_of(m_taken, races)) continue;
      m_taken.push_back({instant, period, surge.timezone});
      return minutes + tried * step;
    }
    return minutes;
  }

  void add_crons(const Surge& surge, double min) {
    const std::optional<double> period = cron_period(surge);
    const auto minutes = static_cast<int>(std::ceil(held_for(surge)));
    if (!period || minutes + k_lead_minutes >= *period || !has_room()) return;
    const bool in_usual_month = surge.months_apart() == 0 || std::gcd(surge.months_apart(), 12) == 1;
    if (in_usual_month && !m_choice.in_usual_month) return;
    // Surges that come together, such as one event on several curves, share their actions.
    if (!m_scheduled.emplace(surge.start, minutes, *surge.every).second) return;

    Surge followed = surge;
    if (*period <= 60) followed.timezone = "UTC";
    const std::vector<std::string> raises = crons_after(followed, free_offset(followed, -k_lead_minutes, -1));
    const std::vector<std::string> lowers = crons_after(followed, free_offset(followed, minutes, 1));
    if (m_actions.size() + raises.size() + lowers.size() > service::k_max_scheduled_actions) return;
    for (const std::string& cron : raises)
      m_actions.push_back({.cron = cron, .timezone = followed.timezone, .min = min});
    for (const std::string& cron : lowers)
      m_actions.push_back({.cron = cron, .timezone = followed.timezone, .min = 1});
    if (*period > k_minutes_per_week) return;
    const std::optional<std::string> earlier =
        cron_before_skip(raises.front(), followed.timezone, m_timeline.this_month().start, k_lead_minutes);
    const auto is_earlier = [&](const ScheduledAction& action) { return action.cron == earlier; };
    if (earlier && std::ranges::none_of(m_actions, is_earlier))
      m_actions.push_back({.cron = *earlier, .timezone = followed.timezone, .min = min});
  }

  static std::vector<Hold> joined_holds(const std::vector<Hold>& by_start) {
    std::vector<Hold> holds;
    for (const Hold& hold : by_start) {
      if (holds.empty() || hold.from > holds.back().to + k_lead_minutes) {
        holds.push_back(hold);
      } else {
        holds.back() = {holds.back().from, std::max(holds.back().to, hold.to),
                        std::max(holds.back().min, hold.min)};
      }
    }
    return holds;
  }

  // Holds a minimum among the crons: it is set again after each that fires meanwhile, never in the same
  // minute as one, and gives way at the end to theirs.
  void add_dates(const Hold& hold, const Policy& with_crons) {
    constexpr std::size_t k_most_renewals = 60;
    const Window window =
        Window::between(std::llround(hold.from), std::llround(std::ceil(hold.to)) + k_near_episode);
    const std::vector<Firing> firings = Schedule(with_crons, m_timeline).real_firings(window);
    const std::vector<Bounds> bounds = bounds_of(with_crons, firings);
    const auto free_from = [&](int minute) {
      while (std::ranges::binary_search(firings, minute, {}, &Firing::minute)) ++minute;
      return minute;
    };
    const auto set = [&](int minute, double min) {
      m_actions.push_back(
          {.at = show_date_time(window.start + minute), .min = std::max(min, bounds_at(bounds, minute).min)});
    };
    if (!has_room()) return;
    const std::size_t most = m_actions.size() + k_most_renewals;
    const int end = free_from(window.minutes - k_near_episode);
    for (int minute = free_from(0); minute < end && m_actions.size() < most && has_room();) {
      set(minute, hold.min);
      const auto next = std::ranges::upper_bound(firings, minute, {}, &Firing::minute);
      minute = next == firings.end() ? end : free_from(next->minute);
    }
    set(end, 1);
  }

  const Cases& m_cases;
  const Timeline& m_timeline;
  MinimumChoice m_choice;
  const Planning& m_planning;
  std::vector<ScheduledAction> m_actions;
  std::vector<Taken> m_taken;
  std::set<std::tuple<double, int, double>> m_scheduled;
};

}  // namespace

Minimums minimums_for_surges(const Cases& cases, MinimumChoice choice, const Planning& planning) {
  return MinimumPlanner(cases, choice, planning).run();
}

}  // namespace ddbcap
