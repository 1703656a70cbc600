#pragma once

#include <optional>
#include <string>
#include <unordered_map>

#include "load/attachments.hpp"
#include "load/fields.hpp"
#include "model/workload.hpp"

// The parts of the step from a resolved document to a Workload.
namespace ddbcap {

struct Reading {
  Diagnostics& diagnostics;
  const Attachments& attachments;
  Workload& workload;
  std::int64_t first_day = 0;                   // the local time at which day 1 begins
  std::unordered_map<std::string, int> curves;  // their places, by name

  Fields fields(const Node& node, std::string_view section) const { return {node, section, diagnostics}; }
  void assume(std::string text) const { workload.assumptions.insert(std::move(text)); }
  // A moment written in `zone`. Throws InputError.
  std::int64_t instant_of(const Node& moment, const std::string& zone) const;
  // The `start` of an event or job. Only what repeats may have started before the timeline.
  double start_of(Fields& fields, const std::string& zone) const;
  std::shared_ptr<const Measurement> series(const std::string& owner, const Node* request) const;
};

// `timeline` is given where a part of a workload is read, and must keep the timeline of the whole.
struct FixedTimeline {
  Timeline timeline;
  std::int64_t first_day = 0;
};
FixedTimeline read_workload(const Node& document, Reading reading,
                            const std::optional<FixedTimeline>& timeline);

// Months of `hours` from `day`, or from the start of the longest measured series.
FixedTimeline choose_timeline(const Node& document, const Reading& reading, double hours,
                              std::optional<std::int64_t> day);
Curve read_curve(const Node& node, const Reading& reading);
Table read_table(const Node& node, const Reading& reading);
void read_replicas(Fields& fields, Table& table, const Reading& reading);
Insights parse_insights(const Node& node);
// Those that `journeys` call need no rate.
void read_patterns(std::span<const Node> nodes, std::span<const Node> journeys, const Reading& reading);
void read_journeys(std::span<const Node> nodes, const Reading& reading);
// Its curve, its rate or run, its region and its budget.
void read_caller(Fields& fields, Caller& caller, bool needs_level, const Reading& reading);
// Gives a pattern, whose actions have been read, the calls that a recording saw.
void read_recorded(const Node& node, Pattern& pattern, const Reading& reading);
void set_fail_on(Budget& budget, std::string_view word);
Budget read_budget(const Node& node, const Reading& reading);
Spreads read_spreads(Fields& fields, const Reading& reading);
ItemType read_item(const Node& node, const std::string& table, const Reading& reading);
Distribution read_item_size(const Node& node, const Reading& reading);
Distribution read_shares(const Node& node, double (*parse_value)(const Node&));

struct CapacitySetting {
  Mode mode = Mode::on_demand;
  Capacity capacity;
};
// A replica need not give its writes, which are the table's.
CapacitySetting read_capacity(const Node& node, const Reading& reading, bool of_replica = false);

// DynamoDB's own limits, and references that lead nowhere.
void validate_table(const Table& table, Diagnostics& diagnostics);
void validate_region(const Pattern& pattern, const Location& at, const Workload& workload,
                     Diagnostics& diagnostics);
void validate_pattern(const Pattern& pattern, const Workload& workload, Diagnostics& diagnostics);

// The names that a `spread` entry may have for this item type, and the error for one that has another.
void add_spread_names(const Table& table, const ItemType* item, std::set<std::string>& names);
void check_spreads(const Spreads& spreads, const std::set<std::string>& valid, Diagnostics& diagnostics);

// Whether the `start` of an event or a job is `any`.
bool is_any_time(const Node& start);

// Turns the score of each hottest key into its share of the traffic. The patterns must have been read.
void share_peak_scores(const Reading& reading);

}  // namespace ddbcap
