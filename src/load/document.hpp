#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "input/files.hpp"
#include "input/node.hpp"

// The workload as a tree, before it is read: `extends`, and what the command line changes.
namespace ddbcap {

// A change to a workload: the keys that lead to a value, and the value. A null value deletes.
struct Edit {
  std::vector<std::string> keys;
  Node value;
};

// As --set takes it. Only reports need this.
std::string to_setting(const Edit& edit);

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
// The same as the --set that to_setting gives.
void apply_edit(Node& document, const Edit& edit);
void apply_region_and_scale(Node& document, const Overrides& overrides);

// Whether the value came from --set.
bool is_from_setting(const Node& node);

}  // namespace ddbcap
