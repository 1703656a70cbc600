#include "commands/init/starter.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "commands/shared/paths.hpp"
#include "formats/observed.hpp"
#include "input/diagnostics.hpp"
#include "load/sources.hpp"

namespace ddbcap {
namespace {

void read_sources(const std::vector<std::string>& paths, const Files& files, Starter& starter) {
  if (paths.empty()) return;
  Node document = Node::map();
  Node& sources = document.append("sources", Node::list());
  for (const std::string& path : paths) sources.children.push_back(Node::string(path));
  starter.notes = join_sources(document, files, "");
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

}  // namespace

Starter gather_starter(const std::vector<std::string>& paths, const Files& files,
                       const std::string& output_path) {
  if (paths.empty()) return {};
  std::vector<std::string> sources;
  std::vector<std::pair<std::string, std::vector<MeasuredTarget>>> series;
  std::set<std::string> seen;
  Diagnostics diagnostics;
  for (const std::string& path : paths) {
    if (path == "-")
      throw InputError({}, "a workload cannot refer to standard input", "save it to a file, and name that");
    if (!seen.insert(path).second) continue;
    diagnostics.attempt([&] {
      const KnownFile file = open_as(Role::starter, files, path);
      if (suits(file.kind, Role::source)) {
        sources.push_back(path);
      } else {
        series.emplace_back(path, measured_in(file));
      }
    });
  }
  diagnostics.throw_if_any();
  Starter starter;
  read_sources(sources, files, starter);
  for (const std::string& path : sources) starter.sources.push_back(seen_from(output_path, path));
  for (const auto& [path, targets] : series) wire_series(targets, seen_from(output_path, path), starter);
  if (starter.tables.empty()) {
    throw InputError({}, "these series name no table",
                     "name the output of `aws dynamodb describe-table` beside them");
  }
  return starter;
}

}  // namespace ddbcap
