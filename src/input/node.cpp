#include "input/node.hpp"

#include <algorithm>
#include <unordered_map>
#include <utility>

namespace ddbcap {

Node Node::scalar(std::string text, Location at) {
  return {.kind = Kind::scalar, .text = std::move(text), .at = std::move(at)};
}

Node Node::string(std::string text, Location at) {
  return {.kind = Kind::scalar, .quoted = true, .text = std::move(text), .at = std::move(at)};
}

Node Node::list(Location at) {
  return {.kind = Kind::list, .at = std::move(at)};
}

Node Node::map(Location at) {
  return {.kind = Kind::map, .at = std::move(at)};
}

const Node* Node::find(std::string_view name) const {
  if (!is_map()) return nullptr;
  const auto found = std::ranges::find(children, name, &Node::key);
  return found == children.end() ? nullptr : &*found;
}

Node* Node::find(std::string_view name) {
  return const_cast<Node*>(std::as_const(*this).find(name));
}

const Node& Node::operator[](std::string_view name) const {
  static const Node absent;
  const Node* found = find(name);
  return found ? *found : absent;
}

Node& Node::append(std::string name, Node value) {
  value.key = std::move(name);
  if (!value.key_at.file) value.key_at = value.at;
  return children.emplace_back(std::move(value));
}

Node& Node::set(std::string name, Node value) {
  Node* existing = find(name);
  if (!existing) return append(std::move(name), std::move(value));
  value.key = std::move(name);
  value.key_at = existing->key_at;
  return *existing = std::move(value);
}

Node& Node::ensure_map(const std::string& name) {
  Node* existing = find(name);
  return existing != nullptr && existing->is_map() ? *existing : set(name, map(at));
}

void Node::erase(std::string_view name) {
  std::erase_if(children, [&](const Node& child) { return child.key == name; });
}

bool same_content(const Node& a, const Node& b) {
  if (a.kind != b.kind || a.text != b.text || a.children.size() != b.children.size()) return false;
  if (!a.is_map()) return std::ranges::equal(a.children, b.children, same_content);
  std::unordered_map<std::string_view, const Node*> others;
  for (const Node& child : b.children) others.emplace(child.key, &child);
  return std::ranges::all_of(a.children, [&](const Node& child) {
    const auto other = others.find(child.key);
    return other != others.end() && same_content(child, *other->second);
  });
}

}  // namespace ddbcap
