#pragma once

#include "input/diagnostics.hpp"
#include "load/load.hpp"

// A workload may describe tables and indexes that the sources of its base do not have yet, as when a plan
// creates them. The base is then read without those.
namespace ddbcap {

// Drops the tables, indexes and replicas that only the sources of `later` define. False if there are none.
bool drop_unbuilt_parts(Loaded& base, const Loaded& later);

// Drops the patterns and spreads that the error lies in. False if it lies in none.
bool drop_what_used_them(Node& document, const InputError& error);

}  // namespace ddbcap
