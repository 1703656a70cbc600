#include "capacity/peaks.hpp"

#include <algorithm>

namespace ddbcap {

Peaks::Peaks(const std::vector<const Load*>& loads, const Timeline& timeline)
    : m_minutes(loads, {}, timeline) {
  if (std::ranges::none_of(loads, &Load::has_short_event)) return;
  std::vector<Load> sharp;
  std::vector<const Load*> addresses;
  sharp.reserve(loads.size());
  addresses.reserve(loads.size());
  for (const Load* load : loads) addresses.push_back(&sharp.emplace_back(load->at_real_rates()));
  m_sharpened.emplace(addresses, SettingTimes{}, timeline);
}

Peak Peaks::by_second(const Load& load) const {
  const Peak minute = by_minute(load);
  if (!load.has_spike()) return minute;
  const Peak second = (m_sharpened ? *m_sharpened : m_minutes).peak(load.at_real_rates());
  return {std::max(minute.ever, second.ever), std::max(minute.usual, second.usual)};
}

const Peaks::Tops& Peaks::tops_of(const Shape& shape) const {
  if (const auto known = m_tops.find(&shape); known != m_tops.end()) return known->second;
  Load alone;
  alone.add(shape, 1);
  return m_tops[&shape] = {by_minute(alone).ever, by_second(alone).ever};
}

}  // namespace ddbcap
