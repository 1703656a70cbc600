#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>

#include <algorithm>

#include "formats/definitions/template.hpp"

namespace ddbcap::import {
namespace {

std::string alphanumeric(std::string text) {
  std::erase_if(text, [](char c) { return !absl::ascii_isalnum(c); });
  return text;
}

bool may_hold_tables(const Node& node) {
  if (bears_on_dynamodb(node.text) || node.text.starts_with("dynamodb:table:") ||
      node.text.starts_with("dynamodb:index:"))
    return true;
  return std::ranges::any_of(node.children, may_hold_tables);
}

}  // namespace

Node Template::expand_loops(const Node& node, Bindings& bindings) {
  const auto bound = [&](std::string text) {
    for (const auto& [identifier, value] : bindings) {
      if (!text.contains('{')) break;
      spend(static_cast<std::size_t>(std::ranges::count(text, '{')) * value.size(), node.at);
      text = absl::StrReplaceAll(text, {{absl::StrCat("${", identifier, "}"), value},
                                        {absl::StrCat("&{", identifier, "}"), alphanumeric(value)}});
    }
    return text;
  };
  if (!bindings.empty()) spend(sizeof(Node) + node.key.size() + node.text.size(), node.at);
  Node result{.kind = node.kind, .quoted = node.quoted, .text = bound(node.text), .at = node.at};
  if (function_called(node) == "Ref") {
    const auto binding =
        std::ranges::find(bindings, node.children.front().text, &Bindings::value_type::first);
    if (binding != bindings.end()) {
      spend(binding->second.size(), node.at);
      result = Node::string(binding->second, node.at);
    }
  }
  result.key = bound(node.key);
  result.key_at = node.key_at;
  if (result.is_scalar()) return result;
  for (const Node& child : node.children) {
    if (child.key.starts_with("Fn::ForEach::")) {
      expand_loop(child, bindings, result);
    } else {
      result.children.push_back(expand_loops(child, bindings));
    }
  }
  return result;
}

void Template::expand_loop(const Node& loop, Bindings& bindings, Node& into) {
  if (!loop.is_list() || loop.children.size() != 3 || !loop.children[2].is_map()) {
    if (!may_hold_tables(loop)) return;
    throw InputError(loop.at, "Fn::ForEach takes an identifier, a list and a map", "check its arguments");
  }
  const Node list = expand_loops(loop.children[1], bindings);
  const Node collection = may_hold_tables(loop) ? evaluate(list) : evaluate_if_sound(list);
  if (const Node* open = find_unknown(collection)) {
    if (may_hold_tables(loop)) throw unresolved(*open, "the list of this Fn::ForEach");
    return;
  }
  for (const Node& value : may_hold_tables(loop) ? entries(collection) : std::span(collection.children)) {
    bindings.emplace_back(loop.children[0].text, value.text);
    Node made = expand_loops(loop.children[2], bindings);
    std::ranges::move(made.children, std::back_inserter(into.children));
    bindings.pop_back();
  }
}

}  // namespace ddbcap::import
