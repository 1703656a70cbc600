#pragma once

#include <array>
#include <optional>

#include "analysis/recommend.hpp"
#include "analysis/study.hpp"
#include "load/load.hpp"

namespace ddbcap {

struct NamedCost {
  std::string name;
  Dollars cost;
  ReadWrite<Rate> units;
};

struct Estimate {
  Study study;
  std::array<std::optional<Option>, k_option_kinds.size()> options;
  ReadWrite<Share> break_even;
  std::vector<TableChoice> choices;
  std::vector<NamedCost> by_pattern;  // of the configured option at list prices, the dearest first
  std::vector<NamedCost> by_target;
  std::vector<NamedCost> by_charge;
  std::vector<Finding> findings;
  std::vector<OneTime> one_time;
  std::vector<std::string> assumptions;
  std::string price_date;

  const std::optional<Option>& option(OptionKind kind) const { return options[static_cast<int>(kind)]; }
  // Whether the tables are best left as they are: that is cheaper than what is recommended, and serves all.
  bool configured_is_cheaper() const;
  const Workload& workload() const { return *study.workload; }
};

// The result refers to the workload and the book, which must outlive it. Throws InputError on a missing
// price.
Estimate estimate(const Workload& workload, const PriceBook& book, const Progress& progress = {});

// `policies` says how policies were chosen, where that is not as `estimate` does it.
std::vector<std::string> assumptions_of(const Study& study, const std::string& policies = "");
std::vector<std::string> regions_of(const Workload& workload);

// The book that the workload names, the one in a saved report, or the built-in one. It covers the regions
// of `also` too.
PriceBook book_for(const Loaded& loaded, const Files& files, const Workload* also = nullptr);

// The newest date among the prices of these regions.
std::string price_date(const PriceBook& book, const std::vector<std::string>& regions);

}  // namespace ddbcap
