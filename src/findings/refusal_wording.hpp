#pragma once

#include "findings/wording.hpp"

// The words for designs that DynamoDB refuses.
namespace ddbcap {

Wording words_for(const facts::Unsupported& design, const Finding& finding, const Workload& workload);
Wording words_for(const facts::TooManyIndexes& indexes, const Finding& finding, const Workload& workload);
Wording words_for(const facts::VectorQuota& quota, const Finding& finding, const Workload& workload);

}  // namespace ddbcap
