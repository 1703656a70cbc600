#pragma once

#include <vector>

#include "evaluate/evaluation.hpp"
#include "findings/finding.hpp"

// Pure rules from an evaluation to findings.
namespace ddbcap {

// Of the workload as it is configured, the worst first.
std::vector<Finding> findings_of(const Evaluation& evaluation);

// What a cold cache or a failed region would do.
std::vector<Finding> find_bad_days(const Evaluation& evaluation);
// The tables that throttle only where the guesses turn out high.
std::vector<Finding> find_high_guesses(const Evaluation& likely, const Evaluation& high);

// An error past a partition's limit, and a warning past the target utilization of it.
Severity severity_of(const HotKey& key, const Planning& planning);

void sort_worst_first(std::vector<Finding>& findings);

// What the rules for one table look at.
struct TableView {
  const Evaluation& evaluation;
  int place;

  const Workload& workload() const { return *evaluation.workload; }
  const Table& table() const { return workload().tables[place]; }
  const TableResult& result() const { return evaluation.tables[place]; }
  const Contents& contents() const { return evaluation.demand.contents[place]; }
  const std::vector<int>& patterns() const { return evaluation.demand.patterns_of[place]; }
  // About the table or one of its indexes, at the worst severity that the id has.
  Finding finding(FindingId id, facts::Any facts, int target = 0) const;
  // The same about its reads or writes in one region, with the patterns that make them.
  Finding lane_finding(FindingId id, facts::Any facts, const facts::Lane& lane) const;
};

void find_key_problems(const TableView& view, std::vector<Finding>& findings);
void find_capacity_problems(const TableView& view, std::vector<Finding>& findings);
void find_measurement_problems(const TableView& view, std::vector<Finding>& findings);
void find_pattern_problems(const TableView& view, std::vector<Finding>& findings);
void find_recorded_problems(const TableView& view, std::vector<Finding>& findings);
void find_design_problems(const TableView& view, std::vector<Finding>& findings);
void find_refused_designs(const TableView& view, std::vector<Finding>& findings);
// Where `new` is not given, and a new table would throttle.
void find_unknown_history(const TableView& view, std::vector<Finding>& findings);
void find_account_problems(const Evaluation& evaluation, std::vector<Finding>& findings);

}  // namespace ddbcap
