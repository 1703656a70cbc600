#pragma once

#include <deque>
#include <map>
#include <string>
#include <vector>

#include "formats/definitions/origin.hpp"
#include "formats/definitions/values.hpp"
#include "model/table_id.hpp"
#include "model/units.hpp"

// What the source files say of one table. Every reader fills these, with values spelt as in a workload.
namespace ddbcap::import {

struct CapacityDefinition {
  Setting units;
  Setting max_units;  // on-demand
  Setting min;
  Setting max;
  Setting target;
  Setting scale_in_cooldown;
  Setting scale_out_cooldown;
  Setting disable_scale_in;
  bool scale_in_suspended = false;
  bool scale_out_suspended = false;
  bool schedule_suspended = false;
  std::vector<Node> schedule;
  Node unplaced_scaling;  // unknown, where auto scaling may belong here or to another index
  LaneOrigin origin;

  bool scales() const { return min.given() || max.given() || target.given() || !schedule.empty(); }
};

// The table or one GSI, in one region.
struct TargetDefinition {
  ReadWrite<CapacityDefinition> capacity;
  Setting insights;
  Setting decreases_today;
};

struct RegionDefinition {
  std::string name;  // empty while no file has named it
  Location at;
  Setting table_class;
  Setting pitr;
  Setting kinesis;
  std::map<std::string, TargetDefinition> targets;  // by index name; the table's is ""
  std::vector<Node> backups;
  Node all_tags;  // with those of Terraform's provider, where there are such
  RegionOrigin origin;

  TargetDefinition& table() { return targets[""]; }
};

// What a table and an index have in common.
struct Layout {
  std::string name;
  Location at;
  Setting partition_key;  // a list of names
  Setting sort_key;
  ReadWrite<Setting> warm;
  Setting stored_count;
  Setting stored_size;
};

struct IndexDefinition : Layout {
  Setting type;
  Setting projection;
  Setting attribute;  // these two of a vector index
  Setting dimensions;
  bool has_real_name = true;
};

// The CloudFormation stack that makes something, as far as it is known.
struct StackId {
  std::string account;
  std::string name;       // tells apart tables of one name. Empty for a template that is listed by itself.
  bool is_apart = false;  // it is known to be deployed beside the others, and is no copy of one of them
};

inline bool may_be_same_account(const std::string& a, const std::string& b) {
  return a.empty() || b.empty() || a == b;
}

// A DAX cluster, which names no table.
struct ClusterDefinition {
  std::string id;
  std::string region;
  Node node_type;
  Node nodes;
  Location at;
};

struct TableDefinition : Layout {
  StackId stack;
  std::string deployed_stack;    // the start of the names that CloudFormation makes in its stack, if known
  std::string written_name;      // as its template builds it, with the parts that are not known
  bool has_real_name = true;     // otherwise `name` stands in for one chosen at deployment
  std::vector<std::string> ids;  // logical ids and Terraform addresses
  std::set<std::string> described_in;  // the paths of its descriptions
  bool declared = false;               // by infrastructure code, which shows auto scaling where there is any
  bool has_fixed_home = false;         // a file says which region it belongs to
  Setting mode;
  std::map<std::string, Setting> key_types;
  Setting ttl_attribute;
  Setting stream;
  Setting consistency;
  Setting witness;
  std::deque<IndexDefinition> indexes;
  std::deque<RegionDefinition> regions;  // home first
  Node unknown_indexes;
  Node unknown_replicas;
  std::vector<Node> samples;  // lists of items, each with its item type as the key
  bool name_is_generated = false;
  TableOrigin origin;  // without its regions

  // Each adds what is not there yet. An empty region is home.
  IndexDefinition& index(const std::string& index_name, const Location& place);
  RegionDefinition& region(const std::string& region_name, const Location& place);
  RegionDefinition& replica(const std::string& region_name, const Location& place);  // never an unnamed home

  TableId id() const { return {stack.account, regions.front().name, has_real_name ? name : ""}; }
  const IndexDefinition* find_index(const std::string& index_name) const;
  bool is_in(const std::string& region_name) const;
  void prefer_home(const std::string& region_name);
};

// The table as a workload would write it. Unknown values that affect cost are left in; the rest are left out.
Node to_workload_table(const TableDefinition& table);

TableOrigin origin_of(const TableDefinition& table);

}  // namespace ddbcap::import
