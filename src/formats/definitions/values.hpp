#pragma once

#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "input/diagnostics.hpp"
#include "input/node.hpp"

// Values of source files, some of which are not known until deployment. An unknown value is a scalar whose
// text holds a marker, so it stays unknown inside a longer text, and two texts built alike stay equal.
namespace ddbcap::import {

// `reason` ends the sentence "X is not known: ...". It must hold nothing from the file but names.
Node unknown(std::string_view reason, const Location& at);
Node unknown_parameter(std::string_view name, const Location& at);
bool is_unknown(const Node& node);
bool is_known_text(const Node& node);        // a scalar that is neither unknown nor empty
const Node* find_unknown(const Node& tree);  // the first one, or nullptr

// Says why `what` is not known. `remedy` is offered beside the parameter, if a parameter would do.
InputError unresolved(const Node& value, const std::string& what, const std::string& remedy = "");

// An entry of nested maps. It is null where one is absent, and unknown where one is unknown.
const Node& dig(const Node& map, std::initializer_list<std::string_view> path);

// A list's entries: none if it is absent or unknown.
std::span<const Node> entries(const Node& list);

// Each gives the workload's spelling, and lets null and unknown values through.
Node as_flag(const Node& value);
Node as_word(const Node& value, std::initializer_list<std::pair<std::string_view, std::string_view>> words);
Node as_number(const Node& value, std::string_view unit = "");
Node as_name(const Node& value);  // null when empty

bool is_true(const Node& value);
const Node& first_given(const Node& value, const Node& otherwise);

// One setting, as each source file gave it. Files may differ on a setting that is never used.
class Setting {
public:
  void give(const Node& value);
  bool given() const { return !m_values.empty(); }
  // Code goes before a description. Throws InputError if two files of one kind differ.
  const Node& get(std::string_view what) const;
  const Node& highest() const;  // for figures that grow while the table runs
  const Node& in_file(const SourcePtr& file) const;

private:
  std::vector<Node> m_values;
};

}  // namespace ddbcap::import
