#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <list>
#include <string>
#include <string_view>

namespace ddbcap {

// What is wrong with streamed text, and where. The stream's reader adds the file and the line.
struct TextFault {
  const char* at;
  std::string cause;
  std::string remedy;
};

// The text in memory ended in the middle of a value.
struct TextRanOut {};

// Steps through JSON in place, and can go back, which item sizing needs in order to tell DynamoDB JSON from
// plain JSON. RapidJSON decodes any string that has escapes.
class JsonCursor {
public:
  // The zero bytes that must follow the text: they end every scan without a bounds check.
  static constexpr std::size_t k_padding = 8;

  explicit JsonCursor(std::string_view text) : m_at(text.data()), m_end(text.data() + text.size()) {}

  const char* position() const { return m_at; }
  void move_to(const char* position) { m_at = position; }

  // The next character that is not white space.
  char peek() {
    while (static_cast<unsigned char>(*m_at) <= ' ') {
      if (*m_at != ' ' && *m_at != '\n' && *m_at != '\t' && *m_at != '\r') refuse("a value");
      ++m_at;
    }
    return *m_at;
  }

  bool take(char c) {
    if (peek() != c) return false;
    ++m_at;
    return true;
  }

  void expect(char c) {
    if (!take(c)) refuse_for_lack_of(c);
  }

  // After an element: whether a comma follows, rather than `close`.
  bool more(char close) {
    if (take(',')) return true;
    expect(close);
    return false;
  }

  // The UTF-8 bytes of a string, valid while the text and the cursor live.
  std::string_view string() {
    expect('"');
    const char* first = m_at;
    skip_ordinary_characters();
    if (*m_at != '"') return unusual_string(first);
    return {first, static_cast<std::size_t>(m_at++ - first)};
  }

  std::string_view key() {
    const std::string_view name = string();
    expect(':');
    return name;
  }

  // A number, true, false or null, as it is written. The caller checks its spelling.
  std::string_view bare_word();

  void skip_value(int depth = 0);

  [[noreturn]] void refuse(std::string_view expected) const;

private:
  // Eight bytes at a time, up to a quote, a backslash, a control character or a byte that is not ASCII.
  void skip_ordinary_characters() {
    static_assert(std::endian::native == std::endian::little);
    constexpr std::uint64_t k_ones = 0x0101010101010101;
    for (const char* at = m_at;; at += sizeof(std::uint64_t)) {
      std::uint64_t bytes = 0;
      std::memcpy(&bytes, at, sizeof bytes);
      // Each subtraction sets a byte's top bit where it wraps. Borrows spoil only the bytes after the first.
      const std::uint64_t stops = (((bytes ^ (k_ones * '"')) - k_ones) |
                                   ((bytes ^ (k_ones * '\\')) - k_ones) | (bytes - k_ones * ' ') | bytes) &
                                  (k_ones * 0x80);
      if (stops != 0) {
        m_at = at + std::countr_zero(stops) / 8;
        return;
      }
    }
  }

  std::string_view unusual_string(const char* first);
  std::string_view escaped_string(const char* first);
  void need(std::ptrdiff_t bytes) const;
  [[noreturn]] void refuse_for_lack_of(char c) const;

  const char* m_at;
  const char* m_end;
  std::list<std::string> m_unescaped;
};

}  // namespace ddbcap
