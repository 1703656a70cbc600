#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "input/gzip.hpp"
#include "input/json_cursor.hpp"

namespace ddbcap {

namespace limit {
constexpr std::size_t k_item_text_bytes = std::size_t{16} << 20;
}  // namespace limit

// A window that slides over JSON text of any length, gzipped or not. Faults are thrown as TextFault.
class TextStream {
public:
  explicit TextStream(ByteSource source);

  // Runs `step` on the text that is next, and moves past what it read. A step that runs off the window is
  // run again on a fuller one, so it must change nothing until it has read all that it needs.
  template <class Step>
  auto read(Step step) {
    while (true) {
      try {
        JsonCursor cursor(std::string_view(m_window.data() + m_next, m_size - m_next));
        auto result = step(cursor);
        m_next = cursor.position() - m_window.data();
        return result;
      } catch (const TextRanOut&) {
        read_more();
      }
    }
  }

  // Whether only white space is left.
  bool at_end();

  // The line, from 1, of a place in the window; of the next text for nullptr.
  std::size_t line_of(const char* at) const;

private:
  void start();
  void read_more();

  ByteSource m_source;
  std::string m_window;
  std::size_t m_next = 0;
  std::size_t m_size = 0;
  std::size_t m_lines_dropped = 0;
  bool m_started = false;
  bool m_exhausted = false;
};

}  // namespace ddbcap
