#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <unordered_map>
#include <unordered_set>

#include "load/document.hpp"
#include "load/reader.hpp"

namespace ddbcap {
namespace {

struct Operation {
  std::string_view name;
  Verb verb;                 // of a group, when it lists no actions
  std::string_view members;  // the operations that a group may list; empty for one that is no group
  bool transactional = false;

  bool is_group() const { return !members.empty(); }
};

constexpr std::string_view k_statements =
    "PartiQLSelect, PartiQLInsert, PartiQLUpdate, PartiQLDelete, GetItem, PutItem, UpdateItem, DeleteItem, "
    "ConditionCheck";
constexpr auto k_operations = std::to_array<Operation>({
    {"GetItem", Verb::get},
    {"Query", Verb::query},
    {"Scan", Verb::scan},
    {"SearchVectors", Verb::search},
    {"PutItem", Verb::put},
    {"UpdateItem", Verb::update},
    {"DeleteItem", Verb::remove},
    {"ConditionCheck", Verb::check},
    {"PartiQLSelect", Verb::query},
    {"PartiQLInsert", Verb::put},
    {"PartiQLUpdate", Verb::update},
    {"PartiQLDelete", Verb::remove},
    {"BatchGetItem", Verb::get, "GetItem"},
    {"BatchWriteItem", Verb::put, "PutItem, DeleteItem"},
    {"BatchExecuteStatement", Verb::put, k_statements},
    {"TransactGetItems", Verb::get, "GetItem", true},
    {"TransactWriteItems", Verb::put, "PutItem, UpdateItem, DeleteItem, ConditionCheck", true},
    {"ExecuteTransaction", Verb::put, k_statements, true},
});

const Operation* read_operation(Fields& fields) {
  fields.require("op", "GetItem");
  const auto name = fields.word("op");
  return name ? &*std::ranges::find(k_operations, *name, &Operation::name) : nullptr;
}

// Finds tables and item types by name, without a search through all of them for each pattern.
class Names {
public:
  explicit Names(const Workload& workload) : m_workload(workload) {
    for (int t = 0; t < std::ssize(workload.tables); ++t) {
      const Table& table = workload.tables[t];
      m_tables.emplace(table.name, t);
      for (int i = 0; i < std::ssize(table.items); ++i) m_types[table.items[i].name].emplace(t, i);
    }
  }

  int table(const Node& name) const {
    const auto found = m_tables.find(parse_text(name));
    if (found != m_tables.end()) return found->second;
    throw InputError(name.at, "there is no table " + quote(name.text),
                     suggest(name.text, names_of(m_workload.tables)));
  }

  // The table and the type's place in it.
  std::pair<int, int> type(const Node& name, std::optional<int> table) const {
    const auto found = m_types.find(parse_text(name));
    if (found == m_types.end() || (table && !found->second.contains(*table))) {
      std::vector<std::string> valid;
      for (const auto& [type, homes] : m_types) {
        if (!table || homes.contains(*table)) valid.push_back(type);
      }
      std::ranges::sort(valid);
      throw InputError(name.at, "there is no item type " + quote(name.text) + (table ? " in that table" : ""),
                       suggest(name.text, valid));
    }
    if (table) return {*table, found->second.at(*table)};
    if (found->second.size() == 1) return *found->second.begin();
    throw InputError(name.at, "several tables have an item type " + quote(name.text),
                     "add table: " + m_workload.tables[found->second.begin()->first].name);
  }

private:
  const Workload& m_workload;
  std::unordered_map<std::string, int> m_tables;
  std::unordered_map<std::string, std::map<int, int>> m_types;
};

Distribution parse_item_count(const Node& node) {
  if (!node.is_map()) return whole_numbers_around(parse_count(node));
  return read_shares(node, [](const Node& count) -> double { return WholeNumber{}(count); });
}

// Reads one action. A key that it lacks may stand on the pattern, for all of its actions.
class ActionReader {
public:
  ActionReader(Fields& own, Fields& pattern, const Operation& call, const Names& names,
               const Reading& reading)
      : m_own(own), m_pattern(pattern), m_call(call), m_names(names), m_reading(reading) {}

  // One action for each table that its items are in. Throws InputError when those cannot be told.
  std::vector<Action> read(const Operation& operation) {
    Action action{.verb = operation.verb, .at = m_own.at()};
    if (m_call.is_group() && action.verb == Verb::query) action.verb = Verb::get;
    const bool names_items = m_own.has("item") || m_own.has("items");
    if (operation.name == "PartiQLSelect" && !m_call.is_group() && !names_items) action.verb = Verb::scan;
    if (is_write(action.verb)) {
      read_write_keys(action);
    } else {
      read_read_keys(action);
    }

    std::vector<Action> actions;
    for (auto& [table, items] : items_by_table(action.verb)) {
      action.table = table;
      action.items = std::move(items);
      if (action.verb != Verb::get && !is_write(action.verb))
        action.target = read_index(m_reading.workload.tables[table]);
      actions.push_back(action);
    }
    if (actions.size() > 1 && !m_call.is_group()) {
      throw InputError(action.at,
                       fmt::format("{} reaches one table, and these items are in several", m_call.name),
                       "write a pattern for each");
    }
    return actions;
  }

private:
  Fields& holder(std::string_view key) { return m_own.has(key) ? m_own : m_pattern; }
  std::optional<Share> share(std::string_view key) { return holder(key).read(key, parse_share); }

  void read_read_keys(Action& action) {
    if (action.verb == Verb::search) {
      m_own.require("searched", "50KB (from the VectorSearchRequestBytes of real searches)");
      action.searched = m_own.read("searched", parse_size).value_or(Bytes{});
      return;
    }
    const auto consistency = holder("consistency").word("consistency");
    action.strong = consistency == "strong" || m_call.transactional;
    if (m_call.transactional && consistency == "eventual") {
      holder("consistency").error("consistency", "a transaction's reads are always strong", "remove it");
    }
    if (!consistency && !m_call.transactional)
      m_reading.assume("Reads are eventually consistent unless they say otherwise.");
    action.cache_hits = share("cache_hits");
    action.misses = action.verb == Verb::scan ? Share() : share("misses").value_or(Share());
    if (action.verb == Verb::get) return;
    action.returned = share("returned").value_or(Share(1));
    action.fetch = m_own.read("fetch", parse_flag).value_or(false);
    if (action.verb == Verb::scan) action.segments = m_own.read("segments", WholeNumber{1, 1e6}).value_or(1);
  }

  void read_write_keys(Action& action) {
    const auto size = [&](std::string_view key) {
      return holder(key).read(key, [&](const Node& node) { return read_item_size(node, m_reading); });
    };
    // A transaction's own share is laid on its actions afterwards, and a batch takes no conditions.
    if (m_call.name != "BatchWriteItem") {
      Fields& fields = m_call.transactional ? m_own : holder("condition_failures");
      action.condition_failures = fields.read("condition_failures", parse_share).value_or(Share());
    }
    action.size_before = size("size_before");
    if (action.verb != Verb::put || action.condition_failures > 0)
      action.misses = share("misses").value_or(Share());
    if (action.verb != Verb::put && action.verb != Verb::update) return;
    action.size_after = size("size_after");
    action.changes_known =
        holder("changes").has("changes") || holder("adds").has("adds") || holder("removes").has("removes");
    action.changes = holder("changes").names("changes");
    action.adds = holder("adds").names("adds");
    action.removes = holder("removes").names("removes");
    if (action.verb != Verb::put) return;
    const std::optional<Share> overwrites = share("overwrites");
    const bool speaks_of_old_item = action.size_before || action.changes_known;
    action.overwrites = overwrites.value_or(Share(speaks_of_old_item ? 1 : 0));
    if (!overwrites) {
      m_reading.assume(speaks_of_old_item
                           ? "A put that gives size_before, changes, adds or removes always replaces an item."
                           : "Puts insert new items unless `overwrites` says otherwise.");
    }
  }

  int read_index(const Table& table) {
    const Node* name = m_own.get("index");
    if (!name) return 0;
    const auto found = std::ranges::find(table.indexes, parse_text(*name), &Index::name);
    if (found != table.indexes.end()) return static_cast<int>(found - table.indexes.begin()) + 1;
    throw InputError(name->at, fmt::format("{} has no index {}", table.name, quote(name->text)),
                     suggest(name->text, names_of(table.indexes)));
  }

  int implied_table() {
    const std::vector<Table>& tables = m_reading.workload.tables;
    if (tables.size() == 1) return 0;
    const auto has_index = [&](const Table& table) {
      return std::ranges::contains(table.indexes, m_own.node()["index"].text, &Index::name);
    };
    if (std::ranges::count_if(tables, has_index) == 1)
      return static_cast<int>(std::ranges::find_if(tables, has_index) - tables.begin());
    throw InputError(m_own.at(), "it is not clear which table this uses", "add item: TYPE, or table: NAME");
  }

  std::map<int, std::vector<ItemCount>> items_by_table(Verb verb) {
    std::optional<int> table;
    if (const Node* name = holder("table").get("table")) table = m_names.table(*name);
    std::map<int, std::vector<ItemCount>> items;
    if (verb == Verb::search) return {{table ? *table : implied_table(), {}}};
    if (const Node* item = m_own.get("item")) {
      if (m_own.get("items")) throw InputError(item->at, "both item and items are given", "keep one of them");
      const auto [home, type] = m_names.type(*item, table);
      return {{home, {{type}}}};
    }
    for (const Node& entry : m_own.entries("items")) {
      const auto [home, type] = m_names.type(Node::scalar(entry.key, entry.key_at), table);
      items[home].push_back({type, parse_item_count(entry)});
    }
    if (!items.empty()) return items;
    const Node& given = m_own.node()["items"];
    if (given.is_map())
      throw InputError(given.at, "no item type is given", "write it like items: {order: 20}");
    if (m_own.has("item") || m_own.has("items")) return items;  // misspelt or misshapen, and reported
    const int home = table ? *table : implied_table();
    if (verb == Verb::scan) return {{home, {}}};
    const bool many = verb == Verb::query || (m_call.is_group() && &m_own == &m_pattern);
    if (many)
      throw InputError(m_own.at(), fmt::format("{} needs the number of items", m_call.name),
                       "add items: {TYPE: 20}");
    if (m_reading.workload.tables[home].items.size() == 1) return {{home, {{0}}}};
    throw InputError(m_own.at(), "it is not clear which item type this uses",
                     "add item: TYPE, naming one of the table's `items`");
  }

  Fields& m_own;
  Fields& m_pattern;
  const Operation& m_call;
  const Names& m_names;
  const Reading& m_reading;
};

void read_members(Fields& fields, const Operation& call, Pattern& pattern, const Names& names,
                  const Reading& reading) {
  for (const Node& entry : fields.list("actions")) {
    Fields own = reading.fields(entry, "action");
    const Operation* operation = read_operation(own);
    if (!operation) continue;
    const bool check_in_batch = operation->verb == Verb::check && !call.transactional;
    if (!call.members.contains(operation->name) || check_in_batch) {
      own.error("op", fmt::format("{} cannot hold {}", call.name, operation->name),
                fmt::format("use one of: {}", call.members));
      continue;
    }
    const bool read = reading.diagnostics.attempt([&] {
      for (Action& action : ActionReader(own, fields, call, names, reading).read(*operation))
        pattern.actions.push_back(std::move(action));
    });
    if (read) own.finish(fmt::format("{} in {}", operation->name, call.name));
  }
  if (fields.node()["actions"].children.empty())
    fields.error("actions", "no action is given", "list at least one");
}

// One failed condition cancels the whole transaction.
void share_failures(Fields& fields, Pattern& pattern, bool has_members) {
  double passes = has_members ? fields.read("condition_failures", parse_share).value_or(Share()).rest() : 1.0;
  for (const Action& action : pattern.actions) {
    passes *= action.condition_failures.rest();
    if (!has_members) break;
  }
  for (Action& action : pattern.actions) action.condition_failures = Share(1 - passes);
}

void read_actions(Fields& fields, const Operation& call, Pattern& pattern, const Names& names,
                  const Reading& reading) {
  const bool has_members = call.is_group() && fields.has("actions");
  if (has_members) {
    read_members(fields, call, pattern, names, reading);
  } else if (call.verb == Verb::check) {
    fields.error("op", "ConditionCheck stands only among a transaction's actions",
                 "use TransactWriteItems, with it under `actions`");
  } else {
    reading.diagnostics.attempt(
        [&] { pattern.actions = ActionReader(fields, fields, call, names, reading).read(call); });
  }
  if (call.transactional && call.verb == Verb::put) {
    share_failures(fields, pattern, has_members);
    pattern.replays = fields.read("replays", parse_factor).value_or(0);
  }
}

InputError misspelt_in_setting(const Node& pattern, const std::vector<std::string>& known) {
  const std::string near = nearest(pattern.key, known);
  return {pattern.key_at, fmt::format("there is no pattern {}, or it lacks its op", quote(pattern.key)),
          near.empty() ? "to add a pattern, give its op too" : suggest(near, known)};
}

Pattern read_pattern(const Node& node, bool is_called, const Names& names, const Reading& reading) {
  const std::size_t errors = reading.diagnostics.count();
  Fields fields(node, "pattern", reading.diagnostics, "action");
  Pattern pattern;
  const Operation* call = read_operation(fields);
  const bool is_recorded = fields.get("recorded") != nullptr;
  read_caller(fields, pattern, !is_called && !is_recorded, reading);
  pattern.fan_out_given = fields.has("fan_out");
  pattern.fan_out = fields.read("fan_out", parse_factor).value_or(1);
  pattern.retries = fields.read("retries", parse_factor).value_or(0);
  pattern.spread = read_spreads(fields, reading);
  if (!call) return pattern;
  pattern.op = call->name;
  pattern.transactional = call->transactional;
  pattern.grouped = call->is_group();
  const std::size_t errors_before_actions = reading.diagnostics.count();
  read_actions(fields, *call, pattern, names, reading);
  if (reading.diagnostics.count() > errors_before_actions || pattern.actions.empty()) return pattern;
  fields.finish(pattern.op);
  if (is_recorded) reading.diagnostics.attempt([&] { read_recorded(node, pattern, reading); });
  if (reading.diagnostics.count() == errors) validate_pattern(pattern, reading.workload, reading.diagnostics);
  return pattern;
}

}  // namespace

void read_patterns(std::span<const Node> nodes, std::span<const Node> journeys, const Reading& reading) {
  std::unordered_set<std::string_view> called;
  for (const Node& journey : journeys) {
    for (const Node& call : journey["calls"].children)
      called.insert(journey["calls"].is_map() ? call.key : call.text);
  }
  const Names names(reading.workload);
  reading.workload.patterns.reserve(nodes.size());
  for (const Node& node : nodes) {
    if (is_from_setting(node) && !node.find("op"))
      throw misspelt_in_setting(node, names_of(reading.workload.patterns));
    reading.workload.patterns.push_back(read_pattern(node, called.contains(node.key), names, reading));
  }
}

}  // namespace ddbcap
