#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "policy/minimums.hpp"

namespace ddbcap {
namespace {

struct PartOfDay {
  int hour;
  int hours;
  double level;
};

std::vector<PartOfDay> hours_of_day(const Series& calm, const Window& window, const std::string& zone) {
  const Series hours = hourly_means(calm, window);
  std::array<std::vector<float>, 24> samples;
  for (int h = 0; h < window.hours(); ++h) {
    const float level =
        std::max(value_at(hours, h), value_at(hours, std::min(h + 1, window.hours() - 1)) * 0.9F);
    samples[to_local(window.start + std::int64_t{h} * 60 + 30, zone) / 60 % 24].push_back(level);
  }
  std::vector<PartOfDay> parts;
  for (std::vector<float>& levels : samples) {
    std::ranges::sort(levels);
    parts.push_back({static_cast<int>(parts.size()), 1, levels.empty() ? 0 : levels[levels.size() * 3 / 4]});
  }
  return parts;
}

// Joins the two neighbours for which that raises the least.
void join_nearest(std::vector<PartOfDay>& parts) {
  const auto waste = [&](std::size_t i) {
    const PartOfDay& a = parts[i];
    const PartOfDay& b = parts[(i + 1) % parts.size()];
    return std::abs(a.level - b.level) * (a.level < b.level ? a.hours : b.hours);
  };
  std::size_t best = 0;
  for (std::size_t i = 1; i < parts.size(); ++i) best = waste(i) < waste(best) ? i : best;
  const std::size_t next = (best + 1) % parts.size();
  parts[best] = {parts[best].hour, parts[best].hours + parts[next].hours,
                 std::max(parts[best].level, parts[next].level)};
  parts.erase(parts.begin() + next);
}

}  // namespace

Minimums minimums_for_the_day(const Cases& cases, const std::string& zone) {
  constexpr std::size_t k_most_parts = 6;
  constexpr double k_least_swing = 1.2;
  if (cases.calm.size() / k_minutes_per_day < 2) return {};
  std::vector<PartOfDay> parts = hours_of_day(cases.calm, cases.calendar->cycle().counted(), zone);
  const double highest = std::ranges::max(parts, {}, &PartOfDay::level).level;
  if (highest <= std::ranges::min(parts, {}, &PartOfDay::level).level * k_least_swing) return {};
  while (parts.size() > k_most_parts) join_nearest(parts);
  std::ranges::sort(parts, {}, &PartOfDay::hour);
  Minimums minimums{.busiest = highest};
  for (const PartOfDay& part : parts) {
    minimums.actions.push_back({.cron = fmt::format("0 {} * * ? *", part.hour), .timezone = zone, .min = 1});
    minimums.shares.push_back(part.level / highest);
  }
  return minimums;
}

}  // namespace ddbcap
