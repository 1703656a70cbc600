#include "load/join_table.hpp"

#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "input/clock.hpp"
#include "input/quantity.hpp"
#include "model/text.hpp"

namespace ddbcap {
namespace {

using import::find_unknown;
using import::is_unknown;

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::contains(words, word);
}

std::string scalar_meaning(const std::string& key, const Node& value) {
  std::string word = fold(value.text);
  if (is_one_of(word, {"none", "proposed", "forever", "throttledkeys"}) ||
      is_one_of(key, {"mode", "class", "type", "projection", "replica_consistency"})) {
    return word;
  }
  if (key == "target") return show_exact(round_half_up(parse_share(value), 9));
  if (key == "size") return show_exact(parse_size(value).value);
  if (key == "at" && !word.starts_with("day")) return std::to_string(parse_date_time(value));
  if (key == "timezone") return word == "etc/utc" ? "utc" : word;
  if (key == "cron") return absl::StrJoin(absl::StrSplit(value.text, ' ', absl::SkipEmpty()), " ");
  if (is_one_of(key, {"read", "write", "min", "max", "initial", "count", "max_read", "max_write"})) {
    return show_exact(parse_count(value));
  }
  if (is_one_of(key, {"scale_in_cooldown", "scale_out_cooldown", "every", "keep", "cold_after"})) {
    return show_exact(parse_duration(value).count());
  }
  if (is_one_of(key, {"pitr", "kinesis", "stream", "contributor_insights", "disable_scale_in"})) {
    return parse_flag(value) ? "true" : "false";
  }
  return value.text;
}

// A text that is the same for every spelling of one value.
std::string meaning(const std::string& key, const Node& value) {
  if (key == "sample") return to_flow_yaml(value);
  if (value.is_scalar()) return scalar_meaning(key, value);
  std::vector<std::string> parts;
  for (const Node& child : value.children) {
    const std::string part = value.is_map() ? child.key + "=" + meaning(child.key, child)
                                            : meaning(child.is_scalar() ? "" : key, child);
    if (part != "timezone=utc" && part != "keep=forever") parts.push_back(part);
  }
  if (key != "partition" && key != "sort") std::ranges::sort(parts);
  return absl::StrJoin(parts, value.is_map() ? "\t" : "\n");
}

// `on-demand` is {mode: on-demand}, and `read` or `write` implies the mode.
void spell_out_capacity(Node& capacity) {
  if (fold(capacity.text) == "ondemand") {
    Node mode = Node::scalar("on-demand", capacity.at);
    capacity.kind = Node::Kind::map;
    capacity.text.clear();
    capacity.append("mode", std::move(mode));
  }
  if (!capacity.find("mode") && (capacity.find("read") || capacity.find("write"))) {
    capacity.append("mode", Node::scalar("provisioned", capacity.at));
  }
}

class Joiner {
public:
  explicit Joiner(bool scaling_is_known) : m_scaling_is_known(scaling_is_known) {}

  void join_maps(Node& written, Node& sourced, const std::string& path) {
    for (Node& entry : sourced.children) {
      const std::string inner = path + "." + entry.key;
      Node* own = written.find(entry.key);
      if (!own || own->is_null()) {
        refuse_unknown(entry, inner);
        const std::string key = entry.key;
        written.set(key, std::move(entry));
      } else {
        m_diagnostics.attempt([&] { join_entry(*own, entry, inner, sourced.key); });
      }
    }
  }

  void finish() const { m_diagnostics.throw_if_any(); }

private:
  void join_entry(Node& written, Node& sourced, const std::string& path, const std::string& parent) {
    if (is_unknown(sourced) || (sourced.is_list() && find_unknown(sourced))) return;
    // Under these, keys are the user's own names.
    const std::string key =
        is_one_of(parent, {"key_types", "indexes", "items", "replicas"}) ? "" : sourced.key;
    if (key == "capacity") spell_out_capacity(written);
    if (key == "replicas") return join_replicas(written, sourced, path);
    if (key == "stream" && written.is_map() && sourced.text == "true") return;
    // A description shows the capacity of the moment, and not the auto scaling behind it.
    if (parent == "capacity" && written.is_map() && sourced.is_scalar() && !m_scaling_is_known) return;
    if (key == "capacity" && written.find("mode") != nullptr &&
        fold(written["mode"].text) != fold(sourced["mode"].text)) {
      throw conflict(written["mode"], sourced["mode"], path + ".mode");
    }
    if (parent == "items") refuse_second_size(written, sourced, path);
    if (written.is_map() && sourced.is_map()) return join_maps(written, sourced, path);
    const bool same = parent == "key_types"
                          ? fold(written.text) == fold(sourced.text)
                          : !find_unknown(sourced) && meaning(key, written) == meaning(key, sourced);
    if (!same) throw conflict(written, sourced, path);
  }

  void join_replicas(Node& written, Node& sourced, const std::string& path) {
    std::set<std::string> named;
    if (written.is_scalar()) named.insert(written.text);
    for (const Node& entry : written.children) named.insert(written.is_map() ? entry.key : entry.text);
    // A map may add settings to some of the regions; a list must name them all.
    const bool whole = written.is_map() || named.size() == sourced.children.size();
    if (!whole ||
        !std::ranges::all_of(named, [&](const std::string& region) { return sourced.find(region); })) {
      Node regions = Node::list(sourced.at);
      for (const Node& entry : sourced.children) regions.children.push_back(Node::scalar(entry.key));
      throw conflict(written, regions, path);
    }
    if (!written.is_map())
      written = Node{.kind = Node::Kind::map, .key = written.key, .at = written.at, .key_at = written.key_at};
    join_maps(written, sourced, path);
  }

  static void refuse_second_size(const Node& written, const Node& sourced, const std::string& path) {
    for (const char* key : {"size", "attributes", "sample_file"}) {
      if (!written.find(key)) continue;
      throw InputError(
          written[key].at,
          fmt::format("{} is sized here, and by its sample items at {}", path, show_place(sourced.at)),
          "remove this size, or give this item type another name");
    }
  }

  static InputError conflict(const Node& written, const Node& sourced, const std::string& path) {
    const bool shown = sourced.key != "sample" && find_unknown(sourced) == nullptr;
    return {written.at,
            fmt::format("{} is {} here, but {} at {}", path, quote(to_flow_yaml(written)),
                        shown ? quote(to_flow_yaml(sourced)) : "otherwise", show_place(sourced.at)),
            "remove it here, or make the two agree; to try another value, use --set"};
  }

  void refuse_unknown(const Node& sourced, const std::string& path) {
    if (sourced.key == "sample" && sourced.is_list()) return;
    if (sourced.is_map()) {
      for (const Node& entry : sourced.children) refuse_unknown(entry, path + "." + entry.key);
    } else if (const Node* open = find_unknown(sourced)) {
      m_diagnostics.add(import::unresolved(*open, path, fmt::format("give {} in the workload", path)));
    }
  }

  bool m_scaling_is_known;
  Diagnostics m_diagnostics;
};

}  // namespace

void join_table(Node& written, import::TableDefinition& definition) {
  if (written["region"].is_scalar()) definition.prefer_home(written["region"].text);
  // The mode decides which of the sources' other settings count.
  if (is_unknown(definition.mode.get("the billing mode")) && written.find("capacity")) {
    spell_out_capacity(*written.find("capacity"));
    const Node& mode = written["capacity"]["mode"];
    if (mode.is_scalar()) {
      definition.mode.give(
          Node::scalar(fold(mode.text) == "ondemand" ? "on-demand" : "provisioned", mode.at));
    }
  }
  Node sourced = import::to_workload_table(definition);
  Joiner joiner(definition.declared);
  joiner.join_maps(written, sourced, "tables." + written.key);
  joiner.finish();
}

}  // namespace ddbcap
