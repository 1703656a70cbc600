#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "input/clock.hpp"
#include "model/text.hpp"
#include "report/sections.hpp"

namespace ddbcap {
namespace {

std::vector<double> by_hour(const Series& series, int hours) {
  std::vector<double> values(hours);
  for (int h = 0; h < hours; ++h) values[h] = value_at(series, h);
  return values;
}

doc::LineChart demand_chart(const LaneResult& lane, const char* capacity,
                            const std::vector<std::string>& labels, bool is_global) {
  const int hours = static_cast<int>(labels.size());
  doc::LineChart chart{fmt::format("{} {}s{}: each hour's peak", lane.usage.target, name_of(lane.dimension),
                                   is_global ? " in " + lane.usage.region : ""),
                       "time", "units a second", labels};
  chart.lines.push_back({"demand", by_hour(lane.hourly_peak, hours)});
  chart.lines.push_back(
      {capacity, lane.policy ? by_hour(lane.hourly_capacity, hours) : std::vector<double>(hours, lane.warm)});
  if (lane.throttling.minutes == 0) return chart;
  chart.flag_name = show_plural(lane.throttling.minutes, "throttled minute");
  for (int h = 0; h < hours; ++h) chart.flagged.push_back(value_at(lane.hourly_shortage, h) > 0);
  return chart;
}

}  // namespace

void add_demand_charts(doc::Document& document, const Estimate& estimate, bool prefer_configured) {
  constexpr std::size_t k_charts = 4;
  struct Candidate {
    const LaneResult* lane;
    const char* capacity;
    bool is_global;
  };
  std::vector<Candidate> candidates;
  for (std::size_t t = 0; t < estimate.study.tables.size(); ++t) {
    const TableResult& table = estimate.study.tables[t];
    const bool configured = prefer_configured || table.configured->mode == Mode::provisioned ||
                            table.configured->throttled > table.provisioned->throttled;
    for (const LaneResult& lane : (configured ? table.configured : table.provisioned)->lanes) {
      const char* capacity = configured ? "configured capacity" : "proposed capacity";
      if (lane.demanded > 0)
        candidates.push_back(
            {&lane, lane.policy ? capacity : "warm throughput", estimate.workload().tables[t].is_global()});
    }
  }
  if (candidates.empty()) return;
  std::ranges::stable_sort(candidates, std::greater(), [](const Candidate& one) {
    return std::pair(one.lane->throttling.units - one.lane->by(Limit::index).units, one.lane->cost);
  });
  const Timeline& timeline = estimate.workload().timeline;
  std::vector<std::string> labels(timeline.hours());
  for (int h = 0; h < timeline.hours(); ++h) labels[h] = show_minute(timeline, h * 60);
  document.add(doc::Heading{"Demand against capacity"});
  for (std::size_t i = 0; i < std::min(candidates.size(), k_charts); ++i) {
    doc::LineChart chart =
        demand_chart(*candidates[i].lane, candidates[i].capacity, labels, candidates[i].is_global);
    chart.in_terminal = i == 0;
    document.add(std::move(chart));
  }
}

void add_break_even_chart(doc::Document& document, const Estimate& estimate) {
  const std::vector<TableResult>& tables = estimate.study.tables;
  const auto t =
      std::ranges::max_element(tables, {}, [](const TableResult& table) { return table.on_demand->cost; }) -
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
  doc::BarChart chart{"The hottest keys against a partition's limit", "% of the limit", {}, 100};
  for (std::size_t t = 0; t < estimate.study.tables.size(); ++t) {
    const Table& table = estimate.workload().tables[t];
    for (const KeySummary& key : estimate.study.tables[t].keys) {
      chart.bars.push_back({fmt::format("{}: {}, {}s{}", table.target_name(key.target), key.label,
                                        name_of(key.dimension), table.where(key.replica)),
                            key.of_limit * 100, show_number(key.peak) + " units/s", tone_of(key.severity)});
    }
  }
  std::ranges::stable_sort(chart.bars, std::greater(), &doc::BarChart::Bar::value);
  chart.bars.resize(std::min(chart.bars.size(), k_rows_shown));
  if (!chart.bars.empty()) document.add(std::move(chart));
}

}  // namespace ddbcap
