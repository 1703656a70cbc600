#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "commands/emit/code.hpp"
#include "commands/emit/kept.hpp"
#include "commands/emit/parts.hpp"
#include "commands/emit/schedule.hpp"
#include "input/diagnostics.hpp"
#include "model/text.hpp"
#include "render/json.hpp"

namespace ddbcap {
namespace {

using emit::aws_name;

constexpr std::size_t k_stack_resources = 500;
constexpr std::size_t k_stack_parameters = 200;

Json reference_to(const std::string& id) {
  return {{"Ref", id}};
}

Json join(Json parts) {
  return {{"Fn::Join", Json::array({"", std::move(parts)})}};
}

// For pieces that hold no substitution.
Json join_text(const emit::Text& text) {
  if (std::ranges::none_of(text, &emit::Value::is_variable)) return emit::shown(text);
  Json parts = Json::array();
  for (const emit::Value& piece : text) {
    if (!piece.text.empty()) parts.push_back(piece.is_variable ? reference_to(piece.text) : Json(piece.text));
  }
  return join(std::move(parts));
}

std::int64_t whole(double value) {
  return static_cast<std::int64_t>(std::ceil(value));
}

struct Stack {
  emit::Sheet sheet{emit::Identifiers(emit::Identifiers::Style::pascal)};
  std::map<std::string, std::string> region_conditions;  // only where tables have different homes
  std::string topic;
  std::string has_topic;
  std::map<const DeployedTable*, std::string> kept_ids;
  std::vector<std::pair<std::string, Json>> resources;
};

Json tracking_of(const Policy& policy) {
  return {{"TargetValue", emit::target_percent(policy)},
          {"ScaleInCooldown", whole(policy.scale_in_cooldown.count())},
          {"ScaleOutCooldown", whole(policy.scale_out_cooldown.count())},
          {"DisableScaleIn", policy.disable_scale_in}};
}

class StackTableWriter {
public:
  StackTableWriter(const DeployedTable& deployed, Stack& stack)
      : m_deployed(deployed),
        m_table(deployed.table),
        m_stack(stack),
        m_schema(emit::schema_of(deployed, stack.sheet)),
        m_kept(emit::kept_of(deployed, emit::KeyNaming::any, stack.sheet)) {}

  void write() {
    const auto kept = m_stack.kept_ids.find(&m_deployed);
    m_id = kept == m_stack.kept_ids.end() ? m_stack.sheet.ids.make(m_table.name) : kept->second;
    add_as(m_id, is_global() ? "AWS::DynamoDB::GlobalTable" : "AWS::DynamoDB::Table", properties());
    const import::TableOrigin& origin = m_deployed.origin;
    if (origin.is_template() && is_global() && origin.dialect != import::Dialect::global_table) {
      m_stack.sheet.warn(m_table.name +
                         ": it is a GlobalTable here and a Table in its stack, and a change of type "
                         "may delete it. Use `ddbcap emit changes`.");
    }
    m_stack.resources.back().second["DeletionPolicy"] = "Retain";
    m_stack.resources.back().second["UpdateReplacePolicy"] = "Retain";
    for (int target = 0; target < m_table.targets() && is_provisioned() && !is_global(); ++target) {
      if (!m_table.has_capacity(target)) continue;
      for (const Dimension d : k_dimensions) write_scaling(target, d);
    }
    for (const emit::Alarm& alarm : emit::alarms_of(m_table, m_table.home())) write_alarm(alarm);
    if (m_table.is_global())
      note("a stack's alarms watch its own region only. Copy them for the other replicas.");
  }

private:
  bool is_provisioned() const { return m_table.home().mode != Mode::on_demand; }
  // A table in one region keeps the type that it has, since a change of type may delete it.
  bool is_global() const {
    return m_table.is_global() || m_deployed.origin.dialect == import::Dialect::global_table;
  }
  Json index_name(int target) const { return text(m_schema.index_names[target]); }
  void note(const std::string& text) { m_stack.sheet.notes.push_back(m_table.name + ": " + text); }

  std::string add(const std::string& words, const char* type, Json settings) {
    return add_as(m_stack.sheet.ids.make(words), type, std::move(settings));
  }

  std::string add_as(const std::string& id, const char* type, Json settings) {
    Json resource{{"Type", type}};
    if (!m_stack.region_conditions.empty())
      resource["Condition"] = m_stack.region_conditions.at(m_table.home().region);
    resource["Properties"] = std::move(settings);
    return m_stack.resources.emplace_back(id, std::move(resource)).first;
  }

  Json text(const emit::Value& value) const {
    if (value.is_variable) return reference_to(value.text);
    if (value.text.contains("{{resolve:")) {
      throw InputError(m_table.at,
                       "CloudFormation would read the name " + quote(value.text) + " as a dynamic reference",
                       "rename the attribute, or emit terraform");
    }
    // In pieces, so that nothing takes ${ for a substitution.
    std::vector<std::string> pieces = absl::StrSplit(value.text, "${");
    for (std::size_t i = 1; i < pieces.size(); ++i) {
      pieces[i - 1] += '$';
      pieces[i].insert(0, "{");
    }
    return pieces.size() == 1 ? Json(value.text) : join(pieces);
  }

  Json key_schema(int target) const {
    Json schema = Json::array();
    const emit::Key& key = m_schema.keys[target];
    for (const emit::Value& name : key.partition)
      schema.push_back({{"AttributeName", text(name)}, {"KeyType", "HASH"}});
    for (const emit::Value& name : key.sort)
      schema.push_back({{"AttributeName", text(name)}, {"KeyType", "RANGE"}});
    return schema;
  }

  Json properties() {
    Json out;
    if (!m_table.name_is_generated) out["TableName"] = text(emit::name_in_aws(m_table, m_stack.sheet));
    out["BillingMode"] = aws_name(m_table.home().mode);
    for (const emit::Attribute& attribute : m_schema.attributes) {
      out["AttributeDefinitions"].push_back(
          {{"AttributeName", text(attribute.name)}, {"AttributeType", text(attribute.type)}});
    }
    out["KeySchema"] = key_schema(0);
    set_throughput(out, 0);
    for (int target = 1; target < m_table.targets(); ++target) {
      const Index& index = *m_table.index(target);
      if (index.type == IndexType::vector) continue;
      Json entry{{"IndexName", index_name(target)}, {"KeySchema", key_schema(target)}};
      entry["Projection"]["ProjectionType"] = aws_name(index.projection);
      for (const std::string& name : index.projected)
        entry["Projection"]["NonKeyAttributes"].push_back(text({name}));
      if (index.type == IndexType::global) set_throughput(entry, target);
      out[index.type == IndexType::global ? "GlobalSecondaryIndexes" : "LocalSecondaryIndexes"].push_back(
          std::move(entry));
    }
    if (m_schema.ttl)
      out["TimeToLiveSpecification"] = {{"AttributeName", text(*m_schema.ttl)}, {"Enabled", true}};
    if (m_schema.stream_view) out["StreamSpecification"]["StreamViewType"] = text(*m_schema.stream_view);
    if (m_deployed.origin.uses_kms) out["SSESpecification"] = {{"SSEEnabled", true}, {"SSEType", "KMS"}};
    if (!is_global()) {
      set_regional(out, m_table.home());
      return out;
    }
    for (const Replica& replica : m_table.replicas) out["Replicas"].push_back(replica_of(replica));
    if (m_table.strong_replication) out["MultiRegionConsistency"] = "STRONG";
    if (!m_table.witness.empty()) out["GlobalTableWitnesses"].push_back({{"Region", m_table.witness}});
    return out;
  }

  void set_throughput(Json& out, int target) {
    const Replica& home = m_table.home();
    for (const Dimension d : k_dimensions) {
      const double warm = m_table.target_warm(target)[d];
      if (warm > 0) out["WarmThroughput"][fmt::format("{}UnitsPerSecond", aws_name(d))] = whole(warm);
      if (is_global()) continue;
      if (is_provisioned()) {
        out["ProvisionedThroughput"][fmt::format("{}CapacityUnits", aws_name(d))] =
            whole(emit::policy_of(m_table, home, target, d).first());
      } else if (const auto units = home.capacity[target].max_units[d]) {
        out["OnDemandThroughput"][fmt::format("Max{}RequestUnits", aws_name(d))] = whole(*units);
      }
    }
    if (!is_global()) return set_insights(out, home, target);
    set_global_capacity(out, home, target, Dimension::write);
    if (shares_reads(target)) set_global_capacity(out, home, target, Dimension::read);
  }

  // A table that spans accounts holds its read settings at table level, where there is no auto scaling.
  bool shares_reads(int target) const {
    const std::optional<Policy>& policy = m_table.home().capacity[target].policy.read;
    return m_deployed.origin.is_multi_account && (!policy || !policy->target);
  }

  void set_insights(Json& out, const Replica& replica, int target) const {
    const std::string mode = emit::insights_mode(m_deployed, replica, target);
    if (!mode.empty()) out["ContributorInsightsSpecification"] = {{"Enabled", true}, {"Mode", mode}};
  }

  void set_regional(Json& out, const Replica& replica) {
    out["TableClass"] = aws_name(replica.table_class);
    const emit::Kept& kept = m_kept[&replica - m_table.replicas.data()];
    out["DeletionProtectionEnabled"] = kept.deletion_protection;
    if (kept.pitr) out["PointInTimeRecoverySpecification"]["PointInTimeRecoveryEnabled"] = *kept.pitr;
    if (kept.recovery_days)
      out["PointInTimeRecoverySpecification"]["RecoveryPeriodInDays"] = whole(*kept.recovery_days);
    if (kept.kinesis_arn) out["KinesisStreamSpecification"]["StreamArn"] = text(*kept.kinesis_arn);
    if (!kept.kinesis_precision.empty())
      out["KinesisStreamSpecification"]["ApproximateCreationDateTimePrecision"] = kept.kinesis_precision;
    if (kept.kms_key) out["SSESpecification"]["KMSMasterKeyId"] = text(*kept.kms_key);
    if (!kept.resource_policy.empty())
      out["ResourcePolicy"]["PolicyDocument"] = Json::parse(kept.resource_policy);
    for (const auto& [key, value] : kept.tags)
      out["Tags"].push_back({{"Key", text({key})}, {"Value", text(value)}});
  }

  void set_global_capacity(Json& out, const Replica& replica, int target, Dimension d) {
    const std::string word = aws_name(d);
    if (!is_provisioned()) {
      if (const auto units = replica.capacity[target].max_units[d]) {
        out[word + "OnDemandThroughputSettings"]["Max" + word + "RequestUnits"] = whole(*units);
      }
      return;
    }
    Policy policy = emit::policy_of(m_table, replica, target, d);
    if (d == Dimension::write) policy = emit::with_target(policy);
    emit::Sheet aside{emit::Identifiers(emit::Identifiers::Style::snake), m_stack.sheet.dates};
    for (const emit::WrittenAction& action : emit::schedule_of(m_table, target, d, policy, aside)) {
      m_stack.sheet.warn(fmt::format(
          "{}: a GlobalTable cannot hold a schedule, and may throttle without it. Add it with the AWS CLI: "
          "{}s "
          "of {} in {}, {}.",
          m_table.name, name_of(d), m_table.target_name(target), replica.region, emit::describe(action)));
    }
    Json& settings = out[word + "ProvisionedThroughputSettings"];
    if (!policy.target) {
      settings[word + "CapacityUnits"] = whole(policy.first());
      return;
    }
    settings[word + "CapacityAutoScalingSettings"] = {
        {"MinCapacity", whole(policy.min)},
        {"MaxCapacity", whole(policy.max)},
        {"SeedCapacity", whole(policy.first())},
        {"TargetTrackingScalingPolicyConfiguration", tracking_of(policy)}};
  }

  Json replica_of(const Replica& replica) {
    Json out{{"Region", replica.region}};
    set_regional(out, replica);
    if (m_deployed.origin.is_multi_account) out["GlobalTableSettingsReplicationMode"] = "ENABLED";
    for (int target = 0; target < m_table.targets(); ++target) {
      if (!m_table.has_capacity(target)) continue;
      Json index;
      if (target > 0) index["IndexName"] = index_name(target);
      if (!shares_reads(target))
        set_global_capacity(target == 0 ? out : index, replica, target, Dimension::read);
      set_insights(target == 0 ? out : index, replica, target);
      if (index.size() > 1) out["GlobalSecondaryIndexes"].push_back(std::move(index));
    }
    return out;
  }

  void write_scaling(int target, Dimension d) {
    const Policy policy = emit::policy_of(m_table, m_table.home(), target, d);
    if (policy.is_fixed()) return;
    Json id = Json::array({"table/", reference_to(m_id)});
    if (target > 0) id.push_back(join_text({{"/index/"}, m_schema.index_names[target]}));
    Json bounds{{"ServiceNamespace", "dynamodb"},
                {"ResourceId", join(std::move(id))},
                {"ScalableDimension", emit::scalable_dimension(target, d)},
                {"MinCapacity", whole(policy.min)},
                {"MaxCapacity", whole(policy.max)}};
    for (const emit::WrittenAction& written : emit::schedule_of(m_table, target, d, policy, m_stack.sheet)) {
      const ScheduledAction& action = written.action;
      Json entry{{"ScheduledActionName", written.name},
                 {"Schedule", join_text(written.expression)},
                 {"Timezone", action.timezone}};
      if (!written.start.empty()) entry["StartTime"] = join_text(written.start);
      if (!written.end.empty()) entry["EndTime"] = join_text(written.end);
      if (action.min) entry["ScalableTargetAction"]["MinCapacity"] = whole(*action.min);
      if (action.max) entry["ScalableTargetAction"]["MaxCapacity"] = whole(*action.max);
      bounds["ScheduledActions"].push_back(std::move(entry));
    }
    const std::string words = fmt::format("{} {}", m_table.target_name(target), name_of(d));
    const std::string owner =
        add(words + " target", "AWS::ApplicationAutoScaling::ScalableTarget", std::move(bounds));
    if (!policy.target) return;
    Json tracking = tracking_of(policy);
    tracking["PredefinedMetricSpecification"]["PredefinedMetricType"] = emit::utilization_metric(d);
    add(words + " policy", "AWS::ApplicationAutoScaling::ScalingPolicy",
        {{"PolicyName", owner + "Tracking"},
         {"PolicyType", "TargetTrackingScaling"},
         {"ScalingTargetId", reference_to(owner)},
         {"TargetTrackingScalingPolicyConfiguration", std::move(tracking)}});
  }

  void write_alarm(const emit::Alarm& alarm) {
    Json dimensions = Json::array();
    dimensions.push_back({{"Name", "TableName"}, {"Value", reference_to(m_id)}});
    if (alarm.target > 0)
      dimensions.push_back({{"Name", "GlobalSecondaryIndexName"}, {"Value", index_name(alarm.target)}});
    const Json actions{{"Fn::If", Json::array({m_stack.has_topic, Json::array({reference_to(m_stack.topic)}),
                                               reference_to("AWS::NoValue")})}};
    add(m_table.target_name(alarm.target) + " " + alarm.words, "AWS::CloudWatch::Alarm",
        {{"AlarmDescription", alarm.description},
         {"Namespace", "AWS/DynamoDB"},
         {"MetricName", alarm.metric},
         {"Dimensions", std::move(dimensions)},
         {"Statistic", "Sum"},
         {"Period", 60},
         {"EvaluationPeriods", alarm.minutes},
         {"ComparisonOperator", "GreaterThanThreshold"},
         {"Threshold", whole(alarm.threshold)},
         {"TreatMissingData", "notBreaching"},
         {"AlarmActions", actions}});
  }

  const DeployedTable& m_deployed;
  const Table& m_table;
  Stack& m_stack;
  emit::Schema m_schema;
  std::vector<emit::Kept> m_kept;
  std::string m_id;
};

Json equals(const std::string& id, const std::string& value) {
  return {{"Fn::Equals", Json::array({reference_to(id), value})}};
}

// A stack lives in one region, so each table is created only in the stack of its home.
void separate_regions(const Deployment& deployment, Stack& stack) {
  std::set<std::string> homes;
  for (const DeployedTable& deployed : deployment.tables) homes.insert(deployed.table.home().region);
  if (homes.size() < 2) return;
  for (const std::string& region : homes)
    stack.region_conditions[region] = stack.sheet.ids.make("in " + region);
  stack.sheet.notes.push_back("Deploy this template once in each of " +
                              show_list({homes.begin(), homes.end()}, homes.size()) + ".");
}

// Under another logical id, CloudFormation would replace the table.
void keep_logical_ids(const Deployment& deployment, Stack& stack) {
  for (const DeployedTable& deployed : deployment.tables) {
    const std::string& id = deployed.origin.resource.id;
    if (deployed.origin.is_template() && stack.sheet.ids.reserve(id)) stack.kept_ids[&deployed] = id;
  }
}

}  // namespace

Emitted to_cloudformation(const Deployment& deployment) {
  Stack stack;
  stack.sheet.dates = deployment.dates;
  emit::note_existing(deployment, stack.sheet);
  keep_logical_ids(deployment, stack);
  separate_regions(deployment, stack);
  stack.topic = stack.sheet.ask("alarm topic", "The ARN of the SNS topic that alarms notify.").text;
  stack.sheet.variables.back().optional = true;
  stack.has_topic = stack.sheet.ids.make("has alarm topic");
  for (const DeployedTable& table : deployment.tables) StackTableWriter(table, stack).write();
  if (stack.resources.size() > k_stack_resources || stack.sheet.variables.size() > k_stack_parameters) {
    stack.sheet.notes.push_back(
        fmt::format("A template holds at most {} resources and {} parameters. Split this one.",
                    k_stack_resources, k_stack_parameters));
  }

  const std::string name =
      absl::StrReplaceAll(printable(fit_width(deployment.name, 200)), {{"{", "("}, {"}", ")"}});
  Json out{{"AWSTemplateFormatVersion", "2010-09-09"},
           {"Description",
            fmt::format("DynamoDB tables of {}, option {}. Written by ddbcap.", name, deployment.option)}};
  if (!deployment.tables.empty())
    out["Metadata"]["ddbcap"]["Region"] = deployment.tables.front().table.home().region;
  if (!stack.sheet.notes.empty()) out["Metadata"]["ddbcap"]["Notes"] = stack.sheet.notes;
  out["Parameters"] = Json::object();
  for (const emit::Variable& variable : stack.sheet.variables) {
    Json parameter{{"Type", "String"}, {"Description", variable.description}};
    if (variable.optional) parameter["Default"] = "";
    if (!variable.allowed.empty()) parameter["AllowedValues"] = variable.allowed;
    if (!variable.pattern.empty()) parameter["AllowedPattern"] = variable.pattern;
    append(out["Parameters"], variable.id, std::move(parameter));
  }
  out["Conditions"][stack.has_topic]["Fn::Not"].push_back(equals(stack.topic, ""));
  for (const auto& [region, id] : stack.region_conditions)
    out["Conditions"][id] = equals("AWS::Region", region);
  out["Resources"] = Json::object();
  for (auto& [id, resource] : stack.resources) append(out["Resources"], id, std::move(resource));
  return {dumped(out), std::move(stack.sheet.warnings)};
}

}  // namespace ddbcap
