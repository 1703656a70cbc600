#pragma once

#include <cmath>
#include <string>

#include "load/load.hpp"
#include "support/catch.hpp"
#include "support/memory_files.hpp"

namespace ddbcap::test {

// The workload w.yaml, beside the source files a.json and b.json.
inline Workload joined(const std::string& workload, const std::string& a = "", const std::string& b = "") {
  return load_workload("w.yaml", MemoryFiles{{"w.yaml", workload}, {"a.json", a}, {"b.json", b}}).workload;
}

inline std::string join_error(const std::string& workload, const std::string& a, const std::string& b = "") {
  return refusal([&] { joined(workload, a, b); });
}

// "5" for fixed capacity, "5-10@70" with a target, "5-10" without; "od" or "od<=100" on demand.
inline std::string units(const Replica& replica, int target, Dimension d) {
  const auto number = [](double value) { return std::to_string(std::lround(value)); };
  const Capacity& capacity = replica.capacity[target];
  if (replica.mode == Mode::on_demand)
    return capacity.max_units[d] ? "od<=" + number(*capacity.max_units[d]) : "od";
  const Policy& policy = capacity.policy[d].value();
  if (policy.is_fixed() && policy.min == policy.max) return number(policy.min);
  return number(policy.min) + "-" + number(policy.max) +
         (policy.target ? "@" + number(*policy.target * 100) : "");
}

// Each table and index with its read/write capacity, region by region.
inline std::string outline(const Workload& workload) {
  std::string text;
  for (const Table& table : workload.tables) {
    for (const Replica& replica : table.replicas) {
      text += (text.empty() ? "" : "; ") + replica.region;
      for (int target = 0; target < table.targets(); ++target) {
        text += " " + (target == 0 ? table.name : table.index(target)->name) + "=";
        text += table.has_capacity(target)
                    ? units(replica, target, Dimension::read) + "/" + units(replica, target, Dimension::write)
                    : "local";
      }
    }
  }
  return text;
}

}  // namespace ddbcap::test
