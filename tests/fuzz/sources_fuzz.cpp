#include "fuzz/fuzzing.hpp"
#include "load/load.hpp"

void ddbcap::fuzz::try_input(const std::string& bytes) {
  load_workload("workload", OnlyFiles({{"workload", "sources: [source]"}, {"source", bytes}}));
}
