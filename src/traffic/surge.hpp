#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "traffic/series.hpp"

namespace ddbcap {

// An event, a job, or one rise between two `points`. The start is an instant, and the rest are minutes.
struct Surge {
  enum class Kind { event, job, rise };

  Kind kind = Kind::event;
  std::string name;
  double start = 0;
  double ramp = 0;
  double duration = 0;
  double half_life = 0;
  double multiplier = 2;  // of the level before it
  std::optional<double> every;
  std::string timezone = "UTC";
  bool any_time = false;

  // What repeats at least monthly is part of the usual month, wherever it starts. All else is an episode.
  bool is_usual() const;
  bool is_rare() const { return every && !is_usual(); }
  // Where it repeats by the calendar, the months between two times. Otherwise zero.
  int months_apart() const;

  // Until most of it is over, and until all that counts is.
  double length() const;
  double full_length() const;

  // The start of the time with this number. The first is 0, and what is usual also has times before that.
  double start_of(std::int64_t time) const;
  // The number of the first time that starts at or after an instant, of something that repeats.
  std::int64_t first_from(double instant) const;
  // The starts of the times that reach into the window.
  std::vector<double> starts_in(const Window& window) const;
  // The part of one time that a month bills. Months are of equal length, so what repeats by the calendar is
  // placed by its number, and not by its date.
  double share_billed(std::int64_t time, const Window& month) const;
  // The numbers of the times of which the month bills a part.
  std::vector<std::int64_t> times_billed(const Window& month) const;

  // into += height x the surge's course, which runs from 0 outside it to 1 at its top.
  void add_course(Series& into, const Window& window, const std::vector<double>& starts, double height) const;
};

// Whether something that repeats keeps its time on the local clock when the clocks change.
bool keeps_local_time(double every);

// How much of the traffic is laid out. Each takes in those before it.
enum class Depth {
  steady,   // no event and no job
  cycle,    // what repeats exactly within the table's cycle
  usual,    // all that repeats at least monthly
  changes,  // `points`, dated scheduled actions and the opening of what is new
  single_events,
  one_time_jobs,
  everything,
};

struct Selection {
  Depth depth = Depth::everything;
  int cycle_minutes = 0;
  double usual_at = 0;             // without changes, `points` hold the level of this instant
  std::vector<const Surge*> also;  // beside those of that depth
  // Scheduled actions beside those of that depth.
  bool monthly_actions = false;
  bool dated_actions = false;

  std::optional<double> begun_by;  // leaves out what first runs at this instant or later
  // A surge that comes once, at another instant than its own.
  const Surge* moved = nullptr;
  double moved_to = 0;

  bool includes(const Surge& surge) const;
  // The starts of a surge's times that reach into the window. None where it is not included.
  std::vector<double> starts_of(const Surge& surge, const Window& window) const;
};

bool fits_cycle(const Surge& surge, int cycle_minutes);

}  // namespace ddbcap
