#include "load/join_recording.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "formats/recordings/cases.hpp"
#include "formats/recordings/recording.hpp"
#include "load/match_recorded.hpp"
#include "model/text.hpp"

namespace ddbcap {
namespace {

using recording::k_type_prefix;

void require_map(Node& node) {
  if (node.is_null()) node.kind = Node::Kind::map;
  if (!node.is_map()) throw InputError(node.at, "expected a map here", "write it as key: value");
}

// The entries of one of the document's maps, by name.
class Section {
public:
  Section(Node& owner, const char* key) {
    if (!owner.find(key)) owner.append(key, Node::map(owner.at));
    m_map = owner.find(key);
    require_map(*m_map);
    for (const Node& entry : m_map->children) m_places.emplace(entry.key, m_places.size());
  }

  // The entry that has the name of `recorded`, which is added if there is none.
  Node& entry_for(const Node& recorded) {
    const auto [place, is_new] = m_places.emplace(recorded.key, m_map->children.size());
    if (is_new) m_map->append(recorded.key, Node::map(recorded.key_at));
    require_map(m_map->children[place->second]);
    return m_map->children[place->second];
  }

private:
  Node* m_map;
  std::unordered_map<std::string, std::size_t> m_places;
};

bool has_any(const Node& node, std::initializer_list<const char*> keys) {
  return std::ranges::any_of(keys, [&](const char* key) { return !node[key].is_null(); });
}

// As `init` leaves it.
bool is_blank(const Node& entry) {
  return !entry.is_scalar() && entry.children.empty();
}

void fill_in(Node& written, const Node& recorded, std::initializer_list<const char*> keys) {
  for (const char* key : keys) {
    if (written[key].is_null() && !recorded[key].is_null()) written.set(key, recorded[key]);
  }
}

class RecordingJoiner {
public:
  RecordingJoiner(Node recording, Node& document, Joined& joined)
      : m_recording(std::move(recording)), m_document(document), m_joined(joined) {}

  void join() {
    m_keys =
        match_recorded_tables(m_recording["tables"], m_document.ensure_map("tables"), m_joined.assumptions);
    for (const Node& journey : m_recording["journeys"].children)
      m_runs[journey.key] = recording::read_figure(journey, "runs", 1);
    for (Node& table : m_recording.find("tables")->children) keep_type_names(table);
    for (Node& pattern : m_recording.find("patterns")->children) take_workloads_names(pattern);
    for (const Node& table : m_recording["tables"].children) join_table(table);
    set_aside("patterns", {"op"});
    set_aside("journeys", {"calls"});
    join_patterns();
    join_journeys();
    for (const Node& call : m_recording["not_read"].children) note_unread(call);
  }

private:
  // A type is named after one of its attributes, and a new attribute may take that place.
  void keep_type_names(Node& tested) {
    const Node& written = m_document["tables"][m_keys.at(tested.key)]["items"];
    if (!tested.find("items")) return;
    for (const Node& type : written.children) {
      if (!type.key.starts_with(k_type_prefix) || tested["items"].find(type.key)) continue;
      std::vector<Node*> alike;
      for (Node& other : tested.find("items")->children) {
        if (written.find(other.key) == nullptr &&
            other["attributes"].find(type.key.substr(k_type_prefix.size())) != nullptr)
          alike.push_back(&other);
      }
      if (alike.size() == 1)
        m_type_names[{tested.key, std::exchange(alike.front()->key, type.key)}] = type.key;
    }
  }

  void rename_types(Node& one) const {
    if (!one.find("items")) return;
    for (Node& items : one.find("items")->children) {
      const auto name = m_type_names.find({one["table"].text, items.key});
      if (name != m_type_names.end()) items.key = name->second;
    }
  }

  void take_workloads_names(Node& pattern) {
    const auto rename_in = [&](Node& owner, const char* list) {
      if (!owner.find(list)) return;
      for (Node& entry : owner.find(list)->children) {
        if (!m_keys.contains(entry["table"].text))
          recording::refuse_damaged(entry, "a call's table is missing");
        rename_types(entry);
        const std::string& key = entry.find("table")->text = m_keys.at(entry["table"].text);
        if (std::string_view(list) == "cases") m_indexes_read.emplace(key, entry["index"].text);
      }
    };
    rename_in(pattern, "constant_keys");
    for (Node& use : pattern.find("uses")->children) rename_in(use, "cases");
  }

  void join_table(const Node& tested) {
    Node& table = *m_document.find("tables")->find(m_keys.at(tested.key));
    require_map(table);
    const bool is_from_code = std::ranges::contains(m_joined.tables, table.key, &JoinedTable::key);
    fill_in(table, tested, {"key", "key_types"});
    for (const Node& index : tested["indexes"].children) {
      if (is_from_code && !table["indexes"].find(index.key)) {
        const bool is_read = m_indexes_read.contains({table.key, index.key});
        m_joined.assumptions.push_back(
            fmt::format("Only the tests give {} the index {}. {}", table.key, index.key,
                        is_read ? "They read it, so it is priced." : "It is left out."));
        if (!is_read) continue;
      }
      Node& written = Section(table, "indexes").entry_for(index);
      fill_in(written, index, {"type", "key", "projection"});
      written.set("recorded", index);
    }
    Section items(table, "items");
    for (const Node& item : tested["items"].children) {
      Node& written = items.entry_for(item);
      if (has_any(written, {"attributes", "sample", "sample_file"})) continue;
      fill_in(written, item, {"size", "attributes"});
      written.set("recorded", item["size"]);
    }
    refuse_other_types(table, tested);
  }

  static void refuse_other_types(Node& table, const Node& tested) {
    std::erase_if(table.find("items")->children, is_blank);
    for (const Node& item : table["items"].children) {
      if (has_any(item, {"size", "attributes", "sample", "sample_file"})) continue;
      std::vector<std::string> types;
      for (const Node& type : tested["items"].children) types.push_back(type.key);
      throw InputError(
          item.key_at,
          fmt::format("{} has no size, and the recording has no such item type", quote(item.key)),
          suggest(item.key, types));
    }
  }

  // What the workload says of a pattern or a journey that the tests no longer make has nothing to apply to.
  void set_aside(const char* section, std::initializer_list<const char*> defining) {
    if (!m_document[section].is_map()) return;
    std::vector<std::string> recorded;
    for (const Node& entry : m_recording[section].children) recorded.push_back(entry.key);
    std::ranges::sort(recorded);
    std::erase_if(m_document.find(section)->children, [&](const Node& entry) {
      if (has_any(entry, defining) || std::ranges::binary_search(recorded, entry.key)) return false;
      if (is_blank(entry)) return true;
      const std::string near = nearest(entry.key, recorded);
      m_joined.unread.push_back(
          {entry.key,
           fmt::format("The workload has it under `{}`, but the recorded tests do not make it.", section),
           near.empty() ? "Record tests that make it, or remove it from the workload."
                        : fmt::format("Did you mean {}?", near),
           entry.key_at});
      return true;
    });
  }

  void join_patterns() {
    Section patterns(m_document, "patterns");
    for (Node& pattern : m_recording.find("patterns")->children) {
      Node call = recording::mean_call(pattern);
      if (m_document["tables"][call["table"].text]["indexes"][call["index"].text]["projection"].text == "all")
        call.erase("fetch");
      Node& written = patterns.entry_for(pattern);
      const bool has_own_items = has_any(written, {"item", "items", "actions"});
      for (const Node& entry : call.children) {
        const bool gives_items = entry.key == "items" || entry.key == "actions";
        if (written[entry.key].is_null() && !(gives_items && has_own_items)) written.set(entry.key, entry);
      }
      for (Node& use : pattern.find("uses")->children) note_use(pattern.key, use);
      written.set("recorded", pattern).set("mean_call", recording::describing_keys(call));
    }
  }

  void note_use(const std::string& pattern, Node& use) {
    if (use.key.empty()) return;
    if (!m_runs.contains(use.key)) recording::refuse_damaged(use, "a call's journey is missing");
    const double runs = m_runs.at(use.key);
    use.set("runs", Node::scalar(show_exact(runs), use.at));
    const double times = recording::read_figure(use, "calls") / runs;
    m_calls[use.key].emplace_back(Node::scalar(show_exact(times), use.at)).key = pattern;
  }

  void join_journeys() {
    if (m_runs.empty()) return;
    std::set<std::string> incomplete;
    for (const Node& call : m_recording["not_read"].children) incomplete.insert(call["journey"].text);
    Section journeys(m_document, "journeys");
    for (const Node& journey : m_recording["journeys"].children) {
      Node& written = journeys.entry_for(journey);
      written.set("recorded",
                  Node::scalar(incomplete.contains(journey.key) ? "incomplete" : "whole", journey.at));
      if (!written.find("calls")) written.append("calls", Node::map(journey.at));
      Node& calls = *written.find("calls");
      require_map(calls);
      for (const Node& call : m_calls[journey.key]) {
        if (calls[call.key].is_null()) calls.set(call.key, call);
      }
    }
  }

  void note_unread(const Node& call) {
    const std::string& journey = call["journey"].text;
    m_joined.unread.push_back(
        {journey.empty() ? call["op"].text : journey,
         fmt::format("The recorder could not meter {} {}: {}.", journey.empty() ? "a call to" : "its call to",
                     call["op"].text, call["cause"].text),
         "Mend that and record again, or describe the call as a pattern and waive this.", call.at});
  }

  Node m_recording;
  Node& m_document;
  Joined& m_joined;
  std::map<std::string, std::string> m_keys;                                // of the tests' tables
  std::map<std::pair<std::string, std::string>, std::string> m_type_names;  // by table and recorded name
  std::set<std::pair<std::string, std::string>> m_indexes_read;
  std::map<std::string, double> m_runs;
  std::map<std::string, std::vector<Node>> m_calls;  // by journey
};

}  // namespace

void join_recording(Node recording, Node& document, Joined& joined) {
  RecordingJoiner(std::move(recording), document, joined).join();
}

}  // namespace ddbcap
