#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "formats/definitions/origin.hpp"
#include "load/change.hpp"
#include "load/journey_calls.hpp"
#include "load/moved_limits.hpp"
#include "model/text.hpp"

namespace ddbcap {
namespace {

// The names in one side of a workload.
class NamesIn {
public:
  explicit NamesIn(const Workload& workload) : m_workload(&workload) {
    for (const Table& table : workload.tables) m_tables.insert({table.name, table.deployed_name});
    for (const Pattern& pattern : workload.patterns) m_patterns.emplace(pattern.name, &pattern);
  }

  bool holds_by_name(const Workload& other, const WorkloadPart& own) const {
    const Table& table = other.tables[own.tables[0]];
    return m_tables.contains(table.name) || m_tables.contains(table.deployed_name);
  }

  // Many workloads have a pattern called `put`, so its table must be alike too.
  bool holds_by_pattern(const Workload& other, const WorkloadPart& own) const {
    const Table& table = other.tables[own.tables[0]];
    return std::ranges::any_of(own.patterns, [&](int place) {
      const auto found = m_patterns.find(other.patterns[place].name);
      if (found == m_patterns.end()) return false;
      const Table& ours = m_workload->tables[found->second->actions[0].table];
      return ours.key == table.key || std::ranges::any_of(ours.items, [&](const ItemType& item) {
               return std::ranges::contains(table.items, item.name, &ItemType::name);
             });
    });
  }

private:
  const Workload* m_workload;
  std::set<std::string_view> m_tables;
  std::map<std::string_view, const Pattern*> m_patterns;
};

// Each table, with the patterns that start on it.
std::vector<WorkloadPart> table_by_table(const Workload& workload) {
  std::vector<WorkloadPart> parts;
  parts.reserve(workload.tables.size());
  for (int place = 0; place < std::ssize(workload.tables); ++place) parts.push_back({{place}});
  for (int place = 0; place < std::ssize(workload.patterns); ++place)
    parts[workload.patterns[place].actions[0].table].patterns.push_back(place);
  return parts;
}

// A pattern or a journey keeps its curve, whatever the other workload calls its own.
Node& copy_caller(const Loaded& from, int place, Node& document, Attachments& attachments) {
  const Caller& caller = from.workload.caller(place);
  Node& section = document.ensure_map(keys_of_caller(from.workload, place).front());
  const bool is_taken = section.find(caller.name) != nullptr;
  Node& copy = section.set(is_taken ? fmt::format("{} of {}", caller.name, from.path) : caller.name,
                           node_of_caller(from, place));
  const std::optional<int> own = caller.level.curve;
  if (!caller.level.is_given || (!own && !document["traffic"].find("default"))) return copy;
  const Node curve = own ? from.document["traffic"].children[*own] : Node::map(copy.at);
  const std::string name = fmt::format("{} of {}", own ? curve.key : "flat", from.path);
  copy.set("traffic", Node::string(name, copy.at));
  if (const Node* file = curve.find("file"))
    attachments.series[attachment_key("traffic " + name, *file)] = from.workload.curves[*own].file;
  document.ensure_map("traffic").set(name, curve);
  return copy;
}

// The patterns keep their tables, and bring their part of each journey.
void copy_patterns(const Loaded& from, const std::vector<int>& places, Node& document,
                   Attachments& attachments) {
  const Workload& workload = from.workload;
  std::map<std::string, std::string> new_names;
  for (const int place : places) {
    const Pattern& pattern = workload.patterns[place];
    Node& copy = copy_caller(from, place, document, attachments);
    if (!copy.find("actions"))
      copy.set("table", Node::string(workload.tables[pattern.actions[0].table].name, copy.at));
    new_names[pattern.name] = copy.key;
  }
  for (const int journey : journeys_calling(workload, places)) {
    const int caller = static_cast<int>(workload.patterns.size()) + journey;
    std::vector<Node>& calls = copy_caller(from, caller, document, attachments).ensure_map("calls").children;
    std::erase_if(calls, [&](const Node& call) { return !new_names.contains(call.key); });
    for (Node& call : calls) call.key = new_names.at(call.key);
  }
}

// `now` is the workload that has the part today.
Loaded with_part(const Loaded& into, const Loaded& from, const WorkloadPart& part, const Workload& now) {
  Node document = into.document;
  Attachments attachments = *into.attachments;
  attachments.samples.insert(from.attachments->samples.begin(), from.attachments->samples.end());
  attachments.peak_scores.insert_range(from.attachments->peak_scores);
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
  copy_patterns(from, part.patterns, document, attachments);
  carry_waivers(from, part, document);
  Loaded origin = into;
  origin.attachments = std::make_shared<const Attachments>(std::move(attachments));
  origin.saved.reset();
  Loaded result = reread(origin, std::move(document), false);
  result.origins = into.origins;
  return result;
}

// A transaction goes when any of its tables does.
Loaded without_tables(const Loaded& loaded, const std::set<int>& places) {
  Node document = loaded.document;
  for (const int place : places) document.ensure_map("tables").erase(loaded.workload.tables[place].name);
  for (const Pattern& pattern : loaded.workload.patterns) {
    if (std::ranges::any_of(pattern.actions,
                            [&](const Action& action) { return places.contains(action.table); }))
      document.ensure_map("patterns").erase(pattern.name);
  }
  drop_calls_to_missing_patterns(document);
  Loaded result = reread(loaded, std::move(document));
  result.origins = loaded.origins;
  return result;
}

// The base of a new workload: its own limits, but scaled, priced and planned as the donor was.
void give_empty_base(Change& home, const Change& donor) {
  const int tables = static_cast<int>(home.after.workload.tables.size());
  Loaded empty = without_tables(home.after, std::views::iota(0, tables) | std::ranges::to<std::set>());
  empty.path = donor.before->path;
  empty.unread.clear();
  for (const char* key : {"pricing", "planning", "scale"})
    empty.document.set(key, donor.before->document[key]);
  empty.document.erase("commitments");
  if (Node* budget = empty.document.find("budget")) budget->erase("waivers");
  home.before = reread(empty, empty.document);
  home.files_before = donor.files_before;
  home.is_new = false;
  home.notes.clear();
}

// The change whose workload has the table now and, unless both come from one file, had not before.
Change* new_home(const Change& donor, const WorkloadPart& own, std::vector<Change>& changes,
                 const std::vector<NamesIn>& now) {
  const Workload& workload = donor.before->workload;
  for (const auto holds_it : {&NamesIn::holds_by_name, &NamesIn::holds_by_pattern}) {
    if ((now[&donor - changes.data()].*holds_it)(workload, own)) return nullptr;
    for (Change& other : changes) {
      if (!(now[&other - changes.data()].*holds_it)(workload, own)) continue;
      const bool had_it = other.before && !other.is_new && other.before->path != donor.before->path &&
                          (NamesIn(other.before->workload).*holds_it)(workload, own);
      if (!had_it) return &other;
    }
  }
  return nullptr;
}

// A table that CloudFormation named is made anew in its new stack, and the old stack may keep its own.
bool stays_behind(const Loaded& before, const Table& table) {
  return table.name_is_generated && before.origins && before.origins->tables.contains(table.name) &&
         before.origins->tables.at(table.name).stays_when_removed;
}

// Commitments follow the tables where the new workload has them, and the old one no longer does.
bool carry_commitments(Change& donor, Change& home) {
  const Commitments& owned = donor.before->workload.commitments;
  if (owned.empty()) return true;
  if (owned != home.after.workload.commitments || !donor.after.workload.commitments.empty() ||
      !home.before->workload.commitments.empty())
    return false;
  home.before->document.set("commitments", donor.before->document["commitments"]);
  return true;
}

// False where the tables would not cost in their new base what they did. They then count as new there,
// which hides no rise.
bool move_base(Change& donor, Change& home, const WorkloadPart& part) {
  const Workload& workload = donor.before->workload;
  if (!home.before || home.is_new) give_empty_base(home, donor);
  if (NamesIn(home.before->workload).holds_by_name(workload, part)) return true;
  const auto is_left = [&](int place) { return stays_behind(*donor.before, workload.tables[place]); };
  if (std::ranges::any_of(part.tables, is_left) ||
      !same_content(donor.before->document["scale"], home.before->document["scale"]) ||
      !carry_commitments(donor, home))
    return false;
  home.before = with_part(*home.before, *donor.before, part, home.after.workload);
  return true;
}

void follow_moved_tables(Change& donor, std::vector<Change>& changes, const std::vector<NamesIn>& now) {
  const Workload& workload = donor.before->workload;
  std::vector<Change*> homes;
  std::map<Change*, WorkloadPart> parts;
  for (const WorkloadPart& own : table_by_table(workload)) {
    if (Change* home = homes.emplace_back(new_home(donor, own, changes, now)))
      parts[home].tables.push_back(own.tables[0]);
  }
  for (int place = 0; place < std::ssize(workload.patterns); ++place) {
    const std::vector<Action>& actions = workload.patterns[place].actions;
    Change* home = homes[actions[0].table];
    if (home != nullptr &&
        std::ranges::all_of(actions, [&](const Action& action) { return homes[action.table] == home; }))
      parts[home].patterns.push_back(place);
  }
  std::set<int> moved;
  for (const auto& [home, part] : parts) {
    bool is_followed = false;
    succeeds([&] { is_followed = move_base(donor, *home, part); });
    home->took_tables = true;
    const auto name = [&](int place) { return workload.tables[place].name; };
    home->notes.push_back(
        fmt::format("Moved here from {}: {}.{}", donor.before->path,
                    show_list(part.tables | std::views::transform(name) | std::ranges::to<std::vector>()),
                    is_followed ? ""
                                : " That counts as new, since the two differ in `scale` or `commitments`, or "
                                  "the old table stays."));
    if (!is_followed) continue;
    moved.insert(part.tables.begin(), part.tables.end());
    drop_carried_waivers(*donor.before, part, donor.after.workload);
  }
  if (moved.empty()) return;
  if (donor.after.workload.commitments.empty()) donor.before->document.erase("commitments");
  donor.before = without_tables(*donor.before, moved);
}

}  // namespace

bool share_a_name(const Workload& a, const Workload& b) {
  const NamesIn names(a);
  return std::ranges::any_of(table_by_table(b), [&](const WorkloadPart& own) {
    return names.holds_by_name(b, own) || names.holds_by_pattern(b, own);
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
