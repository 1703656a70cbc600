#pragma once

#include "findings/wording.hpp"

// The words for findings about keys and items.
namespace ddbcap {

Wording words_for(const facts::HotKey& key, const Finding& finding, const Workload& workload);
Wording words_for(const facts::SpreadUnknown& spread, const Finding& finding, const Workload& workload);
Wording words_for(const facts::ItemUnknown& item, const Finding& finding, const Workload& workload);
Wording words_for(const facts::Conflict& conflict, const Finding& finding, const Workload& workload);
Wording words_for(const facts::ItemCollection& collection, const Finding& finding, const Workload& workload);

}  // namespace ddbcap
