#include "formats/bills/manifests.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "input/diagnostics.hpp"
#include "input/node.hpp"

namespace ddbcap::bills {
namespace {

std::string folder_name(const std::string& path) {
  return std::filesystem::path(path).parent_path().filename().string();
}

// What stays of a part's key when it is downloaded, and perhaps unpacked.
std::string part_name(const std::string& path) {
  const std::string name = std::filesystem::path(path).filename().string();
  return folder_name(path) + "/" + name.substr(0, name.find(".csv"));
}

}  // namespace

bool is_manifest(const std::string& path) {
  return path.ends_with("Manifest.json");
}

std::set<std::string> follow_manifests(const std::vector<std::string>& paths, const Files& files) {
  std::set<std::string> parts;
  for (const std::string& path : paths) parts.insert(part_name(path));
  std::set<std::string> folders;
  for (const std::string& path : paths) {
    if (!is_manifest(path)) continue;
    const Node manifest = parse_json(files.text(path, Quoting::hidden));
    const std::vector<Node>& listed =
        manifest[manifest.find("dataFiles") ? "dataFiles" : "reportKeys"].children;
    const auto is_there = [&](const Node& key) { return parts.contains(part_name(key.text)); };
    if (std::ranges::none_of(listed, is_there)) continue;
    // Each delivery keeps a manifest of its own, in its folder. The one above it names the current delivery.
    const std::string folder = folder_name(listed.front().text);
    const bool is_of_one_delivery = folder == folder_name(path) && !folder.contains('=');
    if (!is_of_one_delivery) folders.insert(folder);
    if (const auto missing = std::ranges::find_if_not(listed, is_there); missing != listed.end())
      throw InputError(
          missing->at,
          fmt::format("the part {} of this delivery is missing", quote(part_name(missing->text))),
          "download the whole folder again");
  }
  return folders;
}

}  // namespace ddbcap::bills
