#pragma once

#include "commands/check/check.hpp"
#include "analysis/partitions.hpp"
#include "analysis/uncertainty.hpp"

namespace ddbcap {

// The multiple of all traffic at which something first throttles, and what does.
struct Headroom {
  double multiple = 0;
  std::string target;
  std::string region;
  Dimension dimension = Dimension::read;
  Limit limit = Limit::quota;
  std::string reason;
};

// Where `sudden`, the tables have seen only today's traffic when the multiple arrives. Nothing without
// traffic.
std::optional<Headroom> find_headroom(const Study& study, bool sudden);

struct SurgeOutcome {
  struct InMode {
    int minutes = 0;
    double throttled = 0;
    double demanded = 0;
    std::string reason;

    Share share() const { return Share(demanded > 0 ? throttled / demanded : 0); }
  };

  std::string name;
  double start = 0;
  InMode configured, on_demand, provisioned;
};

// The study must have the options.
std::vector<SurgeOutcome> surge_outcomes(const Study& study);

struct Prewarm {
  std::string target;
  ReadWrite<double> units;
  Dollars cost;
};

enum class Lead { weeks, days, night_before, launch_day };
const char* describe(Lead lead);

struct ChecklistStep {
  std::string id;
  Lead lead = Lead::days;
  std::string target;
  bool required = true;
  std::string text;
  std::vector<std::string> commands;
  std::vector<Setting> settings;
};

struct Checklist {
  std::vector<ChecklistStep> steps;  // in order of time
  std::vector<Setting> settings;     // of all steps, in the order in which they apply
  std::vector<Prewarm> prewarm;
  bool leads_to_go = true;
  Dollars total_after;
};

Checklist make_checklist(const Loaded& loaded, const Estimate& estimate, std::int64_t now);

// Whether nothing that stands is an error, and nothing throttles.
bool is_go(const Study& study, const Waivers& findings);

// What a cold cache or a failed region would do.
std::vector<Finding> find_bad_days(const Study& study);
// The tables that throttle only if the guesses turn out high.
std::vector<Finding> find_high_guesses(const Study& likely);

struct Review {
  Estimate estimate;
  bool go = true;
  Waivers findings;
  std::optional<Headroom> headroom;
  std::optional<Headroom> sudden_headroom;  // where it is less
  std::vector<SurgeOutcome> surges;
  std::vector<PartitionCount> partitions;
  Checklist checklist;
  std::optional<Uncertainty> uncertainty;
};

Review review_workload(const Loaded& loaded, const PriceBook& book, std::int64_t now,
                       const Progress& progress = {});

}  // namespace ddbcap
