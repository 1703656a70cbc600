#pragma once

#include <vector>

#include "evaluate/evaluation.hpp"

// What lasts only seconds, at its real rate. The table's configured result must be in the evaluation.
namespace ddbcap {

// `load` is the lane's, and `served` the share of its usual traffic that the table has had before.
Spike spike_of(const Evaluation& evaluation, int place, const LaneRun& lane, const TargetLoad& load,
               double served = 1);

// One for each lane that has a short job or event.
std::vector<Spike> spikes_of(const Evaluation& evaluation, int place);

// One for each job on the table that is shorter than a minute. Its spikes must be in the evaluation.
std::vector<ShortJob> short_jobs_of(const Evaluation& evaluation, int place);

}  // namespace ddbcap
