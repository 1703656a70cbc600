#pragma once

#include <optional>

#include "load/load.hpp"

// Other readings of a workload that names a recording. Each throws InputError.
namespace ddbcap {

// With the tests' own sizes, items and calls, where the workload replaces them. Nothing if it replaces none.
std::optional<Loaded> as_tested(const Loaded& loaded);

// The same, and a Scan of a whole table reads only what the tests stored.
Loaded at_size_of_tests(const Loaded& loaded);

// As tested, and each recorded journey makes each call as often and as large as any of its runs did.
Loaded with_fullest_runs(const Loaded& loaded);

}  // namespace ddbcap
