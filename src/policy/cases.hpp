#pragma once

#include <vector>

#include "capacity/schedule.hpp"
#include "policy/evidence.hpp"

// The traffic that a policy is tried on.
namespace ddbcap {

// One scene of a lane's calendar, in several versions.
struct Case {
  const Scene* scene = nullptr;
  std::vector<Trace> traces;  // as given first, and the hardest last; a policy must hold in each
  double allowance = 0;       // of the sum of its shortfalls
  bool costed = false;        // the first trace counts in what a policy costs
};

// One lane's traffic.
struct LaneTraffic {
  const Load* likely = nullptr;
  const Load* high = nullptr;  // with every guess at its high; none where no rate is a guess
  bool is_new = false;
};

// They refer to the calendar.
struct Cases {
  const Calendar* calendar = nullptr;
  bool is_new = false;
  double floor = 0;          // below which no minimum is proposed
  double opening = 0;        // what a new lane must serve from its first minute, before anything can act
  std::vector<Case> scenes;  // the cycle first
  // Other cycles that the measured service might have. A policy may throttle in a few.
  std::vector<Trace> drawn;
  Series calm;  // the cycle without surges that come at no fixed time, where months are drawn

  double peak() const;
};

// Whatever is above the last hour's mean is larger by `planning.surge_margin`.
Cases stressed_cases(const LaneTraffic& traffic, const Calendar& calendar, const Planning& planning);

// What was measured is drawn again many times, and only what is declared is made larger.
Cases drawn_cases(const LaneTraffic& traffic, const Calendar& calendar, const Planning& planning,
                  std::uint64_t seed);

// Sets the floor, and adds the usual traffic with the surges that its description hides.
void add_what_is_hidden(const Load& load, Cases& cases);

// A policy's bounds in each case. They hold for any policy with the same times in its schedule.
class CaseFirings {
public:
  CaseFirings(const Cases& cases, const Policy& policy);

  std::vector<Bounds> bounds(std::size_t scene, const Policy& policy) const;

private:
  const Cases* m_cases;
  std::vector<std::vector<Firing>> m_firings;
};

}  // namespace ddbcap
