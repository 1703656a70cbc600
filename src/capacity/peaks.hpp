#pragma once

#include <map>
#include <optional>
#include <vector>

#include "traffic/calendar.hpp"

namespace ddbcap {

// The peaks of loads that are made of one table's shapes. It remembers them, so it is for one thread.
class Peaks {
public:
  Peaks(const std::vector<const Load*>& loads, const Timeline& timeline);

  // The highest minute's mean.
  Peak by_minute(const Load& load) const { return m_minutes.peak(load); }
  // The highest second: jobs and events that are shorter than a minute count at their real rates.
  Peak by_second(const Load& load) const;

  // The same for one shape at a level of 1, at any time.
  double by_minute(const Shape& shape) const { return tops_of(shape).minute; }
  double by_second(const Shape& shape) const { return tops_of(shape).second; }

private:
  struct Tops {
    double minute;
    double second;
  };
  const Tops& tops_of(const Shape& shape) const;

  Calendar m_minutes;
  std::optional<Calendar> m_sharpened;  // where there are short events
  mutable std::map<const Shape*, Tops> m_tops;
};

}  // namespace ddbcap
