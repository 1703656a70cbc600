#include "commands/emit/code_changes.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "commands/emit/attributes.hpp"
#include "commands/emit/code_notes.hpp"
#include "commands/emit/terraform_values.hpp"
#include "model/text.hpp"

namespace ddbcap::emit {
namespace {

bool is_in_code(const std::optional<import::Holder>& holder) {
  return holder && !holder->id.empty();
}

class CodeChanger {
public:
  CodeChanger(const Difference& difference, TableChanges& out)
      : m_difference(difference), m_table(difference.table()), m_attributes(difference), m_out(out) {}

  LeftToCommands run() && {
    if (m_difference.switches()) change_mode();
    for (const int replica : m_difference.reclassed) change_class(replica);
    for (const int target : m_difference.warmed) change_warmth(target);
    for (const LaneChange& lane : m_difference.lanes) {
      if (!lane.differs) continue;
      if (lane.replica == 0 || lane.dimension == Dimension::read) change_maximum(lane);
      if (m_attributes.holds_units(lane)) change_units(lane);
      change_scaling(lane);
    }
    add_ignored();
    group_by_resource();
    add_code_notes(m_attributes.language(), m_ignores, m_out);
    return std::move(m_left);
  }

private:
  bool is(Language language) const { return m_attributes.language() == language; }
  bool has_own_scaling() const { return is(Language::workload) || m_attributes.is_global_table(); }

  void add(SettingChange change) {
    if (change.from != change.to) m_out.changes.push_back(std::move(change));
  }

  void remove(const import::Holder& holder) {
    SettingChange change = spot_of(holder).resource;
    change.action = SettingChange::Action::remove;
    m_out.changes.push_back(std::move(change));
  }

  // Only a GlobalTable, a workload and a replica's own resource have a place for a replica's settings.
  bool has_place(const SettingChange& change, int replica) const {
    return replica == 0 || has_own_scaling() || change.address != m_attributes.table().resource.address;
  }

  void change_class(int replica) {
    const SettingChange change = m_attributes.table_class(replica);
    if (has_place(change, replica)) return add(change);
    add(m_attributes.outside_code(replica, 0)
            .change({"", "", "class"}, name_of(m_difference.today.replicas[replica].table_class),
                    name_of(m_table.replicas[replica].table_class)));
    m_left.reclassed.push_back(replica);
  }

  void change_maximum(const LaneChange& lane) {
    const SettingChange change = m_attributes.maximum(lane);
    if (has_place(change, lane.replica) || change.from == change.to) return add(change);
    add(capacity_outside_code(lane).change({"", "", "max_read"}, change.from, change.to));
    leave(lane);
  }

  Spot capacity_outside_code(const LaneChange& lane) const {
    return m_attributes.outside_code(lane.replica, lane.target).inside({"", "", "capacity"});
  }

  Spot scaling_outside_code(const LaneChange& lane) const {
    return capacity_outside_code(lane).inside({"", "", name_of(lane.dimension)});
  }

  // Lanes come in turn, and one may be left for more than one reason.
  void leave(const LaneChange& lane) {
    const auto place = [](const LaneChange& one) {
      return std::tuple(one.replica, one.target, one.dimension);
    };
    if (m_left.lanes.empty() || place(m_left.lanes.back()) != place(lane)) m_left.lanes.push_back(lane);
  }

  // The code holds the bounds and the policy, but not these actions.
  void leave_actions(LaneChange lane) {
    if (lane.added.empty() && lane.stale.empty()) return;
    change_listed_actions(scaling_outside_code(lane), lane);
    lane.from = lane.to;
    leave(lane);
  }

  void leave_scaling(const LaneChange& lane) {
    const Spot spot = scaling_outside_code(lane);
    const Policy* before = lane.from ? &*lane.from : nullptr;
    change_bounds(spot, before, *lane.to);
    change_tracking(spot, before, *lane.to);
    change_listed_actions(spot, lane);
    leave(lane);
  }

  void change_mode() {
    // A SimpleTable is provisioned by having ProvisionedThroughput.
    if (m_difference.origin().dialect == import::Dialect::simple_table) return;
    const auto name = [&](const Table& table) -> std::string {
      return is(Language::workload) ? name_of(table.home().mode) : aws_name(table.home().mode);
    };
    add(m_attributes.table().change({"billing_mode", "BillingMode", "capacity.mode"},
                                    name(m_difference.today), name(m_table)));
  }

  void change_warmth(int target) {
    for (const Dimension d : k_dimensions) {
      const double before = m_difference.today.target_warm(target)[d];
      const double after = m_table.target_warm(target)[d];
      const bool is_left = is(Language::terraform) && !provider_keeps(m_table.target_warm(target), d);
      if (is_left && before != after && !std::ranges::contains(m_left.warmed, target))
        m_left.warmed.push_back(target);
      const Spot spot = is_left ? m_attributes.outside_code(0, target) : m_attributes.target(target);
      add(spot.change({fmt::format("warm_throughput.{}_units_per_second", name_of(d)),
                       fmt::format("WarmThroughput.{}UnitsPerSecond", aws_name(d)),
                       fmt::format("warm_throughput.{}", name_of(d))},
                      before > 0 ? SettingValue(before) : SettingValue(), after));
    }
  }

  void change_units(const LaneChange& lane) {
    const bool was_fixed = lane.from && lane.from->is_fixed();
    const auto as_whole = [](const std::optional<Policy>& policy) {
      if (!policy) return SettingValue();
      return policy->is_fixed() ? SettingValue(policy->first()) : SettingValue(describe(*policy));
    };
    if (is(Language::workload)) {
      const bool is_open = !lane.from && !m_difference.was_on_demand();
      if (!lane.from || was_fixed || !lane.scales_after())
        add(m_attributes.units(lane, is_open ? SettingValue("proposed") : as_whole(lane.from),
                               as_whole(lane.to)));
      return;
    }
    SettingValue from;
    if (was_fixed) from = lane.from->first();
    if (lane.from && lane.origin->units_in_code) from = *lane.origin->units_in_code;
    SettingValue to;
    if (lane.to && !(lane.scales_after() && m_attributes.is_global_table()))
      to = m_difference.switches() ? m_difference.first_units(lane.target, lane.dimension) : lane.to->first();
    // Auto scaling that stays has the capacity in hand.
    if (!lane.from || was_fixed || !lane.scales_after()) add(m_attributes.units(lane, from, to));
    if (is(Language::terraform) && lane.scales_after() && !lane.scaled_before()) ignore_capacity(lane);
  }

  void ignore_capacity(const LaneChange& lane) {
    Spot owner = m_attributes.target(lane.target);
    std::string ignored =
        lane.target == 0 ? fmt::format("{}_capacity", name_of(lane.dimension)) : "provisioned_throughput";
    if (!owner.resource.attribute.empty()) ignored = "global_secondary_index";
    owner.resource.attribute.clear();
    ignore(owner, ignored);
  }

  void ignore(const Spot& spot, const std::string& attribute) {
    auto& [owner, ignored] = m_ignores.try_emplace(spot.resource.address, Ignored{spot}).first->second;
    if (!holds(ignored, attribute)) ignored.push_back(attribute);
  }

  // A plan does not show what the list holds today.
  void add_ignored() {
    for (const auto& [address, ignored] : m_ignores) {
      add(ignored.owner.change({"lifecycle.ignore_changes"}, "[...]",
                               fmt::format("[..., {}]", fmt::join(ignored.attributes, ", "))));
    }
  }

  void change_scaling(const LaneChange& lane) {
    const import::LaneOrigin& origin = *lane.origin;
    if (!lane.scales_after()) return remove_scaling(lane);
    if (is_in_code(origin.target)) return change_resources(lane, spot_of(*origin.target));
    const bool is_copy = lane.replica > 0 && lane.dimension == Dimension::write;
    if (has_own_scaling()) {
      if (!is_copy) change_own_scaling(lane);
      if (!is(Language::workload)) leave_actions(lane);
    } else if (origin.target || (lane.replica > 0 && !is(Language::terraform))) {
      // It is set up outside the code, or in a region that the stack is not in.
      is_copy ? leave_actions(lane) : leave_scaling(lane);
    } else if (!is_copy || !lane.added.empty()) {
      const Spot target = m_attributes.new_resource(
          lane, {"aws_appautoscaling_target", "AWS::ApplicationAutoScaling::ScalableTarget"}, "target");
      identify(target, lane, (is(Language::terraform) ? "" : "!Sub ") + resource_id(lane));
      change_resources(lane, target);
    }
  }

  void remove_scaling(const LaneChange& lane) {
    const import::LaneOrigin& origin = *lane.origin;
    for (const import::HeldAction& held : lane.stale) {
      if (!held.holder.id.empty() && spot_of(held.holder).language == Language::terraform)
        remove(held.holder);
    }
    if (is_in_code(origin.policy)) remove(*origin.policy);
    if (is_in_code(origin.target)) remove(*origin.target);
    // DynamoDB removes a global table's itself.
    if (origin.target && !is_in_code(origin.target) && !has_own_scaling() && !m_table.is_global() &&
        lane.from) {
      add(capacity_outside_code(lane).change({"", "", name_of(lane.dimension)}, describe(*lane.from), {}));
      leave(lane);
    }
    const bool is_own =
        m_attributes.is_global_table() && !is_in_code(origin.target) && m_attributes.holds_units(lane);
    if (!is_own || !lane.from || lane.from->is_fixed()) return;
    SettingChange whole = m_attributes.own_scaling(lane).change({}, describe(*lane.from), {});
    whole.attribute.pop_back();
    add(std::move(whole));
  }

  void change_own_scaling(const LaneChange& lane) {
    const Spot spot = m_attributes.own_scaling(lane);
    const Policy* before = lane.from && !lane.from->is_fixed() ? &*lane.from : nullptr;
    // A workload's policy that is new has been given whole.
    if (before != nullptr || !is(Language::workload)) {
      change_bounds(spot, before, *lane.to);
      change_tracking(spot, before, *lane.to);
    }
    if (is(Language::workload)) return change_listed_actions(spot, lane);
    if (m_difference.switches()) add(spot.change({"", "SeedCapacity"}, {}, lane.to->first()));
  }

  void change_resources(const LaneChange& lane, const Spot& target) {
    const import::LaneOrigin& origin = *lane.origin;
    const Policy* before = lane.from ? &*lane.from : nullptr;
    const bool is_new = target.resource.action == SettingChange::Action::add;
    change_bounds(target, is_new ? nullptr : before, *lane.to);
    if (origin.is_suspended) add(target.change({"suspended_state", "SuspendedState"}, "suspended", {}));
    if (is_in_code(origin.policy) && lane.to->target) {
      change_tracking(spot_of(*origin.policy), before, *lane.to);
    } else if (is_in_code(origin.policy)) {
      remove(*origin.policy);
    } else if (lane.to->target) {
      add_policy(lane, target);
    }
    if (target.language == Language::terraform) return change_action_resources(lane, target);
    change_listed_actions(target, lane);
  }

  void change_bounds(const Spot& spot, const Policy* before, const Policy& after) {
    add(spot.change({"min_capacity", "MinCapacity", "min"},
                    before ? SettingValue(before->min) : SettingValue(), after.min));
    add(spot.change({"max_capacity", "MaxCapacity", "max"},
                    before ? SettingValue(before->max) : SettingValue(), after.max));
  }

  void change_tracking(const Spot& owner, const Policy* before, const Policy& after) {
    const Spot spot = owner.inside(
        {"target_tracking_scaling_policy_configuration", "TargetTrackingScalingPolicyConfiguration"});
    const auto change = [&](const Spelling& attribute, const auto& value_in) {
      add(spot.change(attribute, before ? value_in(*before) : SettingValue(), value_in(after)));
    };
    const auto seconds = [](Duration time) {
      return time.count() > 0 ? SettingValue(time.count()) : SettingValue();
    };
    change({"target_value", "TargetValue", "target"}, [&](const Policy& policy) {
      if (!policy.target) return SettingValue();
      const double percent = target_percent(policy);
      return spot.language == Language::workload ? SettingValue(show_exact(percent) + "%")
                                                 : SettingValue(percent);
    });
    change({"scale_in_cooldown", "ScaleInCooldown", "scale_in_cooldown"},
           [&](const Policy& policy) { return seconds(policy.scale_in_cooldown); });
    change({"scale_out_cooldown", "ScaleOutCooldown", "scale_out_cooldown"},
           [&](const Policy& policy) { return seconds(policy.scale_out_cooldown); });
    change({"disable_scale_in", "DisableScaleIn", "disable_scale_in"}, [](const Policy& policy) {
      return policy.disable_scale_in ? SettingValue("true") : SettingValue();
    });
  }

  // The id as the code would refer to it, so that it holds whatever the table is named.
  std::string resource_id(const LaneChange& lane) const {
    const std::string& table = m_attributes.table().resource.address;
    const std::string name = is(Language::terraform) ? without_module(table) + ".name" : table;
    const Index* index = m_table.index(lane.target);
    if (index == nullptr) return "table/${" + name + "}";
    return "table/${" + name + "}/index/" + (index->name_is_known ? index->name : "<its name>");
  }

  void identify(const Spot& spot, const LaneChange& lane, const std::string& id) {
    const import::TableOrigin& origin = m_difference.origin();
    if (!origin.provider.empty()) add(spot.change({"provider"}, {}, origin.provider));
    if (lane.replica > 0 || origin.names_region)
      add(spot.change({"region"}, {}, m_table.replicas[lane.replica].region));
    add(spot.change({"service_namespace", "ServiceNamespace"}, {}, "dynamodb"));
    add(spot.change({"resource_id", "ResourceId"}, {}, id));
    add(spot.change({"scalable_dimension", "ScalableDimension"}, {},
                    scalable_dimension(lane.target, lane.dimension)));
  }

  // Referring to the target makes it be created first.
  void attach_to(const Spot& spot, const Spot& target, const LaneChange& lane) {
    const std::string& address = target.resource.address;
    if (spot.language != Language::terraform)
      return add(spot.change({"", "ScalingTargetId"}, {}, "!Ref " + address));
    identify(spot, lane, "${" + without_module(address) + ".resource_id}");
  }

  void add_policy(const LaneChange& lane, const Spot& target) {
    if (target.language != m_attributes.language()) {
      change_tracking(scaling_outside_code(lane), nullptr, *lane.to);
      return leave(lane);
    }
    const Spot policy = m_attributes.new_resource(
        lane, {"aws_appautoscaling_policy", "AWS::ApplicationAutoScaling::ScalingPolicy"}, "policy");
    add(policy.change({"name", "PolicyName"}, {},
                      is(Language::terraform) ? policy_name_start(lane.dimension) + resource_id(lane)
                                              : policy.resource.address));
    add(policy.change({"policy_type", "PolicyType"}, {}, "TargetTrackingScaling"));
    attach_to(policy, target, lane);
    change_tracking(policy, nullptr, *lane.to);
    add(policy.change(
        {"target_tracking_scaling_policy_configuration.predefined_metric_specification.predefined_metric_"
         "type",
         "TargetTrackingScalingPolicyConfiguration.PredefinedMetricSpecification.PredefinedMetricType"},
        {}, utilization_metric(lane.dimension)));
  }

  void change_listed_actions(const Spot& spot, const LaneChange& lane) {
    const auto entry = [](const std::string& name) {
      return Spelling{"", "ScheduledActions[" + name + "]", "schedule[]"};
    };
    for (const import::HeldAction& held : lane.stale)
      add(spot.change(entry(held.holder.name), describe(as_it_stands(held.action)), {}));
    for (const WrittenAction& written : lane.added)
      add(spot.change(entry(written.name), {}, describe(written)));
  }

  void change_action_resources(const LaneChange& lane, const Spot& target) {
    LaneChange rest = lane;
    for (const import::HeldAction& held : lane.stale) {
      if (!held.holder.id.empty()) remove(held.holder);
    }
    std::erase_if(rest.stale, [](const import::HeldAction& held) { return !held.holder.id.empty(); });
    if (is(Language::terraform)) rest.added.clear();
    leave_actions(std::move(rest));
    if (!is(Language::terraform)) return;
    for (const WrittenAction& written : lane.added) {
      const ScheduledAction& action = written.action;
      const Spot spot = m_attributes.new_resource(lane, {"aws_appautoscaling_scheduled_action"},
                                                  "schedule " + written.name.substr(written.name.find('-')));
      add(spot.change({"name"}, {}, written.name));
      attach_to(spot, target, lane);
      add(spot.change({"schedule"}, {}, shown(written.expression)));
      add(spot.change({"timezone"}, {}, action.timezone));
      if (!written.start.empty()) add(spot.change({"start_time"}, {}, shown(written.start)));
      if (!written.end.empty()) add(spot.change({"end_time"}, {}, shown(written.end)));
      if (action.min) add(spot.change({"scalable_target_action.min_capacity"}, {}, *action.min));
      if (action.max) add(spot.change({"scalable_target_action.max_capacity"}, {}, *action.max));
      if (action.min) ignore(target, "min_capacity");
      if (action.max) ignore(target, "max_capacity");
    }
  }

  void group_by_resource() {
    std::map<std::string, std::size_t> order;
    for (const SettingChange& change : m_out.changes) order.emplace(change.address, order.size());
    std::ranges::stable_sort(m_out.changes, {}, [&](const SettingChange& change) {
      return std::pair(change.action == SettingChange::Action::command, order.at(change.address));
    });
  }

  const Difference& m_difference;
  const Table& m_table;
  Attributes m_attributes;
  TableChanges& m_out;
  Ignores m_ignores;
  LeftToCommands m_left;
};

}  // namespace

LeftToCommands add_code_changes(const Difference& difference, TableChanges& out) {
  return CodeChanger(difference, out).run();
}

}  // namespace ddbcap::emit
