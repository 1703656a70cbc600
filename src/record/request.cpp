#include "record/request.hpp"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <array>

namespace ddbcap::record {
namespace {

std::vector<Token> tokens_of(const Wire& request, const char* parameter) {
  return expression_tokens(text_of(field(request, parameter)), request);
}

// What an expression names, or the legacy parameter that stands for it.
std::set<std::string> named_by(const Wire& request, const char* expression, const char* legacy) {
  std::set<std::string> names = attributes_in(tokens_of(request, expression));
  const Wire& old = field(request, legacy);
  for (const auto& [name, value] : old.items()) names.emplace(old.is_object() ? name : text_of(value));
  return names;
}

void read_condition(const Wire& request, Step& step) {
  step.condition = named_by(request, "ConditionExpression", "Expected");
  const auto is_absence = [](const Wire& test) {
    return field(test, "Exists") == false || text_of(field(test, "ComparisonOperator")) == "NULL";
  };
  const auto absences =
      std::ranges::count_if(tokens_of(request, "ConditionExpression"),
                            [](const Token& token) { return token.is("attribute_not_exists"); }) +
      std::ranges::count_if(field(request, "Expected"), is_absence);
  const auto is_key = [&](const std::string& name) { return holds(step.table->key.attributes(), name); };
  step.needs_absence =
      absences > 0 && absences == std::ssize(step.condition) && std::ranges::all_of(step.condition, is_key);
}

void read_legacy_updates(const Wire& updates, Step& step) {
  for (const auto& [name, update] : updates.items()) {
    const std::string_view action = text_of(field(update, "Action"));
    const char* of_delete = field(update, "Value").is_null() ? "remove" : "delete";
    const char* of_others = action == "ADD" ? "add" : "set";
    step.updates[action == "DELETE" ? of_delete : of_others].insert(name);
  }
}

std::optional<std::size_t> limit_in(const Wire& request) {
  const Wire& limit = field(request, "Limit");
  return limit.is_number_unsigned() ? std::optional(limit.get<std::size_t>()) : std::nullopt;
}

class RequestReader {
public:
  RequestReader(std::string_view operation, const SchemaOf& schema_of)
      : m_request{std::string(operation)}, m_schema_of(schema_of) {}

  Request read(const Wire& body) {
    static const std::map<std::string_view, Verb> on_one_item{{"GetItem", Verb::get},
                                                              {"PutItem", Verb::put},
                                                              {"UpdateItem", Verb::update},
                                                              {"DeleteItem", Verb::remove}};
    const std::string op = m_request.op;
    m_request.token = text_of(field(body, "ClientRequestToken"));
    if (on_one_item.contains(op)) {
      add_item(on_one_item.at(op), text_of(field(body, "TableName")), body);
    } else if (op == "Query" || op == "Scan") {
      add_range(op == "Query" ? Verb::query : Verb::scan, body);
    } else if (op == "BatchGetItem" || op == "BatchWriteItem") {
      for (const auto& [table, part] : field(body, "RequestItems").items())
        op == "BatchGetItem" ? add_gets(table, part) : add_writes(table, part);
    } else if (op == "TransactGetItems" || op == "TransactWriteItems") {
      for (const Wire& member : field(body, "TransactItems")) add_member(member);
    } else if (op == "ExecuteStatement") {
      add_statement(body);
    } else if (op == "BatchExecuteStatement" || op == "ExecuteTransaction") {
      for (const Wire& statement :
           field(body, op == "ExecuteTransaction" ? "TransactStatements" : "Statements"))
        add_member_statement(statement);
    } else {
      throw Unmetered{"ddbcap does not record this operation"};
    }
    if (m_request.steps.empty()) throw Unmetered{"it names no item"};
    return std::move(m_request);
  }

private:
  Step& add(Verb verb, std::string_view table, const Wire& part) {
    // Twice what DynamoDB takes.
    constexpr std::size_t k_most_steps = 200;
    if (m_request.steps.size() == k_most_steps) throw Unmetered{"it names more items than DynamoDB takes"};
    return m_request.steps.emplace_back(
        Step{.verb = verb,
             .table = m_schema_of(table_name_in(table)),
             .strong = is_true(field(part, "ConsistentRead")),
             .projection = named_by(part, "ProjectionExpression", "AttributesToGet")});
  }

  void add_item(Verb verb, std::string_view table, const Wire& part) {
    Step& step = add(verb, table, part);
    if (verb == Verb::put) step.item = field(part, "Item");
    step.key = step.table->key_of(verb == Verb::put ? step.item : field(part, "Key"));
    read_condition(part, step);
    read_updates(tokens_of(part, "UpdateExpression"), step);
    read_legacy_updates(field(part, "AttributeUpdates"), step);
  }

  void add_range(Verb verb, const Wire& body) {
    Step& step = add(verb, text_of(field(body, "TableName")), body);
    choose_index(text_of(field(body, "IndexName")), step);
    step.filter = named_by(body, "FilterExpression", verb == Verb::query ? "QueryFilter" : "ScanFilter");
    step.limit = limit_in(body);
    step.counts_only = text_of(field(body, "Select")) == "COUNT";
    step.wants_all = text_of(field(body, "Select")) == "ALL_ATTRIBUTES" && step.index != nullptr &&
                     step.index->projection != Projection::all;
    for (const char* name : {"ExclusiveStartKey", "ScanIndexForward", "Segment", "TotalSegments"}) {
      if (!field(body, name).is_null()) step.paging[name] = field(body, name);
    }
    if (verb == Verb::scan) return;
    const KeySchema& key = step.index ? step.index->key : step.table->key;
    step.ranges = field(body, "KeyConditions").is_null()
                      ? key_ranges(tokens_of(body, "KeyConditionExpression"), key)
                      : std::vector<KeyRange>(1, legacy_key_range(field(body, "KeyConditions")));
    if (step.ranges.size() != 1 || !fixes(step.ranges.front(), key.partition))
      throw Unmetered{"its key condition could not be read"};
  }

  void add_gets(std::string_view table, const Wire& part) {
    for (const Wire& key : field(part, "Keys")) {
      Step& step = add(Verb::get, table, part);
      step.key = step.table->key_of(key);
    }
  }

  void add_writes(std::string_view table, const Wire& writes) {
    for (const Wire& write : writes) {
      const Wire& put = field(write, "PutRequest");
      put.is_null() ? add_item(Verb::remove, table, field(write, "DeleteRequest"))
                    : add_item(Verb::put, table, put);
    }
  }

  void add_member(const Wire& member) {
    static const std::map<std::string_view, Verb> verbs{{"Get", Verb::get},
                                                        {"Put", Verb::put},
                                                        {"Update", Verb::update},
                                                        {"Delete", Verb::remove},
                                                        {"ConditionCheck", Verb::check}};
    for (const auto& [name, verb] : verbs) {
      if (const Wire& part = field(member, name); !part.is_null())
        return add_item(verb, text_of(field(part, "TableName")), part);
    }
    throw Unmetered{"one of its actions is of an unknown kind"};
  }

  void add_statement(const Wire& body) {
    static const std::map<Verb, const char*> ops{{Verb::query, "PartiQLSelect"},
                                                 {Verb::scan, "Scan"},
                                                 {Verb::put, "PartiQLInsert"},
                                                 {Verb::update, "PartiQLUpdate"},
                                                 {Verb::remove, "PartiQLDelete"}};
    Step& step = m_request.steps.emplace_back(read_statement(body, m_schema_of));
    if (!ops.contains(step.verb)) throw Unmetered{"EXISTS stands only in a transaction"};
    step.limit = limit_in(body);
    m_request.op = ops.at(step.verb);
    m_request.is_partiql = true;
    m_request.next_token = text_of(field(body, "NextToken"));
  }

  // In a batch or a transaction, a SELECT reads one item.
  void add_member_statement(const Wire& statement) {
    Step& step = m_request.steps.emplace_back(read_statement(statement, m_schema_of));
    m_request.is_partiql = true;
    if (is_write(step.verb)) return;
    if (step.index != nullptr || step.ranges.size() != 1)
      throw Unmetered{"one of its SELECTs does not name one item"};
    step.verb = Verb::get;
    step.key = step.table->key_of(fixed_values(step.ranges.front()));
  }

  Request m_request;
  const SchemaOf& m_schema_of;
};

}  // namespace

bool is_billed(std::string_view operation) {
  constexpr auto k_free = std::to_array<std::string_view>(
      {"Describe", "List", "Create", "Update", "Delete", "Tag", "Untag", "Enable", "Disable",
       "GetResourcePolicy", "PutResourcePolicy", "GetShardIterator"});
  return operation.ends_with("Item") ||
         std::ranges::none_of(k_free, [&](std::string_view start) { return operation.starts_with(start); });
}

Request read_request(std::string_view operation, const Wire& body, const SchemaOf& schema_of) {
  return RequestReader(operation, schema_of).read(body);
}

void read_updates(Tokens clauses, Step& step) {
  while (!clauses.empty()) {
    const std::size_t length = find_outside_brackets(clauses.subspan(1), {"set", "remove", "add", "delete"});
    if (clauses.front().kind != Token::Kind::word || clauses.front().is_attribute())
      throw Unmetered{"its update could not be read"};
    step.updates[absl::AsciiStrToLower(clauses.front().text)].merge(
        attributes_in(clauses.subspan(1, length)));
    clauses = clauses.subspan(1 + length);
  }
}

void choose_index(std::string_view name, Step& step) {
  if (name.empty()) return;
  step.index = step.table->find_index(name);
  if (step.index == nullptr) throw Unmetered{"the emulator does not describe its index"};
  if (step.strong && step.index->type == IndexType::global)
    throw Unmetered{"DynamoDB refuses a strongly consistent read of a GSI"};
}

}  // namespace ddbcap::record
