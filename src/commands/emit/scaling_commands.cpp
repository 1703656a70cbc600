#include "commands/emit/scaling_commands.hpp"

#include <absl/strings/ascii.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "model/text.hpp"

namespace ddbcap::emit {
namespace {

std::string quoted(const Text& text) {
  ShellWord word;
  for (const Value& piece : text)
    word +=
        piece.is_variable ? ShellWord::variable(absl::AsciiStrToUpper(piece.text)) : ShellWord(piece.text);
  return word.quoted();
}

// The members of a TargetTrackingScalingPolicyConfiguration that both services take.
std::string tracking_members(const Policy& policy) {
  std::string json = R"("TargetValue":)" + show_exact(target_percent(policy));
  if (policy.scale_in_cooldown.count() > 0)
    json += R"(,"ScaleInCooldown":)" + show_exact(std::ceil(policy.scale_in_cooldown.count()));
  if (policy.scale_out_cooldown.count() > 0)
    json += R"(,"ScaleOutCooldown":)" + show_exact(std::ceil(policy.scale_out_cooldown.count()));
  return policy.disable_scale_in ? json + R"(,"DisableScaleIn":true)" : json;
}

// With an equals sign where the CLI would take the value for an option.
std::string name_option(const char* option, const std::string& name) {
  return fmt::format(" {}{}{}", option, name.starts_with('-') ? "=" : " ", shell_word(name));
}

}  // namespace

ScalingCommands::ScalingCommands(const Difference& difference, const TableCommands& table,
                                 const LaneChange& lane)
    : m_difference(difference), m_table(table), m_lane(lane) {}

ShellWord ScalingCommands::resource_id() const {
  const ShellWord id = "table/" + m_table.name(0);
  return m_lane.target == 0 ? id : id + "/index/" + m_table.name(m_lane.target);
}

std::string ScalingCommands::command(const char* verb) const {
  return fmt::format(
      "aws application-autoscaling {} --region {} --service-namespace dynamodb --resource-id {} "
      "--scalable-dimension {}",
      verb, shell_word(m_difference.table().replicas[m_lane.replica].region), resource_id().quoted(),
      scalable_dimension(m_lane.target, m_lane.dimension));
}

std::string ScalingCommands::deregister() const {
  return command("deregister-scalable-target");
}

std::string ScalingCommands::set_bounds(double min, double max) const {
  return fmt::format("{} --min-capacity {} --max-capacity {}", command("register-scalable-target"),
                     show_exact(min), show_exact(max));
}

std::string ScalingCommands::register_target() const {
  const Policy& policy = *m_lane.to;
  std::string text =
      policy.is_fixed() ? set_bounds(policy.first(), policy.first()) : set_bounds(policy.min, policy.max);
  if (m_lane.origin->is_suspended) {
    text +=
        " --suspended-state DynamicScalingInSuspended=false,DynamicScalingOutSuspended=false,"
        "ScheduledScalingSuspended=false";
  }
  return text;
}

// A global table's writes are set once for all of its regions, and its reads for one.
std::string ScalingCommands::set_through_table() const {
  const Policy& policy = *m_lane.to;
  const std::string settings = fmt::format(
      R"({{"MinimumUnits":{},"MaximumUnits":{},"ScalingPolicyUpdate":{{"TargetTrackingScalingPolicyConfiguration":{{{}}}}}}})",
      show_exact(policy.min), show_exact(policy.max), tracking_members(policy));
  const std::string start = m_table.dynamodb("update-table-replica-auto-scaling");
  const ShellWord index = m_lane.target == 0
                              ? ShellWord()
                              : R"([{"IndexName":")" + m_table.name(m_lane.target) +
                                    fmt::format(R"(","Provisioned{}CapacityAutoScalingUpdate":{}}}])",
                                                aws_name(m_lane.dimension), settings);
  if (m_lane.dimension == Dimension::write) {
    return m_lane.target == 0
               ? start + " --provisioned-write-capacity-auto-scaling-update " + shell_word(settings)
               : start + " --global-secondary-index-updates " + index.quoted();
  }
  const ShellWord update = m_lane.target == 0
                               ? R"("ReplicaProvisionedReadCapacityAutoScalingUpdate":)" + settings
                               : R"("ReplicaGlobalSecondaryIndexUpdates":)" + index;
  const std::string& region = m_difference.table().replicas[m_lane.replica].region;
  return start + " --replica-updates " + (R"([{"RegionName":")" + region + "\"," + update + "}]").quoted();
}

// A target takes one policy for a metric, so one that is there must be put under its own name.
ShellWord ScalingCommands::policy_name(bool is_there) const {
  const std::optional<import::Holder>& held = m_lane.origin->policy;
  if (held && !held->name.empty()) return held->name;
  if (!is_there) return policy_name_start(m_lane.dimension) + resource_id();
  return ShellWord::output_of(command("describe-scaling-policies") +
                              " --query 'ScalingPolicies[0].PolicyName' --output text");
}

std::string ScalingCommands::put_policy(bool is_there) const {
  return fmt::format(
      "{} --policy-name {} --policy-type TargetTrackingScaling "
      "--target-tracking-scaling-policy-configuration {}",
      command("put-scaling-policy"), policy_name(is_there).quoted(),
      shell_word(fmt::format(R"({{{},"PredefinedMetricSpecification":{{"PredefinedMetricType":"{}"}}}})",
                             tracking_members(*m_lane.to), utilization_metric(m_lane.dimension))));
}

std::string ScalingCommands::put_action(const WrittenAction& written) const {
  const ScheduledAction& action = written.action;
  std::vector<std::string> bounds;
  if (action.min) bounds.push_back("MinCapacity=" + show_exact(*action.min));
  if (action.max) bounds.push_back("MaxCapacity=" + show_exact(*action.max));
  std::string text =
      fmt::format("{} --scheduled-action-name {} --schedule {} --timezone {} --scalable-target-action {}",
                  command("put-scheduled-action"), written.name, quoted(written.expression),
                  shell_word(action.timezone), fmt::join(bounds, ","));
  if (!written.start.empty()) text += " --start-time " + quoted(written.start);
  if (!written.end.empty()) text += " --end-time " + quoted(written.end);
  return text;
}

// Actions whose names are not known can be removed only with their target.
bool ScalingCommands::starts_again() const {
  const bool is_unnamed =
      m_lane.origin->actions.empty() ||
      std::ranges::any_of(m_lane.stale, [](const auto& held) { return held.holder.name.empty(); });
  return is_unnamed && (!m_lane.stale.empty() || (!m_lane.kept.empty() && !m_lane.added.empty()));
}

bool ScalingCommands::updates_table() const {
  const bool is_copy = m_lane.replica > 0 && m_lane.dimension == Dimension::write;
  return m_difference.table().is_global() && m_lane.to->target && !is_copy &&
         (m_lane.moves_bounds() || m_lane.changes_tracking());
}

std::vector<std::string> ScalingCommands::set() const {
  std::vector<std::string> commands;
  const bool is_global = m_difference.table().is_global();
  const bool again = starts_again();
  if (updates_table()) commands.push_back(set_through_table());
  if (again && is_global) {
    // A global table's writes may not lose their target, even for a moment.
    commands.push_back(
        fmt::format("{} --query 'ScheduledActions[].[ScheduledActionName]' --output text | while IFS= read "
                    "-r name; do {} "
                    "--scheduled-action-name=\"$name\"; done",
                    command("describe-scheduled-actions"), command("delete-scheduled-action")));
  } else if (again) {
    commands.push_back(deregister());
  } else {
    for (const import::HeldAction& held : m_lane.stale)
      commands.push_back(command("delete-scheduled-action") +
                         name_option("--scheduled-action-name", held.holder.name));
  }
  const bool is_gone = again && !is_global;
  const bool has_policy = m_lane.tracked_before() && !is_gone;
  const bool is_set_above = is_global && m_lane.to->target;
  if (has_policy && !m_lane.to->target)
    commands.push_back(command("delete-scaling-policy") + " --policy-name " + policy_name(true).quoted());
  // An action that has fired has moved the bounds, so they are set again once it is gone.
  const bool sets_bounds = m_lane.moves_bounds() || is_gone || !m_lane.stale.empty() || m_lane.to->is_fixed();
  if (m_lane.origin->is_suspended || (sets_bounds && (!is_set_above || !m_lane.stale.empty())))
    commands.push_back(register_target());
  if (m_lane.to->target && !is_set_above && (is_gone || m_lane.changes_tracking()))
    commands.push_back(put_policy(has_policy));
  for (const WrittenAction& written : m_lane.added) commands.push_back(put_action(written));
  for (std::size_t i = 0; again && i < m_lane.kept.size(); ++i)
    commands.push_back(put_action(m_lane.kept[i]));
  return commands;
}

}  // namespace ddbcap::emit
