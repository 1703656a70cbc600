#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "model/pattern.hpp"
#include "record/key_condition.hpp"
#include "record/schema.hpp"

// A request, in whatever spelling, as what it does to items.
namespace ddbcap::record {

// What it does to one item, or its read of a range.
struct Step {
  Verb verb = Verb::get;
  SchemaPtr table;
  const Index* index = nullptr;  // of `table`
  bool strong = false;
  Wire key;
  Wire item;  // that a put writes, where the request spells it in JSON

  std::vector<KeyRange> ranges;  // of a Query
  Wire paging = Wire::object();  // the parameters that say where a Query or Scan starts and which way it goes
  std::optional<std::size_t> limit;
  bool counts_only = false;
  bool wants_all = false;  // attributes, whatever the index holds

  // The attributes that each part of it names.
  std::set<std::string> projection;
  std::set<std::string> filter;
  std::set<std::string> condition;
  bool needs_absence = false;                            // its condition is only that there is no item
  std::map<std::string, std::set<std::string>> updates;  // by set, remove, add and delete

  // Whether the reply shows all that is read.
  bool shows_all() const { return projection.empty() && filter.empty() && !counts_only && !wants_all; }
};

struct Request {
  std::string op;  // as a workload spells it
  std::vector<Step> steps;
  bool is_partiql = false;
  std::string token;       // ClientRequestToken
  std::string next_token;  // of a PartiQL page

  bool is_transaction() const { return op.contains("Transact"); }
};

// Throws Unmetered where the table is not known.
using SchemaOf = std::function<SchemaPtr(const std::string& table)>;

// Whether DynamoDB bills the operation by the request. Those that manage tables are free.
bool is_billed(std::string_view operation);

// Throws Unmetered.
Request read_request(std::string_view operation, const Wire& body, const SchemaOf& schema_of);

// One PartiQL statement, with its Parameters and ConsistentRead. Throws Unmetered.
Step read_statement(const Wire& statement, const SchemaOf& schema_of);

// Each fills in its part of a step.
void read_updates(Tokens clauses, Step& step);
void choose_index(std::string_view name, Step& step);

}  // namespace ddbcap::record
