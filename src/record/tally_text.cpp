#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "model/version.hpp"
#include "record/tally.hpp"

namespace ddbcap::record {
namespace {

using Text = nlohmann::ordered_json;

std::string on_one_line(const Text& value) {
  return value.dump(-1, ' ', false, Text::error_handler_t::replace);
}

// Each case, index and attribute has a line of its own, so that a diff of two recordings reads well.
void lay_out(const Text& value, const std::string& indent, bool is_flat, std::string& out) {
  if (is_flat || value.empty() ||
      std::ranges::none_of(value, [](const Text& part) { return part.is_structured() && !part.empty(); })) {
    out += on_one_line(value);
    return;
  }
  out += value.is_object() ? "{" : "[";
  const char* separator = "\n";
  for (const auto& [key, part] : value.items()) {
    out +=
        std::exchange(separator, ",\n") + indent + "  " + (value.is_object() ? on_one_line(key) + ": " : "");
    lay_out(part, indent + "  ", value.is_array(), out);
  }
  out += "\n" + indent + (value.is_object() ? "}" : "]");
}

}  // namespace

class Tally::Writer {
public:
  explicit Writer(const Tally& tally) : m_tally(tally) {
    for (const auto& [label, table] : tally.m_tables) m_types[label] = table.types.finish(*table.schema);
    name_tables();
    std::map<std::string_view, int> bearers;
    for (const auto& pattern : tally.m_patterns) ++bearers[pattern.first.name];
    for (const auto& [shape, pattern] : tally.m_patterns)
      m_names[&shape] =
          shape.name + (bearers[shape.name] > 1 ? "-" + short_hash(shape.op + shape.whole) : "");
  }

  Text whole() const {
    std::map<std::string, Text> tables;
    for (const auto& [label, table] : m_tally.m_tables) {
      const std::string& name = m_table_names.at(label);
      tables[name] = definition_of(*table.schema);
      tables[name]["items"] = m_types.at(label).items;
    }
    std::map<std::string, Text> journeys;
    for (const auto& [name, runs] : m_tally.m_runs) journeys[name]["runs"] = static_cast<std::int64_t>(runs);
    std::map<std::string, Text> patterns;
    for (const auto& [shape, pattern] : m_tally.m_patterns)
      patterns[m_names.at(&shape)] = written(shape, pattern);
    Text unmetered = Text::array();
    for (const auto& [journey, op, cause] : m_tally.m_unmetered)
      unmetered.push_back({{"journey", journey}, {"op", op}, {"cause", cause}});
    return {{"recording_version", k_recording_version},
            {"tables", tables},
            {"journeys", journeys},
            {"patterns", patterns},
            {"not_read", unmetered}};
  }

private:
  // The forms of one name are numbered by their definitions, and not in the order in which tests made them.
  void name_tables() {
    std::map<std::string, std::map<std::string, std::string>> labels;  // by name and definition
    for (const auto& [label, table] : m_tally.m_tables)
      labels[table.schema->recorded_name][definition_of(*table.schema).dump()] = label;
    for (const auto& [name, forms] : labels) {
      int number = 0;
      for (const auto& form : forms) {
        ++number;
        m_table_names[form.second] = number == 1 ? name : fmt::format("{}-form{}", name, number);
      }
    }
  }

  // The type that a pattern meets most in a table, or else the table's first.
  std::string usual_type(const PatternSum& pattern, const std::string& table) const {
    const ItemTypes::Learnt& types = m_types.at(table);
    std::map<std::string, double> counts{{types.items.begin().key(), 0}};
    for (const auto& use : pattern.uses) {
      for (const auto& [key, one] : use.second.cases) {
        for (const auto& [label, count] : one.items) {
          if (one.table == table && !label.empty()) counts[types.names.at(label)] += count;
        }
      }
    }
    return std::ranges::max_element(counts, {}, [](const auto& type) { return type.second; })->first;
  }

  recording::Case with_types(recording::Case one, const std::string& usual) const {
    const ItemTypes::Learnt& types = m_types.at(one.table);
    for (const auto& [label, count] : std::exchange(one.items, {})) {
      one.items[label.empty() ? usual : types.names.at(label)] += count;
      if (!is_write(one.verb) || !types.optional.contains(label)) continue;
      for (const std::string& attribute : types.optional.at(label)) one.having[attribute] += count;
    }
    return one;
  }

  Text written(const Shape& shape, const PatternSum& pattern) const {
    Text json{{"op", shape.op}};
    if (pattern.lacks_limit) json["lacks_limit"] = true;
    if (pattern.reads_whole_table) json["reads_whole_table"] = true;
    for (const auto& [table, index] : m_tally.m_keys.of(shape)) {
      json["constant_keys"].push_back({{"table", m_table_names.at(table)}});
      if (!index.empty()) json["constant_keys"].back()["index"] = index;
    }
    std::map<std::string, std::string> usual;
    for (const auto& [journey, sum] : pattern.uses) {
      recording::Use use{std::max(sum.calls, 1.0), sum.most_calls, sum.repeated_reads,
                         sum.after_query ? m_names.at(sum.after_query) : ""};
      for (const auto& [key, one] : sum.cases) {
        if (!usual.contains(one.table)) usual[one.table] = usual_type(pattern, one.table);
        use.cases.push_back(with_types(one, usual.at(one.table)));
        use.cases.back().table = m_table_names.at(one.table);
      }
      json["uses"][journey] = recording::json_of(use);
    }
    return json;
  }

  const Tally& m_tally;
  std::map<std::string, ItemTypes::Learnt> m_types;
  std::map<std::string, std::string> m_table_names;  // by label
  std::map<const Shape*, std::string> m_names;
};

std::string Tally::text() const {
  std::string text;
  lay_out(Writer(*this).whole(), "", false, text);
  return text + "\n";
}

}  // namespace ddbcap::record
