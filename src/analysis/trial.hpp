#pragma once

#include "analysis/optimize.hpp"

namespace ddbcap {

// The steps of `optimize` that work on one part of the workload.

constexpr Dollars k_worth_saying{0.01};

// One part of the workload with some settings changed.
struct Trial {
  std::vector<Setting> settings;
  std::shared_ptr<const Loaded> loaded;
  std::shared_ptr<const Study> study;
};

// Nothing where the changed workload is not valid, or lacks a price.
std::optional<Trial> try_settings(const Trial& from, std::vector<Setting> settings);

// The units that tables throttle beyond the tolerance.
double throttled_units(const Study& study);

// Whether `after` has no more throttling, and no hot key or error that is new or worse.
bool adds_no_risk(const Study& before, const Study& after);

// What a trial takes off the whole workload's bill.
using SavingOf = std::function<Dollars(const Trial&)>;

// What is kept of a trial of one table's settings.
struct Candidate {
  std::vector<Setting> settings;
  TableResult result;
  TableClass table_class = TableClass::standard;
  Dollars part_cost;  // at list prices
  Dollars saving;
  bool searched = false;  // its policies are those of `risk`
};

struct TableSettings {
  Candidate today;
  Candidate cheapest;
  std::optional<Candidate> reservable;  // provisioned, in the Standard class
  TableRisk risk;
};
TableSettings choose_settings(const Trial& part, int place, const SavingOf& saving_of);
Advice describe_settings(const Table& table, const TableSettings& settings, const Candidate& chosen,
                         const Planning& planning);

struct DesignAdvice {
  std::vector<Advice> actions;
  Dollars together;
};
// `by_settings` is the part's cost with each of its tables on its cheapest settings.
DesignAdvice advise_design(const Trial& part, const std::vector<Dollars>& by_settings,
                           const SavingOf& saving_of);

}  // namespace ddbcap
