#include <fmt/format.h>

#include "commands/estimate/report.hpp"
#include "commands/shared/journeys.hpp"
#include "input/csv.hpp"
#include "model/text.hpp"

namespace ddbcap {

namespace {

std::string csv_of_runs(const char* kind, const std::vector<RunFigures>& all) {
  std::string text;
  for (const RunFigures& run : all) {
    const ReadWrite<Units> units = run.units_in_all();
    text += fmt::format("{},{},{},{},{},{}\n", kind, to_csv_cell(run.name), show_exact(units.read.value),
                        show_exact(units.write.value), show_exact(run.per_million.value), !run.is_incomplete);
  }
  return text;
}

}  // namespace

std::string to_csv(const Estimate& estimate) {
  const Evaluation& evaluation = estimate.evaluation();
  if (has_no_month(evaluation)) {
    return "kind,name,read_units,write_units,cost_per_million,complete\n" +
           csv_of_runs("journey", journey_figures(evaluation)) +
           csv_of_runs("pattern", pattern_figures(evaluation));
  }
  std::string text = "option,target,region,charge,quantity,unit,unit_price,cost\n";
  for (const OptionKind kind : k_option_kinds) {
    if (!estimate.option(kind)) continue;
    for (const Line& line : estimate.option(kind)->bill.lines) {
      text +=
          fmt::format("{},{},{},{},{},{},{},{}\n", name_of(kind), to_csv_cell(line.target),
                      to_csv_cell(line.region), to_csv_cell(name_of(line.item)), show_exact(line.quantity),
                      to_csv_cell(line.unit), show_exact(line.unit_price.value), show_exact(line.cost.value));
    }
  }
  return text;
}

}  // namespace ddbcap
