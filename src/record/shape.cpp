#include "record/shape.hpp"

#include <absl/strings/ascii.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <ranges>
#include <utility>

#include "model/random.hpp"

namespace ddbcap::record {
namespace {

// Each in the order of Verb.
constexpr std::array k_verb_words{"get", "query", "scan", "search", "put", "update", "delete", "check"};
constexpr std::array k_statement_words{"select",     "select",     "select-all", "search",
                                       "sql-insert", "sql-update", "sql-delete", "exists"};

const char* word_for(const std::string& comparison) {
  static const std::map<std::string, const char*> words{
      {"=", "is"},    {"<", "below"},         {"<=", "up-to"},          {">", "above"},
      {">=", "from"}, {"between", "between"}, {"begins_with", "begins"}};
  return words.at(comparison);
}

class ShapeWriter {
public:
  explicit ShapeWriter(const Request& request) : m_shape{.op = request.op} {
    std::set<std::string_view> forms;
    for (const Step& step : request.steps) forms.insert(step.table->form);
    for (const std::string_view form : forms) m_shape.whole += form;
  }

  Shape finish() { return std::move(m_shape); }

  void add(std::string_view word) {
    m_shape.whole.append(word).append("\n");
    add_to_name(word);
  }

  // A long list is cut short in the name, and a hash stands for it.
  void add(std::string_view label, const std::set<std::string>& words) {
    constexpr std::size_t k_most_named = 3;
    if (words.empty()) return;
    add(label);
    const std::string all = fmt::to_string(fmt::join(words, "\t"));
    m_shape.whole.append(all).append("\n");
    for (const std::string& word :
         words | std::views::take(words.size() > k_most_named ? k_most_named - 1 : k_most_named))
      add_to_name(word);
    if (words.size() > k_most_named) add_to_name(short_hash(all));
  }

  void add_step(const Step& step, bool is_partiql) {
    const auto add_attributes = [&](std::string_view label, const std::set<std::string>& names) {
      std::set<std::string> recordable;
      for (const std::string& name : names) recordable.insert(step.table->recordable(name));
      add(label, recordable);
    };
    add((is_partiql ? k_statement_words : k_verb_words)[std::to_underlying(step.verb)]);
    add(step.table->recorded_name);
    if (step.index) add(step.index->name);
    if (step.verb == Verb::query) add_range(step);
    for (const auto& [clause, names] : step.updates) add_attributes(clause, names);
    step.needs_absence ? add("if-absent") : add_attributes("if", step.condition);
    add_attributes("where", step.filter);
    add_attributes("only", step.projection);
    if (step.counts_only) add("count");
    if (step.wants_all) add("whole");
    if (step.limit) add("limited");
    if (field(step.paging, "ScanIndexForward") == false) add("reversed");
    if (step.strong) add("strong");
  }

private:
  void add_range(const Step& step) {
    for (const std::string& attribute : (step.index ? step.index->key : step.table->key).sort) {
      const auto test = std::ranges::find(step.ranges.front(), attribute, &KeyTest::attribute);
      if (test == step.ranges.front().end()) continue;
      add(attribute);
      add(word_for(test->comparison));
    }
  }

  // A name has no dots or spaces, so that --set and YAML take it as it is.
  void add_to_name(std::string_view word) {
    constexpr std::size_t k_longest_word = 60;
    if (word.empty()) return;
    if (!m_shape.name.empty()) m_shape.name += '-';
    for (const char c : word == "*" ? "any" : word.substr(0, k_longest_word))
      m_shape.name += absl::ascii_isalnum(c) || c == '-' ? c : '_';
  }

  Shape m_shape;
};

}  // namespace

Shape shape_of(const Request& request) {
  ShapeWriter shape(request);
  if (!request.is_transaction() && !request.op.starts_with("Batch")) {
    shape.add_step(request.steps.front(), request.is_partiql);
    return shape.finish();
  }
  std::set<std::string> members;
  for (const Step& step : request.steps) {
    const char* verb = request.op == "BatchWriteItem" ? "write" : k_verb_words[std::to_underlying(step.verb)];
    members.insert(fmt::format("{}-{}{}", verb, step.table->recorded_name, step.strong ? "-strong" : ""));
  }
  shape.add(
      fmt::format("{}{}", request.is_partiql ? "sql-" : "", request.is_transaction() ? "transact" : "batch"),
      members);
  return shape.finish();
}

std::string short_hash(std::string_view text) {
  return fmt::format("{:04x}", (stable_hash(text) >> 24) & 0xffff);
}

}  // namespace ddbcap::record
