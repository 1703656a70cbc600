#include "load/unlisted_files.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "formats/definitions/cdk_app.hpp"
#include "formats/definitions/template.hpp"
#include "input/folders.hpp"
#include "load/source_files.hpp"
#include "model/random.hpp"

namespace ddbcap {
namespace {

Unread unlisted_stack(const std::string& path, const std::string& digest) {
  Unread unread = unread_file(
      path, "This stack lies beside those that are listed, and holds resources of DynamoDB.",
      "List it under `sources`, or name the whole folder. If it is another workload's, waive this.");
  unread.target = unread.target.substr(0, unread.target.find(".template.json"));
  unread.digest = digest;
  return unread;
}

// Of the resources alone that bear on DynamoDB, since a stack's other assets change with every build.
std::string digest_of(const std::string& path, std::string text) {
  std::uint64_t hash = stable_hash(text);
  succeeds([&] {
    const Node root = parse_json(to_source_file(path, {std::move(text), true}, Quoting::hidden));
    hash = stable_hash("");
    for (const char* section : {"Conditions", "Mappings", "Parameters"})
      hash = stable_hash(to_flow_yaml(root[section]), hash);
    for (const Node& resource : root["Resources"].children) {
      const std::string& type = resource["Type"].text;
      const bool is_part = import::bears_on_dynamodb(type) && !type.ends_with("::Stack");
      if (is_part || type.starts_with("AWS::ApplicationAutoScaling"))
        hash = stable_hash(to_flow_yaml(resource), hash);
    }
  });
  return fmt::format("{:016x}", hash);
}

}  // namespace

std::vector<Unread> unlisted_cdk_stacks(const std::vector<std::string>& listed,
                                        const std::set<std::string>& read, const Files& files) {
  std::vector<Unread> unread;
  std::set<std::string> folders;
  for (const std::string& one : listed) {
    if (!one.ends_with(".template.json") || !folders.insert(relative_to(one, ".")).second) continue;
    for (const std::string& path : import::cdk_templates_beside(one, files)) {
      if (read.contains(path)) continue;
      std::string text = to_utf8(files.bytes(path)).text;
      if (import::names_a_billed_resource(text))
        unread.push_back(unlisted_stack(path, digest_of(path, std::move(text))));
    }
  }
  return unread;
}

std::vector<Unread> stacks_added_beside(const std::set<std::string>& read, const Files& files,
                                        const Files& earlier) {
  std::set<std::string> folders;
  for (const std::string& path : read) {
    if (path != "-" && earlier.may_read(path)) folders.insert(relative_to(path, "."));
  }
  std::vector<Unread> unread;
  for (const std::string& folder : folders) {
    const std::vector<std::string> known = earlier.list(folder).value_or(std::vector<std::string>());
    for (const std::string& name : files.list(folder).value_or(std::vector<std::string>())) {
      const std::string path = path_in(folder, name);
      if (known.empty() || !may_be_input(name) || name.ends_with(".template.json") || read.contains(path) ||
          std::ranges::binary_search(known, name))
        continue;
      const std::string text = to_utf8(files.bytes(path)).text;
      const FileKind kind = kind_of(path, text);
      if ((kind == FileKind::cloudformation || kind == FileKind::serverless) &&
          import::names_a_billed_resource(text))
        unread.push_back(unlisted_stack(path, ""));
    }
  }
  return unread;
}

std::vector<Unread> sources_dropped(const std::set<std::string>& read_before,
                                    const std::set<std::string>& read, const Files& files,
                                    const Files& earlier) {
  std::vector<Unread> unread;
  for (const std::string& path : read_before) {
    const std::optional<std::string> bytes = read.contains(path) ? std::nullopt : files.read(path);
    if (!bytes || !import::names_a_billed_resource(to_utf8(*bytes).text)) continue;
    if (!earlier.is_plan_to_undo(path) && bytes == earlier.read(path)) continue;
    unread.push_back(unread_file(path,
                                 "The base reads this file. The change edits it, and no longer reads it.",
                                 "List it under `sources` again, or delete it."));
  }
  return unread;
}

}  // namespace ddbcap
