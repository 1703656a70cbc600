#include <fmt/format.h>

#include "input/csv.hpp"
#include "model/text.hpp"
#include "report/reports.hpp"

namespace ddbcap {

std::string to_csv(const Estimate& estimate) {
  std::string text = "option,target,region,charge,quantity,unit,unit_price,cost\n";
  for (const OptionKind kind : k_option_kinds) {
    if (!estimate.option(kind)) continue;
    for (const Line& line : estimate.option(kind)->bill.lines) {
      text +=
          fmt::format("{},{},{},{},{},{},{},{}\n", name_of(kind), to_csv_cell(line.target),
                      to_csv_cell(line.region), to_csv_cell(line.charge), show_exact(line.quantity),
                      to_csv_cell(line.unit), show_exact(line.unit_price.value), show_exact(line.cost.value));
    }
  }
  return text;
}

std::string to_csv(const Diff& diff) {
  std::string text = "kind,subject,change,why\n";
  for (const Cause& cause : diff.causes)
    text += fmt::format("{},{},{},{}\n", name_of(cause.kind), to_csv_cell(cause.subject),
                        show_exact(cause.change.value), to_csv_cell(cause.why));
  return text;
}

std::string to_csv(const Forecast& forecast) {
  std::string text = "month,total,throughput,on_demand,recommended,storage_gb,throttled_share\n";
  for (std::size_t m = 0; m < forecast.months.size(); ++m) {
    const Forecast::Month& month = forecast.months[m];
    text += fmt::format("{},{},{},{},{},{},{}\n", m + 1, show_exact(month.total.value),
                        show_exact(month.throughput.value), show_exact(month.on_demand.value),
                        show_exact(month.recommended.value), show_exact(month.storage_gb),
                        show_exact(month.throttled_share));
  }
  return text;
}

}  // namespace ddbcap
