#include "evaluate/demand.hpp"

#include <fmt/format.h>

#include <cmath>

#include "evaluate/ageing.hpp"
#include "input/diagnostics.hpp"
#include "model/parallel.hpp"

namespace ddbcap {
namespace {

struct ShapeInMonth {
  const Shape* shape = nullptr;
  Monthly seconds;
};

std::vector<ShapeInMonth> shapes_of_curves(const Workload& workload, ShapeStore& store) {
  std::vector<bool> is_used(workload.curves.size());
  std::vector<int> used;
  for (int caller = 0; caller < workload.callers(); ++caller) {
    const Level& level = workload.caller(caller).level;
    if (!level.curve || level.run || is_used[*level.curve]) continue;
    is_used[*level.curve] = true;
    used.push_back(*level.curve);
  }
  std::vector<ShapeInMonth> shapes(workload.curves.size());
  for_each_index(used.size(), [&](std::size_t i) {
    const Shape& shape = store.of_curve(workload.curves[used[i]], workload.timeline);
    shapes[used[i]] = {&shape, shape.seconds(workload.timeline)};
  });
  return shapes;
}

// The caller's own runs, as a stream that has no pattern yet.
Stream runs_of(const Workload& workload, int place, const ShapeInMonth& own) {
  const Timeline& timeline = workload.timeline;
  const Caller& caller = workload.caller(place);
  const Level& given = caller.level;
  const auto level_of = [&](Rate rate) { return rate.value / (given.rate_is_peak ? own.shape->top() : 1); };
  double level = given.run ? given.run->requests * given.run->runs_together() : level_of(given.rate);
  const double growth =
      growth_of(given.curve ? &workload.curves[*given.curve] : nullptr, *own.shape, timeline);
  level *= workload.traffic_scale * growth;
  if (given.run && is_yet_to_begin(given.run->start, given.run->every, timeline)) level = 0;
  if (growth > 1 && std::max(given.rate.value, 1.0) * growth > limit::k_rate * 1000) {
    throw InputError(
        caller.at,
        fmt::format("by month {} this grows past any rate that can be planned", timeline.month_index + 1),
        "forecast fewer months, or lower `growth`");
  }
  const double high = given.guess ? level_of(given.guess->high) * workload.traffic_scale * growth : level;
  return {.caller = place,
          .shape = own.shape,
          .level = level,
          .requests = own.seconds * level,
          .high_level = high};
}

void add_stream(const Workload& workload, Stream stream, const Call& call, Demand& demand) {
  stream.pattern = call.pattern;
  stream.times = call.times;
  stream.level *= call.times;
  stream.high_level *= call.times;
  stream.requests = stream.requests * call.times;
  const Journey* journey = workload.journey_of(stream.caller);
  if (journey != nullptr && (call.recorded || !journey->region.empty()))
    stream.variant = std::make_shared<const Pattern>(workload.as_called(*journey, call));
  stream.request = stream.variant ? stream.variant.get() : &workload.patterns[call.pattern];
  demand.patterns[call.pattern].streams.push_back(static_cast<int>(demand.streams.size()));
  demand.patterns[call.pattern].requests += stream.requests;
  demand.streams.push_back(std::move(stream));
}

void lay_out_streams(const Workload& workload, ShapeStore& store, Demand& demand) {
  const std::vector<ShapeInMonth> curves = shapes_of_curves(workload, store);
  const ShapeInMonth flat{&store.flat(), store.flat().seconds(workload.timeline)};
  demand.patterns.resize(workload.patterns.size());
  demand.streams.reserve(workload.patterns.size());
  for (int place = 0; place < workload.callers(); ++place) {
    const Caller& caller = workload.caller(place);
    ShapeInMonth own = caller.level.curve ? curves[*caller.level.curve] : flat;
    if (caller.level.run) {
      own.shape = &store.of_job(caller);
      own.seconds = own.shape->seconds(workload.timeline);
    }
    const Stream runs = runs_of(workload, place, own);
    if (const Journey* journey = workload.journey_of(place)) {
      for (const Call& call : journey->calls) add_stream(workload, runs, call, demand);
    } else if (workload.patterns[place].stands_alone()) {
      add_stream(workload, runs, {place}, demand);
    }
  }
}

// Either the patterns that scan everything, or the others.
void meter_patterns(const Workload& workload, bool scans, Demand& demand) {
  for (std::size_t p = 0; p < workload.patterns.size(); ++p) {
    if (scans_everything(workload.patterns[p]) != scans) continue;
    const auto metered = [&](const Pattern& pattern) {
      return std::make_shared<const Metered>(meter(pattern, workload, demand.contents));
    };
    PatternDemand& own = demand.patterns[p];
    own.metered = metered(workload.patterns[p]);
    for (const int place : own.streams) {
      Stream& stream = demand.streams[place];
      stream.metered = stream.variant ? metered(*stream.variant) : own.metered;
    }
  }
}

}  // namespace

double growth_of(const Curve* curve, const Shape& shape, const Timeline& timeline) {
  const bool happens_once = shape.is_job() && !shape.surges().front().every;
  const double growth = curve != nullptr && !happens_once ? std::pow(curve->growth, timeline.month_index) : 1;
  if (timeline.purpose != Purpose::commitment) return growth;
  return std::min(1.0, growth * shape.least_share_in(timeline.this_month(), timeline));
}

std::vector<std::string> repeating_after(const Workload& workload, const Window& month) {
  std::vector<std::string> names;
  const auto end = static_cast<double>(month.end());
  for (const Curve& curve : workload.curves) {
    for (const Event& event : curve.events) {
      if (Surge{.every = event.every}.is_usual() && event.start >= end) names.push_back(event.name);
    }
  }
  for (int caller = 0; caller < workload.callers(); ++caller) {
    const std::optional<Run>& run = workload.caller(caller).level.run;
    if (run && Surge{.every = run->every}.is_usual() && run->start >= end)
      names.push_back(workload.caller(caller).name);
  }
  return names;
}

void add_flow(ItemFlow& flow, const Draw& draw, const Monthly& requests) {
  flow.inserts += draw.flow.inserts * requests.total();
  flow.deletes += draw.flow.deletes * requests.total();
  flow.once += (draw.flow.inserts - draw.flow.deletes) * requests.one_time;
}

Contents contents_at(const Workload& workload, const Demand& demand, int place, double multiple) {
  const Table& table = workload.tables[place];
  std::vector<ItemFlow> flows(table.items.size());
  each_draw(demand, place, [&](const Stream& stream, const Draw& draw) {
    if (draw.item >= 0) add_flow(flows[draw.item], draw, stream.requests * multiple);
  });
  return contents_of(table, flows, workload);
}

std::span<const Stream> streams_from(const Demand& demand, int caller) {
  return std::ranges::equal_range(demand.streams, caller, {}, &Stream::caller);
}

Demand demand_of(const Workload& workload, ShapeStore& shapes) {
  Demand demand;
  lay_out_streams(workload, shapes, demand);
  demand.patterns_of.resize(workload.tables.size());
  demand.streams_of.resize(workload.tables.size());
  for (int p = 0; p < std::ssize(workload.patterns); ++p) {
    for (const Action& action : workload.patterns[p].actions) {
      std::vector<int>& patterns = demand.patterns_of[action.table];
      if (!patterns.empty() && patterns.back() == p) continue;
      patterns.push_back(p);
      demand.streams_of[action.table].append_range(demand.patterns[p].streams);
    }
  }
  meter_patterns(workload, false, demand);
  // The writes decide what is stored, and that decides what a Scan of everything reads.
  demand.past_sizes.resize(workload.tables.size());
  if (workload.timeline.purpose == Purpose::forecast && workload.timeline.month_index > 0) {
    age_contents(workload, demand);
  } else {
    for (int t = 0; t < std::ssize(workload.tables); ++t)
      demand.contents.push_back(contents_at(workload, demand, t, 1));
  }
  meter_patterns(workload, true, demand);
  return demand;
}

}  // namespace ddbcap
