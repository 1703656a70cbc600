#pragma once

#include "commands/diff/diff.hpp"

namespace ddbcap {

// A stack may keep a table that its template removes or replaces, and AWS then goes on billing it. This notes
// each such table, and adds a view that counts those for which a table of another key, or none, takes over.
// `base` is the evaluation of `diff.base`.
void add_retained_tables(const Change& change, const Evaluation& base, Diff& diff);

}  // namespace ddbcap
