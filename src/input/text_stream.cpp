#include "input/text_stream.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "input/diagnostics.hpp"
#include "input/files.hpp"
#include "model/text.hpp"

namespace ddbcap {
namespace {

constexpr std::size_t k_block_bytes = std::size_t{256} << 10;

std::size_t count_lines(std::string_view text) {
  std::size_t lines = 0;
  for (auto end = text.find('\n'); end != std::string_view::npos; end = text.find('\n', end + 1)) ++lines;
  return lines;
}

}  // namespace

TextStream::TextStream(ByteSource source)
    : m_source(std::move(source)), m_window(JsonCursor::k_padding, '\0') {}

void TextStream::start() {
  m_started = true;
  m_source = without_gzip(std::move(m_source));
  read_more();
  if (m_window.starts_with("\xef\xbb\xbf")) m_next = 3;
  // The first character of JSON is ASCII, so in UTF-16 it comes with a zero byte.
  if (!std::string_view(m_window.data(), std::min<std::size_t>(m_size, 4)).contains('\0')) return;
  while (!m_exhausted && m_size < limit::k_item_text_bytes) read_more();
  if (!m_exhausted) {
    throw TextFault{nullptr,
                    fmt::format("this is not UTF-8, and UTF-16 is read only below {}",
                                show(Bytes{limit::k_item_text_bytes})),
                    "save the file as UTF-8; in PowerShell, with Out-File -Encoding utf8"};
  }
  try {
    m_window = decode("", m_window.substr(0, m_size), Quoting::hidden)->text();
  } catch (const InputError& error) {
    throw TextFault{nullptr, error.diagnostics().front().cause, error.diagnostics().front().remedy};
  }
  m_next = 0;
  m_size = m_window.size();
  m_window.append(JsonCursor::k_padding, '\0');
}

void TextStream::read_more() {
  if (m_exhausted) {
    throw TextFault{nullptr, "the file ends in the middle of the JSON that starts here",
                    "check that the file is whole"};
  }
  const std::size_t kept = m_size - m_next;
  if (kept >= limit::k_item_text_bytes) {
    throw TextFault{
        nullptr,
        fmt::format("one item's text is longer than the limit of {}", show(Bytes{limit::k_item_text_bytes})),
        "give items of at most 400 KB, in a list or one on each line"};
  }
  m_lines_dropped += count_lines({m_window.data(), m_next});
  std::memmove(m_window.data(), m_window.data() + m_next, kept);
  m_next = 0;
  m_size = kept;
  const std::size_t wanted = std::min(std::max(k_block_bytes, kept), limit::k_item_text_bytes - kept);
  m_window.resize(std::max(m_window.size(), kept + wanted + JsonCursor::k_padding));
  const std::size_t got = m_source(m_window.data() + kept, wanted);
  m_size += got;
  m_exhausted = got < wanted;
  std::fill_n(m_window.data() + m_size, JsonCursor::k_padding, '\0');
}

bool TextStream::at_end() {
  if (!m_started) start();
  while (true) {
    const auto is_space = [](char c) { return c == '\n' || c == ' ' || c == '\r' || c == '\t'; };
    while (is_space(m_window[m_next])) ++m_next;
    if (m_next < m_size) return false;
    if (m_exhausted) return true;
    read_more();
  }
}

std::size_t TextStream::line_of(const char* at) const {
  const std::size_t next = std::min(m_window.find_first_not_of(" \t\r\n", m_next), m_size);
  return m_lines_dropped + count_lines({m_window.data(), at ? at - m_window.data() : next}) + 1;
}

}  // namespace ddbcap
