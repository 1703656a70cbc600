#include "record/tokens.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>

#include <algorithm>

namespace ddbcap::record {
namespace {

bool is_word_character(char c) {
  return absl::ascii_isalnum(c) || c == '_' || c == '$';
}

class Scanner {
public:
  explicit Scanner(std::string_view text) : m_rest(text) {
    // Twice what DynamoDB takes in a statement.
    constexpr std::size_t k_longest = 16384;
    if (text.size() > k_longest) throw Unmetered{"its expression is longer than DynamoDB takes"};
  }

  bool has_more() {
    m_rest.remove_prefix(std::min(m_rest.find_first_not_of(" \t\r\n"), m_rest.size()));
    return !m_rest.empty();
  }

  char next() const { return m_rest.front(); }

  std::string take(std::size_t length) {
    std::string taken(m_rest.substr(0, length));
    m_rest.remove_prefix(taken.size());
    return taken;
  }

  // The next character, and the word characters after it.
  std::string word() {
    return take(std::find_if_not(m_rest.begin() + 1, m_rest.end(), is_word_character) - m_rest.begin());
  }

  bool starts_number() const {
    return absl::ascii_isdigit(next()) ||
           (next() == '-' && m_rest.size() > 1 && absl::ascii_isdigit(m_rest[1]));
  }

  std::string number() {
    std::size_t end = 1;
    const auto goes_on = [&](char c) {
      return absl::ascii_isdigit(c) || c == '.' || c == 'e' || c == 'E' ||
             ((c == '-' || c == '+') && absl::ascii_tolower(m_rest[end - 1]) == 'e');
    };
    while (end < m_rest.size() && goes_on(m_rest[end])) ++end;
    return take(end);
  }

  // A quote inside is written twice.
  std::string quoted() {
    const char quote = next();
    std::string text;
    while (true) {
      const std::size_t end = m_rest.find(quote, 1);
      if (end == std::string_view::npos) throw Unmetered{"its statement has a quote that is not closed"};
      text += m_rest.substr(1, end - 1);
      m_rest.remove_prefix(end + 1);
      if (!m_rest.starts_with(quote)) return text;
      text += quote;
    }
  }

  Token word_or_symbol() {
    if (is_word_character(next()))
      return {absl::ascii_isdigit(next()) ? Token::Kind::value : Token::Kind::word, word()};
    const auto starts = [&](std::string_view pair) { return m_rest.starts_with(pair); };
    const bool is_pair = std::ranges::any_of(std::array{"<=", ">=", "<>", "!=", "<<", ">>"}, starts);
    return {Token::Kind::symbol, take(is_pair ? 2 : 1)};
  }

private:
  std::string_view m_rest;
};

bool is_any(const Token& token, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(words, [&](std::string_view word) { return token.is(word); });
}

// A placeholder may be used a thousand times, and only a key's value is ever looked at.
Token value_token(const Wire& value) {
  constexpr std::size_t k_longest_key = 4096;
  const bool may_be_key = value.is_object() && value.size() == 1 && value.front().is_string() &&
                          text_of(value.front()).size() <= k_longest_key;
  return {Token::Kind::value, "", may_be_key ? value : Wire()};
}

}  // namespace

bool Token::is(std::string_view what) const {
  return (kind == Kind::word || kind == Kind::symbol) &&
         absl::EqualsIgnoreCase(text, {what.data(), what.size()});
}

bool Token::is_attribute() const {
  return kind == Kind::name ||
         (kind == Kind::word && !is_any(*this, {"and", "or", "not", "between", "in", "is", "missing", "null",
                                                "true", "false", "set", "remove", "add", "delete"}));
}

std::vector<Token> expression_tokens(std::string_view expression, const Wire& request) {
  std::vector<Token> tokens;
  for (Scanner text(expression); text.has_more();) {
    if (text.next() == '#') {
      tokens.push_back({Token::Kind::name, std::string(text_of(field(
                                               field(request, "ExpressionAttributeNames"), text.word())))});
    } else if (text.next() == ':') {
      tokens.push_back(value_token(field(field(request, "ExpressionAttributeValues"), text.word())));
    } else {
      tokens.push_back(text.word_or_symbol());
    }
  }
  return tokens;
}

std::vector<Token> statement_tokens(std::string_view statement, const Wire& parameters) {
  std::vector<Token> tokens;
  std::size_t used = 0;
  for (Scanner text(statement); text.has_more();) {
    if (text.next() == '"') {
      tokens.push_back({Token::Kind::name, text.quoted()});
    } else if (text.next() == '\'') {
      tokens.push_back({Token::Kind::value, "", {{"S", text.quoted()}}});
    } else if (text.starts_number()) {
      tokens.push_back({Token::Kind::value, "", {{"N", text.number()}}});
    } else if (text.next() == '?') {
      if (!parameters.is_array() || used == parameters.size())
        throw Unmetered{"its statement lacks a parameter"};
      text.take(1);
      tokens.push_back(value_token(parameters[used++]));
    } else {
      tokens.push_back(text.word_or_symbol());
    }
  }
  if (!tokens.empty() && tokens.back().is(";")) tokens.pop_back();
  return tokens;
}

std::set<std::string> attributes_in(Tokens tokens) {
  std::set<std::string> names;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const bool is_function =
        tokens[i].kind == Token::Kind::word && i + 1 < tokens.size() && tokens[i + 1].is("(");
    const bool is_inner_step = i > 0 && tokens[i - 1].is(".");
    if (tokens[i].is_attribute() && !is_function && !is_inner_step) names.insert(tokens[i].text);
  }
  return names;
}

std::size_t find_outside_brackets(Tokens tokens, std::initializer_list<std::string_view> words) {
  int depth = 0;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (depth == 0 && is_any(tokens[i], words)) return i;
    if (tokens[i].kind != Token::Kind::symbol) continue;
    if (is_any(tokens[i], {"(", "[", "{", "<<"})) ++depth;
    if (is_any(tokens[i], {")", "]", "}", ">>"})) --depth;
  }
  return tokens.size();
}

}  // namespace ddbcap::record
