#pragma once

#include <optional>
#include <string>
#include <vector>

#include "commands/emit/schedule.hpp"

// How a table is to differ from today, whatever holds its settings.
namespace ddbcap::emit {

// The reads or the writes of a table or GSI in one region.
struct LaneChange {
  int replica = 0;
  int target = 0;
  Dimension dimension = Dimension::read;
  const import::LaneOrigin* origin = nullptr;
  std::optional<Policy> from;  // none for on-demand, and where the workload leaves the policy to ddbcap
  std::optional<Policy> to;
  std::optional<double> most_from;  // on-demand
  std::optional<double> most_to;
  std::vector<import::HeldAction> stale;
  std::vector<WrittenAction> added;  // under names that are free
  std::vector<WrittenAction> kept;
  bool differs = false;

  bool scaled_before() const { return origin->target || origin->policy || (from && !from->is_fixed()); }
  bool tracked_before() const { return origin->policy || (from && from->target); }
  bool scales_after() const { return to && !to->is_fixed(); }
  bool moves_bounds() const {
    return !from || from->is_fixed() || from->min != to->min || from->max != to->max;
  }
  bool changes_tracking() const;
};

// It refers to both tables.
struct Difference {
  const Table& today;
  const DeployedTable& deployed;
  std::vector<LaneChange> lanes;  // all of them: by replica, then by target, the reads before the writes
  std::vector<int> warmed;        // targets
  std::vector<int> reclassed;     // replicas

  const Table& table() const { return deployed.table; }
  const import::TableOrigin& origin() const { return deployed.origin; }
  bool was_on_demand() const { return today.home().mode == Mode::on_demand; }
  bool is_on_demand() const { return table().home().mode == Mode::on_demand; }
  bool switches() const { return was_on_demand() != is_on_demand(); }
  bool is_empty() const;
  // Whether the GSI has yet to be added to a table that exists.
  bool lacks_index(int target) const;
  // What the table or GSI has in every region when it leaves on-demand.
  double first_units(int target, Dimension dimension) const;
  const LaneChange& lane(int replica, int target, Dimension dimension) const;
};

// The part of a difference that has no place in the user's code.
struct LeftToCommands {
  std::vector<LaneChange> lanes;  // each from what it has once the code is deployed
  std::vector<int> warmed;
  std::vector<int> reclassed;
};

// `warmed` are the targets whose warm throughput is to rise. The sheet gets the dates that nobody gave.
Difference difference_of(const Table& today, const DeployedTable& deployed, std::vector<int> warmed,
                         Sheet& sheet);

}  // namespace ddbcap::emit
