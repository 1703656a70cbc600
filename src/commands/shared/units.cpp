#include "commands/shared/units.hpp"

#include <map>

namespace ddbcap {

std::vector<std::pair<std::string, ReadWrite<Units>>> units_by_target(const Evaluation& evaluation,
                                                                      int pattern) {
  std::map<std::pair<int, int>, ReadWrite<Units>> sums;
  for (const Draw& draw : evaluation.demand.patterns[pattern].metered.draws) {
    for (const Dimension d : k_dimensions) sums[{draw.table, draw.target}][d] += draw.units[d];
  }
  std::vector<std::pair<std::string, ReadWrite<Units>>> named;
  named.reserve(sums.size());
  for (const auto& [target, sum] : sums)
    named.emplace_back(evaluation.workload->tables[target.first].target_name(target.second), sum);
  return named;
}

}  // namespace ddbcap
