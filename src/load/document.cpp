#include "load/document.hpp"

#include <absl/strings/numbers.h>
#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <span>

#include "input/diagnostics.hpp"
#include "input/quantity.hpp"
#include "model/limits.hpp"

namespace ddbcap {
namespace {

constexpr const char* k_setting_source = "--set";

template <class Move>
void relocate(Node& node, const Move& move) {
  node.at = move(node.at);
  node.key_at = move(node.key_at);
  for (Node& child : node.children) relocate(child, move);
}

struct Step {
  std::string key;
  Location at;
};

// Splits `a."b.c"[0].d=value` into its keys, and gives where the path ends. No keys for a bad path.
std::pair<std::vector<Step>, std::size_t> split_path(const std::string& text, const SourcePtr& file) {
  std::vector<Step> steps{{"", {file, 0}}};
  bool quoted = false;
  std::size_t i = 0;
  for (; i < text.size() && (quoted || text[i] != '='); ++i) {
    if (quoted && text[i] == '\\' && i + 1 < text.size()) {
      steps.back().key += text[++i];
    } else if (text[i] == '"') {
      quoted = !quoted;
    } else if (!quoted && (text[i] == '.' || text[i] == '[')) {
      steps.push_back({"", {file, i + 1}});
    } else if (quoted || text[i] != ']') {
      steps.back().key += text[i];
    }
  }
  const bool blank = std::ranges::any_of(steps, [](const Step& step) { return step.key.empty(); });
  if (blank || static_cast<int>(steps.size()) > limit::k_nesting) steps.clear();
  return {std::move(steps), i};
}

Setting read_setting(const Node& entry) {
  const auto [steps, end] = split_path(entry.key, nullptr);
  if (steps.empty() || end < entry.key.size() || steps.front().key == "extends" ||
      steps.front().key == "set") {
    throw InputError(entry.key_at, quote(entry.key) + " is not the path of a key that can be set",
                     "write it like tables.orders.class: standard-ia; null deletes");
  }
  Setting setting{{{}, entry}, std::vector(steps.size(), entry.key_at)};
  for (const Step& step : steps) setting.edit.keys.push_back(step.key);
  return setting;
}

// A table's name may hold dots, so several steps may make one key that exists.
void join_dotted_name(const Node& map, std::vector<Step>& steps, std::size_t first) {
  if (map.find(steps[first].key)) return;
  std::string name = steps[first].key;
  for (std::size_t last = first + 1; last < steps.size(); ++last) {
    name += "." + steps[last].key;
    if (!map.find(name)) continue;
    steps[first].key = name;
    steps.erase(steps.begin() + first + 1, steps.begin() + last + 1);
    return;
  }
}

Node& list_entry(Node& list, const std::string& key, const Location& at) {
  std::size_t index = 0;
  if (absl::SimpleAtoi(key, &index) && index < list.children.size()) return list.children[index];
  for (Node& entry : list.children) {
    if (entry["name"].text == key) return entry;
  }
  throw InputError(at,
                   fmt::format("this list has {} entries and none is {}", list.children.size(), quote(key)),
                   "count from 0, or set the whole list");
}

void refuse_unknown_table(const Node& tables, const std::string& name, const Location& at) {
  if (tables.find(name)) return;
  std::vector<std::string> names;
  names.reserve(tables.children.size());
  for (const Node& table : tables.children) names.push_back(table.key);
  throw InputError(at, "there is no table " + quote(name), suggest(name, names));
}

void place_value(Node& document, std::vector<Step> steps, Node value, bool tables_are_known) {
  Node* parent = nullptr;
  Node* node = &document;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    const Location at = steps[i].at;
    join_dotted_name(*node, steps, i);
    const bool enters_table = i == 1 && steps[0].key == "tables" && steps.size() > 2;
    if (enters_table && tables_are_known) refuse_unknown_table(*node, steps[i].key, at);
    parent = node;
    if (node->is_list()) {
      node = &list_entry(*node, steps[i].key, at);
      continue;
    }
    if (!node->is_map())
      *node = Node{.kind = Node::Kind::map, .key = node->key, .at = at, .key_at = node->key_at};
    Node* found = node->find(steps[i].key);
    node = found ? found : &node->append(steps[i].key, Node{.at = at});
  }
  if (value.is_null()) {
    parent->children.erase(parent->children.begin() + (node - parent->children.data()));
    return;
  }
  value.key = node->key;
  value.key_at = node->key_at;
  *node = std::move(value);
}

}  // namespace

std::string to_path(const std::vector<std::string>& keys) {
  std::string path;
  for (const std::string& key : keys) {
    if (!path.empty()) path += '.';
    if (key.find_first_of(".=\"[]\\") == std::string::npos) {
      path += key;
      continue;
    }
    path += '"';
    for (const char c : key) path += c == '"' || c == '\\' ? std::string{'\\', c} : std::string{c};
    path += '"';
  }
  return path;
}

std::string to_setting(const Edit& edit) {
  return to_path(edit.keys) + "=" + to_flow_yaml(edit.value);
}

bool Setting::steers_sources() const {
  const std::vector<std::string>& keys = edit.keys;
  return keys.front() == "sources" || keys.front() == "region" || keys.back() == "source_name" ||
         keys.back() == "account";
}

Setting parse_setting(const std::string& text) {
  const Location origin = flag_location(k_setting_source, text);
  const auto [steps, end] = split_path(origin.file->text(), origin.file);
  if (steps.empty() || end + 1 >= text.size()) {
    throw InputError(origin, "--set takes KEY=VALUE",
                     "write it like --set tables.orders.class=standard-ia; null deletes");
  }
  if (steps.front().key == "extends")
    throw InputError(origin, "--set cannot change extends", "write it in the file");
  Setting setting{{{}, parse_yaml(decode(k_setting_source, text.substr(end + 1), Quoting::allowed))}};
  relocate(setting.edit.value,
           [&, start = end + 1](const Location& at) { return Location{origin.file, start + at.offset}; });
  for (const Step& step : steps) {
    setting.edit.keys.push_back(step.key);
    setting.places.push_back(step.at);
  }
  return setting;
}

std::vector<Setting> read_settings(const Node& set) {
  std::vector<Setting> settings;
  if (set.is_null()) return settings;
  for (const Node& map : set.is_list() ? std::span(set.children) : std::span(&set, 1)) {
    if (!map.is_map())
      throw InputError(map.at, "expected paths and values here",
                       "write it like tables.orders.class: standard-ia");
    for (const Node& entry : map.children) settings.push_back(read_setting(entry));
  }
  return settings;
}

std::vector<Setting> take_settings(Node& document, std::vector<Setting> given) {
  const auto changes_set = [](const Setting& setting) { return setting.edit.keys.front() == "set"; };
  for (const Setting& setting : given) {
    if (changes_set(setting)) apply_setting(document, setting);
  }
  std::erase_if(given, changes_set);
  std::vector<Setting> settings = read_settings(document["set"]);
  document.erase("set");
  std::ranges::move(given, std::back_inserter(settings));
  return settings;
}

void apply_setting(Node& document, const Setting& setting) {
  std::vector<Step> steps;
  steps.reserve(setting.places.size());
  for (const Location& at : setting.places) steps.push_back({setting.edit.keys[steps.size()], at});
  place_value(document, std::move(steps), setting.edit.value, !setting.steers_sources());
}

void apply_edit(Node& document, const Edit& edit) {
  static const Location origin = flag_location(k_setting_source, "");
  std::vector<Step> steps;
  steps.reserve(edit.keys.size());
  for (const std::string& key : edit.keys) steps.push_back({key, origin});
  Node value = edit.value;
  relocate(value, [](const Location&) { return origin; });
  place_value(document, std::move(steps), std::move(value), true);
}

void apply_region_and_scale(Node& document, const Overrides& overrides) {
  if (overrides.region) {
    document.set("region", Node::string(*overrides.region, flag_location("--region", *overrides.region)));
  }
  if (!overrides.scale) return;
  const Location at = flag_location("--scale", *overrides.scale);
  double factor = parse_factor(Node::scalar(*overrides.scale, at));
  if (document["scale"].is_null()) document.ensure_map("scale");
  Node& scale = *document.find("scale");
  if (!scale["traffic"].is_null()) factor *= parse_factor(scale["traffic"]);
  if (scale.is_map()) scale.set("traffic", Node::scalar(fmt::format("{}", factor), at));
}

bool is_from_setting(const Node& node) {
  return node.at.path() == k_setting_source;
}

}  // namespace ddbcap
