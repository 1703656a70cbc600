#pragma once

#include <optional>
#include <string>

#include "formats/definitions/catalog.hpp"

// The structures and words that AWS's API, CloudFormation and Terraform share.
namespace ddbcap::import {

Node as_mode(const Node& value);
Node as_table_class(const Node& value);
Node as_consistency(const Node& value);
Node as_insights(const Node& enabled, const Node& mode);
Node as_projection(const Node& type, const Node& attributes);
Node as_maximum(const Node& value);  // null for the values that mean no maximum

// The region in an ARN, or else `otherwise`.
std::string region_of(const Node& arn, const std::string& otherwise);
std::string account_in(const Node& arn);  // empty where it names none

void give_key(Layout& layout, const std::vector<Node>& partition, const std::vector<Node>& sort);
void give_key_schema(Layout& layout, const Node& schema, std::string_view name_field,
                     std::string_view type_field);
void give_key_type(TableDefinition& table, const Node& name, const Node& type);

// An index whose name is not known gets one from its position.
IndexDefinition& define_index(TableDefinition& table, const Node& name, const char* type, const Location& at);

// Keys, indexes, throughput and sizes, as CreateTable and DescribeTable spell them.
void read_table_shape(const Node& shape, TableDefinition& table, RegionDefinition& region);
void read_throughput(const Node& shape, TargetDefinition& target);

// What Application Auto Scaling calls a resource id and a scalable dimension.
struct ScaledTarget {
  TableReference table;
  std::string index;
  Dimension dimension = Dimension::read;
};

// Nothing for another service's resource. The table is left open where `resource_id` does not name one.
std::optional<ScaledTarget> scaled_target(const Node& resource_id, const Node& dimension,
                                          const std::string& region);

struct TargetTracking {
  Node target;
  Node scale_in_cooldown;
  Node scale_out_cooldown;
  Node disable_scale_in;
};

struct ScalingLimits {
  Node min;
  Node max;
  Node scale_in_suspended;
  Node scale_out_suspended;
  Node schedule_suspended;
};

struct ScheduledScaling {
  Node expression;
  Node timezone;
  Node min;
  Node max;
  Node from;
  Node until;
};

// From the API's spelling.
ScalingLimits read_limits(const Node& scalable_target);
TargetTracking read_tracking(const Node& policy);
ScheduledScaling read_schedule(const Node& action);

void give_tracking(CapacityDefinition& capacity, const TargetTracking& tracking);

// With the name, if that is known.
Holder named(Holder holder, const Node& name);

void attach_limits(Catalog& catalog, const ScaledTarget& target, const ScalingLimits& limits,
                   const Holder& holder);
void attach_tracking(Catalog& catalog, const ScaledTarget& target, TargetTracking tracking,
                     const Holder& holder);
void attach_schedule(Catalog& catalog, const ScaledTarget& target, const ScheduledScaling& action,
                     const Holder& holder);

}  // namespace ddbcap::import
