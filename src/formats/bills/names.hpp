#pragma once

#include <string_view>

#include "formats/bills/billed.hpp"

// What the names in a bill stand for.
namespace ddbcap::bills {

// In lower case, with only its letters and digits. Every spelling of a column then agrees.
std::string plain(std::string_view name);

// Sets the key's usage type, charge and class, and its region where it has none. A usage type is
// [REGION-][IA-]Name.
void read_usage_type(std::string_view usage_type, BilledKey& key);

// The same for FOCUS without usage types.
void read_unit(std::string_view unit, std::string_view description, BilledKey& key);

void read_resource(std::string_view resource, BilledKey& key);

// Of a Cost and Usage Report's line, or Cost Explorer's record.
LineKind kind_named(std::string_view type);

// Empty for DynamoDB itself. Nothing for a row that has no bearing on it.
std::optional<std::string> service_of(std::string_view service, std::string_view usage_type);

// For the fee of reserved capacity.
std::optional<Dimension> reserved_dimension_of(const BilledKey& key);

}  // namespace ddbcap::bills
