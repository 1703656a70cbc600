#include "commands/emit/plan_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "commands/emit/dates.hpp"
#include "model/text.hpp"
#include "plan/edits.hpp"

namespace ddbcap {
namespace {

// A --set of a table's capacity overrules its indexes' and replicas' own, which a file must say.
void drop_overruled(const Loaded& loaded, int place, std::vector<Edit>& edits) {
  const Table& table = loaded.workload.tables[place];
  const Node& home = loaded.document["tables"].children[place];
  if (!is_from_setting(home["capacity"])) return;
  for (int replica = 0; replica < std::ssize(table.replicas); ++replica) {
    const Node& site = replica == 0 ? home : home["replicas"][table.replicas[replica].region];
    for (int target = replica == 0 ? 1 : 0; target < table.targets(); ++target) {
      const Node& own = (target == 0 ? site : site["indexes"][table.index(target)->name])["capacity"];
      const Location& used = table.replicas[replica].capacity[target].at;
      if (!own.is_null() && (used.file != own.key_at.file || used.offset != own.key_at.offset))
        edits.push_back({keys_in_replica(table, replica, target, {"capacity"}), {}});
    }
  }
}

std::vector<Edit> command_line_edits(const Loaded& loaded, const Overrides& overrides,
                                     const std::string& base) {
  std::vector<Edit> edits;
  for (const std::string& text : overrides.settings) {
    const Setting setting = parse_setting(text);
    if (setting.edit.keys.front() == "set")
      throw InputError(setting.places.front(), "a workload cannot set `set`", "give each path its own --set");
    rebase_paths(edits.emplace_back(setting.edit), base);
  }
  if (overrides.region) edits.push_back({{"region"}, Node::scalar(*overrides.region)});
  if (overrides.scale) edits.push_back({{"scale", "traffic"}, loaded.document["scale"]["traffic"]});
  for (int place = 0; place < std::ssize(loaded.workload.tables); ++place)
    drop_overruled(loaded, place, edits);
  return edits;
}

// So that an action moves with its surge when the workload gets a start.
void restore_days(Node& value, const Dates& dates) {
  for (Node& child : value.children) restore_days(child, dates);
  Node* at = value.find("at");
  if (at == nullptr || !at->is_scalar()) return;
  const std::optional<int> day =
      dates.open_day(at->text, value.find("timezone") ? value["timezone"].text : "UTC");
  if (day < 1) return;
  at->text = fmt::format("day {} {}", *day, at->text.substr(at->text.find('T') + 1, 5));
  at->quoted = false;
}

// On one line where it fits, and otherwise an entry to a line.
void write_entry(const std::string& start, const Node& value, std::size_t indent, std::string& out) {
  constexpr std::size_t k_line_width = 110;
  const std::string flow = to_flow_yaml(value);
  if (value.children.empty() || start.size() + flow.size() < k_line_width) {
    out += start + " " + flow + "\n";
    return;
  }
  out += start + "\n";
  const std::string margin(indent + 2, ' ');
  for (const Node& child : value.children) {
    write_entry(margin + (value.is_map() ? to_flow_yaml(Node::scalar(child.key)) + ":" : "-"), child,
                indent + 2, out);
  }
}

std::string set_section(const std::vector<Edit>& edits) {
  std::set<std::vector<std::string>> paths;
  // A map cannot hold a path twice.
  const bool as_map =
      std::ranges::all_of(edits, [&](const Edit& edit) { return paths.insert(edit.keys).second; });
  std::string out = "set:\n";
  for (const Edit& edit : edits) {
    write_entry(fmt::format("  {}{}:", as_map ? "" : "- ", to_flow_yaml(Node::scalar(to_path(edit.keys)))),
                edit.value, as_map ? 2 : 4, out);
  }
  return out;
}

}  // namespace

std::string plan_file(const Chosen& chosen, const Overrides& overrides, const std::string& output) {
  const Loaded& loaded = *chosen.written->loaded;
  if (loaded.path == "-" || loaded.saved) {
    throw InputError(
        {}, fmt::format("a workload cannot extend {}", loaded.saved ? "a saved report" : "standard input"),
        "name the workload's own file");
  }
  std::string base = seen_from(output, loaded.path);
  if (base == "-") base = "./-";
  const ScenarioPtr& planned = chosen.planned;
  std::vector<Edit> steps = planned->edits;
  const Dates dates(loaded, 0);
  for (Edit& edit : steps) {
    if (edit.keys.back() == "capacity") restore_days(edit.value, dates);
  }
  std::vector<Edit> edits = command_line_edits(loaded, overrides, base);
  append(edits, steps);

  const Currency& currency = loaded.workload.pricing.currency;
  std::string out =
      fmt::format("# Option {} for {}. Written by ddbcap.\n", chosen.name, printable(loaded.workload.name));
  if (!steps.empty()) {
    out += fmt::format("# It takes the month from {} to {}.\n",
                       printable(show(chosen.written->evaluation.total(), currency)),
                       printable(show(planned->evaluation.total(), currency)));
  } else {
    out += edits.empty() ? "# It has nothing to change.\n"
                         : "# It holds what the command line set. The option changes nothing more.\n";
  }
  for (const std::string& need : needs_of(chosen)) out += "# " + printable(need) + "\n";
  out += "extends: " + to_flow_yaml(Node::scalar(base)) + "\n";
  return edits.empty() ? out : out + set_section(edits);
}

}  // namespace ddbcap
