#pragma once

#include "evaluate/evaluation.hpp"

// How much to ask for. Findings and remedies both give these figures.
namespace ddbcap {

// The need with room to spare, in round thousands.
double quota_for(double need);

// `wanted`, but not so much that it calls for a higher quota than the peak itself does.
double within_quota(double wanted, double peak, double quota);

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
