#pragma once

#include <memory>
#include <span>
#include <vector>

#include "evaluate/shape_store.hpp"
#include "metering/meter.hpp"

namespace ddbcap {

// The requests of one pattern that one caller brings: the pattern by itself, or a journey.
struct Stream {
  int caller = 0;
  int pattern = 0;
  double times = 1;                        // in each of the caller's runs
  const Pattern* request = nullptr;        // the pattern, as this caller makes it
  std::shared_ptr<const Pattern> variant;  // owns `request`, where that is not the workload's
  std::shared_ptr<const Metered> metered;
  const Shape* shape = nullptr;
  double level = 0;  // of its shape, in this month
  Monthly requests;
  double high_level = 0;  // with a guessed rate at its high
};

struct PatternDemand {
  std::vector<int> streams;
  Monthly requests;  // of them all
  std::shared_ptr<const Metered> metered;
};

// What the patterns ask for in the month that the workload looks at, and what the tables then hold.
struct Demand {
  std::vector<Stream> streams;  // in order of caller
  std::vector<PatternDemand> patterns;
  std::vector<std::vector<int>> streams_of;    // each table
  std::vector<std::vector<int>> patterns_of;   // each table
  std::vector<Contents> contents;              // of each table
  std::vector<std::vector<Bytes>> past_sizes;  // of each table in a forecast, in each month up to this one
};

// It refers to the workload and to the store's shapes.
Demand demand_of(const Workload& workload, ShapeStore& shapes);

// What the month's growth, or for a commitment its decline, multiplies a shape by. `curve` may be null.
double growth_of(const Curve* curve, const Shape& shape, const Timeline& timeline);

// The names of the repeating events and jobs that first run after this month.
std::vector<std::string> repeating_after(const Workload& workload, const Window& month);

// Adds the items that these requests bring and take away.
void add_flow(ItemFlow& flow, const Draw& draw, const Monthly& requests);

// What a table holds in the first month, when its patterns run at `multiple` times their rates.
Contents contents_at(const Workload& workload, const Demand& demand, int place, double multiple);

std::span<const Stream> streams_from(const Demand& demand, int caller);

// Calls visit(stream, draw) for each draw on the table.
template <class Visit>
void each_draw(const Demand& demand, int table, Visit visit) {
  for (const int place : demand.streams_of[table]) {
    const Stream& stream = demand.streams[place];
    if (!stream.metered) continue;  // a Scan of everything, while what is stored is being worked out
    for (const Draw& draw : stream.metered->draws) {
      if (draw.table == table) visit(stream, draw);
    }
  }
}

}  // namespace ddbcap
