#include "input/tree_builder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

#include "input/diagnostics.hpp"
#include "model/limits.hpp"
#include "model/text.hpp"

namespace ddbcap {
namespace {

// Inside {}, YAML reads `count: 1,000,000` as count: 1 and two keys named 000.
void refuse_split_number(const Node& map) {
  for (const Node& entry : map.children) {
    const Location& at = entry.key_at;
    const bool three_digits = entry.key.size() >= 3 && entry.key.find_first_not_of("0123456789") >= 3;
    if (!three_digits || !at.file || at.offset < 2) continue;
    const std::string& text = at.file->text();
    const bool follows_digit =
        text[at.offset - 1] == ',' && text[at.offset - 2] >= '0' && text[at.offset - 2] <= '9';
    if (follows_digit && entry.is_null()) {
      throw InputError(at, "inside {} YAML splits this number at the comma",
                       "write it as 1_000_000 or 1M, or put it in quotes");
    }
  }
}

}  // namespace

void refuse_repeated_keys(const Node& map) {
  constexpr std::size_t k_scanned = 16;
  Diagnostics diagnostics;
  std::unordered_set<std::string_view> seen;
  for (const Node& entry : map.children) {
    const bool repeated =
        map.children.size() <= k_scanned ? map.find(entry.key) != &entry : !seen.insert(entry.key).second;
    if (!repeated || !map.is_map()) continue;
    diagnostics.add(
        entry.key_at,
        fmt::format("repeated key{}, first given on line {}",
                    entry.key_at.file && entry.key_at.file->quotable() ? " " + quote(entry.key) : "",
                    map[entry.key].key_at.line()),
        "keep one of the two");
  }
  diagnostics.throw_if_any();
}

void refuse_nesting(const Location& at) {
  throw InputError(at, fmt::format("nested deeper than the limit of {} levels", limit::k_nesting),
                   "flatten the document");
}

void TreeBuilder::open(Node container) {
  if (depth() >= limit::k_nesting) refuse_nesting(container.at);
  m_open.push_back({std::move(container)});
}

Node TreeBuilder::close() {
  Node container = std::move(m_open.back().container);
  m_open.pop_back();
  if (container.is_map() && m_check == KeyCheck::while_parsing) {
    refuse_split_number(container);
    refuse_repeated_keys(container);
  }
  return container;
}

bool TreeBuilder::expects_key() const {
  return !m_open.empty() && m_open.back().container.is_map() && !m_open.back().has_key;
}

const Location* TreeBuilder::pending_key() const {
  return !m_open.empty() && m_open.back().has_key ? &m_open.back().key.at : nullptr;
}

void TreeBuilder::add(Node node) {
  if (m_open.empty()) {
    m_root = std::move(node);
    return;
  }
  Open& parent = m_open.back();
  if (expects_key()) {
    if (!node.is_scalar() && m_check == KeyCheck::while_parsing)
      throw InputError(node.at, "a key must be a name", "write `name: value`");
    parent.key = std::move(node);
    parent.has_key = true;
    return;
  }
  if (++m_values > limit::k_values) {
    throw InputError(node.at, fmt::format("more than the limit of {} values", show_number(limit::k_values)),
                     "split the file");
  }
  node.key = std::move(parent.key.text);
  node.key_at = std::move(parent.key.at);
  parent.has_key = false;
  parent.container.children.push_back(std::move(node));
}

Node TreeBuilder::finish() {
  return std::move(m_root);
}

}  // namespace ddbcap
