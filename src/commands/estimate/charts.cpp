#include "commands/estimate/charts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "commands/shared/sections.hpp"
#include "findings/rules.hpp"
#include "input/clock.hpp"
#include "model/text.hpp"

namespace ddbcap {
namespace {

// Each hour's peak: the first month, and then the later scene that throttles most or runs highest.
class LaneHours {
public:
  LaneHours(const LaneResult& lane, const Timeline& timeline) {
    const SceneHours& cycle = lane.hours->front();
    const Window month = timeline.this_month();
    for (std::int64_t instant = month.start; instant < month.end(); instant += 60) {
      add_hour(instant);
      take(cycle, static_cast<int>(wrapped(instant - cycle.window.start, cycle.window.minutes) / 60),
           m_instants.size() - 1);
    }
    Hour worst = worst_hour(cycle, cycle.window.start);
    for (const SceneHours& scene : std::span(*lane.hours).subspan(1)) {
      lay_over(scene, month);
      if (const Hour later = worst_hour(scene, month.end()); later.rank > worst.rank) worst = later;
    }
    if (worst.scene == &cycle) return;
    const Window& window = worst.scene->window;
    const int from = std::max(first_hour(window, month.end()), worst.hour - k_later_hours / 2);
    for (int hour = from; hour < std::min(window.hours(), from + k_later_hours); ++hour) {
      add_hour(window.start + std::int64_t{hour} * 60);
      take(*worst.scene, hour, m_instants.size() - 1);
    }
  }

  doc::LineChart chart(const LaneResult& lane, const char* capacity, const Timeline& timeline,
                       const std::string& where) const {
    doc::LineChart chart{
        fmt::format("{} {}s{}: each hour's peak", lane.usage.target, name_of(lane.dimension), where), "time",
        "units a second"};
    for (const std::int64_t instant : m_instants) chart.x_labels.push_back(show_instant(timeline, instant));
    chart.lines.push_back({"demand", m_demand});
    chart.lines.push_back(
        {capacity, lane.policy != nullptr ? m_capacity : std::vector<double>(m_demand.size(), lane.warm)});
    if (lane.throttling.minutes == 0) return chart;
    chart.flag_name = show_plural(std::max(1.0, std::round(lane.throttling.minutes)), "throttled minute");
    chart.flagged = m_throttles;
    return chart;
  }

private:
  static constexpr int k_later_hours = 96;

  struct Hour {
    const SceneHours* scene;
    int hour;
    std::pair<float, float> rank;  // its shortage, and then its demand
  };

  static int first_hour(const Window& window, std::int64_t from) {
    return static_cast<int>(std::max<std::int64_t>(0, from - window.start) / 60);
  }

  static Hour worst_hour(const SceneHours& scene, std::int64_t from) {
    Hour worst{&scene, 0, {}};
    for (int hour = first_hour(scene.window, from); hour < scene.window.hours(); ++hour) {
      const std::pair rank(value_at(scene.shortage, hour), value_at(scene.demand, hour));
      if (rank > worst.rank) worst = {&scene, hour, rank};
    }
    return worst;
  }

  void add_hour(std::int64_t instant) {
    m_instants.push_back(instant);
    m_demand.push_back(0);
    m_capacity.push_back(0);
    m_throttles.push_back(false);
  }

  void take(const SceneHours& scene, int hour, std::size_t place) {
    m_demand[place] = value_at(scene.demand, hour);
    m_capacity[place] = value_at(scene.capacity, hour);
    m_throttles[place] = value_at(scene.shortage, hour) > 0;
  }

  // A dated scene has all that happens in its hours. Any other shows only where it adds to them.
  void lay_over(const SceneHours& scene, const Window& month) {
    for (int hour = 0; hour < scene.window.hours(); ++hour) {
      const std::int64_t instant = scene.window.start + std::int64_t{hour} * 60;
      if (instant < month.start || instant >= month.end()) continue;
      const auto place = static_cast<std::size_t>((instant - month.start) / 60);
      if (scene.kind == Scene::Kind::dated || value_at(scene.demand, hour) > m_demand[place])
        take(scene, hour, place);
    }
  }

  std::vector<std::int64_t> m_instants;
  std::vector<double> m_demand;
  std::vector<double> m_capacity;
  std::vector<bool> m_throttles;
};

}  // namespace

void add_demand_charts(doc::Document& document, const Estimate& estimate, bool prefer_configured) {
  constexpr std::size_t k_charts = 4;
  struct Shown {
    const LaneResult* lane;
    const char* capacity;
    const Table* table;
  };
  std::vector<Shown> lanes;
  for (std::size_t t = 0; t < estimate.workload().tables.size(); ++t) {
    const ModeResult& configured = *estimate.evaluation().tables[t].configured;
    const ModeResult& proposed = *estimate.option(OptionKind::provisioned)->tables[t];
    const bool as_configured = prefer_configured || configured.mode() == Mode::provisioned ||
                               configured.throttled > proposed.throttled;
    for (const LaneResult& lane : (as_configured ? configured : proposed).lanes) {
      const char* capacity = as_configured ? "configured capacity" : "proposed capacity";
      if (lane.demanded > 0)
        lanes.push_back(
            {&lane, lane.policy != nullptr ? capacity : "warm throughput", &estimate.workload().tables[t]});
    }
  }
  if (lanes.empty()) return;
  std::ranges::stable_sort(lanes, std::greater(), [](const Shown& one) {
    return std::pair(one.lane->own_throttled, one.lane->cost);
  });
  const Timeline& timeline = estimate.workload().timeline;
  document.add(doc::Heading{"Demand against capacity"});
  for (std::size_t i = 0; i < std::min(lanes.size(), k_charts); ++i) {
    const LaneResult& lane = *lanes[i].lane;
    doc::LineChart chart = LaneHours(lane, timeline)
                               .chart(lane, lanes[i].capacity, timeline, lanes[i].table->where(lane.replica));
    chart.in_terminal = i == 0;
    document.add(std::move(chart));
  }
}

void add_break_even_chart(doc::Document& document, const Estimate& estimate) {
  const std::vector<Choice>& tables = estimate.plan.choices;
  const auto t =
      std::ranges::max_element(tables, {}, [](const Choice& table) { return table.on_demand->cost; }) -
      tables.begin();
  const TableChoice& choice = estimate.choices[t];
  const Currency& currency = estimate.workload().pricing.currency;
  const double on_demand = currency.amount(tables[t].on_demand->cost);
  if (on_demand <= 0 || choice.utilization <= 0) return;
  const int least = std::clamp(static_cast<int>(choice.utilization * 100), 1, 10);
  doc::LineChart chart{fmt::format("{}: cost against utilization", estimate.workload().tables[t].name),
                       "utilization",
                       currency.code + " a month",
                       {},
                       {{"provisioned"}, {"on-demand"}}};
  for (int percent = least; percent <= 100; ++percent) {
    chart.x_labels.push_back(fmt::format("{}%", percent));
    chart.lines[0].values.push_back(currency.amount(choice.provisioned_at(Share(percent / 100.0))));
    chart.lines[1].values.push_back(on_demand);
  }
  const auto place = [&](Share share) {
    return static_cast<std::size_t>(std::clamp<double>(std::round(share * 100), least, 100) - least);
  };
  chart.marks = {{place(choice.break_even), on_demand, "break-even " + show_percent(choice.break_even)},
                 {place(choice.utilization), chart.lines[0].values[place(choice.utilization)],
                  "this workload " + show_percent(choice.utilization)}};
  document.add(std::move(chart));
}

void add_key_chart(doc::Document& document, const Estimate& estimate) {
  const Workload& workload = estimate.workload();
  doc::BarChart chart{"The hottest keys against a partition's limit", "% of the limit", {}, 100};
  for (std::size_t t = 0; t < workload.tables.size(); ++t) {
    const Table& table = workload.tables[t];
    const TableLoad& load = estimate.evaluation().tables[t].demand.load;
    for (int replica = 0; replica < std::ssize(load); ++replica) {
      for (int target = 0; target < table.targets(); ++target) {
        for (const HotKey& key : load[replica][target].keys.hottest) {
          chart.bars.push_back(
              {fmt::format("{}: {}, {}s{}", table.target_name(target), key_label(key.entry, key.value),
                           name_of(key.dimension), table.where(replica)),
               key.peak.ever / service::k_partition_limit[key.dimension] * 100,
               show_number(key.peak.ever) + " units/s", tone_of(severity_of(key, workload.planning))});
        }
      }
    }
  }
  std::ranges::stable_sort(chart.bars, std::greater(), &doc::BarChart::Bar::value);
  chart.bars.resize(std::min(chart.bars.size(), k_rows_shown));
  if (!chart.bars.empty()) document.add(std::move(chart));
}

}  // namespace ddbcap
