#include "formats/recordings/recording.hpp"

#include <fmt/format.h>

#include <unordered_map>

#include "formats/recordings/cases.hpp"
#include "input/diagnostics.hpp"
#include "model/text.hpp"
#include "model/version.hpp"

namespace ddbcap::recording {
namespace {

void check_whole(const Node& root) {
  if (read_figure(root, "recording_version", 1) > k_recording_version) {
    throw InputError(root["recording_version"].at, "this recording was made by a newer ddbcap",
                     "upgrade ddbcap, or record it again");
  }
  for (const char* key : {"tables", "journeys", "patterns"}) {
    if (!root[key].is_map()) refuse_damaged(root, fmt::format("`{}` is missing", key));
    for (const Node& entry : root[key].children) {
      if (!entry.is_map()) refuse_damaged(entry, fmt::format("an entry of `{}` is not an object", key));
    }
  }
  if (!root["not_read"].is_list()) refuse_damaged(root, "`not_read` is missing");
  for (const Node& pattern : root["patterns"].children) {
    if (!pattern["uses"].is_map() || pattern["uses"].children.empty())
      refuse_damaged(pattern, "a pattern has no uses");
  }
}

// Counts add, and lists grow. What describes a table stays as the first file has it.
void merge(Node& into, Node more, bool is_table) {
  if (into.is_list() && !is_table) return into.children.append_range(more.children);
  if (!into.is_map() || !more.is_map()) return;
  std::unordered_map<std::string, std::size_t> places;
  for (const Node& entry : into.children) places.emplace(entry.key, places.size());
  for (Node& entry : more.children) {
    if (!places.contains(entry.key)) {
      into.children.push_back(std::move(entry));
      continue;
    }
    Node& own = into.children[places.at(entry.key)];
    if (!is_table && own.is_scalar() &&
        (own.key == "runs" || own.key == "calls" || own.key == "repeated_reads")) {
      own.text = show_exact(read_figure(into, own.key) + read_figure(more, own.key));
    } else if (!is_table && own.is_scalar() && own.key == "most_calls") {
      own.text = show_exact(std::max(read_figure(into, own.key), read_figure(more, own.key)));
    } else if (is_table && own.key == "key" && !same_content(own, entry)) {
      throw InputError(entry.at, fmt::format("{} has another key at {}", quote(into.key), show_place(own.at)),
                       "name recordings of one version of the tables");
    } else if (!is_table || own.key != "size") {
      merge(own, std::move(entry), is_table);
    }
  }
}

}  // namespace

void read_recording(const SourcePtr& file, Node& all) {
  Node root = parse_json(file);
  check_whole(root);
  if (all.is_null()) {
    all = std::move(root);
    return;
  }
  for (const std::string_view key : {"tables", "journeys", "patterns", "not_read"})
    merge(*all.find(key), std::move(*root.find(key)), key == "tables");
}

}  // namespace ddbcap::recording
