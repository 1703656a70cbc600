#pragma once

#include <optional>
#include <string>

#include "evaluate/evaluation.hpp"

// What happens when a job or an event misses the minimum that is scheduled for it.
namespace ddbcap {

struct LateSurge {
  std::string name;
  Duration late;
  std::string target;
  Dimension dimension = Dimension::read;
  Share throttled;  // of that lane's units while it runs
};

// The one that throttles most when it comes late. Nothing where nothing is scheduled.
std::optional<LateSurge> worst_when_late(const Evaluation& evaluation, int place, const TableSetup& setup);

}  // namespace ddbcap
