#include "commands/schema/schema.hpp"

#include <nlohmann/json.hpp>

#include "load/format.hpp"
#include "support/catch.hpp"

// tests/scripts/schema_test.py holds the schema against the reader, with a real validator.
namespace ddbcap {
namespace {

using Json = nlohmann::json;

TEST_CASE("schema: every section lists its keys and no others, and every reference resolves") {
  const Json schema = Json::parse(workload_schema());
  for (const FormatSection& section : format_sections()) {
    const Json& described =
        section.name == "workload" ? schema : schema.at("definitions").at(std::string(section.name));
    const std::size_t action_keys = section.name == "pattern" ? format_keys("action").size() : 0;
    CHECK(described.at("additionalProperties") == false);
    CHECK(described.at("properties").size() == format_keys(section.name).size() + action_keys + 1);  // and <<
  }
  const Json flat = schema.flatten();
  for (const auto& entry : flat.items()) {
    if (entry.key().ends_with("/$ref"))
      CHECK(schema.contains(Json::json_pointer(entry.value().get<std::string>().substr(1))));
  }
}

TEST_CASE("reference: every key has a row under its section") {
  const std::string reference = workload_reference();
  for (const FormatSection& section : format_sections()) {
    const std::size_t start = reference.find("\n## " + std::string(section.name) + "\n");
    REQUIRE(start != std::string::npos);
    const std::string table = reference.substr(start, reference.find("\n## ", start + 1) - start);
    for (const FormatKey& key : format_keys(section.name)) {
      CHECK(test::has(table, "| `" + std::string(key.name) + "` |"));
      CHECK(test::has(table, key.meaning));
      CHECK(!test::has(key.meaning, "|"));  // it would end the cell
    }
  }
  CHECK(test::has(reference, "| `projection` | `all`, `keys-only` or list of text |"));
}

}  // namespace
}  // namespace ddbcap
