#include "commands/estimate/charts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "commands/shared/sections.hpp"
#include "findings/rules.hpp"
#include "model/text.hpp"

namespace ddbcap {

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
  doc::LineChart chart{fmt::format("{}: cost of throughput against the use of provisioned capacity",
                                   estimate.workload().tables[t].name),
                       "mean use of provisioned capacity",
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
