#include "record/key_condition.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "model/limits.hpp"

namespace ddbcap::record {
namespace {

using Ranges = std::vector<KeyRange>;

void add_range(Ranges& ranges, KeyRange range) {
  constexpr std::size_t k_most_ranges = 500;
  if (!std::ranges::contains(ranges, range)) ranges.push_back(std::move(range));
  if (ranges.size() > k_most_ranges) throw Unmetered{"its condition has too many branches"};
}

bool is_value(const Token& token) {
  return token.kind == Token::Kind::value;
}

KeyTest between(const KeyTest& lower, const KeyTest& upper) {
  KeyTest test{lower.attribute, "between"};
  for (const KeyTest* bound : {&lower, &upper}) {
    test.values.push_back(bound->values.front());
    if (!bound->comparison.ends_with('=')) test.left_out.push_back(bound->values.front());
  }
  return test;
}

// DynamoDB takes one test of an attribute. Equality is the narrowest, and two bounds make a range.
void narrow(KeyRange& range, const KeyTest& test) {
  const auto old = std::ranges::find(range, test.attribute, &KeyTest::attribute);
  if (old == range.end()) return range.push_back(test);
  const char old_sign = old->comparison.front();
  const char sign = test.comparison.front();
  if (sign == '=') *old = test;
  if (old_sign == '>' && sign == '<') *old = between(*old, test);
  if (old_sign == '<' && sign == '>') *old = between(test, *old);
}

class ConditionReader {
public:
  explicit ConditionReader(const KeySchema& key) : m_keys(key.attributes()) {}

  Ranges any_of(Tokens tokens, int depth) const {
    if (depth > limit::k_nesting) throw Unmetered{"its condition is nested too deeply"};
    Ranges ranges;
    while (true) {
      const std::size_t end = find_outside_brackets(tokens, {"or"});
      for (KeyRange& range : all_of(tokens.first(end), depth)) add_range(ranges, std::move(range));
      if (end == tokens.size()) return ranges;
      tokens = tokens.subspan(end + 1);
    }
  }

private:
  Ranges all_of(Tokens tokens, int depth) const {
    Ranges ranges(1);
    while (true) {
      std::size_t end = find_outside_brackets(tokens, {"and"});
      if (end < tokens.size() && find_outside_brackets(tokens.first(end), {"between"}) < end)
        end += 1 + find_outside_brackets(tokens.subspan(end + 1), {"and"});
      ranges = both(ranges, one_test(tokens.first(end), depth));
      if (end == tokens.size()) return ranges;
      tokens = tokens.subspan(end + 1);
    }
  }

  static Ranges both(const Ranges& first, const Ranges& second) {
    if (second.size() == 1 && second.front().empty()) return first;
    constexpr std::size_t k_most_pairs = 2500;
    if (first.size() * second.size() > k_most_pairs) throw Unmetered{"its condition has too many branches"};
    Ranges ranges;
    for (const KeyRange& a : first) {
      for (const KeyRange& b : second) {
        KeyRange range = a;
        for (const KeyTest& test : b) narrow(range, test);
        add_range(ranges, std::move(range));
      }
    }
    return ranges;
  }

  bool is_key(const Token& token) const { return token.is_attribute() && holds(m_keys, token.text); }

  static Ranges just(const Token& attribute, std::string comparison, const Token& value,
                     const Token* upper = nullptr) {
    KeyTest test{attribute.text, std::move(comparison), std::vector<Wire>(1, value.value)};
    if (upper) test.values.push_back(upper->value);
    return {KeyRange(1, test)};
  }

  Ranges one_test(Tokens t, int depth) const {
    if (t.size() > 2 && t[0].is("(") && find_outside_brackets(t.subspan(1), {")"}) == t.size() - 2)
      return any_of(t.subspan(1, t.size() - 2), depth + 1);
    if (t.size() == 6 && t[0].is("begins_with") && is_key(t[2]) && is_value(t[4]))
      return just(t[2], "begins_with", t[4]);
    if (t.size() == 5 && is_key(t[0]) && t[1].is("between")) return just(t[0], "between", t[2], &t[4]);
    if (t.size() > 3 && is_key(t[0]) && t[1].is("in")) {
      Ranges ranges;
      for (const Token& token : t) {
        if (is_value(token)) add_range(ranges, just(t[0], "=", token).front());
      }
      if (!ranges.empty()) return ranges;
    }
    static const std::map<std::string, std::string> turned{
        {"=", "="}, {"<", ">"}, {"<=", ">="}, {">", "<"}, {">=", "<="}};
    if (t.size() == 3 && t[1].kind == Token::Kind::symbol && turned.contains(t[1].text)) {
      if (is_key(t[0]) && is_value(t[2])) return just(t[0], t[1].text, t[2]);
      if (is_value(t[0]) && is_key(t[2])) return just(t[2], turned.at(t[1].text), t[0]);
    }
    return Ranges(1);
  }

  std::vector<std::string> m_keys;
};

}  // namespace

std::vector<KeyRange> key_ranges(Tokens condition, const KeySchema& key) {
  return ConditionReader(key).any_of(condition, 0);
}

KeyRange legacy_key_range(const Wire& conditions) {
  static const std::map<std::string_view, std::string> comparisons{{"EQ", "="},
                                                                   {"LT", "<"},
                                                                   {"LE", "<="},
                                                                   {"GT", ">"},
                                                                   {"GE", ">="},
                                                                   {"BETWEEN", "between"},
                                                                   {"BEGINS_WITH", "begins_with"}};
  KeyRange range;
  for (const auto& [attribute, test] : conditions.items()) {
    const auto comparison = comparisons.find(text_of(field(test, "ComparisonOperator")));
    const Wire& values = field(test, "AttributeValueList");
    if (comparison == comparisons.end() || values.empty()) throw Unmetered{"its KeyConditions are not valid"};
    range.push_back({attribute, comparison->second, std::vector<Wire>(values.begin(), values.end())});
  }
  return range;
}

Wire fixed_values(const KeyRange& range) {
  Wire values = Wire::object();
  for (const KeyTest& test : range) {
    if (test.comparison == "=") values[test.attribute] = test.values.front();
  }
  return values;
}

bool fixes(const KeyRange& range, const std::vector<std::string>& attributes) {
  return std::ranges::all_of(attributes, [&](const std::string& name) {
    return std::ranges::any_of(
        range, [&](const KeyTest& test) { return test.attribute == name && test.comparison == "="; });
  });
}

void write_key_condition(const KeyRange& range, Wire& request) {
  std::string expression;
  for (std::size_t i = 0; i < range.size(); ++i) {
    const KeyTest& test = range[i];
    const std::string name = fmt::format("#k{}", i);
    const std::string low = fmt::format(":a{}", i);
    const std::string high = fmt::format(":b{}", i);
    request["ExpressionAttributeNames"][name] = test.attribute;
    request["ExpressionAttributeValues"][low] = test.values.front();
    if (i > 0) expression += " AND ";
    if (test.comparison == "between") {
      request["ExpressionAttributeValues"][high] = test.values.back();
      expression += fmt::format("{} BETWEEN {} AND {}", name, low, high);
    } else if (test.comparison == "begins_with") {
      expression += fmt::format("begins_with({}, {})", name, low);
    } else {
      expression += fmt::format("{} {} {}", name, test.comparison, low);
    }
  }
  request["KeyConditionExpression"] = expression;
}

}  // namespace ddbcap::record
