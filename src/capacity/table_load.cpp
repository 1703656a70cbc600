#include "capacity/table_load.hpp"

namespace ddbcap {

std::vector<const Load*> loads_of(const TableLoad& load) {
  std::vector<const Load*> loads;
  for (const std::vector<TargetLoad>& replica : load) {
    for (const TargetLoad& target : replica)
      loads.insert(loads.end(), {&target.load.read, &target.load.write});
  }
  return loads;
}

}  // namespace ddbcap
