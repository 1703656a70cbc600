#pragma once

#include "findings/wording.hpp"

namespace ddbcap {

Wording words_for(const facts::UnpricedScan& scan, const Finding& finding, const Workload& workload);
Wording words_for(const facts::Unpriced& unpriced, const Finding& finding, const Workload& workload);
Wording words_for(const facts::GetPerResult& gets, const Finding& finding, const Workload& workload);
Wording words_for(const facts::UnlimitedQuery& query, const Finding& finding, const Workload& workload);
Wording words_for(const facts::ConstantKey& key, const Finding& finding, const Workload& workload);
Wording words_for(const facts::RepeatedRead& read, const Finding& finding, const Workload& workload);

}  // namespace ddbcap
