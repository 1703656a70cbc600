#include "input/text_stream.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <memory>

#include "input/diagnostics.hpp"
#include "input/files.hpp"
#include "model/limits.hpp"
#include "model/text.hpp"

namespace ddbcap {
namespace {

constexpr std::size_t k_block_bytes = std::size_t{256} << 10;

std::size_t count_lines(std::string_view text) {
  std::size_t lines = 0;
  for (auto end = text.find('\n'); end != std::string_view::npos; end = text.find('\n', end + 1)) ++lines;
  return lines;
}

// Expands one gzip file, or several that were joined.
class Gunzip {
public:
  Gunzip(std::string first_block, ByteSource rest)
      : m_block(std::move(first_block)), m_rest(std::move(rest)) {
    if (inflateInit2(&m_zlib, MAX_WBITS + 16) != Z_OK) throw std::bad_alloc();
    offer(m_block.size());
  }
  Gunzip(const Gunzip&) = delete;
  Gunzip& operator=(const Gunzip&) = delete;
  ~Gunzip() { inflateEnd(&m_zlib); }

  std::size_t read(char* buffer, std::size_t wanted) {
    m_zlib.next_out = reinterpret_cast<Bytef*>(buffer);
    m_zlib.avail_out = static_cast<uInt>(wanted);
    while (m_zlib.avail_out > 0) {
      if (m_zlib.avail_in == 0) offer(m_rest(m_block.data(), m_block.size()));
      if (m_status == Z_STREAM_END && m_zlib.avail_in == 0) break;
      if (m_status == Z_STREAM_END) inflateReset(&m_zlib);
      m_status = inflate(&m_zlib, Z_NO_FLUSH);
      if (m_status != Z_OK && m_status != Z_STREAM_END) {
        throw TextFault{nullptr, "the gzip data is damaged or cut short after this line",
                        "download the file again"};
      }
    }
    m_expanded += wanted - m_zlib.avail_out;
    if (m_expanded > limit::k_file_bytes && m_expanded / limit::k_gzip_ratio > m_compressed) {
      throw TextFault{
          nullptr, fmt::format("the gzip data expands more than the limit of {} times", limit::k_gzip_ratio),
          "if the file is sound, pipe it through gunzip and name - as the file"};
    }
    return wanted - m_zlib.avail_out;
  }

private:
  void offer(std::size_t bytes) {
    m_zlib.next_in = reinterpret_cast<Bytef*>(m_block.data());
    m_zlib.avail_in = static_cast<uInt>(bytes);
    m_compressed += bytes;
  }

  std::string m_block;
  ByteSource m_rest;
  z_stream m_zlib{};
  int m_status = Z_OK;
  std::size_t m_compressed = 0;
  std::size_t m_expanded = 0;
};

}  // namespace

ByteSource bytes_in_memory(std::string_view bytes) {
  return [bytes](char* buffer, std::size_t wanted) mutable {
    const std::size_t got = bytes.copy(buffer, wanted);
    bytes.remove_prefix(got);
    return got;
  };
}

TextStream::TextStream(ByteSource source)
    : m_source(std::move(source)), m_window(JsonCursor::k_padding, '\0') {}

void TextStream::start() {
  m_started = true;
  read_more();
  if (m_window.starts_with("\x1f\x8b")) {
    const auto gunzip = std::make_shared<Gunzip>(m_window.substr(0, m_size), std::move(m_source));
    m_source = [gunzip](char* buffer, std::size_t wanted) { return gunzip->read(buffer, wanted); };
    m_size = 0;
    m_exhausted = false;
    read_more();
  }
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
