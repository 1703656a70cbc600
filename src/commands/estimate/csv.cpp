#include <fmt/format.h>

#include "commands/estimate/report.hpp"
#include "input/csv.hpp"
#include "model/text.hpp"

namespace ddbcap {

std::string to_csv(const Estimate& estimate) {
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
