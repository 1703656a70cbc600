#include <algorithm>
#include <utility>

#include "record/request.hpp"

namespace ddbcap::record {
namespace {

[[noreturn]] void refuse_statement() {
  throw Unmetered{"its PartiQL statement could not be read"};
}

class StatementReader {
public:
  StatementReader(Tokens tokens, bool strong, const SchemaOf& schema_of)
      : m_rest(tokens), m_step{.strong = strong}, m_schema_of(schema_of) {}

  Step read() {
    if (take("select")) {
      select();
    } else if (take("insert") && take("into")) {
      insert();
    } else if (take("update")) {
      target();
      read_updates(until({"where"}), m_step);
      one_item(Verb::update);
    } else if (take("delete") && take("from")) {
      target();
      one_item(Verb::remove);
    } else if (take("exists") && take("(") && take("select") && !m_rest.empty()) {
      m_rest = m_rest.first(m_rest.size() - 1);
      until({"from"});
      take("from");
      target();
      one_item(Verb::check);
    } else {
      refuse_statement();
    }
    return std::move(m_step);
  }

private:
  bool take(std::string_view word) {
    if (m_rest.empty() || !m_rest.front().is(word)) return false;
    m_rest = m_rest.subspan(1);
    return true;
  }

  Tokens until(std::initializer_list<std::string_view> words) {
    const Tokens taken = m_rest.first(find_outside_brackets(m_rest, words));
    m_rest = m_rest.subspan(taken.size());
    return taken;
  }

  std::string name() {
    if (m_rest.empty() || !m_rest.front().is_attribute()) refuse_statement();
    return std::exchange(m_rest, m_rest.subspan(1)).front().text;
  }

  void target() {
    m_step.table = m_schema_of(table_name_in(name()));
    if (take(".")) choose_index(name(), m_step);
  }

  const KeySchema& key() const { return m_step.index ? m_step.index->key : m_step.table->key; }

  // Gives the attributes that it tests beside the key.
  std::set<std::string> where() {
    take("where");
    const Tokens condition = until({"order", "returning"});
    m_step.ranges = key_ranges(condition, key());
    std::set<std::string> others = attributes_in(condition);
    for (const KeyTest& test : m_step.ranges.front()) others.erase(test.attribute);
    return others;
  }

  void select() {
    m_step.projection = attributes_in(until({"from"}));
    take("from");
    target();
    m_step.filter = where();
    const bool is_keyed = std::ranges::all_of(
        m_step.ranges, [&](const KeyRange& range) { return fixes(range, key().partition); });
    m_step.verb = is_keyed ? Verb::query : Verb::scan;
    if (!is_keyed) {
      for (const KeyTest& test : m_step.ranges.front()) m_step.filter.insert(test.attribute);
      m_step.ranges.clear();
    } else if (!m_rest.empty() && m_rest.back().is("desc")) {
      m_step.paging["ScanIndexForward"] = false;
    }
  }

  void one_item(Verb verb) {
    m_step.verb = verb;
    m_step.condition = where();
    if (m_step.ranges.size() != 1) refuse_statement();
    m_step.key = m_step.table->key_of(fixed_values(m_step.ranges.front()));
  }

  // Only the key is needed, since the item is read back afterwards.
  void insert() {
    m_step.verb = Verb::put;
    target();
    if (!take("value") || !take("{")) refuse_statement();
    Wire scalars = Wire::object();
    do {
      const Tokens entry = until({",", "}"});
      if (entry.size() != 3) continue;
      scalars[entry[0].kind == Token::Kind::value ? std::string(text_of(field(entry[0].value, "S")))
                                                  : entry[0].text] = entry[2].value;
    } while (take(","));
    m_step.key = m_step.table->key_of(scalars);
  }

  Tokens m_rest;
  Step m_step;
  const SchemaOf& m_schema_of;
};

}  // namespace

Step read_statement(const Wire& statement, const SchemaOf& schema_of) {
  const std::vector<Token> tokens =
      statement_tokens(text_of(field(statement, "Statement")), field(statement, "Parameters"));
  return StatementReader(tokens, is_true(field(statement, "ConsistentRead")), schema_of).read();
}

}  // namespace ddbcap::record
