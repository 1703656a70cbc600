#pragma once

#include <optional>
#include <vector>

#include "capacity/autoscaling.hpp"
#include "input/cron.hpp"
#include "traffic/calendar.hpp"

namespace ddbcap {

// A minute of a window at which a policy's bounds are set. One before the window is negative.
struct Firing {
  int minute = 0;
  // The actions that set each bound, by their place in the schedule; or -1.
  int min_action = -1;
  int max_action = -1;
};

// Bounds that AWS may not take as they are written.
struct ScheduleConflict {
  int action = 0;
  bool crosses = false;  // the minimum passes the maximum; otherwise two actions differ in one minute
};

// When a policy's scheduled actions fire. It refers to the policy.
class Schedule {
public:
  Schedule(const Policy& policy, const Timeline& timeline);

  void add_times_to(SettingTimes& times) const;
  // In one step of a scene, in order.
  std::vector<Firing> firings(const Calendar& calendar, const Window& window,
                              const Selection& selection) const;
  // As they really fire.
  std::vector<Firing> real_firings(const Window& window) const;
  // The worst in the month, or at a later dated action.
  std::optional<ScheduleConflict> conflict() const;

  // Whether an action belongs to the usual month: it fires in this month and the next, or on a day that short
  // months lack, or in place of one that does.
  bool is_usual(int action) const { return m_actions[action].usual; }
  // The next time that it fires, within a year for a cron; and the last before the month.
  std::optional<std::int64_t> next_time(int action) const;
  std::optional<std::int64_t> last_time(int action) const {
    return last_before(m_actions[action], m_month.start);
  }

private:
  struct Action {
    const ScheduledAction* written;
    std::optional<Cron> cron;
    std::int64_t first;  // the instants between which it may fire
    std::int64_t last;
    bool usual = false;
    bool keeps_months = false;     // usual with others that fire in the months that it leaves out
    bool months_differ = false;    // it fires more often in some months
    bool repeats_earlier = false;  // an earlier action is the same in every way
  };
  class Gatherer;

  static std::optional<std::int64_t> first_in(const Action& action, const Window& window);
  static std::optional<std::int64_t> last_before(const Action& action, std::int64_t instant);
  void find_monthly();
  Gatherer gather_real(const Window& window) const;
  std::vector<Firing> usual_firings(const Window& window, std::int64_t since, bool with_monthly) const;
  void drop_those_for(const Window& episode, const Window& window, std::vector<Firing>& firings) const;

  const Policy& m_policy;
  Window m_month;
  std::vector<Action> m_actions;
};

// The policy's own bounds, and then each change of them. A bound that is not named gives way to one that is.
std::vector<Bounds> bounds_of(const Policy& policy, const std::vector<Firing>& firings);

// The same for a table or index that has its first capacity when the lead ends. What fired before a new one
// existed has no effect on it.
std::vector<Bounds> opening_bounds(const Policy& policy, std::vector<Firing> firings, int lead, bool is_new);

const Bounds& bounds_at(const std::vector<Bounds>& bounds, int minute);

// Whether a lane begins the first month from a capacity of its own, and not settled on its traffic.
bool has_opening(const Policy* policy, bool is_new);

}  // namespace ddbcap
