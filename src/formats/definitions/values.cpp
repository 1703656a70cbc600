#include "formats/definitions/values.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "input/quantity.hpp"
#include "model/text.hpp"

namespace ddbcap::import {
namespace {

// A marker is one of the first two, then its text, then the third.
constexpr char k_reason = '\x01';
constexpr char k_parameter = '\x02';
constexpr char k_end = '\x03';
constexpr std::string_view k_starts = "\x01\x02";

const Node k_absent;

bool passes_through(const Node& value) {
  return value.is_null() || is_unknown(value);
}

}  // namespace

Node unknown(std::string_view reason, const Location& at) {
  return Node::string(k_reason + std::string(reason) + k_end, at);
}

Node unknown_parameter(std::string_view name, const Location& at) {
  return Node::string(k_parameter + std::string(name) + k_end, at);
}

bool is_unknown(const Node& node) {
  return node.text.find_first_of(k_starts) != std::string::npos;
}

bool is_known_text(const Node& node) {
  return !node.text.empty() && !is_unknown(node);
}

const Node* find_unknown(const Node& tree) {
  if (is_unknown(tree)) return &tree;
  for (const Node& child : tree.children) {
    if (const Node* found = find_unknown(child)) return found;
  }
  return nullptr;
}

InputError unresolved(const Node& value, const std::string& what, const std::string& remedy) {
  const std::size_t start = value.text.find_first_of(k_starts);
  const std::string marked = value.text.substr(start + 1, value.text.find(k_end, start) - start - 1);
  if (value.text[start] == k_reason) {
    return {value.at, fmt::format("{} is not known: {}", what, marked),
            remedy.empty() ? "write the value itself in this file" : remedy};
  }
  return {value.at, fmt::format("{} is not known: the parameter {} has no value", what, quote(marked)),
          fmt::format("under a workload's `sources`, or after --set sources=, write this file as {{file: "
                      "PATH, parameters: {{{}: VALUE}}}}{}",
                      marked, remedy.empty() ? "" : "; or " + remedy)};
}

const Node& dig(const Node& map, std::initializer_list<std::string_view> path) {
  const Node* node = &map;
  for (const std::string_view name : path) {
    if (passes_through(*node)) break;
    if (!node->is_map()) {
      throw InputError(node->at, fmt::format("expected a map here, which may hold {}", name),
                       "check this value against the format's reference");
    }
    node = &(*node)[name];
  }
  return *node;
}

std::span<const Node> entries(const Node& list) {
  if (list.is_list() || passes_through(list)) return list.children;
  throw InputError(list.at, "expected a list here", "check this value against the format's reference");
}

Node as_flag(const Node& value) {
  if (passes_through(value)) return value;
  return Node::scalar(parse_flag(value) ? "true" : "false", value.at);
}

Node as_word(const Node& value, std::initializer_list<std::pair<std::string_view, std::string_view>> words) {
  if (passes_through(value)) return value;
  if (value.is_scalar() && value.text.empty()) return {};
  std::vector<std::string> valid;
  for (const auto& [theirs, ours] : words) {
    if (fold(theirs) == fold(value.text)) return Node::scalar(std::string(ours), value.at);
    valid.emplace_back(theirs);
  }
  throw InputError(value.at, "AWS does not accept this value", suggest(value.text, valid));
}

Node as_number(const Node& value, std::string_view unit) {
  if (passes_through(value)) return value;
  const std::optional<double> number = to_number(value.text);
  if (!number) throw InputError(value.at, "expected a number here", "write it in plain digits, such as 1000");
  return Node::scalar(show_exact(*number) + std::string(unit), value.at);
}

Node as_name(const Node& value) {
  if (value.is_list() || value.is_map()) throw InputError(value.at, "expected a name here", "write one name");
  return value.text.empty() ? Node() : Node::string(value.text, value.at);
}

bool is_true(const Node& value) {
  return fold(value.text) == "true";
}

const Node& first_given(const Node& value, const Node& otherwise) {
  return value.is_null() ? otherwise : value;
}

void Setting::give(const Node& value) {
  if (value.is_null()) return;
  Node& kept = m_values.emplace_back(value);
  kept.key_at = kept.at;
}

const Node& Setting::get(std::string_view what) const {
  const auto is_described = [](const Node& value) {
    return value.at.file && value.at.file->is_description();
  };
  const bool is_in_code = std::ranges::any_of(
      m_values, [&](const Node& value) { return !is_described(value) && find_unknown(value) == nullptr; });
  const Node* known = nullptr;
  for (const Node& value : m_values) {
    if (find_unknown(value) != nullptr || (is_in_code && is_described(value))) continue;
    if (known && !same_content(*known, value)) {
      throw InputError(value.at,
                       fmt::format("{} is {} here, but {} at {}", what, quote(to_flow_yaml(value)),
                                   quote(to_flow_yaml(*known)), show_place(known->at)),
                       "make the two agree, or take the older file out of sources");
    }
    if (!known) known = &value;
  }
  if (known) return *known;
  return given() ? m_values.front() : k_absent;
}

const Node& Setting::in_file(const SourcePtr& file) const {
  const auto found = std::ranges::find(m_values, file, [](const Node& value) { return value.at.file; });
  return found == m_values.end() ? k_absent : *found;
}

const Node& Setting::highest() const {
  const auto size = [](const Node& value) {
    return to_number(value.text.substr(0, value.text.find('B'))).value_or(-1);
  };
  return given() ? *std::ranges::max_element(m_values, {}, size) : k_absent;
}

}  // namespace ddbcap::import
