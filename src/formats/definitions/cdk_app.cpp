#include "formats/definitions/cdk_app.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "input/folders.hpp"

namespace ddbcap::import {
namespace {

constexpr std::string_view k_template_ending = ".template.json";
constexpr std::string_view k_nested_ending = ".nested.template.json";
constexpr std::size_t k_hash_length = 8;  // at the end of the names that CDK makes

std::string file_name(const std::string& path) {
  return std::filesystem::path(path).filename().string();
}

std::string folder_of(const std::string& path) {
  return relative_to(path, ".");
}

std::string without_ending(const std::string& text, std::string_view ending) {
  return text.ends_with(ending) ? text.substr(0, text.size() - ending.size()) : text;
}

Node json_if_there(const std::string& path, const Files& files) {
  std::optional<std::string> bytes = files.read(path);
  return bytes ? parse_json(decode(path, std::move(*bytes), Quoting::hidden)) : Node();
}

void add_construct_paths(const Node& metadata, std::map<std::string, std::string>& paths) {
  for (const Node& construct : metadata.children) {
    if (!construct.key.starts_with('/')) continue;
    const std::string path = construct.key.substr(1);
    for (const Node& entry : construct.children) {
      if (entry["type"].text != "aws:cdk:logicalId") continue;
      // A nested stack may use the same id, further down.
      std::string& known = paths[entry["data"].text];
      if (known.empty() || path.size() <= known.size()) known = path;
    }
  }
}

// `source` names the template. The artifact is null where no manifest has it.
Stack stack_of_artifact(const Node& artifact, const Source& source) {
  Stack stack{source};
  add_construct_paths(artifact["metadata"], stack.cdk_paths);
  // No figure depends on these paths, so a fault in their file stops nothing.
  succeeds([&] {
    const std::string metadata = without_ending(source.path, k_template_ending) + ".metadata.json";
    add_construct_paths(json_if_there(metadata, *source.files), stack.cdk_paths);
  });
  if (artifact.is_null()) return stack;
  const Node& name = artifact["properties"]["stackName"];
  stack.pseudo_parameters.append("AWS::StackName", Node::string(name.is_scalar() ? name.text : artifact.key));
  const std::vector<std::string> parts = absl::StrSplit(artifact["environment"].text, '/');
  if (parts.size() != 4) return stack;
  if (parts[3] != "unknown-region") stack.source.region = parts[3];
  if (parts[2] != "unknown-account") {
    stack.id.account = parts[2];
    stack.pseudo_parameters.append("AWS::AccountId", Node::string(parts[2]));
  }
  return stack;
}

class AssemblyReader {
public:
  AssemblyReader(const Node& manifest, const Source& source, Catalog& catalog, int depth)
      : m_source(source), m_catalog(catalog), m_depth(depth) {
    for (const Node& artifact : manifest["artifacts"].children) m_waiting.emplace(artifact.key, &artifact);
    // What a stack imports is known once the stack that exports it is read.
    std::vector<std::pair<const Node*, bool>> open;
    for (const Node& artifact : manifest["artifacts"].children) {
      open.emplace_back(&artifact, false);
      while (!open.empty()) visit(open);
    }
  }

  void read() {
    Diagnostics diagnostics;
    for (const Node* artifact : m_ordered) {
      const std::string& type = (*artifact)["type"].text;
      if (type == "aws:cloudformation:stack") diagnostics.attempt([&] { read_artifact(*artifact); });
      if (type == "cdk:cloud-assembly") diagnostics.attempt([&] { read_stage(*artifact); });
    }
    diagnostics.throw_if_any();
  }

private:
  void visit(std::vector<std::pair<const Node*, bool>>& open) {
    const auto [artifact, is_due] = open.back();
    open.pop_back();
    if (is_due) return m_ordered.push_back(artifact);
    if (m_waiting.erase(artifact->key) == 0) return;
    open.emplace_back(artifact, true);
    for (const Node& name : (*artifact)["dependencies"].children) {
      if (m_waiting.contains(name.text)) open.emplace_back(m_waiting.at(name.text), false);
    }
  }

  // Null, and noted, where the file is missing.
  Node read_part(const Node& artifact, const std::string& name, Source& part) {
    part.path = relative_to(m_source.path, name);
    part.is_one_of_many = true;
    m_catalog.note_included(part.path);
    Node root = name.empty() ? Node() : json_if_there(part.path, *m_source.files);
    if (root.is_null()) {
      m_catalog.note_unread({artifact.key, "The manifest lists it, but its file is missing.",
                             "Run `cdk synth` again.", artifact.key_at});
    }
    return root;
  }

  void read_artifact(const Node& artifact) {
    Source part = m_source;
    const Node root = read_part(artifact, artifact["properties"]["templateFile"].text, part);
    if (!root.find("Resources")) return;
    Stack stack = stack_of_artifact(artifact, part);
    stack.id.name = artifact["displayName"].text.empty() ? artifact.key : artifact["displayName"].text;
    stack.id.is_apart = true;
    read_stack(root, stack, m_catalog);
  }

  void read_stage(const Node& artifact) {
    constexpr int k_deepest_stage = 8;
    Source part = m_source;
    const std::string& folder = artifact["properties"]["directoryName"].text;
    if (m_depth == k_deepest_stage || folder.empty() || folder.starts_with('.') || folder.contains('/'))
      throw InputError(artifact.key_at, "this stage names no folder of its own, or lies more than 8 deep",
                       "run `cdk synth` again");
    const Node manifest = read_part(artifact, path_in(folder, "manifest.json"), part);
    AssemblyReader(manifest, part, m_catalog, m_depth + 1).read();
  }

  const Source& m_source;
  Catalog& m_catalog;
  int m_depth;
  std::map<std::string, const Node*> m_waiting;
  std::vector<const Node*> m_ordered;
};

// CDK names the file after the stack and the construct, and the resource after the construct.
bool is_named_after(const std::string& file, const std::string& parent, const std::string& resource) {
  std::string start = without_ending(parent, k_template_ending);
  if (parent.ends_with(k_nested_ending))
    start.resize(start.size() - std::min(start.size(), k_hash_length + std::string_view(".nested").size()));
  std::erase_if(start, [](char c) { return !absl::ascii_isalnum(c); });
  const std::size_t end = resource.rfind("NestedStackResource");
  for (std::size_t at = resource.find("NestedStack"); at < end; at = resource.find("NestedStack", at + 1)) {
    const std::string name = start + resource.substr(0, at);
    if (file.starts_with(name) && file.size() == name.size() + k_hash_length + k_nested_ending.size())
      return true;
  }
  return false;
}

}  // namespace

Stack stack_of_template(const Source& source, Catalog& catalog) {
  Stack stack{source};
  if (source.files != nullptr && source.path.ends_with(k_template_ending)) {
    const auto [manifest, is_new] =
        catalog.shared().manifests.try_emplace(relative_to(source.path, "manifest.json"));
    if (is_new) manifest->second = json_if_there(manifest->first, *source.files);
    const auto& artifacts = manifest->second["artifacts"].children;
    const auto found = std::ranges::find(artifacts, file_name(source.path), [](const Node& artifact) {
      return artifact["properties"]["templateFile"].text;
    });
    stack = stack_of_artifact(found == artifacts.end() ? Node() : *found, source);
  }
  if (source.is_one_of_many) {
    const std::string name = file_name(source.path);
    stack.id.name = name.substr(0, name.find('.'));
    // SAM gives every application's template this name.
    if (stack.id.name == "template") stack.id.name = file_name(path_in(folder_of(source.path), "."));
  }
  return stack;
}

void read_cdk_assembly(const Node& manifest, const Source& source, Catalog& catalog) {
  if (!source.files) throw InputError(manifest.at, "a manifest needs the files beside it", "name its folder");
  AssemblyReader(manifest, source, catalog, 0).read();
}

std::string nested_cdk_template(const Node& resource, const std::string& url, const Source& parent) {
  if (const Node& asset = resource["Metadata"]["aws:asset:path"]; asset.is_scalar())
    return relative_to(parent.path, asset.text);
  if (!parent.path.ends_with(k_template_ending)) return "";
  const std::vector<std::string> names =
      parent.files->list(folder_of(parent.path)).value_or(std::vector<std::string>());
  // A stack's own list of assets is nearly always the one, so it goes first.
  std::vector<std::string> lists{without_ending(file_name(parent.path), k_template_ending) + ".assets.json"};
  std::ranges::copy_if(names, std::back_inserter(lists),
                       [](const std::string& name) { return name.ends_with(".assets.json"); });
  const std::string hash = without_ending(url.substr(url.rfind('/') + 1), ".json");
  for (const std::string& list : lists) {
    const Node assets = json_if_there(relative_to(parent.path, list), *parent.files);
    if (const Node& path = assets["files"][hash]["source"]["path"]; path.is_scalar())
      return relative_to(parent.path, path.text);
  }
  for (const std::string& name : names) {
    if (name.ends_with(k_nested_ending) && is_named_after(name, file_name(parent.path), resource.key))
      return relative_to(parent.path, name);
  }
  return "";
}

std::vector<std::string> cdk_templates_beside(const std::string& path, const Files& files) {
  std::vector<std::string> paths;
  if (!path.ends_with(k_template_ending)) return paths;
  const std::string top = path_in(folder_of(path), ".");
  each_folder(top, files, [&](const std::string& folder, const std::vector<std::string>& names) {
    if (folder != top && !file_name(folder).starts_with("assembly-")) return false;
    // The templates of stacks that are gone stay in the folder.
    const Node manifest = json_if_there(path_in(folder, "manifest.json"), files);
    std::set<std::string> current;
    for (const Node& artifact : manifest["artifacts"].children)
      current.insert(artifact["properties"]["templateFile"].text);
    for (const std::string& name : names) {
      const bool is_current = current.empty() || current.contains(name) || name.ends_with(k_nested_ending);
      if (name.ends_with(k_template_ending) && is_current) paths.push_back(path_in(folder, name));
    }
    return true;
  });
  return paths;
}

}  // namespace ddbcap::import
