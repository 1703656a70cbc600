#pragma once

#include <string>
#include <vector>

#include "capacity/replica_model.hpp"
#include "load/load.hpp"

// Typed changes to a workload.
namespace ddbcap {

using Keys = std::vector<std::string>;

// Values. Node::string gives one for a name or a word, and an empty Node deletes.
Node number_value(double number);
Node flag_value(bool flag);
Node map_value(std::initializer_list<std::pair<const char*, Node>> entries);
Node value_of(const ScheduledAction& action);
Node value_of(const Policy& policy);

// The keys that lead to a table's or an index's own settings.
Keys keys_of(const Table& table, int target, std::initializer_list<std::string> more = {});
// The same in one region. For a replica, `replicas_as_map` must come first.
Keys keys_in_replica(const Table& table, int replica, int target, std::initializer_list<std::string> more);
std::vector<Edit> replicas_as_map(const Loaded& loaded, int place);

Edit of_pattern(const Pattern& pattern, const std::string& key, Node value);

// Makes a table, with its indexes and replicas, run in that way.
std::vector<Edit> running_as(const Loaded& loaded, int place, const TableSetup& setup);
// Puts a table in that class in every region.
std::vector<Edit> in_class(const Loaded& loaded, int place, TableClass table_class);
// Buys what `wanted` has beyond what is owned this month. What is not `renewed` ends with its term.
std::vector<Edit> committing_to(const Loaded& loaded, const Commitments& wanted, bool renewed);

void append(std::vector<Edit>& edits, const std::vector<Edit>& more);
// Both in order, without the earlier ones that a later one replaces.
std::vector<Edit> followed_by(std::vector<Edit> earlier, const std::vector<Edit>& later);

}  // namespace ddbcap
