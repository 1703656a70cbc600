#include <absl/strings/ascii.h>
#include <absl/strings/match.h>

#include "model/text.hpp"
#include "render/markup.hpp"

namespace ddbcap::doc {
namespace {

// The text on either side of one character.
struct Place {
  std::string_view before;
  char c;
  std::string_view after;

  char previous() const { return before.empty() ? ' ' : before.back(); }
  char next() const { return after.empty() ? ' ' : after.front(); }
  bool follows(const char* word) const {
    return absl::EndsWithIgnoreCase({before.data(), before.size()}, word);
  }
};

bool is_markdown_syntax(const Place& at) {
  if (std::string_view("\\`*[]|~#").contains(at.c)) return true;
  if (at.c == '_') return !absl::ascii_isalnum(at.previous()) || !absl::ascii_isalnum(at.next());
  // The rest would begin a quotation, a list or a rule.
  if (at.before.empty())
    return at.c == '>' || ((at.c == '-' || at.c == '+') && (at.next() == ' ' || at.next() == '-'));
  return (at.c == '.' || at.c == ')') && at.next() == ' ' &&
         at.before.find_first_not_of("0123456789") == std::string_view::npos;
}

bool opens_emoji(const Place& at) {
  const std::size_t end = at.after.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_+-");
  const bool in_time = absl::ascii_isdigit(at.previous()) && absl::ascii_isdigit(at.next());
  return end != std::string_view::npos && at.after[end] == ':' && !in_time;
}

// GitHub finds these in the rendered text, where no escape is left: only an invisible character stops it.
bool begins_reference(const Place& at) {
  switch (at.c) {
    case '@':
      return at.next() != ' ';
    case '#':
    case '!':
      return absl::ascii_isdigit(at.next());
    case '-':
      return at.follows("gh") && absl::ascii_isdigit(at.next());
    case ':':
      return at.next() == ':' || at.next() == '/' || opens_emoji(at);
    case 'w':
    case 'W':
      return at.follows("ww") && at.next() == '.';
    default:
      return false;
  }
}

}  // namespace

std::string markdown_text(std::string_view text, Within within) {
  const std::string safe = printable(text);
  const std::string_view line = trimmed(safe);
  std::string result;
  for (std::size_t i = 0; i < line.size(); ++i) {
    const Place at{line.substr(0, i), line[i], line.substr(i + 1)};
    if (at.c == '<' || at.c == '&') {
      result += at.c == '<' ? "&lt;" : "&amp;";
    } else if (at.c == '$' && !absl::ascii_isdigit(at.next())) {
      result += "<span>$</span>";  // before a digit it cannot close a formula, so amounts stay as they are
    } else {
      if (within == Within::markdown && is_markdown_syntax(at)) result += '\\';
      result += at.c;
    }
    if (begins_reference(at)) result += "&#8203;";
  }
  return result;
}

}  // namespace ddbcap::doc
