#include "load/match_recorded.hpp"

#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "input/diagnostics.hpp"
#include "input/quantity.hpp"

namespace ddbcap {
namespace {

std::vector<std::string> keys_in(const Node& map) {
  std::vector<std::string> keys;
  keys.reserve(map.children.size());
  for (const Node& entry : map.children) keys.push_back(entry.key);
  std::ranges::sort(keys);
  return keys;
}

bool has_same_key(const Node& a, const Node& b) {
  const auto first_of = [](const Node& part) {
    return part.children.empty() ? part.text : part.children.front().text;
  };
  return first_of(a["key"]["partition"]) == first_of(b["key"]["partition"]) &&
         first_of(a["key"]["sort"]) == first_of(b["key"]["sort"]);
}

// A name without what differs between a test's table and a deployed one.
std::string stem_of(const std::string& name) {
  return absl::StrReplaceAll(fold(name), {{"production", ""},
                                          {"prod", ""},
                                          {"staging", ""},
                                          {"local", ""},
                                          {"dev", ""},
                                          {"tests", ""},
                                          {"test", ""},
                                          {"table", ""},
                                          {".", ""}});
}

class RecordedMatcher {
public:
  RecordedMatcher(const Node& recorded, Node& tables, std::vector<std::string>& assumptions)
      : m_recorded(recorded), m_tables(tables), m_assumptions(assumptions) {}

  std::map<std::string, std::string> match() {
    for (Node& table : m_tables.children) claim_as_told(table);
    for (const auto step : {&RecordedMatcher::claim_by_name, &RecordedMatcher::claim_by_stem,
                            &RecordedMatcher::claim_by_likeness}) {
      for (const Node& tested : m_recorded.children) {
        if (!m_keys.contains(tested.key)) (this->*step)(tested);
      }
    }
    return std::move(m_keys);
  }

private:
  void claim(const Node& tested, const Node& table) {
    if (!table["key"].is_null() && !has_same_key(tested, table)) {
      throw InputError(
          tested["key"].at,
          fmt::format("the tests' table {} has another key than {} has at {}", quote(tested.key),
                      quote(table.key), show_place(table["key"].at)),
          "make the two agree and record again, or give `recorded_name` to the table that the tests mean");
    }
    m_keys[tested.key] = table.key;
    m_taken.insert(table.key);
  }

  void claim_as_told(Node& table) {
    const Node name = table["recorded_name"];
    if (name.is_null()) return;
    table.erase("recorded_name");
    const Node* tested = m_recorded.find(name.text);
    if (tested == nullptr)
      throw InputError(name.at, "the recording has no table " + quote(name.text),
                       suggest(name.text, keys_in(m_recorded)));
    if (m_keys.contains(name.text))
      throw InputError(name.at, fmt::format("{} has the same recorded_name", quote(m_keys.at(name.text))),
                       "give it to one table");
    claim(*tested, table);
  }

  template <class Test>
  std::vector<const Node*> free_tables(Test test) const {
    std::vector<const Node*> found;
    for (const Node& table : m_tables.children) {
      if (!m_taken.contains(table.key) && test(table)) found.push_back(&table);
    }
    return found;
  }

  void claim_by_name(const Node& tested) {
    auto found = free_tables([&](const Node& table) { return table.key == tested.key; });
    if (found.empty())
      found = free_tables([&](const Node& table) { return table["source_name"].text == tested.key; });
    if (found.size() == 1) claim(tested, *found.front());
  }

  void assume_same(const Node& tested, const std::vector<const Node*>& found) {
    if (found.size() != 1) return;
    claim(tested, *found.front());
    m_assumptions.push_back(fmt::format("The tests' table {} is taken to be {}, by its name or its keys.",
                                        tested.key, found.front()->key));
  }

  void claim_by_stem(const Node& tested) {
    assume_same(tested, free_tables([&](const Node& table) {
                  return stem_of(table.key) == stem_of(tested.key) &&
                         (table["key"].is_null() || has_same_key(tested, table));
                }));
  }

  // Many tables have the key `id`, so that alone joins nothing.
  void claim_by_likeness(const Node& tested) {
    const auto alike = free_tables([&](const Node& table) { return has_same_key(tested, table); });
    if (alike.empty()) return add_own(tested);
    const std::string stem = stem_of(tested.key);
    auto likely = alike;
    std::erase_if(likely, [&](const Node* table) {
      const bool has_same_indexes =
          !tested["indexes"].children.empty() && keys_in(tested["indexes"]) == keys_in((*table)["indexes"]);
      return !has_same_indexes && (stem.empty() || !stem_of(table->key).contains(stem));
    });
    assume_same(tested, likely);
    if (m_keys.contains(tested.key)) return;
    throw InputError(
        tested.key_at,
        fmt::format("it cannot be told whether the tests' table {} is {}, which has the same key",
                    quote(tested.key), quote(alike.front()->key)),
        fmt::format("name both files under a workload's `sources`, and give the table that is meant "
                    "`recorded_name: {0}`, or list `{0}: {{}}` "
                    "under `tables` as one of its own",
                    tested.key));
  }

  void add_own(const Node& tested) {
    std::string key = tested.key;
    while (m_tables.find(key)) key += "-tested";
    claim(tested, m_tables.append(key, Node::map(tested.at)));
  }

  const Node& m_recorded;
  Node& m_tables;
  std::vector<std::string>& m_assumptions;
  std::map<std::string, std::string> m_keys;
  std::set<std::string> m_taken;
};

}  // namespace

std::map<std::string, std::string> match_recorded_tables(const Node& recorded, Node& tables,
                                                         std::vector<std::string>& assumptions) {
  return RecordedMatcher(recorded, tables, assumptions).match();
}

}  // namespace ddbcap
