#include "load/key_probes.hpp"

namespace ddbcap::test::probe {
namespace {

Arguments followed_by(Arguments command, const Arguments& more) {
  command.insert(command.end(), more.begin(), more.end());
  return command;
}

Json estimated(const Arguments& workload) {
  return json_of(followed_by({"estimate"}, workload));
}

Outcome accepted(const Arguments& arguments) {
  Outcome outcome = run_command(arguments);
  INFO(outcome.err);
  REQUIRE(outcome.status < 2);
  return outcome;
}

}  // namespace

Probe field(const Arguments& command, const std::string& pointer) {
  return [=](const Arguments& workload) -> double {
    return json_of(followed_by(command, workload)).at(Json::json_pointer(pointer));
  };
}

Probe says(const Arguments& command, const std::string& text) {
  return [=](const Arguments& workload) {
    return has(unwrapped(accepted(followed_by(command, workload)).out), text) ? 1 : 0;
  };
}

Probe check_fails(const Arguments& flags) {
  return [=](const Arguments& workload) {
    return accepted(followed_by(followed_by({"check"}, workload), flags)).status;
  };
}

Probe billed(const std::string& charge, const std::string& region) {
  return [=](const Arguments& workload) {
    return quantity(estimated(workload)["options"]["configured"], charge, region);
  };
}

Probe monthly() {
  return field({"estimate"}, "/options/configured/total");
}

Probe once() {
  return [](const Arguments& workload) {
    const Json report = estimated(workload);
    double sum = 0;
    for (const Json& entry : report.at("one_time")) sum += entry.at("cost").get<double>();
    return sum;
  };
}

Probe throttled() {
  return field({"estimate"}, "/options/configured/throttled_share");
}

Probe found(const std::string& finding) {
  return [=](const Arguments& workload) -> double {
    const Json entry = with_id(estimated(workload).at("findings"), finding);
    if (entry.is_null()) return 0;
    if (entry["severity"] == "note") return 1;
    return entry["severity"] == "warning" ? 2 : 3;
  };
}

Probe emitted(const std::string& text) {
  return says({"emit", "terraform", "--option", "configured"}, text);
}

}  // namespace ddbcap::test::probe
