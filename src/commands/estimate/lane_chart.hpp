#pragma once

#include <string>

#include "evaluate/evaluation.hpp"
#include "render/document.hpp"

// One chart of demand against capacity, from the minutes of a scene.
namespace ddbcap {

// The reads or the writes of one table or GSI, in one scene of its calendar.
struct ChartedLane {
  const Evaluation* evaluation = nullptr;
  int place = 0;
  const ModeResult* mode = nullptr;
  const LaneResult* lane = nullptr;
  const Calendar* calendar = nullptr;
  std::size_t scene = 0;
};

// Something that a usual week does not show, at one of its times.
struct Episode {
  std::string name;
  std::string occasion;
  double start = 0;  // an instant
  double minutes = 0;
  bool any_time = false;
  bool repeats = false;
};

// The scene must be the cycle.
doc::LineChart week_chart(const ChartedLane& charted);
doc::LineChart episode_chart(const ChartedLane& charted, const Episode& episode);

}  // namespace ddbcap
