#include "load/starter.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "formats/observed.hpp"
#include "input/diagnostics.hpp"
#include "load/source_files.hpp"
#include "load/sources.hpp"
#include "model/parallel.hpp"

namespace ddbcap {
namespace {

void read_starter_sources(const std::vector<std::string>& paths, const Files& files, Starter& starter) {
  if (paths.empty()) return;
  Node document = Node::map();
  Node& sources = document.append("sources", Node::list());
  for (const std::string& path : paths) sources.children.push_back(Node::string(path));
  const Joined joined = join_sources(document, files, "");
  starter.notes = joined.assumptions;
  for (const Unread& one : joined.unread)
    starter.notes.push_back(fmt::format("{} is not read. {} {}", one.target, one.cause, one.remedy));
  std::set<std::string> regions;
  for (const Node& table : document["tables"].children) {
    StarterTable& entry = starter.tables[table.key];
    entry.has_source = true;
    if (!table["items"].children.empty()) entry.item = table["items"].children.front().key;
    for (const Node& index : table["indexes"].children) entry.indexes.insert(index.key);
    regions.insert(table["region"].text);
  }
  if (regions.size() == 1) starter.region = *regions.begin();
}

bool is_usable(const RawSeries& series) {
  return series.metric == Metric::consumed && series.dimension && series.values && !series.points.empty() &&
         (series.statistic.empty() || series.statistic == "Sum");
}

// A series' place, without its points: there may be a thousand files.
struct MeasuredTarget {
  std::string table;
  std::string index;
  Dimension dimension;
};

std::vector<MeasuredTarget> measured_in(const KnownFile& file) {
  Observed observed;
  observe(file, {}, observed);
  std::vector<MeasuredTarget> targets;
  for (const RawSeries& series : observed.series) {
    if (is_usable(series)) targets.push_back({series.table, series.index, *series.dimension});
  }
  return targets;
}

void wire_series(const std::vector<MeasuredTarget>& file, const std::string& path, Starter& starter) {
  bool used = false;
  for (const MeasuredTarget& series : file) {
    const bool only_table = series.table.empty() && starter.tables.size() == 1;
    if (series.table.empty() && !only_table) continue;
    StarterTable& table = only_table ? starter.tables.begin()->second : starter.tables[series.table];
    if (!series.index.empty() && table.has_source && !table.indexes.contains(series.index)) {
      starter.notes.push_back(
          fmt::format("{} measures the index {}, which no source defines.", path, series.index));
      continue;
    }
    std::string& slot = table.measured[series.index][series.dimension];
    if (slot.empty()) slot = path;
    used |= slot == path;
  }
  if (used) return;
  starter.notes.push_back(
      fmt::format("{} is not used: it shows no further table's consumed units. To use it, give a table "
                  "measured: {{read: {{file: {}, values: sum}}}}",
                  path, to_flow_yaml(Node::string(path))));
}

// What a path that `init` is given stands for.
struct StarterFiles {
  std::vector<std::string> sources;  // a folder of them stays a folder, so that what is added to it is read
  std::vector<std::string> series;
};

void sort_files(const std::string& path, const Files& files, StarterFiles& sorted) {
  FoundFiles found = find_files(path, Role::starter, files);
  if (!found.is_several) {
    const bool is_source = suits(open_as(Role::starter, files, path).kind, Role::source);
    return (is_source ? sorted.sources : sorted.series).push_back(path);
  }
  if (found.series.size() < found.paths.size()) sorted.sources.push_back(path);
  std::ranges::move(found.series, std::back_inserter(sorted.series));
}

Starter starter_of(const StarterFiles& sorted, const Files& files, const std::string& output_path) {
  std::vector<std::vector<MeasuredTarget>> targets(sorted.series.size());
  for_each_index(targets.size(), [&](std::size_t i) {
    targets[i] = measured_in(open_as(Role::starter, files, sorted.series[i]));
  });
  Starter starter;
  read_starter_sources(sorted.sources, files, starter);
  for (const std::string& path : sorted.sources) starter.sources.push_back(seen_from(output_path, path));
  for (std::size_t i = 0; i < targets.size(); ++i)
    wire_series(targets[i], seen_from(output_path, sorted.series[i]), starter);
  if (!starter.tables.empty()) return starter;
  if (sorted.series.empty()) throw defines_no_table({});
  throw InputError({}, "these series name no table",
                   "name the output of `aws dynamodb describe-table` beside them");
}

void add_measured(Node& owner, const ReadWrite<std::string>& paths) {
  for (const Dimension d : k_dimensions) {
    if (!paths[d].empty()) owner.ensure_map("measured").set(name_of(d), Node::string(paths[d], owner.at));
  }
}

}  // namespace

Starter gather_starter(const std::vector<std::string>& paths, const Files& files,
                       const std::string& output_path) {
  if (paths.empty()) return {};
  StarterFiles sorted;
  std::set<std::string> seen;
  Diagnostics diagnostics;
  for (const std::string& path : paths) {
    if (path == "-")
      throw InputError({}, "a workload cannot refer to standard input", "save it to a file, and name that");
    if (seen.insert(path).second) diagnostics.attempt([&] { sort_files(path, files, sorted); });
  }
  diagnostics.throw_if_any();
  return starter_of(sorted, files, output_path);
}

Node starter_document(const std::string& path, const Files& files) {
  StarterFiles sorted;
  sort_files(path, files, sorted);
  Node document = Node::map(start_of_file(path));
  const std::string name = path == "-" ? path : seen_from(path, path);
  if (!sorted.sources.empty()) document.append("sources", Node::string(name, document.at));
  document.ensure_map("budget").set("unit_increase", Node::scalar(k_starter_unit_increase, document.at));
  if (sorted.series.empty()) return document;
  if (path == "-")
    throw InputError({}, "a workload cannot refer to standard input", "save it to a file, and name that");
  const Starter starter = starter_of(sorted, files, path);
  Node& tables = document.ensure_map("tables");
  for (const auto& [table_name, table] : starter.tables) {
    if (table.measured.empty()) continue;
    Node& written = tables.append(table_name, Node::map(document.at));
    for (const auto& [index, paths] : table.measured)
      add_measured(index.empty() ? written : written.ensure_map("indexes").ensure_map(index), paths);
  }
  return document;
}

}  // namespace ddbcap
