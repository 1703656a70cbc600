#include "commands/init/report.hpp"

#include <fmt/format.h>

#include <utility>

#include "input/node.hpp"
#include "model/table.hpp"
#include "model/text.hpp"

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
)";

constexpr std::size_t k_tables_with_hints = 20;

std::string budget_lines() {
  return fmt::format(R"(
budget:                       # the limits that ddbcap check holds
  unit_increase: {}          # the most that one request's units may rise
  # increase: 10%             # the same for the month's cost
  # monthly: 500
)",
                     k_starter_unit_increase);
}

std::string as_yaml(const std::string& name) {
  return to_flow_yaml(Node::string(name));
}

std::string measured_lines(const ReadWrite<std::string>& paths, const std::string& indent) {
  std::string out = indent + "measured:\n";
  for (const Dimension d : k_dimensions) {
    if (!paths[d].empty()) out += fmt::format("{}  {}: {}\n", indent, name_of(d), as_yaml(paths[d]));
  }
  return out;
}

std::string setting_lines(const Node& settings, const char* indent) {
  std::string out;
  for (const Node& setting : settings.children)
    out += fmt::format("{}{}: {}\n", indent, setting.key, to_flow_yaml(setting));
  return out;
}

std::string recorded_item_lines(const Node& items) {
  std::string out = "    items:\n";
  for (const Node& item : items.children) {
    out += fmt::format("      {}:\n        # count: 1M\n        # size: {}    # as in the tests\n",
                       as_yaml(item.key), printable(to_flow_yaml(item["size"])));
  }
  return out;
}

std::string recorded_call_lines(const Starter& starter) {
  std::string out;
  for (const Node& journey : starter.journeys.children)
    out += fmt::format("  {}:\n    # rate: 10/s\n", as_yaml(journey.key));
  if (!out.empty())
    out.insert(0, "\n# The recording gives each journey's calls. Say how often it runs.\njourneys:\n");
  std::string patterns;
  for (const Node& pattern : starter.patterns.children) {
    std::string lines;
    if (pattern["recorded"]["uses"].find(""))
      lines = "    # rate: 10/s    # of its calls outside any journey\n";
    if (holds({"Query", "Scan", "PartiQLSelect"}, pattern["op"].text))
      lines +=
          fmt::format("    # items: {}    # as in the tests\n", printable(to_flow_yaml(pattern["items"])));
    if (!lines.empty()) patterns += fmt::format("  {}:\n{}", as_yaml(pattern.key), lines);
  }
  if (patterns.empty()) return out;
  return out +
         "\n# The tests' tables are small. Say how many items each read takes in production.\npatterns:\n" +
         patterns;
}

std::string table_lines(const std::string& name, const StarterTable& table, bool with_hints) {
  std::string out = fmt::format("  {}:\n", as_yaml(name)) + setting_lines(table.settings, "    ");
  bool has_indexes = false;
  for (const auto& [index, paths] : table.measured) {
    if (index.empty()) {
      out += measured_lines(paths, "    ");
      continue;
    }
    if (!std::exchange(has_indexes, true)) out += "    indexes:\n";
    out += fmt::format("      {}:\n{}", as_yaml(index), measured_lines(paths, "        "));
  }
  if (!table.recorded_items.children.empty()) return out + recorded_item_lines(table.recorded_items);
  if (!with_hints) return out;
  return out + fmt::format("    # items:\n    #   {}: {{{}count: 1M}}\n",
                           table.item.empty() ? "item" : printable(as_yaml(table.item)),
                           table.item.empty() ? "size: 1KB, " : "");
}

}  // namespace

std::string starter_workload(const Starter& starter) {
  if (starter.tables.empty()) return std::string(k_example) + budget_lines();
  std::string out = "# Price this workload with: ddbcap estimate FILE\n";
  for (const std::string& note : starter.notes) out += "# " + printable(note) + "\n";
  if (!starter.region.empty()) out += "region: " + as_yaml(starter.region) + "\n";
  out += setting_lines(starter.settings, "");
  if (!starter.sources.empty())
    out += "\n# Keys, indexes and capacity are read from these files on every run.\nsources:\n";
  for (const std::string& path : starter.sources) out += "  - " + as_yaml(path) + "\n";
  out += "\n# Add what the files cannot know. The commented figures are placeholders.\ntables:\n";
  std::string patterns;
  std::size_t count = 0;
  for (const auto& [name, table] : starter.tables) {
    const bool with_hints = ++count <= k_tables_with_hints;
    if (with_hints || !table.recorded_items.children.empty() || !table.measured.empty() || !table.has_source)
      out += table_lines(name, table, with_hints);
    if (!with_hints) continue;
    const std::string item = table.item.empty() ? "item" : as_yaml(table.item);
    for (const auto& [suffix, op] : {std::pair("-get", "GetItem"), std::pair("-put", "PutItem")}) {
      patterns += printable(fmt::format("#   {}: {{op: {}, table: {}, item: {}, rate: 10/s}}",
                                        as_yaml(name + suffix), op, as_yaml(name), item)) +
                  "\n";
    }
  }
  if (!starter.patterns.children.empty()) return out + recorded_call_lines(starter) + budget_lines();
  return out + "\n# The application's requests. They add to any measured load.\n# patterns:\n" + patterns +
         budget_lines();
}

}  // namespace ddbcap
