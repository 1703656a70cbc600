#include "formats/recordings/cases.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <array>
#include <utility>

#include "input/diagnostics.hpp"
#include "input/quantity.hpp"

namespace ddbcap::recording {
namespace {

using Json = nlohmann::ordered_json;

// Each in the order of its enum.
constexpr std::array k_verbs{"get", "query", "scan", "search", "put", "update", "delete", "check"};
constexpr std::array k_kinds{"own", "fetch", "replay"};
constexpr std::array k_changes{"none", "enters", "leaves", "rewritten", "moved"};

template <class Enum, std::size_t Count>
Enum read_word(const Node& owner, const char* key, const std::array<const char*, Count>& words) {
  const auto found = std::ranges::find(words, owner[key].text);
  if (found == words.end()) refuse_damaged(owner, fmt::format("`{}` is not valid", key));
  return static_cast<Enum>(found - words.begin());
}

std::set<std::string> read_names(const Node& list) {
  std::set<std::string> names;
  for (const Node& name : list.children) names.insert(name.text);
  return names;
}

Case read_case(const Node& node) {
  Case one{.verb = read_word<Verb>(node, "do", k_verbs),
           .kind = node.find("as") ? read_word<Case::Kind>(node, "as", k_kinds) : Case::Kind::own,
           .table = node["table"].text,
           .index = node["index"].text,
           .strong = node["strong"].text == "true",
           .missing = node["missing"].text == "true",
           .failed = node["failed"].text == "true",
           .count = read_figure(node, "count", 1),
           .bytes = read_figure(node, "bytes"),
           .bytes_before = read_figure(node, "bytes_before"),
           .filtered = read_figure(node, "filtered"),
           .changes = read_names(node["changes"]),
           .adds = read_names(node["adds"]),
           .removes = read_names(node["removes"])};
  const bool is_range = one.verb == Verb::query || one.verb == Verb::scan;
  for (const Node& type : node["items"].children)
    one.items[type.key] = read_figure(node["items"], type.key, is_range ? 0 : 1);
  for (const Node& attribute : node["having"].children)
    one.having[attribute.key] = read_figure(node["having"], attribute.key);
  if (one.items.empty() || one.verb == Verb::search) refuse_damaged(node, "a case has no items");
  for (const Node& entry : node["entries"].children) {
    one.entries[entry.key] = {read_word<EntryChange>(entry, "change", k_changes),
                              read_figure(entry, "bytes_before"), read_figure(entry, "bytes")};
  }
  return one;
}

void put_figure(Json& object, const char* key, double figure) {
  if (figure != 0) object[key] = static_cast<std::int64_t>(figure);
}

Json json_of_case(const Case& one) {
  Json json{{"do", k_verbs[std::to_underlying(one.verb)]}};
  if (one.kind != Case::Kind::own) json["as"] = k_kinds[std::to_underlying(one.kind)];
  json["table"] = one.table;
  if (!one.index.empty()) json["index"] = one.index;
  if (one.strong) json["strong"] = true;
  if (one.missing) json["missing"] = true;
  if (one.failed) json["failed"] = true;
  put_figure(json, "count", one.count);
  for (const auto& [type, count] : one.items) json["items"][type] = static_cast<std::int64_t>(count);
  for (const auto& [attribute, count] : one.having)
    json["having"][attribute] = static_cast<std::int64_t>(count);
  put_figure(json, "bytes_before", one.bytes_before);
  put_figure(json, "bytes", one.bytes);
  put_figure(json, "filtered", one.filtered);
  if (!one.changes.empty()) json["changes"] = one.changes;
  if (!one.adds.empty()) json["adds"] = one.adds;
  if (!one.removes.empty()) json["removes"] = one.removes;
  for (const auto& [index, entry] : one.entries) {
    Json& written = json["entries"][index] = {{"change", k_changes[std::to_underlying(entry.change)]}};
    put_figure(written, "bytes_before", entry.bytes_before);
    put_figure(written, "bytes", entry.bytes);
  }
  return json;
}

}  // namespace

void Case::add(const Case& other) {
  count += other.count;
  for (const auto& [type, number] : other.items) items[type] += number;
  bytes += other.bytes;
  bytes_before += other.bytes_before;
  filtered += other.filtered;
  changes.insert_range(other.changes);
  adds.insert_range(other.adds);
  removes.insert_range(other.removes);
  for (const auto& [name, entry] : other.entries) {
    Entry& sum = entries[name];
    sum = {entry.change, sum.bytes_before + entry.bytes_before, sum.bytes + entry.bytes};
  }
}

void refuse_damaged(const Node& node, std::string_view what) {
  throw InputError(node.at, fmt::format("this recording is damaged: {}", what),
                   "record it again with `ddbcap record`");
}

double read_figure(const Node& owner, std::string_view key, double least) {
  const Node& node = owner[key];
  const double figure = node.is_null() ? 0 : to_number(node.text).value_or(-1);
  if (figure < least || figure > limit::k_number)
    refuse_damaged(node.is_null() ? owner : node, fmt::format("{} is missing or out of range", quote(key)));
  return figure;
}

Use read_use(const Node& node) {
  Use use{read_figure(node, "calls", 1), read_figure(node, "most_calls"), read_figure(node, "repeated_reads"),
          node["after_query"].text};
  for (const Node& one : node["cases"].children) use.cases.push_back(read_case(one));
  if (use.cases.empty()) refuse_damaged(node, "a pattern has no cases");
  return use;
}

Json json_of(const Use& use) {
  Json json = Json::object();
  put_figure(json, "calls", use.calls);
  if (use.most_calls > 1) put_figure(json, "most_calls", use.most_calls);
  put_figure(json, "repeated_reads", use.repeated_reads);
  if (!use.after_query.empty()) json["after_query"] = use.after_query;
  for (const Case& one : use.cases) json["cases"].push_back(json_of_case(one));
  return json;
}

}  // namespace ddbcap::recording
