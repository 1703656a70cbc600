#include <algorithm>
#include <array>
#include <tuple>
#include <utility>

#include "formats/recordings/cases.hpp"
#include "formats/recordings/recording.hpp"
#include "model/text.hpp"

namespace ddbcap::recording {
namespace {

// The cases that one action of a workload stands for.
struct ActionSum {
  Case all{.count = 0};
  double missing = 0;
  double failed = 0;
  double replaced = 0;
  bool fetches = false;
};

Node number_node(double value, const Location& at) {
  return Node::scalar(show_exact(round_half_up(value, 6)), at);
}

Node names_node(const std::set<std::string>& names, const std::set<std::string>& except, const Location& at) {
  Node list = Node::list(at);
  for (const std::string& name : names) {
    if (!except.contains(name)) list.children.push_back(Node::string(name, at));
  }
  return list;
}

void describe_read(const ActionSum& sum, double items, bool is_transaction, Node& action) {
  if (!is_transaction)
    action.append("consistency", Node::scalar(sum.all.strong ? "strong" : "eventual", action.at));
  if (sum.all.verb == Verb::get && sum.missing > 0)
    action.append("misses", number_node(sum.missing / sum.all.count, action.at));
  if (sum.all.filtered > 0) action.append("returned", number_node(1 - sum.all.filtered / items, action.at));
  if (sum.fetches) action.append("fetch", Node::scalar("true", action.at));
}

void describe_write(const ActionSum& sum, bool is_transaction, Node& action) {
  const Case& all = sum.all;
  const bool fails = sum.failed > 0 && !is_transaction;
  if (fails) action.append("condition_failures", number_node(sum.failed / all.count, action.at));
  if (sum.missing > 0 && all.verb != Verb::put)
    action.append("misses", number_node(sum.missing / all.count, action.at));
  if (all.verb == Verb::put)
    action.append("overwrites", number_node(sum.replaced / std::max(all.count - sum.failed, 1.0), action.at));
  if (sum.replaced == 0 || (all.verb != Verb::put && all.verb != Verb::update)) return;
  action.append("changes", names_node(all.changes, {}, action.at));
  if (!all.adds.empty()) action.append("adds", names_node(all.adds, {}, action.at));
  if (!all.removes.empty()) action.append("removes", names_node(all.removes, all.adds, action.at));
}

Node describe(const ActionSum& sum, double calls, bool is_transaction, const Location& at) {
  Node action = Node::map(at);
  action.append("table", Node::string(sum.all.table, at));
  if (!sum.all.index.empty()) action.append("index", Node::string(sum.all.index, at));
  double items = 0;
  Node counts = Node::map(at);
  for (const auto& [type, count] : sum.all.items) {
    counts.append(type, number_node(count / calls, at));
    items += count;
  }
  action.append("items", std::move(counts));
  is_write(sum.all.verb) ? describe_write(sum, is_transaction, action)
                         : describe_read(sum, items, is_transaction, action);
  return action;
}

const char* member_op(Verb verb) {
  constexpr std::array k_ops{"GetItem", "GetItem",    "GetItem",    "GetItem",
                             "PutItem", "UpdateItem", "DeleteItem", "ConditionCheck"};
  return k_ops[std::to_underlying(verb)];
}

}  // namespace

Node mean_call(const Node& pattern) {
  std::map<std::tuple<std::string, Verb, bool>, ActionSum> sums;
  double calls = 0;
  bool fetches = false;
  for (const Node& node : pattern["uses"].children) {
    const Use use = read_use(node);
    calls += use.calls;
    for (const Case& one : use.cases) {
      fetches |= one.kind == Case::Kind::fetch;
      if (one.kind != Case::Kind::own) continue;
      ActionSum& sum = sums[{one.table, one.verb, one.strong}];
      std::tie(sum.all.table, sum.all.index, sum.all.verb, sum.all.strong) =
          std::tie(one.table, one.index, one.verb, one.strong);
      sum.all.add(one);
      sum.missing += one.missing ? one.count : 0;
      sum.failed += one.failed ? one.count : 0;
      sum.replaced += one.missing || one.failed ? 0 : one.count;
    }
  }
  if (sums.empty()) refuse_damaged(pattern, "a pattern does nothing of its own");
  const std::string& op = pattern["op"].text;
  const bool is_transaction = op.contains("Transact");
  ActionSum& first = sums.begin()->second;
  first.fetches = fetches;

  Node call = Node::map(pattern.at);
  call.append("op", Node::scalar(op, pattern.at));
  const bool is_group = is_transaction || op.starts_with("Batch");
  if (!is_group || (sums.size() == 1 && op.contains("Get"))) {
    call.children.append_range(describe(first, calls, is_transaction, pattern.at).children);
    return call;
  }
  if (is_transaction && is_write(first.all.verb) && first.failed > 0)
    call.append("condition_failures", number_node(first.failed / first.all.count, pattern.at));
  Node& actions = call.append("actions", Node::list(pattern.at));
  for (const auto& [key, sum] : sums) {
    Node& action = actions.children.emplace_back(describe(sum, calls, is_transaction, pattern.at));
    action.append("op", Node::scalar(member_op(sum.all.verb), pattern.at));
  }
  return call;
}

bool is_describing_key(std::string_view key) {
  constexpr auto k_keys = std::to_array<std::string_view>(
      {"op", "table", "index", "item", "items", "actions", "changes", "adds", "removes", "overwrites",
       "size_before", "size_after", "condition_failures", "misses", "returned", "fetch", "segments"});
  return std::ranges::contains(k_keys, key);
}

Node describing_keys(const Node& pattern) {
  Node keys = Node::map(pattern.at);
  for (const Node& entry : pattern.children) {
    if (is_describing_key(entry.key) && !entry.is_null()) keys.children.push_back(entry);
  }
  return keys;
}

}  // namespace ddbcap::recording
