#include "ddbcap/report/starter.hpp"

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>
#include <utility>

#include "ddbcap/input/diagnostics.hpp"
#include "ddbcap/input/series.hpp"
#include "ddbcap/load/sources.hpp"
#include "ddbcap/model/text.hpp"

namespace ddbcap {
namespace {

constexpr std::string_view k_example = R"(# An example to edit. Price it with: ddbcap estimate FILE
region: us-east-1

traffic:
  default:                    # the shape of a day; each pattern gives its level
    daily: {"03:00": 0.3, "12:00": 1, "20:00": 1.4}

tables:
  orders:
    key: {partition: customerId, sort: orderId}
    capacity: on-demand       # or {mode: provisioned, read: 100, write: {min: 5, max: 400, target: 70%}}
    items:
      order: {size: 1.5KB, count: 10M}
    spread:
      customerId: {distinct: 5k}    # the values in use within one minute

patterns:
  place-order: {op: PutItem, item: order, rate: 20/s}
  order-history: {op: Query, items: {order: 10}, rate: 100/s}

# budget: {monthly: 500, increase: 10%}    # the limits that ddbcap check holds
)";

constexpr std::size_t k_tables_with_hints = 20;

struct StarterTable {
  std::string item;  // a type that the sources define
  std::set<std::string> indexes;
  bool has_source = false;
  std::map<std::string, ReadWrite<std::string>> measured;  // paths, by index name; the table's is ""
};

struct Starter {
  std::vector<std::string> sources;
  std::string region;
  std::map<std::string, StarterTable> tables;
  std::vector<std::string> notes;
};

std::string yaml_text(const std::string& text) {
  return to_flow_yaml(Node::string(text));
}

std::string seen_from(const std::string& output_path, const std::string& path) {
  namespace fs = std::filesystem;
  const fs::path folder =
      fs::absolute(output_path.empty() ? "workload" : output_path).lexically_normal().parent_path();
  return fs::absolute(path).lexically_normal().lexically_proximate(folder).generic_string();
}

bool is_series(const std::string& path, const Files& files) {
  const std::string ending = absl::AsciiStrToLower(std::filesystem::path(path).extension().string());
  if (ending == ".csv" || ending == ".tsv") return true;
  std::string head = files.read(path).value_or("").substr(0, 2000);
  std::erase(head, '\0');  // UTF-16
  return head.find("\"MetricDataResults\"") != std::string::npos ||
         head.find("\"Datapoints\"") != std::string::npos;
}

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

void wire_series(const std::vector<RawSeries>& file, const std::string& path, Starter& starter) {
  bool used = false;
  for (const RawSeries& series : file) {
    const bool only_table = series.table.empty() && starter.tables.size() == 1;
    if (!is_usable(series) || (series.table.empty() && !only_table)) continue;
    StarterTable& table = only_table ? starter.tables.begin()->second : starter.tables[series.table];
    if (!series.index.empty() && table.has_source && !table.indexes.contains(series.index)) {
      starter.notes.push_back(
          fmt::format("{} measures the index {}, which no source defines.", path, series.index));
      continue;
    }
    std::string& slot = table.measured[series.index][*series.dimension];
    if (slot.empty()) slot = path;
    used |= slot == path;
  }
  if (used) return;
  starter.notes.push_back(
      fmt::format("{} is not used: it shows no further table's consumed units. To use it, give a table "
                  "measured: {{read: {{file: {}, values: sum}}}}",
                  path, yaml_text(path)));
}

std::string measured_lines(const ReadWrite<std::string>& paths, const std::string& indent) {
  std::string out = indent + "measured:\n";
  for (const Dimension d : k_dimensions) {
    if (!paths[d].empty()) out += fmt::format("{}  {}: {}\n", indent, name_of(d), yaml_text(paths[d]));
  }
  return out;
}

std::string table_lines(const std::string& name, const StarterTable& table, bool with_hints) {
  std::string out = fmt::format("  {}:\n", yaml_text(name));
  bool has_indexes = false;
  for (const auto& [index, paths] : table.measured) {
    if (index.empty()) {
      out += measured_lines(paths, "    ");
      continue;
    }
    if (!std::exchange(has_indexes, true)) out += "    indexes:\n";
    out += fmt::format("      {}:\n{}", yaml_text(index), measured_lines(paths, "        "));
  }
  if (!with_hints) return out;
  return out + fmt::format("    # items:\n    #   {}: {{{}count: 1M}}\n",
                           table.item.empty() ? "item" : printable(yaml_text(table.item)),
                           table.item.empty() ? "size: 1KB, " : "");
}

std::string text_of(const Starter& starter) {
  std::string out = "# Price this workload with: ddbcap estimate FILE\n";
  for (const std::string& note : starter.notes) out += "# " + printable(note) + "\n";
  if (!starter.region.empty()) out += "region: " + yaml_text(starter.region) + "\n";
  if (!starter.sources.empty())
    out += "\n# Keys, indexes and capacity are read from these files on every run.\nsources:\n";
  for (const std::string& path : starter.sources) out += "  - " + yaml_text(path) + "\n";
  out += "\n# Add what the files cannot know. The commented figures are placeholders.\ntables:\n";
  std::string patterns;
  std::size_t count = 0;
  for (const auto& [name, table] : starter.tables) {
    const bool with_hints = ++count <= k_tables_with_hints;
    if (with_hints || !table.measured.empty()) out += table_lines(name, table, with_hints);
    if (!with_hints) continue;
    const std::string item = table.item.empty() ? "item" : yaml_text(table.item);
    for (const auto& [suffix, op] : {std::pair("-get", "GetItem"), std::pair("-put", "PutItem")}) {
      patterns += printable(fmt::format("#   {}: {{op: {}, table: {}, item: {}, rate: 10/s}}",
                                        yaml_text(name + suffix), op, yaml_text(name), item)) +
                  "\n";
    }
  }
  return out + "\n# The application's requests. They add to any measured load.\n# patterns:\n" + patterns +
         "\n# budget: {monthly: 500, increase: 10%}    # the limits that ddbcap check holds\n";
}

}  // namespace

std::string starter_workload(const std::vector<std::string>& paths, const Files& files,
                             const std::string& output_path) {
  if (paths.empty()) return std::string(k_example);
  std::vector<std::string> sources;
  std::vector<std::string> series;
  for (const std::string& path : paths) {
    if (path == "-")
      throw InputError({}, "a workload cannot refer to standard input", "save it to a file, and name that");
    std::vector<std::string>& kind = is_series(path, files) ? series : sources;
    if (std::ranges::count(kind, path) == 0) kind.push_back(path);
  }
  Starter starter;
  read_sources(sources, files, starter);
  for (const std::string& path : sources) starter.sources.push_back(seen_from(output_path, path));
  for (const std::string& path : series) {
    wire_series(read_series_file(files.text(path, Quoting::allowed), {}), seen_from(output_path, path),
                starter);
  }
  if (starter.tables.empty()) {
    throw InputError({}, "these series name no table",
                     "name the output of `aws dynamodb describe-table` beside them");
  }
  return text_of(starter);
}

}  // namespace ddbcap
