#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "load/change.hpp"
#include "load/moved_limits.hpp"

namespace ddbcap {
namespace {

// The names in one side of a workload.
struct NamesIn {
  explicit NamesIn(const Workload& workload) {
    for (const Table& table : workload.tables) tables.insert({table.name, table.deployed_name});
    for (const Pattern& pattern : workload.patterns) patterns.insert(pattern.name);
  }

  bool holds_table_of(const Workload& workload, const WorkloadPart& part) const {
    return std::ranges::any_of(part.tables, [&](int place) {
      return tables.contains(workload.tables[place].name) ||
             tables.contains(workload.tables[place].deployed_name);
    });
  }
  bool holds_pattern_of(const Workload& workload, const WorkloadPart& part) const {
    return std::ranges::any_of(part.patterns,
                               [&](int place) { return patterns.contains(workload.patterns[place].name); });
  }

  std::set<std::string> tables;
  std::set<std::string> patterns;
};

// The pattern keeps its table and its curve, whatever the other workload calls its own.
void copy_pattern(const Loaded& from, int place, Node& document, Attachments& attachments) {
  const Pattern& pattern = from.workload.patterns[place];
  Node& copy = document.ensure_map("patterns").set(pattern.name, from.document["patterns"].children[place]);
  if (!copy.find("actions"))
    copy.set("table", Node::string(from.workload.tables[pattern.actions[0].table].name, copy.at));
  if (!pattern.curve && !document["traffic"].find("default")) return;
  const Node curve = pattern.curve ? from.document["traffic"].children[*pattern.curve] : Node::map(copy.at);
  const std::string name = fmt::format("{} of {}", pattern.curve ? curve.key : "flat", from.path);
  copy.set("traffic", Node::string(name, copy.at));
  if (const Node* file = curve.find("file"))
    attachments.series[attachment_key("traffic " + name, *file)] = from.workload.curves[*pattern.curve].file;
  document.ensure_map("traffic").set(name, curve);
}

// `now` is the workload that has the part today.
Loaded with_part(const Loaded& into, const Loaded& from, const WorkloadPart& part, const Workload& now) {
  Node document = into.document;
  Attachments attachments = *into.attachments;
  attachments.samples.insert(from.attachments->samples.begin(), from.attachments->samples.end());
  attachments.hottest.insert(from.attachments->hottest.begin(), from.attachments->hottest.end());
  for (const int place : part.tables) {
    const Table& table = from.workload.tables[place];
    Node& copy = document.ensure_map("tables").set(table.name, from.document["tables"].children[place]);
    copy.kind = Node::Kind::map;
    copy.set("region", Node::string(table.home().region, table.home().at));
    carry_limits(from, table, now, copy);
    for (const auto& series : from.attachments->series) {
      if (series.first.starts_with(table.name + " ") || series.first.starts_with(table.name + "/"))
        attachments.series.insert(series);
    }
  }
  for (const int place : part.patterns) copy_pattern(from, place, document, attachments);
  carry_waivers(from, part, document);
  Loaded origin = into;
  origin.attachments = std::make_shared<const Attachments>(std::move(attachments));
  origin.saved.reset();
  return reread(origin, std::move(document), false);
}

Loaded without_parts(const Loaded& loaded, const std::vector<WorkloadPart>& parts) {
  Node document = loaded.document;
  for (const WorkloadPart& part : parts) {
    for (const int place : part.tables)
      document.ensure_map("tables").erase(loaded.workload.tables[place].name);
    for (const int place : part.patterns)
      document.ensure_map("patterns").erase(loaded.workload.patterns[place].name);
  }
  return reread(loaded, std::move(document));
}

// The base of a new workload: its own settings, but priced and planned as `donor` was, and with no waivers.
Loaded empty_base(const Loaded& after, const Loaded& donor) {
  Loaded empty = without_parts(after, independent_parts(after.workload));
  empty.path = donor.path;
  empty.unread.clear();
  for (const char* key : {"pricing", "planning"}) empty.document.set(key, donor.document[key]);
  if (Node* budget = empty.document.find("budget")) budget->erase("waivers");
  return empty;
}

// The change whose workload has the part now and, unless both come from one file, had not before.
Change* new_home(const Change& donor, const WorkloadPart& part, std::vector<Change>& changes,
                 const std::vector<NamesIn>& now) {
  const Workload& workload = donor.before->workload;
  for (const auto holds_it : {&NamesIn::holds_table_of, &NamesIn::holds_pattern_of}) {
    if ((now[&donor - changes.data()].*holds_it)(workload, part)) return nullptr;
    for (Change& other : changes) {
      if (!(now[&other - changes.data()].*holds_it)(workload, part)) continue;
      const bool had_it = other.before && !other.is_new && other.before->path != donor.before->path &&
                          (NamesIn(other.before->workload).*holds_it)(workload, part);
      if (!had_it) return &other;
    }
  }
  return nullptr;
}

void follow_moved_tables(Change& donor, std::vector<Change>& changes, const std::vector<NamesIn>& now) {
  std::vector<WorkloadPart> moved;
  for (const WorkloadPart& part : independent_parts(donor.before->workload)) {
    Change* home = new_home(donor, part, changes, now);
    if (!home) continue;
    const Workload& workload = donor.before->workload;
    // Where the two workloads cannot be joined, the table counts as new, which hides no rise.
    succeeds([&] {
      if (!home->before || home->is_new) {
        home->before =
            with_part(empty_base(home->after, *donor.before), *donor.before, part, home->after.workload);
        home->files_before = donor.files_before;
        home->is_new = false;
        home->notes.clear();
      } else if (!NamesIn(home->before->workload).holds_table_of(workload, part)) {
        home->before = with_part(*home->before, *donor.before, part, home->after.workload);
      }
      home->notes.push_back(fmt::format("The table {} has moved here from {}.",
                                        workload.tables[part.tables[0]].name, donor.before->path));
    });
    moved.push_back(part);
  }
  if (moved.empty()) return;
  for (const WorkloadPart& part : moved) drop_carried_waivers(*donor.before, part, donor.after.workload);
  donor.before = without_parts(*donor.before, moved);
}

}  // namespace

bool share_a_name(const Workload& a, const Workload& b) {
  const NamesIn names(a);
  return std::ranges::any_of(independent_parts(b), [&](const WorkloadPart& part) {
    return names.holds_table_of(b, part) || names.holds_pattern_of(b, part);
  });
}

void reconcile(std::vector<Change>& changes, std::vector<Change> neighbours) {
  const std::size_t checked = changes.size();
  if (checked + neighbours.size() < 2) return;
  std::set<std::string> read;
  for (const Change& change : changes) {
    for (const std::string& path : change.after.source_paths) read.insert(whole_path(path));
  }
  for (Change& change : changes) {
    std::erase_if(change.after.unread, [&](const Unread& one) {
      const std::string path = one.at.path();
      return !path.empty() && !change.after.source_paths.contains(path) && read.contains(whole_path(path));
    });
    change.after.workload.unread = change.after.unread;
  }
  changes.append_range(neighbours | std::views::as_rvalue);
  std::vector<NamesIn> now;
  now.reserve(changes.size());
  for (const Change& change : changes) now.emplace_back(change.after.workload);
  for (Change& change : changes) {
    if (change.before && !change.is_new) follow_moved_tables(change, changes, now);
  }
  changes.resize(checked);
}

}  // namespace ddbcap
