#include "ddbcap/input/json_cursor.hpp"

#include <absl/strings/ascii.h>
#include <fmt/format.h>
#include <utf8proc.h>

#include <array>
#include <charconv>

#include "ddbcap/model/limits.hpp"

namespace ddbcap {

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
  std::string* unescaped = nullptr;
  for (; *m_at != '"'; skip_ordinary_characters()) {
    if (*m_at == '\\') {
      if (!unescaped) unescaped = &m_unescaped.emplace_back();
      unescaped->append(first, m_at);
      read_escape(*unescaped);
      first = m_at;
    } else {
      skip_multibyte_character();
    }
  }
  const std::string_view rest(first, m_at++ - first);
  return unescaped ? unescaped->append(rest) : rest;
}

void JsonCursor::skip_multibyte_character() {
  if (static_cast<unsigned char>(*m_at) < ' ') refuse("the string's closing quote");
  utf8proc_int32_t code = 0;
  const auto length = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(m_at), m_end - m_at, &code);
  if (length < 1) {
    need(4);
    throw TextFault{m_at, "this is not UTF-8 text", "save the file as UTF-8"};
  }
  m_at += length;
}

std::int32_t JsonCursor::read_code_unit() {
  need(6);
  std::uint16_t unit = 0;
  if (m_at[0] != '\\' || m_at[1] != 'u' || std::from_chars(m_at + 2, m_at + 6, unit, 16).ptr != m_at + 6) {
    refuse("\\u and four hexadecimal digits");
  }
  m_at += 6;
  return unit;
}

void JsonCursor::read_escape(std::string& text) {
  constexpr std::string_view k_written = "\"\\/bfnrt";
  constexpr std::string_view k_meant = "\"\\/\b\f\n\r\t";
  need(2);
  if (const std::size_t which = k_written.find(m_at[1]); which != std::string_view::npos) {
    text += k_meant[which];
    m_at += 2;
    return;
  }
  if (m_at[1] != 'u') refuse(R"(an escape such as \n or \\)");
  std::int32_t code = read_code_unit();
  if (code >= 0xd800 && code < 0xe000) {
    const std::int32_t low = code < 0xdc00 ? read_code_unit() : 0;
    if (low < 0xdc00 || low >= 0xe000) refuse("both halves of a surrogate pair");
    code = 0x10000 + ((code - 0xd800) << 10) + (low - 0xdc00);
  }
  std::array<utf8proc_uint8_t, 4> bytes{};
  const auto length = utf8proc_encode_char(code, bytes.data());
  text.append(bytes.begin(), bytes.begin() + length);
}

}  // namespace ddbcap
