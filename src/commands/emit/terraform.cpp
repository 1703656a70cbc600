#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <deque>

#include "commands/emit/code.hpp"
#include "commands/emit/kept.hpp"
#include "commands/emit/parts.hpp"
#include "commands/emit/schedule.hpp"
#include "commands/emit/terraform_values.hpp"
#include "model/limits.hpp"
#include "model/text.hpp"
#include "render/hcl.hpp"

namespace ddbcap {
namespace {

using emit::aws_name;
using emit::expression;
using emit::interpolation;
using emit::joined;
using emit::literals;
using emit::set_tags;
using emit::whole_literal;
using hcl::Block;
using hcl::literal;

// CloudWatch takes 255 characters, so the start of a longer name gives way to a checksum of it.
std::string within_alarm_name(const std::string& name) {
  constexpr std::size_t k_longest = 255;
  if (name.size() <= k_longest) return name;
  std::uint32_t sum = 0;
  for (const char c : name) sum = sum * 16777619U + static_cast<unsigned char>(c);
  const std::string start = fmt::format("dynamodb/{:08x}/", sum);
  return start + name.substr(name.size() + start.size() - k_longest);
}

struct Module {
  emit::Sheet sheet{emit::Identifiers(emit::Identifiers::Style::snake)};
  std::map<std::string, std::string> topics;  // region to variable
  std::deque<Block> resources;
};

class HclTableWriter {
public:
  HclTableWriter(const DeployedTable& deployed, Module& module)
      : m_deployed(deployed),
        m_table(deployed.table),
        m_module(module),
        m_schema(emit::schema_of(deployed, module.sheet)),
        m_kept(emit::kept_of(deployed, emit::KeyNaming::arn_only, module.sheet)),
        m_name(emit::name_in_aws(m_table, module.sheet)) {}

  void write() {
    write_table();
    for (const Replica& replica : m_table.replicas) {
      if (!is_home(replica)) write_replica(replica);
      for (int target = 0; target < m_table.targets(); ++target) {
        if (!m_table.has_capacity(target)) continue;
        for (const Dimension d : k_dimensions) write_scaling(replica, target, d);
        write_insights(replica, target);
      }
      write_attached(replica);
      for (const emit::Alarm& alarm : emit::alarms_of(m_table, replica)) write_alarm(replica, alarm);
    }
    if (m_deployed.origin.is_multi_account)
      m_lost.emplace_back("the replication of settings between accounts");
    emit::warn_not_carried(m_table, m_lost, m_module.sheet);
  }

private:
  bool is_home(const Replica& replica) const { return &replica == &m_table.home(); }
  int place_of(const Replica& replica) const { return static_cast<int>(&replica - m_table.replicas.data()); }
  const emit::Kept& kept_in(const Replica& replica) const { return m_kept[place_of(replica)]; }
  std::string index_name(int target) const { return expression(m_schema.index_names[target]); }
  bool is_provisioned() const { return m_table.home().mode != Mode::on_demand; }
  void note(const std::string& text) { m_module.sheet.notes.push_back(m_table.name + ": " + text); }

  // Leaves its address in m_last.
  Block& resource(const char* type, const Replica& replica, int target, const std::string& words) {
    const std::string id = m_module.sheet.ids.make(
        fmt::format("{} {} {}", m_table.target_name(target), is_home(replica) ? "" : replica.region, words));
    m_last = fmt::format("{}.{}", type, id);
    return m_module.resources.emplace_back(fmt::format(R"(resource "{}" "{}")", type, id))
        .set("region", literal(replica.region));
  }

  // One that needs the table to exist in its region.
  Block& regional(const char* type, const Replica& replica, int target, const std::string& words) {
    Block& block = resource(type, replica, target, words);
    return m_replica_address.empty() ? block : block.set("depends_on", hcl::list({m_replica_address}));
  }

  void set_capacity(Block& block, int target) {
    Block most("on_demand_throughput");
    for (const Dimension d : k_dimensions) {
      if (is_provisioned()) {
        block.set(fmt::format("{}_capacity", name_of(d)),
                  whole_literal(emit::policy_of(m_table, m_table.home(), target, d).first()));
      } else if (const auto units = m_table.home().capacity[target].max_units[d]) {
        most.set(fmt::format("max_{}_request_units", name_of(d)), whole_literal(*units));
      }
    }
    if (!most.empty()) block.add(std::move(most));
    set_warmth(block, target);
  }

  void set_warmth(Block& block, int target) {
    constexpr ReadWrite<double> k_least = service::k_new_table_throughput;
    const ReadWrite<double>& wanted = m_table.target_warm(target);
    Block warm("warm_throughput");
    for (const Dimension d : k_dimensions) {
      const double units = wanted[d];
      if (emit::provider_keeps(wanted, d)) {
        warm.set(fmt::format("{}_units_per_second", name_of(d)), whole_literal(units));
      } else if (units > 0) {
        note(fmt::format(
            "the warm {} throughput of {} is not written, since the provider keeps only more than {}.",
            name_of(d), m_table.target_name(target), show_number(k_least[d])));
      }
    }
    if (!warm.empty()) block.add(std::move(warm));
  }

  Block index_block(int target) {
    const Index& index = *m_table.index(target);
    const emit::Key& key = m_schema.keys[target];
    Block block(index.type == IndexType::local ? "local_secondary_index" : "global_secondary_index");
    block.set("name", index_name(target)).set("projection_type", literal(aws_name(index.projection)));
    if (index.projection == Projection::include) block.set("non_key_attributes", literals(index.projected));
    if (index.type == IndexType::local) return block.set("range_key", expression(key.sort.front()));
    for (const std::vector<emit::Value>* part : {&key.partition, &key.sort}) {
      for (const emit::Value& name : *part) {
        block.add(Block("key_schema")
                      .set("attribute_name", expression(name))
                      .set("key_type", literal(part == &key.sort ? "RANGE" : "HASH")));
      }
    }
    set_capacity(block, target);
    return block;
  }

  // What auto scaling and the replica resources change, so that the next apply leaves it alone.
  std::vector<std::string> ignored_changes() {
    std::vector<std::string> ignored;
    bool indexes_scale = false;
    for (int target = 0; target < m_table.targets() && is_provisioned(); ++target) {
      for (const Dimension d : k_dimensions) {
        if (!m_table.has_capacity(target) || emit::policy_of(m_table, m_table.home(), target, d).is_fixed())
          continue;
        if (target == 0) ignored.push_back(fmt::format("{}_capacity", name_of(d)));
        indexes_scale |= target > 0;
      }
    }
    if (indexes_scale) {
      ignored.emplace_back("global_secondary_index");
      note(
          "Terraform cannot ignore a GSI's capacity alone. To add or change a GSI, take "
          "global_secondary_index out of ignore_changes for that apply.");
    }
    if (m_table.is_global() && !m_table.strong_replication) ignored.emplace_back("replica");
    if (m_kept.front().may_have_other_tags) ignored.emplace_back("tags");
    return ignored;
  }

  void write_table() {
    const Replica& home = m_table.home();
    const emit::Key& key = m_schema.keys.front();
    const emit::Kept& kept = m_kept.front();
    Block& table = resource("aws_dynamodb_table", home, 0, "");
    m_address = m_last;
    table.set("name", expression(m_name))
        .set("billing_mode", literal(aws_name(home.mode)))
        .set("table_class", literal(aws_name(home.table_class)))
        .set("deletion_protection_enabled", fmt::to_string(kept.deletion_protection))
        .set("hash_key", expression(key.partition.front()));
    if (!key.sort.empty()) table.set("range_key", expression(key.sort.front()));
    if (m_schema.stream_view)
      table.set("stream_enabled", "true").set("stream_view_type", expression(*m_schema.stream_view));
    set_tags(table, kept);
    for (const emit::Attribute& attribute : m_schema.attributes) {
      table.add(
          Block("attribute").set("name", expression(attribute.name)).set("type", expression(attribute.type)));
    }
    set_capacity(table, 0);
    for (int target = 1; target < m_table.targets(); ++target) {
      if (m_table.index(target)->type != IndexType::vector) table.add(index_block(target));
    }
    if (m_schema.ttl)
      table.add(Block("ttl").set("attribute_name", expression(*m_schema.ttl)).set("enabled", "true"));
    add_protection(table, kept);
    if (m_table.strong_replication) add_strong_replicas(table);
    if (const auto ignored = ignored_changes(); !ignored.empty())
      table.add(Block("lifecycle").set("ignore_changes", hcl::list(ignored)));
  }

  void add_protection(Block& table, const emit::Kept& kept) const {
    if (kept.pitr) {
      Block recovery("point_in_time_recovery");
      recovery.set("enabled", fmt::to_string(*kept.pitr));
      if (kept.recovery_days) recovery.set("recovery_period_in_days", whole_literal(*kept.recovery_days));
      table.add(std::move(recovery));
    }
    if (!m_deployed.origin.uses_kms) return;
    Block encryption("server_side_encryption");
    encryption.set("enabled", "true");
    if (kept.kms_key) encryption.set("kms_key_arn", expression(*kept.kms_key));
    table.add(std::move(encryption));
  }

  // What a replica block and a replica resource share.
  void set_protection(Block& block, const Replica& replica) {
    const emit::Kept& kept = kept_in(replica);
    block.set("point_in_time_recovery", fmt::to_string(replica.pitr))
        .set("deletion_protection_enabled", fmt::to_string(kept.deletion_protection));
    if (kept.kms_key) block.set("kms_key_arn", expression(*kept.kms_key));
    if (kept.recovery_days) m_lost.push_back("the recovery period in " + replica.region);
    if (!kept.resource_policy.empty()) m_lost.push_back("the resource policy in " + replica.region);
  }

  void write_attached(const Replica& replica) {
    const emit::Kept& kept = kept_in(replica);
    if (kept.kinesis_arn) {
      Block& block = regional("aws_dynamodb_kinesis_streaming_destination", replica, 0, "kinesis")
                         .set("table_name", m_address + ".name")
                         .set("stream_arn", expression(*kept.kinesis_arn));
      if (!kept.kinesis_precision.empty())
        block.set("approximate_creation_date_time_precision", literal(kept.kinesis_precision));
    }
    if (!is_home(replica) || kept.resource_policy.empty()) return;
    resource("aws_dynamodb_resource_policy", replica, 0, "policy")
        .set("resource_arn", m_address + ".arn")
        .set("policy", literal(kept.resource_policy));
  }

  void add_strong_replicas(Block& table) {
    for (const Replica& replica : m_table.replicas) {
      if (is_home(replica)) continue;
      Block block("replica");
      block.set("region_name", literal(replica.region)).set("consistency_mode", literal("STRONG"));
      set_protection(block, replica);
      table.add(std::move(block));
      if (!kept_in(replica).tags.empty()) m_lost.push_back("the tags in " + replica.region);
      if (replica.table_class != m_table.home().table_class) {
        note(
            fmt::format("a strongly consistent replica has no class of its own in Terraform. Set {} in {} "
                        "with the AWS CLI.",
                        name_of(replica.table_class), replica.region));
      }
    }
    if (!m_table.witness.empty())
      table.add(Block("global_table_witness").set("region_name", literal(m_table.witness)));
    if (is_provisioned()) {
      note(
          "AWS adds replicas only once writes auto scale. Apply first without the replica and witness blocks "
          "and the other regions' resources.");
    }
  }

  // A resource of its own, since AWS adds a replica only after the home region's writes auto scale.
  void write_replica(const Replica& replica) {
    for (int target = 0; target < m_table.targets(); ++target) {
      if (replica.capacity[target].max_units == m_table.home().capacity[target].max_units) continue;
      note(fmt::format("Terraform cannot give {} its own on-demand maximum in {}. Set it with the AWS CLI.",
                       m_table.target_name(target), replica.region));
    }
    if (m_table.strong_replication) return;
    Block& block =
        resource("aws_dynamodb_table_replica", replica, 0, "").set("global_table_arn", m_address + ".arn");
    set_protection(block, replica);
    set_tags(block, kept_in(replica));
    if (kept_in(replica).may_have_other_tags) block.add(Block("lifecycle").set("ignore_changes", "[tags]"));
    m_replica_address = m_last;
    if (replica.table_class != m_table.home().table_class)
      block.set("table_class_override", literal(aws_name(replica.table_class)));
    if (!m_before_replica.empty()) block.set("depends_on", hcl::list(m_before_replica));
    m_before_replica = {m_replica_address};  // a table takes one new replica at a time
  }

  void write_scaling(const Replica& replica, int target, Dimension d) {
    if (!is_provisioned()) return;
    const Policy policy = emit::policy_of(m_table, replica, target, d);
    // A replica's own fixed capacity can be held only by bounds that meet.
    if (policy.is_fixed() && policy == emit::policy_of(m_table, m_table.home(), target, d)) return;
    const std::string index = target == 0 ? "" : "/index/" + interpolation({m_schema.index_names[target]});
    Block& bounds = regional("aws_appautoscaling_target", replica, target, name_of(d))
                        .set("service_namespace", literal("dynamodb"))
                        .set("resource_id", fmt::format(R"("table/${{{}.name}}{}")", m_address, index))
                        .set("scalable_dimension", literal(emit::scalable_dimension(target, d)))
                        .set("min_capacity", whole_literal(policy.min))
                        .set("max_capacity", whole_literal(policy.max));
    const std::string owner = m_last;
    const auto of_owner = [&](const char* type, const std::string& words, const std::string& name) -> Block& {
      Block& block =
          resource(type, replica, target, fmt::format("{} {}", name_of(d), words)).set("name", name);
      for (const char* field : {"service_namespace", "resource_id", "scalable_dimension"})
        block.set(field, owner + "." + field);
      return block;
    };
    if (policy.target) {
      of_owner("aws_appautoscaling_policy", "policy", policy_name(replica, target, d, owner))
          .set("policy_type", literal("TargetTrackingScaling"))
          .add(tracking_block(policy, d));
      if (is_home(replica)) m_before_replica.push_back(m_last);
    }
    std::vector<std::string> moved;
    const std::vector<emit::WrittenAction> actions =
        emit::schedule_of(m_table, target, d, policy, m_module.sheet);
    for (std::size_t i = 0; i < actions.size(); ++i) {
      const ScheduledAction& action = actions[i].action;
      const std::string before = m_last;
      Block limits("scalable_target_action");
      if (action.min) limits.set("min_capacity", whole_literal(*action.min));
      if (action.max) limits.set("max_capacity", whole_literal(*action.max));
      Block& block = of_owner("aws_appautoscaling_scheduled_action", fmt::format("schedule {}", i + 1),
                              literal(actions[i].name));
      block.set("schedule", joined(actions[i].expression))
          .set("timezone", literal(action.timezone))
          .add(std::move(limits));
      if (!actions[i].start.empty()) block.set("start_time", joined(actions[i].start));
      if (!actions[i].end.empty()) block.set("end_time", joined(actions[i].end));
      if (i > 0) block.set("depends_on", hcl::list({before}));  // AWS refuses two changes to a target at once
    }
    if (std::ranges::any_of(actions, [](const auto& one) { return one.action.min.has_value(); }))
      moved.emplace_back("min_capacity");
    if (std::ranges::any_of(actions, [](const auto& one) { return one.action.max.has_value(); }))
      moved.emplace_back("max_capacity");
    if (!moved.empty()) bounds.add(Block("lifecycle").set("ignore_changes", hcl::list(moved)));
  }

  // The name that it has, or else AWS's own, so that a policy that is there is replaced and not doubled.
  std::string policy_name(const Replica& replica, int target, Dimension d, const std::string& owner) const {
    const std::string index = target == 0 ? "" : m_table.index(target)->name;
    const auto& held = m_deployed.origin.target(place_of(replica), replica.region, index).lanes[d].policy;
    if (held && !held->name.empty()) return literal(held->name);
    return fmt::format(R"("{}${{{}.resource_id}}")", emit::policy_name_start(d), owner);
  }

  static Block tracking_block(const Policy& policy, Dimension d) {
    return Block("target_tracking_scaling_policy_configuration")
        .set("target_value", show_exact(emit::target_percent(policy)))
        .set("scale_in_cooldown", whole_literal(policy.scale_in_cooldown.count()))
        .set("scale_out_cooldown", whole_literal(policy.scale_out_cooldown.count()))
        .set("disable_scale_in", fmt::to_string(policy.disable_scale_in))
        .add(Block("predefined_metric_specification")
                 .set("predefined_metric_type", literal(emit::utilization_metric(d))));
  }

  void write_insights(const Replica& replica, int target) {
    const std::string mode = emit::insights_mode(m_deployed, replica, target);
    if (mode.empty()) return;
    Block& block = regional("aws_dynamodb_contributor_insights", replica, target, "insights")
                       .set("table_name", m_address + ".name");
    if (target > 0) block.set("index_name", index_name(target));
    block.set("mode", literal(mode));
  }

  // An alarm overwrites any of its name in the account and region, so the name is made of those in AWS.
  std::string alarm_name(const emit::Alarm& alarm) const {
    emit::Text name{{"dynamodb/"}, m_name};
    if (alarm.target > 0) name.insert(name.end(), {{"/"}, m_schema.index_names[alarm.target]});
    name.push_back({"/" + absl::StrReplaceAll(alarm.words, {{" ", "-"}})});
    if (std::ranges::any_of(name, &emit::Value::is_variable)) return joined(name);
    return literal(within_alarm_name(emit::shown(name)));
  }

  void write_alarm(const Replica& replica, const emit::Alarm& alarm) {
    std::string& topic = m_module.topics[replica.region];
    if (topic.empty()) {
      topic = m_module.sheet
                  .ask("alarm topic " + replica.region,
                       "The ARN of the SNS topic that alarms in " + replica.region + " notify.")
                  .text;
      m_module.sheet.variables.back().optional = true;
    }
    const std::string index =
        alarm.target == 0 ? "" : ", GlobalSecondaryIndexName = " + index_name(alarm.target);
    Block& block = resource("aws_cloudwatch_metric_alarm", replica, alarm.target, alarm.words);
    block.set("alarm_name", alarm_name(alarm))
        .set("alarm_description", literal(alarm.description))
        .set("namespace", literal("AWS/DynamoDB"))
        .set("metric_name", literal(alarm.metric))
        .set("dimensions", fmt::format("{{ TableName = {}.name{} }}", m_address, index))
        .set("statistic", literal("Sum"))
        .set("period", "60")
        .set("evaluation_periods", std::to_string(alarm.minutes))
        .set("comparison_operator", literal("GreaterThanThreshold"))
        .set("threshold", whole_literal(alarm.threshold))
        .set("treat_missing_data", literal("notBreaching"))
        .set("alarm_actions", fmt::format("compact([var.{}])", topic));
  }

  const DeployedTable& m_deployed;
  const Table& m_table;
  Module& m_module;
  emit::Schema m_schema;
  std::vector<emit::Kept> m_kept;
  emit::Value m_name;
  std::vector<std::string> m_lost;
  std::string m_address;
  std::string m_replica_address;
  std::string m_last;
  std::vector<std::string> m_before_replica;
};

}  // namespace

Emitted to_terraform(const Deployment& deployment) {
  Module module;
  module.sheet.dates = deployment.dates;
  emit::note_existing(deployment, module.sheet);
  for (const DeployedTable& table : deployment.tables) HclTableWriter(table, module).write();
  std::string out = fmt::format("# DynamoDB tables of {}, option {}. Written by ddbcap.\n",
                                printable(deployment.name), printable(deployment.option));
  if (!module.sheet.notes.empty()) out += "#\n";
  for (const std::string& note : module.sheet.notes) out += "# " + printable(note) + "\n";
  out +=
      "\n" +
      Block("terraform")
          .add(Block("required_providers").set("aws", R"({ source = "hashicorp/aws", version = ">= 6.46" })"))
          .text();
  for (const emit::Variable& variable : module.sheet.variables)
    out += "\n" + emit::variable_block(variable).text();
  for (const Block& resource : module.resources) out += "\n" + resource.text();
  return {std::move(out), std::move(module.sheet.warnings)};
}

}  // namespace ddbcap
