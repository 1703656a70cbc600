#include "load/starter.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "formats/bills/read_bills.hpp"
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
  for (const JoinedTable& table : joined.tables) {
    starter.tables[table.key] = {.has_source = true, .known = table};
    for (const std::string& name : std::set{table.key, table.id.name, table.logical_id})
      starter.keys.emplace(name, table.key);
  }
  std::set<std::string> regions;
  for (const Node& table : document["tables"].children) {
    StarterTable& entry = starter.tables[table.key];
    if (!entry.has_source) {
      entry = {.has_source = true, .known = {table.key, {.name = table.key}}};
      starter.keys.emplace(table.key, table.key);
    }
    for (const Node& item : table["items"].children) {
      if (item.find("recorded")) entry.recorded_items.children.push_back(item);
    }
    for (const Node& replica : table["replicas"].children) entry.replicas.insert(replica.key);
    if (!table["items"].children.empty()) entry.item = table["items"].children.front().key;
    for (const Node& index : table["indexes"].children) entry.indexes.insert(index.key);
    regions.insert(table["region"].text);
  }
  starter.patterns = document["patterns"];
  starter.journeys = document["journeys"];
  if (regions.size() == 1) starter.region = *regions.begin();
}

bool is_usable(const RawSeries& series) {
  return series.metric == Metric::consumed && series.dimension && series.values &&
         (series.statistic.empty() || series.statistic == "Sum");
}

// A series' place, without its points: there may be a thousand files.
struct MeasuredTarget {
  SeriesTarget target;
  bool has_traffic;
};

std::vector<MeasuredTarget> measured_in(const KnownFile& file) {
  Observed observed;
  observe(file, {}, observed);
  std::vector<MeasuredTarget> targets;
  for (const RawSeries& series : observed.series) {
    const auto has_value = [](const RawSeries::Point& point) { return point.value > 0; };
    if (is_usable(series))
      targets.push_back(
          {{series.table, series.index, *series.dimension}, std::ranges::any_of(series.points, has_value)});
  }
  return targets;
}

// Gives why the series' load is not counted, or nothing.
std::optional<std::string> wire_one(const SeriesTarget& series, const std::string& path,
                                    const std::string& as_named, Starter& starter) {
  const bool names_table = !series.table.name.empty();
  if (!names_table && starter.tables.size() != 1) return "It names no table.";
  StarterTable* table = names_table ? starter.table_for(series.table, path) : &starter.tables.begin()->second;
  // Replicas take the writes of their home.
  if (table == nullptr && series.dimension == Dimension::write) return std::nullopt;
  if (table == nullptr)
    return fmt::format("It measures the replica of {} in {}, and only a table's home is measured.",
                       series.table.name, series.table.region);
  if (!series.index.empty() && table->has_source && !table->indexes.contains(series.index))
    return fmt::format("It measures the index {}, which no source defines.", series.index);
  std::string& slot = table->measured[series.index][series.dimension];
  if (slot.empty()) slot = as_named;
  if (slot == as_named) return std::nullopt;
  return fmt::format("It measures {}, and so does {}.", table->known.key, slot);
}

void wire_series(const std::vector<MeasuredTarget>& file, const std::string& path,
                 const std::string& as_named, Starter& starter) {
  const std::string remedy =
      fmt::format("To use it, give a table measured: {{read: {{file: {}, values: sum}}}}",
                  to_flow_yaml(Node::string(as_named)));
  std::set<std::string> causes;
  for (const auto& [series, has_traffic] : file) {
    const std::optional<std::string> cause = wire_one(series, path, as_named, starter);
    if (cause && has_traffic) causes.insert(*cause);
  }
  if (file.empty())
    starter.notes.push_back(
        fmt::format("{} is not used: it shows no table's consumed units. {}", as_named, remedy));
  for (const std::string& cause : causes) {
    starter.notes.push_back(fmt::format("{} is not used. {} {}", as_named, cause, remedy));
    starter.unused.push_back({std::filesystem::path(path).filename().string(), cause,
                              "Write a workload with `ddbcap init`, and add that load to it.",
                              start_of_file(path)});
  }
}

// What a path that `init` is given stands for.
struct StarterFiles {
  std::vector<std::string> sources;  // a folder of them stays a folder, so that what is added to it is read
  std::vector<std::string> series;
  std::vector<std::string> bills;
};

void sort_files(const std::string& path, const Files& files, StarterFiles& sorted) {
  FoundFiles found;
  const auto find = [&] { found = find_files(path, Role::starter, files); };
  // A folder is a bill only where it holds nothing else.
  const bool is_found = files.list(path) && succeeds(find);
  if (!is_found && holds_bill(path, files)) return sorted.bills.push_back(path);
  if (!is_found) find();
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
  // Where two files measure one table, that with traffic is used.
  for (const bool with_traffic : {true, false}) {
    for (std::size_t i = 0; i < targets.size(); ++i) {
      if (std::ranges::any_of(targets[i], &MeasuredTarget::has_traffic) == with_traffic)
        wire_series(targets[i], sorted.series[i], seen_from(output_path, sorted.series[i]), starter);
    }
  }
  if (sorted.bills.size() > 1)
    throw InputError({}, "a workload can name only one bill", "put the bills in one folder, and name that");
  for (const std::string& path : sorted.bills)
    add_bill(read_bills({path}, files), seen_from(output_path, path), starter);
  if (!starter.tables.empty()) return starter;
  if (!sorted.bills.empty())
    throw InputError({}, "this bill shows no throughput or storage of DynamoDB",
                     "give one that is grouped by usage type, or see what it holds with `ddbcap bill`");
  if (sorted.series.empty()) throw defines_no_table({});
  if (std::ranges::all_of(targets, &std::vector<MeasuredTarget>::empty))
    throw InputError(start_of_file(sorted.series.front()), "no series here says that it is of consumed units",
                     "title each like `ConsumedWriteCapacityUnits Sum` or `consumed writes per second`");
  throw InputError({}, "these series name no table",
                   "name the output of `aws dynamodb describe-table` beside them");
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
  if (sorted.series.empty() && sorted.bills.empty()) return document;
  if (path == "-")
    throw InputError({}, "a workload cannot refer to standard input", "save it to a file, and name that");
  write_starter(starter_of(sorted, files, path), document);
  return document;
}

}  // namespace ddbcap
