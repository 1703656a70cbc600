#include "input/gzip.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <memory>

#include "input/json_cursor.hpp"
#include "model/limits.hpp"

namespace ddbcap {
namespace {

constexpr std::size_t k_packed_block_bytes = std::size_t{64} << 10;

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
          "if the file is sound, unpack it with gunzip and name the unpacked file"};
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

bool is_gzip(std::string_view start) {
  return start.starts_with("\x1f\x8b");
}

ByteSource without_gzip(ByteSource source) {
  std::string first(k_packed_block_bytes, '\0');
  first.resize(source(first.data(), first.size()));
  if (is_gzip(first)) {
    const auto gunzip = std::make_shared<Gunzip>(std::move(first), std::move(source));
    return [gunzip](char* buffer, std::size_t wanted) { return gunzip->read(buffer, wanted); };
  }
  return [first = std::move(first), rest = std::move(source)](char* buffer, std::size_t wanted) mutable {
    const std::size_t got = first.copy(buffer, wanted);
    first.erase(0, got);
    return got + (got < wanted ? rest(buffer + got, wanted - got) : 0);
  };
}

}  // namespace ddbcap
