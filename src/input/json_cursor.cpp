#include "input/json_cursor.hpp"

#include <absl/strings/ascii.h>
#include <fmt/format.h>
#include <rapidjson/reader.h>
#include <utf8proc.h>

#include "model/limits.hpp"

namespace ddbcap {
namespace {

struct StringHandler : rapidjson::BaseReaderHandler<rapidjson::UTF8<>, StringHandler> {
  std::string text;

  bool String(const char* decoded, rapidjson::SizeType length, bool /*copy*/) {
    text.assign(decoded, length);
    return true;
  }
};

}  // namespace

void JsonCursor::need(std::ptrdiff_t bytes) const {
  if (m_end - m_at < bytes) throw TextRanOut();
}

void JsonCursor::refuse(std::string_view expected) const {
  need(1);
  throw TextFault{m_at, fmt::format("not valid JSON: expected {}", expected),
                  "give JSON, JSON Lines, the JSON output of a scan or query, or an export in DynamoDB JSON"};
}

void JsonCursor::refuse_for_lack_of(char c) const {
  refuse(fmt::format("{}'{}'", c == '}' || c == ']' ? "',' or " : "", c));
}

std::string_view JsonCursor::bare_word() {
  peek();
  const char* first = m_at;
  while (absl::ascii_isalnum(*m_at) || *m_at == '-' || *m_at == '+' || *m_at == '.') ++m_at;
  need(1);
  if (m_at == first) refuse("a value");
  return {first, static_cast<std::size_t>(m_at - first)};
}

void JsonCursor::skip_value(int depth) {
  if (depth > limit::k_nesting) refuse(fmt::format("at most {} levels of nesting", limit::k_nesting));
  const char open = peek();
  if (open != '{' && open != '[') {
    const std::size_t kept = m_unescaped.size();
    open == '"' ? string() : bare_word();
    m_unescaped.resize(kept);
    return;
  }
  ++m_at;
  const char close = open == '{' ? '}' : ']';
  if (take(close)) return;
  do {
    if (open == '{') key();
    skip_value(depth + 1);
  } while (more(close));
}

std::string_view JsonCursor::unusual_string(const char* first) {
  while (!absl::ascii_isascii(*m_at)) {
    utf8proc_int32_t character = 0;
    const auto bytes =
        utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(m_at), m_end - m_at, &character);
    if (bytes < 0) break;
    m_at += bytes;
    skip_ordinary_characters();
  }
  if (*m_at != '"') return escaped_string(first);
  return {first, static_cast<std::size_t>(m_at++ - first)};
}

[[gnu::flatten]] std::string_view JsonCursor::escaped_string(const char* first) {
  constexpr unsigned k_flags = rapidjson::kParseStopWhenDoneFlag | rapidjson::kParseValidateEncodingFlag;
  const char* quote = first - 1;
  rapidjson::MemoryStream stream(quote, m_end - quote);
  StringHandler handler;
  const rapidjson::ParseResult result = rapidjson::Reader().Parse<k_flags>(stream, handler);
  m_at = quote + stream.Tell();
  if (!result.IsError()) return m_unescaped.emplace_back(std::move(handler.text));
  need(1);
  if (result.Code() == rapidjson::kParseErrorStringInvalidEncoding) {
    throw TextFault{quote, "this is not UTF-8 text", "save the file as UTF-8"};
  }
  m_at = quote;
  refuse("a string with sound escapes and a closing quote");
}

}  // namespace ddbcap
