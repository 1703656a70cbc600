#pragma once

#include <functional>
#include <mutex>
#include <optional>
#include <set>
#include <string>

#include "model/location.hpp"

namespace ddbcap {

// Fills a buffer as far as it can, and gives the number of bytes: fewer than asked only at the end.
using ByteSource = std::function<std::size_t(char*, std::size_t)>;

// A file on the disk, or standard input for "-". Throws InputError.
ByteSource open_bytes(const std::string& path);

// Where files come from: the disk, a git commit or a test's memory. Safe to call from any thread.
class Files {
public:
  virtual ~Files() = default;

  // The bytes, or nothing when there is no such file. Throws InputError when it cannot be read.
  virtual std::optional<std::string> read(const std::string& path) const = 0;

  // The same, but a missing file is an error at the place that names it.
  std::string bytes(const std::string& path, const Location& named_at = {}) const;

  // The same, decoded.
  SourcePtr text(const std::string& path, Quoting quoting, const Location& named_at = {}) const;
};

// The disk, where "-" is standard input.
class DiskFiles : public Files {
public:
  std::optional<std::string> read(const std::string& path) const override;

  // Whether `path` is, under any name, a file that was read.
  bool was_read(const std::string& path) const;
  void note_read(const std::string& path) const;

private:
  mutable std::mutex m_mutex;
  mutable std::set<std::string> m_read;
};

struct Decoded {
  std::string text;  // with \n line ends
  bool is_whole;     // otherwise `text` stops at the first byte that is not text
};

// From UTF-8, or UTF-16 or UTF-32 as Windows tools write them, with any line ends.
Decoded to_utf8(std::string bytes);

// Throws InputError unless the text is whole.
SourcePtr to_source_file(const std::string& path, Decoded decoded, Quoting quoting);

// Both steps.
SourcePtr decode(const std::string& path, std::string bytes, Quoting quoting);

// `path` as seen from the folder of the file `from`.
std::string relative_to(const std::string& from, const std::string& path);

}  // namespace ddbcap
