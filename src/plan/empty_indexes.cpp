#include "plan/empty_indexes.hpp"

#include <algorithm>

namespace ddbcap {
namespace {

void price_filling(const Scenario& scenario, const WorkloadPart& part, int place, facts::IndexEmpty& index,
                   Evaluator& evaluator) {
  const Workload empty = slice(*scenario.loaded, part).workload;
  const auto own = std::ranges::find(part.tables, place) - part.tables.begin();
  Workload filled = empty;
  Table& table = filled.tables[own];
  auto& members = table.indexes[index.target - 1].items.emplace();
  for (const ItemType& item : table.items) members[item.name] = Share(1);
  const Evaluation before = evaluator.evaluate(empty);
  const Evaluation after = evaluator.evaluate(filled);
  index.cost = after.tables[own].list_cost() - before.tables[own].list_cost();
  index.throughput_cost = after.tables[own].configured->cost - before.tables[own].configured->cost;
}

}  // namespace

void price_empty_indexes(const Scenario& scenario, std::vector<Finding>& findings, Evaluator& evaluator) {
  std::vector<WorkloadPart> parts;
  std::vector<std::size_t> part_of_table(scenario.workload().tables.size());
  for (Finding& finding : findings) {
    auto* index = std::get_if<facts::IndexEmpty>(&finding.facts);
    if (index == nullptr || scenario.workload().tables[finding.table].items.empty()) continue;
    if (parts.empty()) {
      parts = independent_parts(scenario.workload());
      for (std::size_t part = 0; part < parts.size(); ++part) {
        for (const int table : parts[part].tables) part_of_table[table] = part;
      }
    }
    price_filling(scenario, parts[part_of_table[finding.table]], finding.table, *index, evaluator);
  }
}

}  // namespace ddbcap
