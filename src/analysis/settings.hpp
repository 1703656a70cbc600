#pragma once

#include "analysis/replica_model.hpp"
#include "load/load.hpp"

namespace ddbcap {

// Changes to a workload, as --set would write them.

// The keys that lead to a table's or an index's own settings.
std::vector<std::string> keys_of(const Table& table, int target,
                                 std::initializer_list<std::string> more = {});

std::string to_flow_yaml(const Policy& policy);

Node to_node(const ScheduledAction& action);

// The keys of one replica's settings for a table or index. A replica's need its `replicas` to be a map.
std::vector<std::string> keys_in_replica(const Table& table, int replica, int target, const std::string& key);

std::vector<Setting> replicas_as_map(const Loaded& loaded, int place);

// Makes a table provisioned, with these policies for each replica.
std::vector<Setting> provision(const Loaded& loaded, int place, const std::vector<Policies>& replicas);

Setting of_pattern(const Pattern& pattern, const std::string& key, std::string value);

// A name, as a value.
std::string as_yaml(const std::string& name);

}  // namespace ddbcap
