#pragma once

#include "formats/bills/delivery.hpp"

// Each throws InputError.
namespace ddbcap::bills {

// The output of `aws ce get-cost-and-usage`, on one page or several.
BillFile read_cost_explorer_json(const SourcePtr& file);

// The console's download, which has a row for each day or month and a column for each group.
BillFile read_cost_explorer_csv(const SourcePtr& file);
bool starts_cost_explorer_csv(std::string_view start);

}  // namespace ddbcap::bills
