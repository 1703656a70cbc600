#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "input/node.hpp"
#include "model/policy.hpp"

// Where the source files hold a table's settings, and the settings that move no cost. No report saves it.
// A Node is null where no file gives the value, and may be unknown.
namespace ddbcap::import {

// In order of how much each says about where a setting is held.
enum class Dialect { workload, description, terraform, table, simple_table, global_table };

// A resource of the user's code, or an entry of a description.
struct Holder {
  std::string id;  // a Terraform address or a logical id; empty in a description
  std::string cdk_path;
  Location at;
  std::string name;  // of a policy or a scheduled action in AWS; empty where it is not known
};

struct HeldAction {
  Holder holder;
  ScheduledAction action;
};

// The reads or the writes of a table or GSI in one region.
struct LaneOrigin {
  std::optional<Holder> target;
  std::optional<Holder> policy;
  std::vector<HeldAction> actions;
  bool is_suspended = false;
  std::optional<double> units;          // the highest that any file gives
  std::optional<double> units_in_code;  // in the file that holds the table
};

struct TargetOrigin {
  ReadWrite<LaneOrigin> lanes;
  std::optional<double> decreases_today;
};

struct RegionOrigin {
  std::string name;
  std::optional<Holder> resource;               // of a replica that is a resource of its own
  std::map<std::string, TargetOrigin> targets;  // by index name; the table's is ""
  Node tags;                                    // a map
  Node kms_key;
  Node deletion_protection;
  Node recovery_days;
  Node resource_policy;  // a document, or its JSON text
  Node kinesis_arn;
  Node kinesis_precision;
  bool shows_recovery = false;
};

struct TableOrigin {
  Dialect dialect = Dialect::workload;
  Holder resource;
  std::string account;                  // empty where no file says
  std::optional<std::int64_t> created;  // seconds since 1970, from its description
  bool is_to_be_created = false;        // by a Terraform plan
  bool is_to_be_updated = false;
  bool names_region = false;        // Terraform's default provider may be in another
  std::string provider;             // the alias that it is made with, as "aws.west"
  bool stays_when_removed = false;  // by its template's DeletionPolicy
  bool stays_when_replaced = false;
  bool is_multi_account = false;
  bool is_described = false;
  bool uses_kms = false;
  Node stream_view;
  std::map<std::string, Holder> index_resources;  // of GSIs that are resources of their own
  std::set<std::string> described_indexes;
  std::map<std::string, ReadWrite<double>> described_warmth;  // by index name; the table's is ""
  std::set<std::string> unread;                               // the names of its other settings
  std::vector<RegionOrigin> regions;                          // home first

  bool is_code() const { return dialect >= Dialect::terraform; }
  bool is_template() const { return dialect >= Dialect::table; }
  // Each gives an empty one where the files say nothing.
  const RegionOrigin& region(int replica, const std::string& name) const;
  const TargetOrigin& target(int replica, const std::string& region_name, const std::string& index) const;
};

// By the tables' names in the workload.
struct Origins {
  std::map<std::string, TableOrigin> tables;
};

}  // namespace ddbcap::import
