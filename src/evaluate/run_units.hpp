#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "evaluate/evaluation.hpp"

// What one request of a pattern, or one run of a journey, takes and costs.
namespace ddbcap {

using TargetUnits = std::vector<std::pair<std::string, ReadWrite<Units>>>;

// From each table and index, in the workload's order.
TargetUnits units_by_target(const Evaluation& evaluation, int caller);
ReadWrite<Units> units_in_all(const Evaluation& evaluation, int caller);
ReadWrite<Units> units_in_all(const Metered& metered);

// On-demand, with the writes that other regions repeat.
Dollars cost_per_million(const Evaluation& evaluation, int caller);

// Each caller's share of the configured month, at list prices. Nothing for one that has no rate.
std::vector<std::optional<Dollars>> costs_by_caller(const Evaluation& evaluation);

// Whether the pattern has a rate, or a journey that has one calls it.
bool is_rated(const Evaluation& evaluation, int pattern);

// The journeys, and the patterns that stand alone, that have no rate.
std::vector<std::string> callers_without_rates(const Workload& workload);

// Whether it has recorded calls, and no rate or measurement says how much is asked of any table.
bool is_only_recorded(const Workload& workload);

// Whether the workload is a recording with no rates and nothing else to pay for. Its month is then not known,
// and is not zero.
bool has_no_month(const Evaluation& evaluation);

}  // namespace ddbcap
