#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <set>

#include "load/format.hpp"
#include "load/key_rows.hpp"

namespace ddbcap::test {
namespace {

std::vector<KeyGroup> all_key_rows() {
  std::vector<KeyGroup> groups;
  for (const auto& part : {top_level_key_rows(), table_key_rows(), pattern_key_rows()})
    groups.insert(groups.end(), part.begin(), part.end());
  return groups;
}

const FormatKey* format_key_named(std::string_view section, std::string_view name) {
  const auto keys = format_keys(section);
  const auto found = std::ranges::find(keys, name, &FormatKey::name);
  if (found != keys.end()) return &*found;
  return section == "pattern" ? format_key_named("action", name) : nullptr;
}

// Follows a path through the format, as far as it names keys.
void add_keys_on_path(const std::string& path, std::set<const FormatKey*>& keys) {
  const std::vector<std::string> names = absl::StrSplit(path, '.');
  std::string_view section = "workload";
  for (std::size_t i = 0; i < names.size(); ++i) {
    const FormatKey* key = format_key_named(section, names[i]);
    INFO(path);
    REQUIRE(key != nullptr);
    keys.insert(key);
    const std::size_t mark = key->type.find('@');
    if (mark == std::string_view::npos) return;
    const std::string_view before = key->type.substr(0, mark);
    const bool at_place = i + 1 < names.size() && absl::ascii_isdigit(names[i + 1][0]);
    if (before.ends_with("map:") || at_place) ++i;
    section = key->type.substr(mark + 1);
    section = section.substr(0, section.find('|'));
  }
}

Arguments workload_with_key(const std::string& yaml, const std::string& path, const std::string& value) {
  // `extends` is resolved before any --set.
  if (path == "extends") return {workload_file("extends: " + value + "\n" + yaml)};
  return {workload_file(yaml), "--set", path + "=" + value};
}

}  // namespace

TEST_CASE("every workload key has a row") {
  // These two are not set to move a figure, and have the test below.
  std::set<const FormatKey*> covered{format_key_named("workload", "version"),
                                     format_key_named("workload", "embedded")};
  // These need a recording, and tests/record has their tests.
  covered.insert(format_key_named("table", "recorded_name"));
  for (const char* section : {"item", "index", "pattern", "journey"})
    covered.insert(format_key_named(section, "recorded"));
  for (const KeyGroup& group : all_key_rows()) {
    for (const KeyRow& row : group.rows) add_keys_on_path(group.prefix + row.path, covered);
  }
  for (const FormatSection& section : format_sections()) {
    for (const FormatKey& key : format_keys(section.name)) {
      INFO(section.name << "." << key.name << " needs a row in a tests/load/key_rows_*.cpp");
      CHECK(covered.contains(&key));
    }
  }
}

TEST_CASE("every workload key moves the result that it should") {
  // The case starts again for each section, so that a refused row does not hide the rest.
  static const std::vector<KeyGroup> groups = all_key_rows();
  for (const KeyGroup& group : groups) {
    for (const KeyRow& row : group.rows) {
      const std::string path = group.prefix + row.path;
      DYNAMIC_SECTION(path << ": " << row.first << ", then " << row.second) {
        const double first = row.probe(workload_with_key(group.workload, path, row.first));
        const double second = row.probe(workload_with_key(group.workload, path, row.second));
        CHECK(first < second);
      }
    }
  }
}

TEST_CASE("version decides whether a workload opens, and embedded stands in for its files") {
  const std::string sample = write_file("keys-embedded.json", R"({"pk": "12345678"})");
  const std::string yaml = one_table("sample_file: keys-embedded.json, count: 1B", "");
  CHECK_HAS(refusal_of("version: 2\n" + yaml), "is newer than this ddbcap reads");
  Json saved = estimate_of("version: 1\n" + yaml);
  std::filesystem::remove(sample);
  CHECK(total(estimate_of(saved.dump())) == Approx(1e9 * (10 + 100) / (1 << 30) * 0.25));
  REQUIRE(saved["workload"].erase("embedded") == 1);
  CHECK_HAS(refusal_of(saved.dump()), "keys-embedded.json");
}

}  // namespace ddbcap::test
