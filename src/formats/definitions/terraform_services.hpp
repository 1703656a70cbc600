#pragma once

#include <unordered_map>

#include "formats/definitions/catalog.hpp"
#include "formats/definitions/plan.hpp"

namespace ddbcap::import {

using PlanTables = std::unordered_map<const PlanResource*, TableDefinition*>;

// Reads a plan's DAX clusters and backup plans, and notes what it holds or lacks that no reader takes.
void read_terraform_services(const Plan& plan, const PlanTables& tables, Catalog& catalog);

}  // namespace ddbcap::import
