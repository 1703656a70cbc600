#include "input/outer_keys.hpp"

#include <absl/strings/ascii.h>

#include <algorithm>

namespace ddbcap {
namespace {

std::size_t end_of_line(std::string_view text, std::size_t at) {
  return std::min(text.find('\n', at), text.size());
}

std::size_t after_blanks(std::string_view text, std::size_t at) {
  while (at < text.size() && absl::ascii_isspace(text[at])) ++at;
  return at;
}

// YAML doubles a single quote to escape it, which reads here as two strings side by side.
std::size_t after_string(std::string_view text, std::size_t start) {
  const char mark = text[start];
  for (std::size_t at = start + 1; at < text.size(); ++at) {
    if (text[at] == mark) return at + 1;
    if (text[at] == '\\' && mark == '"') ++at;
  }
  return text.size();
}

// Of a scalar with or without quotes.
std::size_t after_scalar(std::string_view text, std::size_t start) {
  if (text[start] == '"' || text[start] == '\'') return after_string(text, start);
  return std::min(text.find_first_of(",:{}[] \t\n", start + 1), text.size());
}

std::string_view without_quotes(std::string_view scalar) {
  const bool quoted = scalar.size() >= 2 && (scalar.front() == '"' || scalar.front() == '\'');
  return quoted ? scalar.substr(1, scalar.size() - 2) : scalar;
}

}  // namespace

std::size_t content_start(std::string_view text) {
  std::size_t at = after_blanks(text, 0);
  while (at < text.size()) {
    if (text[at] == '#' || text[at] == '%') {
      at = end_of_line(text, at);
    } else if (text.substr(at, 3) == "---") {
      at += 3;
    } else {
      break;
    }
    at = after_blanks(text, at);
  }
  return at;
}

std::size_t each_flow_key(std::string_view text, std::size_t start, const KeyVisitor& visit) {
  std::size_t depth = 1;
  std::size_t at = start + 1;
  while (depth > 0 && (at = after_blanks(text, at)) < text.size()) {
    const char c = text[at];
    if (c == '{' || c == '[') {
      ++depth;
      ++at;
    } else if (c == '}' || c == ']') {
      --depth;
      ++at;
    } else if (c == ',' || c == ':') {
      ++at;
    } else if (c == '#' && absl::ascii_isspace(text[at - 1])) {
      at = end_of_line(text, at);
    } else {
      const std::string_view scalar = text.substr(at, after_scalar(text, at) - at);
      at = after_blanks(text, at + scalar.size());
      if (depth > 1 || text.substr(at, 1) != ":") continue;
      if (text.substr(after_blanks(text, at + 1), 4) != "null" && !visit(without_quotes(scalar))) break;
    }
  }
  return at;
}

void each_block_key(std::string_view text, std::size_t start, const KeyVisitor& visit) {
  const std::size_t first_line = text.substr(0, start).rfind('\n') + 1;  // npos wraps to 0
  const std::size_t indent = start - first_line;
  for (std::size_t at = first_line; at < text.size();) {
    const std::string_view line = text.substr(at, end_of_line(text, at) - at);
    at += line.size() + 1;
    if (line.find_first_not_of(' ') != indent) continue;
    const std::size_t end = after_scalar(line, indent);
    if (line.substr(after_blanks(line, end), 1) != ":") continue;
    if (!visit(without_quotes(line.substr(indent, end - indent)))) return;
  }
}

}  // namespace ddbcap
