#include "commands/schema/schema.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "input/quantity.hpp"
#include "load/format.hpp"
#include "render/json.hpp"

namespace ddbcap {
namespace {

using Words = std::vector<std::string>;

struct Quantity {
  const char* name;
  const char* spelling;
};

constexpr auto k_quantities = std::to_array<Quantity>({
    {"size", "`900B`, `2.5KB`, `40GB`. A KB is 1,024 bytes. The unit is required."},
    {"rate", "`500/s`, `3/min`, `1M/day`, `45B/month`. The unit is required."},
    {"count", "`250`, `2.5k`, `40M`, `1B`, `1_000_000`."},
    {"share", "`70%` or `0.7`."},
    {"factor", "`1.5`, `1.5x` or `150%`."},
    {"duration", "`30s`, `5m`, `1h30m`, `90d`, `2w`, `1y`. The unit is required."},
    {"dollars", "`9000` or `$9k`."},
    {"flag", "`true` or `false`; also `yes`, `no`, `on` and `off`."},
    {"text", "A word or a name."},
    {"path", "A file, relative to the workload that names it."},
    {"time", "`2027-01-15` or `2027-01-15T09:30:00`; where the key says so, `day 12 10:00`."},
    {"any", "Any YAML."},
});

// A key's type. The alternatives of one container are gathered, since its members may mix them.
struct Type {
  Words words;
  Words quantities;
  Words sections;
  Words list_of;
  Words map_of;

  explicit Type(const Words& alternatives) {
    for (const std::string& choice : alternatives) add(choice);
  }
  explicit Type(const FormatKey& key) : Type(Words(absl::StrSplit(std::string(key.type), '|'))) {}

private:
  void add(const std::string& choice) {
    const std::string member = choice.substr(choice.find(':') + 1);
    if (choice.starts_with('=')) return words.push_back(choice.substr(1));
    if (choice.starts_with('@')) return sections.push_back(choice.substr(1));
    if (choice.starts_with("map:")) return map_of.push_back(member);
    if (member == choice) return quantities.push_back(choice);
    list_of.push_back(member);
    // The reader takes a lone entry for a list, unless it could be one of the key's fixed words.
    if (choice.starts_with("some:") || words.empty()) add(member);
  }
};

// As the reader compares words: in any case, with any spaces, hyphens and underscores.
std::string pattern_of(const Words& words) {
  constexpr const char* k_ignored = "[ _-]*";
  const std::string choices = absl::StrJoin(words, "|", [&](std::string* out, const std::string& word) {
    for (const char c : fold(word)) *out += fmt::format("[{}{}]{}", c, absl::ascii_toupper(c), k_ignored);
  });
  return fmt::format("^{}({})$", k_ignored, choices);
}

Json reference_to(std::string_view name) {
  return {{"$ref", fmt::format("#/definitions/{}", name)}};
}

Json quantity_schema(const Quantity& quantity) {
  const std::string_view name = quantity.name;
  Json schema{{"description", quantity.spelling}};
  if (name == "any") return schema;
  if (name == "flag") {
    schema["type"] = {"boolean", "string"};
    schema["pattern"] = pattern_of({"true", "false", "yes", "no", "on", "off"});
    return schema;
  }
  schema["type"] = {"string", "number"};
  if (name == "text" || name == "path") schema["type"].push_back("boolean");  // YAML may so read a name
  return schema;
}

// A YAML merge key takes a map or a list of maps.
Json merge_key() {
  return {{"type", {"object", "array"}}};
}

Json type_schema(const Type& type) {
  Json choices = Json::array();
  if (!type.words.empty()) {
    Words accepted = type.words;
    const bool is_capacity = std::ranges::contains(type.sections, "capacity");
    if (is_capacity) accepted.emplace_back("pay-per-request");  // AWS's name for on-demand
    choices.push_back({{"enum", type.words}});                  // what an editor offers
    choices.push_back({{"type", "string"}, {"pattern", pattern_of(accepted)}});
  }
  for (const std::string& name : type.quantities) choices.push_back(reference_to(name + "_value"));
  for (const std::string& name : type.sections) choices.push_back(reference_to(name));
  if (!type.list_of.empty())
    choices.push_back({{"type", "array"}, {"items", type_schema(Type(type.list_of))}});
  if (!type.map_of.empty()) {
    choices.push_back({{"type", "object"},
                       {"properties", {{"<<", merge_key()}}},
                       {"additionalProperties", type_schema(Type(type.map_of))}});
  }
  choices.push_back({{"type", "null"}});
  return {{"anyOf", std::move(choices)}};
}

Json section_schema(std::string_view section) {
  Json properties;
  const auto add_keys = [&](std::string_view from) {
    for (const FormatKey& key : format_keys(from)) {
      Json& property = properties[std::string(key.name)];
      property["description"] = key.meaning;
      property.update(type_schema(Type(key)));
    }
  };
  if (section == "pattern") add_keys("action");
  add_keys(section);
  properties["<<"] = merge_key();
  return {{"type", "object"}, {"properties", std::move(properties)}, {"additionalProperties", false}};
}

std::string describe(const Type& type) {
  const auto members = [](const Words& alternatives) {
    const std::string text = describe(Type(alternatives));
    return alternatives.size() > 1 ? "(" + text + ")" : text;
  };
  Words choices = type.quantities;
  for (const std::string& word : type.words) choices.push_back("`" + word + "`");
  for (const std::string& section : type.sections) choices.push_back(fmt::format("[{0}](#{0})", section));
  if (!type.list_of.empty()) choices.push_back("list of " + members(type.list_of));
  if (!type.map_of.empty()) choices.push_back("map to " + members(type.map_of));
  const std::string last = choices.back();
  choices.pop_back();
  return choices.empty() ? last : absl::StrJoin(choices, ", ") + " or " + last;
}

}  // namespace

std::string workload_schema() {
  Json schema{{"$schema", "http://json-schema.org/draft-07/schema#"}, {"title", "ddbcap workload"}};
  Json definitions;
  for (const FormatSection& section : format_sections()) {
    (section.name == "workload" ? schema : definitions[std::string(section.name)])
        .update(section_schema(section.name));
  }
  for (const Quantity& quantity : k_quantities)
    definitions[std::string(quantity.name) + "_value"] = quantity_schema(quantity);
  schema["definitions"] = std::move(definitions);
  return dumped(schema);
}

std::string workload_reference() {
  std::string text =
      "# Workload reference\n\n"
      "Every key of a workload file, with its default in parentheses. An unknown or repeated key is an "
      "error,\n"
      "and `null` is the same as leaving a key out. Units and fixed words may be in any letter case.\n"
      "`ddbcap schema` prints the same keys as a JSON Schema for editors.\n\n"
      "| Kind of value | Written as |\n|---|---|\n";
  for (const Quantity& quantity : k_quantities)
    text += fmt::format("| {} | {} |\n", quantity.name, quantity.spelling);
  for (const FormatSection& section : format_sections()) {
    text += fmt::format("\n## {}\n\nWhere: {}.\n\n| Key | Value | Meaning |\n|---|---|---|\n", section.name,
                        section.where);
    for (const FormatKey& key : format_keys(section.name)) {
      text += fmt::format("| `{}` | {} | {} |\n", key.name, describe(Type(key)), key.meaning);
    }
  }
  return text;
}

}  // namespace ddbcap
