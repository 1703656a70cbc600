#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "commands/emit/deployment.hpp"

// What the Terraform and CloudFormation writers share.
namespace ddbcap::emit {

// Hands out identifiers, each once, however alike the words are.
class Identifiers {
public:
  enum class Style { snake, pascal };
  explicit Identifiers(Style style) : m_style(style) {}
  std::string make(const std::string& words);
  // False where it is taken.
  bool reserve(const std::string& id) { return m_used.insert(id).second; }

private:
  Style m_style;
  std::set<std::string> m_used;
  std::map<std::string, int> m_repeats;
};

// A text that the workload gives, or else the name of the variable that stands for it.
struct Value {
  std::string text;
  bool is_variable = false;

  bool operator==(const Value&) const = default;
};

using Text = std::vector<Value>;  // to be joined

// With each variable as its name in angle brackets.
std::string shown(const Text& text);

struct Variable {
  std::string id;
  std::string description;
  std::vector<std::string> allowed;  // any, if empty
  bool optional = false;
  std::string pattern;
};

// All that a file holds beside its resources.
struct Sheet {
  Identifiers ids;
  Dates dates;
  std::vector<Variable> variables;
  std::vector<std::string> notes;
  std::vector<std::string> warnings;  // the notes that must not be missed
  std::map<std::string, Value> asked;
  std::set<std::string> warned;

  void warn(const std::string& text);
  Value ask(const std::string& words, std::string description, std::vector<std::string> allowed = {});
  // The same words give the same variable.
  Value ask_once(const std::string& words, std::string description, std::string pattern);
};

struct Key {
  std::vector<Value> partition;
  std::vector<Value> sort;
};

struct Attribute {
  Value name;
  Value type;
};

struct Schema {
  std::vector<Key> keys;           // by target
  std::vector<Value> index_names;  // by target
  std::vector<Attribute> attributes;
  std::optional<Value> ttl;
  std::optional<Value> stream_view;
};

// Asks for what the workload does not say, and notes what neither format is given.
Schema schema_of(const DeployedTable& deployed, Sheet& sheet);
// The table's name in AWS.
Value name_in_aws(const Table& table, Sheet& sheet);
// Throws InputError on a name that DynamoDB refuses.
void check_names(const Table& table);

struct Alarm {
  int target;
  std::string words;
  std::string description;
  std::string metric;
  double threshold;  // of the sum over one minute
  int minutes;
};

std::vector<Alarm> alarms_of(const Table& table, const Replica& replica);

// With a target, which AWS requires of a global table's writes.
Policy with_target(Policy policy);
// The replica's policy, with that target where it is required.
Policy policy_of(const Table& table, const Replica& replica, int target, Dimension dimension);

// As AWS spells each. The insights mode is empty where Contributor Insights is off.
std::string insights_mode(const DeployedTable& deployed, const Replica& replica, int target);
std::string scalable_dimension(int target, Dimension dimension);
std::string utilization_metric(Dimension dimension);
// The name that AWS gives a policy, up to its resource id.
std::string policy_name_start(Dimension dimension);
double target_percent(const Policy& policy);
const char* aws_name(Dimension dimension);
const char* aws_name(Mode mode);
const char* aws_name(TableClass table_class);
const char* aws_name(Projection projection);

}  // namespace ddbcap::emit
