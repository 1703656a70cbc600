#pragma once

#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "record/wire.hpp"

// The words of an expression or a PartiQL statement, with their placeholders filled in.
namespace ddbcap::record {

struct Token {
  enum class Kind { word, name, value, symbol };  // a word may be a keyword, and a name never is

  Kind kind = Kind::symbol;
  std::string text;
  Wire value;

  // A symbol, or a keyword in any letter case.
  bool is(std::string_view what) const;
  bool is_attribute() const;
};

using Tokens = std::span<const Token>;

// `request` holds the placeholders. Each throws Unmetered.
std::vector<Token> expression_tokens(std::string_view expression, const Wire& request);
std::vector<Token> statement_tokens(std::string_view statement, const Wire& parameters);

// The first step of each path.
std::set<std::string> attributes_in(Tokens tokens);

// The place of the first of these words or symbols that is outside all brackets, or the end.
std::size_t find_outside_brackets(Tokens tokens, std::initializer_list<std::string_view> words);

}  // namespace ddbcap::record
