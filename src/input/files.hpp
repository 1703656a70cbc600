#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <vector>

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

  // The same for a file that is named, and not just looked for.
  virtual std::optional<std::string> read_named(const std::string& path) const { return read(path); }

  // The names in a folder, in order, with a slash after each folder's. Nothing when it is no folder.
  virtual std::optional<std::vector<std::string>> list(const std::string& path) const = 0;

  // Whether read() may be asked for a file that is only looked for. Another version may hold only some
  // folders.
  virtual bool may_read(const std::string& /*path*/) const { return true; }

  // Whether the file is a Terraform plan that stands for the time before it is applied.
  virtual bool is_plan_to_undo(const std::string& /*path*/) const { return false; }

  // As read(), but a missing file is an error at the place that names it.
  std::string bytes(const std::string& path, const Location& named_at = {}) const;

  // The same in pieces, for a file of any size.
  virtual ByteSource stream(const std::string& path, const Location& named_at) const;

  // As bytes(), decoded.
  SourcePtr text(const std::string& path, Quoting quoting, const Location& named_at = {}) const;
};

// The disk, where "-" is standard input.
class DiskFiles : public Files {
public:
  std::optional<std::string> read(const std::string& path) const override;
  std::optional<std::vector<std::string>> list(const std::string& path) const override;
  ByteSource stream(const std::string& path, const Location& named_at) const override;

  std::set<std::string> paths_read() const;
  // Whether `path` is, under any name, a file that was read.
  bool was_read(const std::string& path) const;
  void note_read(const std::string& path) const;

private:
  std::string read_whole(const std::string& path) const;

  mutable std::mutex m_mutex;
  mutable std::mutex m_pipes_mutex;
  mutable std::map<std::string, std::string> m_piped;  // kept, since a pipe gives its bytes only once
  mutable std::set<std::string> m_read;
};

struct Decoded {
  std::string text;  // with \n line ends
  bool is_whole;     // otherwise `text` stops at the first byte that is not text
  bool has_bad_gzip = false;
};

// From UTF-8, or UTF-16 or UTF-32 as Windows tools write them, with any line ends, and gzipped or not.
Decoded to_utf8(std::string bytes);

// Throws InputError unless the text is whole.
SourcePtr to_source_file(const std::string& path, Decoded decoded, Quoting quoting);

// Both steps.
SourcePtr decode(const std::string& path, std::string bytes, Quoting quoting);

// For a message about a file or folder as a whole.
Location start_of_file(const std::string& path);

// One spelling for each place, but for links.
std::string whole_path(const std::string& path);

// `path` as seen from the folder of the file `from`.
std::string relative_to(const std::string& from, const std::string& path);

// `path` as a workload that is written to `output` must name it. Standard output stands for the current
// folder.
std::string seen_from(const std::string& output, const std::string& path);

}  // namespace ddbcap
