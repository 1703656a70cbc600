#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "model/location.hpp"

namespace ddbcap {

// A YAML or JSON value that knows where it was written. Scalars keep their text: no number passes
// through a double on the way. Aliases and merge keys are already expanded.
struct Node {
  enum class Kind : char { null, scalar, list, map };

  Kind kind = Kind::null;
  bool quoted = false;  // a string for certain, whatever it looks like
  std::string key;      // in a map
  std::string text;
  std::vector<Node> children;
  Location at;
  Location key_at;

  static Node scalar(std::string text, Location at = {});
  static Node string(std::string text, Location at = {});
  static Node list(Location at = {});
  static Node map(Location at = {});

  bool is_null() const { return kind == Kind::null; }
  bool is_scalar() const { return kind == Kind::scalar; }
  bool is_list() const { return kind == Kind::list; }
  bool is_map() const { return kind == Kind::map; }

  // A map's entry, or nullptr. Linear: walk `children` where a map may be large.
  const Node* find(std::string_view name) const;
  Node* find(std::string_view name);

  // A map's entry, or a null node, so that look-ups chain.
  const Node& operator[](std::string_view name) const;

  Node& append(std::string name, Node value);  // the caller knows that the key is new
  Node& set(std::string name, Node value);
  Node& ensure_map(const std::string& name);  // the entry, made an empty map if it is not one
  void erase(std::string_view name);
};

// Equal content, wherever it was written and in whatever order of keys.
bool same_content(const Node& a, const Node& b);

// Where only parts of a file are read, its keys are checked by the reader, in those parts.
enum class KeyCheck { while_parsing, by_reader };

// Throws InputError where one map has a key twice.
void refuse_repeated_keys(const Node& map);

// Each throws InputError on bad syntax, a repeated key or input past a limit.
// A YAML tag such as `!Ref x` becomes the map {"!Ref": x}.
Node parse_yaml(const SourcePtr& file, KeyCheck check = KeyCheck::while_parsing);
Node parse_json(const SourcePtr& file, KeyCheck check = KeyCheck::while_parsing);

// Several JSON values one after another, as in JSON Lines or the pages of a CLI call.
void each_json_value(const SourcePtr& file, const std::function<void(Node)>& take);
std::vector<Node> parse_json_values(const SourcePtr& file);

// YAML, by the faster JSON parser where the text is JSON.
Node parse_document(const SourcePtr& file, KeyCheck check = KeyCheck::while_parsing);

// One line of flow YAML that parses back to the same content.
std::string to_flow_yaml(const Node& node);

}  // namespace ddbcap
