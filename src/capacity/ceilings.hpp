#pragma once

#include <optional>

#include "traffic/series.hpp"

// The limits other than provisioned capacity. Each gives the units a second that it turns away.
namespace ddbcap {

Series above(const Series& demand, double ceiling);

// On-demand serves what the table is warm for, or twice the peak that it served at least 30 minutes before.
Series outrunning_growth(const Series& demand, double warm, double cap, const Window& window);

struct KeyRange {
  double limit = 0;  // of one partition
  double seen = 0;   // load that it has already been split for
  int split_time = 0;
  std::optional<int> rotation;  // minutes after which a new value starts on one partition again
};

// One key whose items DynamoDB can split by sort key, a partition at a time.
Series waiting_for_splits(const Series& load, const KeyRange& range, const Window& window);

// The share of a GSI's traffic that it turns away, laid on its table's writes.
Series back_pressure(const Series& table_writes, const Series& index_writes, const Series& index_shortage);

}  // namespace ddbcap
