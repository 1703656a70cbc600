#include "formats/definitions/cdk_paths.hpp"

#include <filesystem>

#include "input/diagnostics.hpp"
#include "input/node.hpp"

namespace ddbcap::import {
namespace {

Node json_if_there(const std::string& path, const Files& files) {
  Node root;
  Diagnostics().attempt([&] {
    if (std::optional<std::string> bytes = files.read(path))
      root = parse_json(decode(path, std::move(*bytes), Quoting::hidden));
  });
  return root;
}

void add_construct_paths(const Node& metadata, std::map<std::string, std::string>& paths) {
  for (const Node& construct : metadata.children) {
    if (!construct.key.starts_with('/')) continue;
    const std::string path = construct.key.substr(1);
    for (const Node& entry : construct.children) {
      if (entry["type"].text != "aws:cdk:logicalId") continue;
      // A nested stack may use the same id, further down.
      std::string& known = paths[entry["data"].text];
      if (known.empty() || path.size() < known.size()) known = path;
    }
  }
}

}  // namespace

std::map<std::string, std::string> cdk_paths_beside(const std::string& template_path, const Files& files) {
  constexpr std::string_view k_ending = ".template.json";
  std::map<std::string, std::string> paths;
  if (!template_path.ends_with(k_ending)) return paths;
  const std::string stack = template_path.substr(0, template_path.size() - k_ending.size());
  add_construct_paths(json_if_there(stack + ".metadata.json", files), paths);
  if (!paths.empty()) return paths;
  // Older versions keep the metadata in the manifest.
  const Node manifest = json_if_there(relative_to(template_path, "manifest.json"), files);
  const std::string name = std::filesystem::path(template_path).filename().string();
  for (const Node& artifact : manifest["artifacts"].children) {
    if (artifact["properties"]["templateFile"].text == name) add_construct_paths(artifact["metadata"], paths);
  }
  return paths;
}

}  // namespace ddbcap::import
