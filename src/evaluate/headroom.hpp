#pragma once

#include <optional>
#include <string>

#include "evaluate/evaluation.hpp"

namespace ddbcap {

// The multiple of all traffic at which something first throttles, and what does.
struct Headroom {
  double multiple = 0;
  std::string target;
  std::string region;
  Dimension dimension = Dimension::read;
  std::string limit;   // in words
  std::string reason;  // AWS's, where it names one
};

// Where `sudden`, the tables have seen only today's traffic when the multiple arrives. Nothing without
// traffic.
std::optional<Headroom> find_headroom(const Evaluation& evaluation, bool sudden);

// The same for the capacity and keys of one table, under traffic that grows.
std::optional<Headroom> find_table_headroom(const Evaluation& evaluation, int place);

// The same if all traffic whose spread is not given fell on one key. Nothing where there is no such traffic.
std::optional<Headroom> find_unchecked_headroom(const Evaluation& evaluation);

}  // namespace ddbcap
