#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "input/files.hpp"
#include "input/node.hpp"

// The workload as a tree, before it is read: `extends`, and what the command line changes.
namespace ddbcap {

// One --set: the keys that lead to a value, and the value as YAML.
struct Setting {
  std::vector<std::string> keys;
  std::string value;

  std::string text() const;  // as --set takes it
};

struct Overrides {
  std::optional<std::string> region;
  std::optional<std::string> scale;
  std::vector<std::string> settings;
};

// Lays the document over those that it extends. Paths in the result are relative to `path`.
Node resolve_extends(Node document, const std::string& path, const Files& files);

// Whether a --set decides what `sources` bring, and so must come before they join.
bool steers_sources(const std::string& setting);

void apply_setting(Node& document, const std::string& setting);
void apply_region_and_scale(Node& document, const Overrides& overrides);

// Whether the value came from --set.
bool is_from_setting(const Node& node);

}  // namespace ddbcap
