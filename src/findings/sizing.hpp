#pragma once

#include <string>
#include <vector>

#include "evaluate/evaluation.hpp"
#include "findings/finding.hpp"

// How much to ask for. Findings and remedies both give these figures.
namespace ddbcap {

// The need with room to spare, in round thousands.
double quota_for(double need);

// Where a lane's quota must be raised. Quotas are by region, and a global table is written in all of its own.
std::vector<std::string> quota_regions(const Table& table, const facts::Lane& lane);

// `wanted`, but not so much that it calls for a higher quota than the peak itself does.
double within_quota(double wanted, double peak, double quota);

// The table as it is configured, with the peaks that short jobs and events have at their real rates.
ModeResult at_real_rates(const TableResult& table);

// The warm throughput that an on-demand table or GSI has, and the one to set for its peaks.
struct Warmth {
  ReadWrite<double> now;
  ReadWrite<double> needed;
};
// `high`, where it is given, is the same table with every guess at its high.
Warmth warmth_of(const ModeResult& on_demand, int target, const Planning& planning,
                 const ModeResult* high = nullptr);
// The same for one that has served nothing.
Warmth warmth_if_new(const ModeResult& on_demand, int target, const Planning& planning);

}  // namespace ddbcap
