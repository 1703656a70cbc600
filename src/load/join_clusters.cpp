#include "load/join_clusters.hpp"

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "input/quantity.hpp"

namespace ddbcap {
namespace {

using import::ClusterDefinition;

std::string plain_node_type(const Node& type) {
  const std::string name = absl::AsciiStrToLower(type.text);
  return name.starts_with("dax.") ? name.substr(4) : name;
}

// The table's settings in that region. Nullptr where it is not there.
Node* settings_in(Node& table, const std::string& region, const std::string& home) {
  if ((table["region"].is_scalar() ? table["region"].text : home) == region) return &table;
  return table["replicas"].is_map() ? table.find("replicas")->find(region) : nullptr;
}

bool is_cached(const Node& table, const Node& document) {
  return std::ranges::any_of(document["patterns"].children, [&](const Node& pattern) {
    if (!pattern.find("cache_hits")) return false;
    if (pattern.find("table")) return pattern["table"].text == table.key;
    const auto is_own = [&](const Node& type) { return table["items"].find(type.key) != nullptr; };
    return table["items"].find(pattern["item"].text) ||
           std::ranges::any_of(pattern["items"].children, is_own);
  });
}

// How much speaks for the cluster being this table's.
auto fit_of(const ClusterDefinition& cluster, const Node& table, const Node& settings, const Node& document) {
  return std::tuple(plain_node_type(settings["dax"]["node"]) == plain_node_type(cluster.node_type),
                    settings.find("dax") != nullptr, is_cached(table, document),
                    table["capacity"].at.file == cluster.at.file);
}

void give_setting(Node& dax, const char* key, const Node& value, const ClusterDefinition& cluster) {
  const std::string what = fmt::format("`{}` of the DAX cluster {}", key, quote(cluster.id));
  const Node& written = dax[key];
  const Node given = import::first_given(value, import::unknown("its file does not give it", cluster.at));
  if (import::is_unknown(given)) {
    if (written.is_null()) throw import::unresolved(given, what, "give the table's `dax` in the workload");
  } else if (written.is_null()) {
    dax.set(key, given);
  } else if (plain_node_type(written) != plain_node_type(given)) {
    throw InputError(written.at,
                     fmt::format("{} is {} here, but {} at {}", what, quote(written.text), quote(given.text),
                                 show_place(given.at)),
                     "remove it here, or make the two agree; to try another value, use --set");
  }
}

// A table has one `dax`, so a further cluster of the same nodes adds to it.
bool add_nodes(const ClusterDefinition& cluster, Node& dax) {
  constexpr double k_most_nodes = 11;
  const double nodes = to_number(dax["nodes"].text).value_or(k_most_nodes) +
                       to_number(cluster.nodes.text).value_or(k_most_nodes);
  if (plain_node_type(dax["node"]) != plain_node_type(cluster.node_type) || nodes > k_most_nodes)
    return false;
  dax.set("nodes", Node::scalar(fmt::format("{}", nodes), cluster.at));
  return true;
}

}  // namespace

void join_clusters(Node& document, import::Catalog& catalog) {
  const std::string& home = catalog.home_region();
  std::set<const Node*> taken;
  for (const ClusterDefinition& cluster : catalog.clusters()) {
    std::vector<std::pair<const Node*, Node*>> free;  // tables, with their settings in the region
    std::vector<Node*> served;
    for (Node& table : document.ensure_map("tables").children) {
      Node* settings = settings_in(table, cluster.region.empty() ? home : cluster.region, home);
      if (settings == nullptr || settings->is_scalar() || settings->is_list()) continue;
      if (taken.contains(settings)) {
        served.push_back(settings);
      } else {
        free.emplace_back(&table, settings);
      }
    }
    if (free.empty()) {
      if (std::ranges::any_of(served,
                              [&](Node* settings) { return add_nodes(cluster, *settings->find("dax")); }))
        continue;
      catalog.note_unread({cluster.id, "No table in its region is left to bill this DAX cluster with.",
                           "Add the table that it serves to the workload, or waive this.", cluster.at});
      continue;
    }
    const auto [table, settings] = std::ranges::max(
        free, {}, [&](const auto& one) { return fit_of(cluster, *one.first, *one.second, document); });
    if (free.size() > 1 && !settings->find("dax"))
      catalog.note("A DAX cluster names no table, so each is billed with one that has no `dax`",
                   cluster.id + " with " + table->key);
    settings->kind = Node::Kind::map;
    if (!(*settings)["dax"].is_map()) settings->set("dax", Node::map(cluster.at));
    give_setting(*settings->find("dax"), "node", cluster.node_type, cluster);
    give_setting(*settings->find("dax"), "nodes", cluster.nodes, cluster);
    taken.insert(settings);
  }
}

}  // namespace ddbcap
