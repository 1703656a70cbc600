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

// As --set takes each. Only reports need these.
std::string to_path(const std::vector<std::string>& keys);
std::string to_setting(const Edit& edit);

struct Overrides {
  std::optional<std::string> region;
  std::optional<std::string> scale;
  std::vector<std::string> settings;
};

struct WorkloadFile {
  Node document;
  bool stands_in = false;  // the path is one that `init` takes, and this is what it would write
};

// Throws InputError.
WorkloadFile open_workload(const std::string& path, const Files& files, const Location& named_at = {});

// Lays the document over those that it extends. Paths in the result are relative to `path`.
Node resolve_extends(Node document, const std::string& path, const Files& files);

// Makes the file names in an edit to a workload that another names as `from` relative to that other.
void rebase_paths(Edit& edit, const std::string& from);

// An edit as it was written, in a --set or under a workload's `set`.
struct Setting {
  Edit edit;
  std::vector<Location> places;  // of each key

  // Whether it decides what `sources` bring, and so must come before they join.
  bool steers_sources() const;
};

// Each throws InputError.
Setting parse_setting(const std::string& text);
std::vector<Setting> read_settings(const Node& set);
// Removes the document's `set`, and gives its settings followed by those of the command line.
std::vector<Setting> take_settings(Node& document, std::vector<Setting> given);

void apply_setting(Node& document, const Setting& setting);
// The same as the --set that to_setting gives.
void apply_edit(Node& document, const Edit& edit);
void apply_region_and_scale(Node& document, const Overrides& overrides);

// Whether the value came from --set.
bool is_from_setting(const Node& node);

}  // namespace ddbcap
