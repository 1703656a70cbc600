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
  for (const Pattern& pattern : workload.patterns) {
    if (!pattern.curve || pattern.run || is_used[*pattern.curve]) continue;
    is_used[*pattern.curve] = true;
    used.push_back(*pattern.curve);
  }
  std::vector<ShapeInMonth> shapes(workload.curves.size());
  for_each_index(used.size(), [&](std::size_t i) {
    const Shape& shape = store.of_curve(workload.curves[used[i]], workload.timeline);
    shapes[used[i]] = {&shape, shape.seconds(workload.timeline)};
  });
  return shapes;
}

void shape_patterns(const Workload& workload, ShapeStore& store, Demand& demand) {
  const Timeline& timeline = workload.timeline;
  const std::vector<ShapeInMonth> curves = shapes_of_curves(workload, store);
  const ShapeInMonth flat{&store.flat(), store.flat().seconds(timeline)};
  demand.patterns.reserve(workload.patterns.size());
  for (const Pattern& pattern : workload.patterns) {
    ShapeInMonth own = pattern.curve ? curves[*pattern.curve] : flat;
    if (pattern.run) {
      own.shape = &store.of_job(pattern);
      own.seconds = own.shape->seconds(timeline);
    }
    const auto level_of = [&](Rate rate) {
      return rate.value / (pattern.rate_is_peak ? own.shape->top() : 1);
    };
    double level =
        pattern.run ? pattern.run->requests * pattern.run->runs_together() : level_of(pattern.rate);
    const double growth =
        growth_of(pattern.curve ? &workload.curves[*pattern.curve] : nullptr, *own.shape, timeline);
    level *= workload.traffic_scale * growth;
    if (pattern.run && is_yet_to_begin(pattern.run->start, pattern.run->every, timeline)) level = 0;
    if (growth > 1 && std::max(pattern.rate.value, 1.0) * growth > limit::k_rate * 1000) {
      throw InputError(
          pattern.at,
          fmt::format("by month {} this grows past any rate that can be planned", timeline.month_index + 1),
          "forecast fewer months, or lower `growth`");
    }
    const double high =
        pattern.guess ? level_of(pattern.guess->high) * workload.traffic_scale * growth : level;
    demand.patterns.push_back({own.shape, level, own.seconds * level, high});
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
  for (const Pattern& pattern : workload.patterns) {
    if (pattern.run && Surge{.every = pattern.run->every}.is_usual() && pattern.run->start >= end)
      names.push_back(pattern.name);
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
  each_draw(demand, place, [&](int pattern, const Draw& draw) {
    if (draw.item >= 0) add_flow(flows[draw.item], draw, demand.patterns[pattern].requests * multiple);
  });
  return contents_of(table, flows, workload);
}

Demand demand_of(const Workload& workload, ShapeStore& shapes) {
  Demand demand;
  shape_patterns(workload, shapes, demand);
  demand.patterns_of.resize(workload.tables.size());
  for (int p = 0; p < std::ssize(workload.patterns); ++p) {
    const Pattern& pattern = workload.patterns[p];
    if (!scans_everything(pattern)) demand.patterns[p].metered = meter(pattern, workload, {});
    for (const Action& action : pattern.actions) {
      std::vector<int>& patterns = demand.patterns_of[action.table];
      if (patterns.empty() || patterns.back() != p) patterns.push_back(p);
    }
  }
  // The writes decide what is stored, and that decides what a Scan of everything reads.
  demand.past_sizes.resize(workload.tables.size());
  if (workload.timeline.purpose == Purpose::forecast && workload.timeline.month_index > 0) {
    age_contents(workload, demand);
  } else {
    for (int t = 0; t < std::ssize(workload.tables); ++t)
      demand.contents.push_back(contents_at(workload, demand, t, 1));
  }
  for (std::size_t p = 0; p < workload.patterns.size(); ++p) {
    if (scans_everything(workload.patterns[p]))
      demand.patterns[p].metered = meter(workload.patterns[p], workload, demand.contents);
  }
  return demand;
}

}  // namespace ddbcap
