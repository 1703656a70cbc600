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
  Limit limit = Limit::quota;
  std::string reason;
  bool is_account = false;
};

// Where `sudden`, the tables have seen only today's traffic when the multiple arrives. Nothing without
// traffic.
std::optional<Headroom> find_headroom(const Evaluation& evaluation, bool sudden);

}  // namespace ddbcap
