#pragma once

#include <fmt/format.h>

#include <string>

#include "support/program.hpp"

// For the tests of what makes a go, which have a namespace to themselves.
namespace ddbcap::test::go {

// One table whose key is pk, with a sort key sk where `table` names it.
inline std::string keyed(const std::string& patterns, const std::string& table,
                         const std::string& count = "1M", const std::string& top = "") {
  const std::string key = has(table, "sk") ? "key: {partition: pk, sort: sk}, " : "key: {partition: pk}, ";
  return one_table("size: 1KB, count: " + count, patterns, key + table, top);
}

inline std::string at_rate(const char* op, double rate) {
  return fmt::format("p: {{op: {}, rate: {}/s}}", op, rate);
}

inline std::string verdict_of(const std::string& yaml, const Arguments& more = {}) {
  return review_of(yaml, more)["verdict"];
}

inline Json required_steps(const Json& review) {
  Json steps = Json::array();
  for (const Json& step : review["checklist"]) {
    if (step["required"] == true) steps.push_back(step);
  }
  return steps;
}

// The review must be a no-go, and its checklist's settings must make it the go that it promises.
inline Json cured_review(const std::string& yaml) {
  INFO(yaml);
  Json review = review_of(yaml);
  CHECK(review["verdict"] == "no-go");
  CHECK(review["after_checklist"]["verdict"] == "go");
  const Json after = review_of(yaml, with_settings({}, review["after_checklist"]["set"]));
  CHECK(after["verdict"] == "go");
  CHECK(total(after) == Approx(review["after_checklist"]["total"].get<double>()));
  return review;
}

// "none" where there is no such finding.
inline std::string severity_in(const Json& report, const char* id) {
  const Json finding = with_id(report["findings"], id);
  return finding.is_null() ? "none" : finding["severity"].get<std::string>();
}

inline std::string message_in(const Json& report, const char* id) {
  return with_id(report["findings"], id).at("message");
}

constexpr const char* k_even_and_served = "new: false, spread: {pk: {unique: true}}";

}  // namespace ddbcap::test::go
