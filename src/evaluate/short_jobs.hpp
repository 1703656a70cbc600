#pragma once

#include "evaluate/evaluation.hpp"

namespace ddbcap {

// One for each job on the table that is shorter than a minute. The table's configured result must be there.
std::vector<ShortJob> short_jobs_of(const Evaluation& evaluation, int place);

}  // namespace ddbcap
