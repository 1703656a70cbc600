#pragma once

#include <string>

#include "support/program.hpp"

namespace ddbcap::test {

// A new git repository in the scratch folder, and the built program run in it.
class Checkout {
public:
  Checkout() {
    static int count = 0;
    m_name = "checkout-" + std::to_string(++count);
    write(".gitignore", "plan.json\ncdk.out/\n");
    shell("git init -q . && git config user.name test && git config user.email test@example.com");
  }

  const std::string& name() const { return m_name; }
  std::string path() const { return scratch_path(m_name); }
  void write(const std::string& name, const std::string& text) const {
    write_file(m_name + "/" + name, text);
  }
  void commit() const { shell("git add -A && git commit -q --allow-empty -m change"); }
  Outcome run(const std::string& arguments) const { return run_shell("ddbcap " + arguments, path()); }

  void shell(const std::string& command) const {
    const Outcome outcome = run_shell(command, path());
    INFO(command << "\n" << outcome.err);
    REQUIRE(outcome.status == 0);
  }

  // The JSON of `check`, which must not be refused.
  Json check(const std::string& arguments) const {
    const Outcome outcome = run("check --format json " + arguments);
    INFO(outcome.err);
    REQUIRE(outcome.status < 2);
    return Json::parse(outcome.out);
  }

  std::string refusal(const std::string& arguments) const {
    const Outcome outcome = run(arguments);
    CHECK(outcome.status == 2);
    CHECK(outcome.out.empty());
    return outcome.err;
  }

private:
  std::string m_name;
};

// The rules that a check's violations name, with a space between them.
inline std::string rules_broken(const Json& check) {
  std::string rules;
  for (const Json& violation : check.at("violations"))
    rules += (rules.empty() ? "" : " ") + violation["rule"].get<std::string>();
  return rules;
}

// The targets of an estimate's `not-read` findings, likewise.
inline std::string not_read(const Json& report) {
  std::string targets;
  for (const Json& finding : report.at("findings")) {
    if (finding["id"] == "not-read")
      targets += (targets.empty() ? "" : " ") + finding["target"].get<std::string>();
  }
  return targets;
}

// A month of one read unit and one write unit of provisioned capacity, in us-east-1.
constexpr double k_unit_pair = 730 * (0.00013 + 0.00065);

// A template's resource, in JSON, with as many read units as write units.
inline std::string table_resource(const std::string& units, const std::string& more = "") {
  return R"({"Type": "AWS::DynamoDB::Table", "Properties": {)" + more +
         R"("KeySchema": [{"AttributeName": "id", "KeyType": "HASH"}], "ProvisionedThroughput": {"ReadCapacityUnits": )" +
         units + R"(, "WriteCapacityUnits": )" + units + "}}}";
}

inline std::string one_table_template(int units, const std::string& id = "Orders") {
  return R"({"Resources": {")" + id + R"(": )" + table_resource(std::to_string(units)) + "}}";
}

}  // namespace ddbcap::test
