#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <span>
#include <unordered_map>

#include "formats/bills/read_bills.hpp"
#include "formats/role.hpp"
#include "input/diagnostics.hpp"
#include "load/document.hpp"
#include "load/fields.hpp"
#include "load/starter.hpp"
#include "model/limits.hpp"

namespace ddbcap {
namespace {

using Place = std::span<const std::string_view>;

// Adds the nodes at a place, where `node` itself stands at `keys`. A name with dots may be several keys.
void find_at(Node& node, std::span<const std::string> keys, Place place, std::set<Node*>& found) {
  if (place.empty()) {
    const auto leads_to_file = [](const std::string& key) {
      return key == "file" || absl::ascii_isdigit(key.front());
    };
    if (std::ranges::all_of(keys, leads_to_file)) found.insert(&node);
    return;
  }
  const bool is_name = place.front() == "*";
  if (keys.empty()) {
    for (Node& child : node.children) {
      if (is_name || child.key == place.front()) find_at(child, {}, place.subspan(1), found);
    }
  } else if (is_name || keys.front() == place.front()) {
    const std::size_t most = is_name && place.size() > 1 ? keys.size() : 1;
    for (std::size_t used = 1; used <= most; ++used)
      find_at(node, keys.subspan(used), place.subspan(1), found);
  }
}

void rebase_path(Node& node, const std::string& from) {
  if (node.is_scalar()) node.text = relative_to(from, node.text);
  for (Node& child : node.children) {
    if (node.is_list() || child.key == "file") rebase_path(child, from);
  }
}

// Makes the paths in a part of a document that another names as `from` relative to that other.
void rebase_part(Node& part, std::span<const std::string> keys, const std::string& from) {
  const std::vector<std::vector<std::string_view>> places = {
      {"sources"},
      {"pricing", "book"},
      {"traffic", "*", "file"},
      {"tables", "*", "measured", "*"},
      {"tables", "*", "indexes", "*", "measured", "*"},
      {"tables", "*", "items", "*", "sample_file"},
      {"tables", "*", "spread", "*", "file"},
      {"tables", "*", "items", "*", "spread", "*", "file"},
      {"patterns", "*", "spread", "*", "file"}};
  std::set<Node*> found;
  for (const auto& place : places) find_at(part, keys, place, found);
  for (Node* node : found) rebase_path(*node, from);
}

void merge(Node& base, Node over) {
  if (!base.is_map() || !over.is_map()) {
    base = std::move(over);
    return;
  }
  std::unordered_map<std::string, std::size_t> places;
  for (std::size_t i = 0; i < base.children.size(); ++i) places.emplace(base.children[i].key, i);
  for (Node& entry : over.children) {
    const auto place = places.find(entry.key);
    if (place == places.end()) {
      base.children.push_back(std::move(entry));
    } else {
      merge(base.children[place->second], std::move(entry));
    }
  }
  std::erase_if(base.children, [](const Node& entry) { return entry.is_null(); });
}

// Settings apply one after another, so those of two files are listed and not merged.
Node joined_settings(const Node& of_base, const std::string& from, const Node& own) {
  Node list = Node::list(of_base.at);
  const auto add = [&](const Setting& setting) {
    list.children.emplace_back(Node::map(list.at)).children.push_back(setting.edit.value);
  };
  for (Setting& setting : read_settings(of_base)) {
    rebase_paths(setting.edit, from);
    add(setting);
  }
  std::ranges::for_each(read_settings(own), add);
  return list;
}

Node resolve(Node document, const Files& files, std::vector<std::string> chain) {
  if (document["extends"].is_null()) return document;
  const Node named = document["extends"];
  const std::string path = relative_to(chain.back(), parse_text(named));
  if (std::ranges::contains(chain, path)) {
    throw InputError(named.at, quote(named.text) + " extends itself, directly or through others",
                     "break the cycle");
  }
  if (static_cast<int>(chain.size()) > limit::k_extends_depth) {
    throw InputError(named.at,
                     fmt::format("extends goes deeper than the limit of {} files", limit::k_extends_depth),
                     "merge some of them");
  }
  chain.push_back(path);
  Node base = resolve(open_workload(path, files, named.at).document, files, std::move(chain));
  if (!base.is_map())
    throw InputError(named.at, quote(named.text) + " is not a workload", "name a workload file");
  rebase_part(base, {}, named.text);
  if (base.find("set")) document.set("set", joined_settings(base["set"], named.text, document["set"]));
  base.erase("set");
  document.erase("extends");
  base.at = document.at;
  merge(base, std::move(document));
  return base;
}

}  // namespace

WorkloadFile open_workload(const std::string& path, const Files& files, const Location& named_at) {
  if (files.list(path) || holds_bill(path, files)) return {starter_document(path, files), true};
  const KnownFile file = open_as(Role::workload, files, path, named_at);
  if (file.kind != FileKind::workload) return {starter_document(path, files), true};
  return {parse_document(file.source)};
}

void rebase_paths(Edit& edit, const std::string& from) {
  rebase_part(edit.value, edit.keys, from);
}

Node resolve_extends(Node document, const std::string& path, const Files& files) {
  return resolve(std::move(document), files, {relative_to("", path)});
}

}  // namespace ddbcap
