#pragma once

#include <string>
#include <vector>

#include "commands/emit/difference.hpp"
#include "plan/aws_cli.hpp"

namespace ddbcap::emit {

// The commands that change one lane's auto scaling. It refers to all three.
class ScalingCommands {
public:
  ScalingCommands(const Difference& difference, const TableCommands& table, const LaneChange& lane);

  // With its policy and its scheduled actions. The capacity stays as it is.
  std::string deregister() const;
  std::string set_bounds(double min, double max) const;
  // Bounds, policy and schedule.
  std::vector<std::string> set() const;
  // Whether `set` starts with an update of the table, which must end before the next.
  bool updates_table() const;

private:
  ShellWord resource_id() const;
  std::string command(const char* verb) const;
  std::string register_target() const;
  std::string set_through_table() const;
  ShellWord policy_name(bool is_there) const;
  std::string put_policy(bool is_there) const;
  std::string put_action(const WrittenAction& written) const;
  bool starts_again() const;

  const Difference& m_difference;
  const TableCommands& m_table;
  const LaneChange& m_lane;
};

}  // namespace ddbcap::emit
