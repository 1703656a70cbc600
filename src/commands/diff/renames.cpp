#include "commands/diff/renames.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <functional>
#include <unordered_map>
#include <unordered_set>

#include "formats/definitions/origin.hpp"

namespace ddbcap {
namespace {

// What speaks for two things being one, and how much. They are compared only if they share a clue.
using Clues = std::vector<std::pair<std::string, int>>;
using CluesOf = std::function<Clues(int place)>;

template <class Named>
std::vector<int> only_in(const std::vector<Named>& these, const std::vector<Named>& those) {
  std::unordered_set<std::string_view> names;
  for (const Named& one : those) names.insert(one.name);
  std::vector<int> places;
  for (int place = 0; place < std::ssize(these); ++place) {
    if (!names.contains(these[place].name)) places.push_back(place);
  }
  return places;
}

// Pairs what is gone with what is new, the most alike first. Gives their places.
template <class Named>
std::vector<std::pair<int, int>> renamed(const std::vector<Named>& before, const std::vector<Named>& after,
                                         const CluesOf& old_clues, const CluesOf& new_clues) {
  // A clue that very many share is followed only to some of them, which keeps the work in proportion.
  constexpr std::ptrdiff_t k_followed = 16;
  const std::vector<int> gone = only_in(before, after);
  if (gone.empty()) return {};
  std::unordered_map<std::string, std::vector<int>> holders;
  for (const int place : only_in(after, before)) {
    for (const auto& clue : new_clues(place)) holders[clue.first].push_back(place);
  }
  std::unordered_map<std::string, std::ptrdiff_t> seen;
  std::vector<std::tuple<int, int, int>> candidates;  // minus the likeness, and the two places
  for (const int old : gone) {
    std::map<int, int> likeness;
    for (const auto& [clue, weight] : old_clues(old)) {
      const std::vector<int>& all = holders[clue];
      const std::ptrdiff_t first =
          std::max<std::ptrdiff_t>(0, std::min(seen[clue]++ - k_followed / 2, std::ssize(all) - k_followed));
      for (std::ptrdiff_t i = first; i < std::min(first + k_followed, std::ssize(all)); ++i)
        likeness[all[i]] += weight;
    }
    for (const auto& [now, sum] : likeness) candidates.emplace_back(-sum, old, now);
  }
  std::ranges::sort(candidates);
  std::vector<bool> old_is_taken(before.size());
  std::vector<bool> new_is_taken(after.size());
  std::vector<std::pair<int, int>> pairs;
  for (const auto& [likeness, old, now] : candidates) {
    if (old_is_taken[old] || new_is_taken[now]) continue;
    old_is_taken[old] = new_is_taken[now] = true;
    pairs.emplace_back(old, now);
  }
  return pairs;
}

std::string level_of(const Caller& caller) {
  return fmt::format("{} {}", caller.level.rate.value, caller.level.run ? caller.level.run->requests : 0);
}

CluesOf table_clues(const Loaded& loaded) {
  const Workload& workload = loaded.workload;
  std::vector<std::vector<const Pattern*>> patterns(workload.tables.size());
  for (const Pattern& pattern : workload.patterns) patterns[pattern.actions[0].table].push_back(&pattern);
  return [&loaded, patterns = std::move(patterns)](int place) {
    const Table& table = loaded.workload.tables[place];
    const Node& node = loaded.document["tables"].children[place];
    Clues clues{{"deployed " + table.deployed_name, 1000},
                {"all " + to_flow_yaml(node), 50},
                {fmt::format("key {}", fmt::join(table.key.attributes(), " ")), 1},
                {"capacity " + to_flow_yaml(node["capacity"]), 1},
                {"budget " + to_flow_yaml(node["budget"]), 1}};
    if (loaded.origins && loaded.origins->tables.contains(table.name)) {
      const import::Holder& holder = loaded.origins->tables.at(table.name).resource;
      if (!holder.id.empty()) clues.emplace_back("resource " + holder.id + holder.cdk_path, 500);
    }
    for (const ItemType& item : table.items) clues.emplace_back("item " + item.name, 10);
    for (const Index& index : table.indexes) clues.emplace_back("index " + index.name, 5);
    for (const Pattern* pattern : patterns[place]) {
      clues.emplace_back("pattern " + pattern->name, 100);
      clues.emplace_back(fmt::format("request {} {}", pattern->op, level_of(*pattern)), 2);
    }
    return clues;
  };
}

// A pattern stays a read or a write of its table. It keeps an item type, its index or its rate.
CluesOf pattern_clues(const Loaded& loaded) {
  return [&loaded](int place) {
    const Pattern& pattern = loaded.workload.patterns[place];
    const Action& action = pattern.actions[0];
    const Table& table = loaded.workload.tables[action.table];
    const std::string start = fmt::format("{} {} ", table.name, is_write(action.verb));
    // A journey answers for what it calls. There a batch that replaces ten gets is no dearer get.
    if (!pattern.stands_alone())
      return Clues{{start + to_flow_yaml(loaded.document["patterns"].children[place]), 20}};
    Clues clues{{start + level_of(pattern), 4},
                {start + pattern.op + " " + level_of(pattern), 2},
                {start + to_flow_yaml(loaded.document["patterns"].children[place]), 20}};
    // Every pattern of a bare recording lacks a rate, so that tells nothing.
    if (!pattern.level.is_given) clues.erase(clues.begin(), clues.begin() + 2);
    if (action.target > 0) clues.emplace_back(start + "index " + table.target_name(action.target), 2);
    if (action.items.empty()) clues.emplace_back(start + pattern.op, 5);
    for (const auto& item : action.items) {
      clues.emplace_back(start + "item " + table.items[item.type].name, 1);
      clues.emplace_back(start + pattern.op + " on " + table.items[item.type].name, 4);
    }
    return clues;
  };
}

CluesOf journey_clues(const Workload& workload) {
  return [&workload](int place) {
    const Journey& journey = workload.journeys[place];
    Clues clues;
    if (journey.level.is_given) clues.emplace_back(level_of(journey), 1);
    for (const Call& call : journey.calls) {
      clues.emplace_back("calls " + workload.patterns[call.pattern].name, 2);
      clues.emplace_back(fmt::format("calls {} {}", workload.patterns[call.pattern].name, call.times), 2);
    }
    return clues;
  };
}

CluesOf item_clues(const Table& table) {
  return [&table](int place) {
    const ItemType& item = table.items[place];
    return Clues{{"any", 1},
                 {fmt::format("size {}", item.profile.size.mean()), 4},
                 {fmt::format("count {}", item.count.value_or(0)), 2}};
  };
}

CluesOf index_clues(const Table& table) {
  return [&table](int place) {
    const Index& index = table.indexes[place];
    return Clues{
        {fmt::format("{} {}", static_cast<int>(index.type), fmt::join(index.key.attributes(), " ")), 1}};
  };
}

void rename_targets(Workload& workload, const std::map<std::string, std::string>& names) {
  const auto rename_in = [&](Budget& budget) {
    for (Waiver& waiver : budget.waivers) {
      const std::string table = table_in(waiver.target);
      if (names.contains(table)) waiver.target.replace(0, table.size(), names.at(table));
      if (waiver.target.contains('/') && names.contains(waiver.target))
        waiver.target = names.at(waiver.target);
    }
  };
  rename_in(workload.budget);
  for (Table& table : workload.tables) rename_in(table.budget);
}

class Renamer {
public:
  Renamer(Loaded& before, const Loaded& after) : m_before(before), m_after(after) {}

  std::vector<std::string> run() {
    Workload& old = m_before.workload;
    const Workload& now = m_after.workload;
    for (const auto& [from, to] :
         renamed(old.tables, now.tables, table_clues(m_before), table_clues(m_after))) {
      m_targets[old.tables[from].name] = now.tables[to].name;
      m_before.document.find("tables")->children[from].key = now.tables[to].name;
      rename("table", old.tables[from].name, now.tables[to].name);
    }
    std::unordered_map<std::string_view, const Table*> tables;
    for (const Table& table : now.tables) tables.emplace(table.name, &table);
    for (Table& table : old.tables) {
      if (tables.contains(table.name)) rename_parts(table, *tables.at(table.name));
    }
    for (const auto& [from, to] :
         renamed(old.patterns, now.patterns, pattern_clues(m_before), pattern_clues(m_after)))
      rename("pattern", old.patterns[from].name, now.patterns[to].name);
    for (const auto& [from, to] : renamed(old.journeys, now.journeys, journey_clues(old), journey_clues(now)))
      rename("journey", old.journeys[from].name, now.journeys[to].name);
    rename_targets(old, m_targets);
    return std::move(m_notes);
  }

private:
  void rename(const char* kind, std::string& name, const std::string& new_name) {
    m_notes.push_back(fmt::format("The {} {} is taken to be {}, renamed.", kind, new_name, name));
    name = new_name;
  }

  void rename_parts(Table& table, const Table& now) {
    for (const auto& [from, to] : renamed(table.items, now.items, item_clues(table), item_clues(now))) {
      for (Index& index : table.indexes) {
        if (index.items && index.items->contains(table.items[from].name))
          (*index.items)[now.items[to].name] = index.items->extract(table.items[from].name).mapped();
      }
      rename("item type", table.items[from].name, now.items[to].name);
    }
    for (const auto& [from, to] : renamed(table.indexes, now.indexes, index_clues(table), index_clues(now))) {
      m_targets[table.target_name(from + 1)] = now.target_name(to + 1);
      rename("index", table.indexes[from].name, now.indexes[to].name);
      table.indexes[from].is_replaced = true;
    }
  }

  Loaded& m_before;
  const Loaded& m_after;
  std::map<std::string, std::string> m_targets;
  std::vector<std::string> m_notes;
};

}  // namespace

std::vector<std::string> follow_renames(Loaded& before, const Loaded& after) {
  return Renamer(before, after).run();
}

}  // namespace ddbcap
