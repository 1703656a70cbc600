#include "fuzz/fuzzing.hpp"
#include "load/load.hpp"

void ddbcap::fuzz::try_input(const std::string& bytes) {
  // Under each name that takes its own way through the readers. Each may refer to the others.
  for (const std::string name : {"source", "A.template.json", "manifest.json"}) {
    const OnlyFiles files({{"workload", "sources: [" + name + "]"}, {name, bytes}, {"part.yml", bytes}});
    attempt([&] { load_workload("workload", files); });
  }
}
