#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <unordered_map>
#include <utility>

#include "formats/role.hpp"
#include "input/diagnostics.hpp"
#include "load/document.hpp"
#include "load/fields.hpp"
#include "model/limits.hpp"

namespace ddbcap {
namespace {

void each_at(Node& node, std::span<const std::string_view> keys, const std::function<void(Node&)>& visit) {
  if (keys.empty()) return visit(node);
  for (Node& child : node.children) {
    if (keys.front() == "*" || child.key == keys.front()) each_at(child, keys.subspan(1), visit);
  }
}

void rebase_path(Node& node, const std::string& from) {
  if (node.is_scalar()) node.text = relative_to(from, node.text);
  for (Node& child : node.children) {
    if (node.is_list() || child.key == "file") rebase_path(child, from);
  }
}

// Makes the paths of a document that another names as `from` relative to that other.
void rebase_document(Node& document, const std::string& from) {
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
  for (const auto& keys : places) each_at(document, keys, [&](Node& node) { rebase_path(node, from); });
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
  if (std::ranges::find(chain, path) != chain.end()) {
    throw InputError(named.at, quote(named.text) + " extends itself, directly or through others",
                     "break the cycle");
  }
  if (static_cast<int>(chain.size()) > limit::k_extends_depth) {
    throw InputError(named.at,
                     fmt::format("extends goes deeper than the limit of {} files", limit::k_extends_depth),
                     "merge some of them");
  }
  chain.push_back(path);
  Node base =
      resolve(parse_document(open_as(Role::workload, files, path, named.at).source), files, std::move(chain));
  if (!base.is_map())
    throw InputError(named.at, quote(named.text) + " is not a workload", "name a workload file");
  rebase_document(base, named.text);
  if (base.find("set")) document.set("set", joined_settings(base["set"], named.text, document["set"]));
  base.erase("set");
  document.erase("extends");
  base.at = document.at;
  merge(base, std::move(document));
  return base;
}

}  // namespace

void rebase_paths(Edit& edit, const std::string& from) {
  // The value goes where it would stand in a document, in which an entry of `sources` is in a list.
  Node document = Node::map();
  Node* place = &document;
  for (const std::string& key : edit.keys) {
    if (place->key == "sources" && key != "file") place->kind = Node::Kind::list;
    place = &place->append(key, Node::map());
  }
  const std::string key = std::exchange(edit.value.key, place->key);
  *place = std::move(edit.value);
  rebase_document(document, from);
  edit.value = std::move(*place);
  edit.value.key = key;
}

Node resolve_extends(Node document, const std::string& path, const Files& files) {
  return resolve(std::move(document), files, {relative_to("", path)});
}

}  // namespace ddbcap
