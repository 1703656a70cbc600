#include "input/files.hpp"

#include <absl/strings/str_replace.h>
#include <fmt/format.h>
#include <rapidjson/encodedstream.h>
#include <rapidjson/memorystream.h>
#include <rapidjson/stringbuffer.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <utility>

#include "input/diagnostics.hpp"
#include "input/gzip.hpp"
#include "input/json_cursor.hpp"
#include "model/limits.hpp"
#include "model/text.hpp"

namespace ddbcap {
namespace {

InputError unreadable(const std::string& path) {
  return {{}, fmt::format("cannot read {}: {}", quote(path), std::strerror(errno)), "name a readable file"};
}

InputError too_large(const std::string& path) {
  return {{},
          fmt::format("{} is larger than the limit of {}", quote(path), show(Bytes{limit::k_file_bytes})),
          "split it, or give a shorter extract"};
}

// False at the first byte that is not text, with `text` holding what came before it.
bool transcode(std::string bytes, std::string& text) {
  const std::size_t size = bytes.size();
  bytes.append(4, '\0');  // the library looks at four bytes to tell the encoding
  rapidjson::MemoryStream memory(bytes.data(), bytes.size());
  rapidjson::AutoUTFInputStream<unsigned, rapidjson::MemoryStream> input(memory);
  rapidjson::StringBuffer output;
  output.Reserve(bytes.size() / 2 * 3);  // the most that UTF-16 grows to
  using Transcoder = rapidjson::Transcoder<rapidjson::AutoUTF<unsigned>, rapidjson::UTF8<>>;
  bool valid = true;
  while (valid && input.Peek() != 0) valid = Transcoder::TranscodeUnsafe(input, output);
  bytes.assign(output.GetString(), output.GetSize());
  text = std::move(bytes);
  return valid && input.Tell() > size;
}

// False where the gzip data is damaged or too large, with `bytes` holding what came before that.
bool expand(std::string& bytes) {
  const std::string packed = std::exchange(bytes, {});
  std::array<char, 65536> block;
  try {
    const ByteSource source = without_gzip(bytes_in_memory(packed));
    while (const std::size_t got = source(block.data(), block.size())) {
      if (bytes.size() + got > limit::k_file_bytes) {
        bytes.clear();
        return false;
      }
      bytes.append(block.data(), got);
    }
  } catch (const TextFault&) {
    return false;
  }
  return true;
}

}  // namespace

ByteSource open_bytes(const std::string& path) {
  std::FILE* opened = path == "-" ? stdin : std::fopen(path.c_str(), "rb");
  if (!opened) throw unreadable(path);
  const std::shared_ptr<std::FILE> file(opened, [](std::FILE* done) {
    if (done != stdin) std::fclose(done);
  });
  return [file, path](char* buffer, std::size_t wanted) {
    const std::size_t got = std::fread(buffer, 1, wanted, file.get());
    if (std::ferror(file.get()) != 0) throw unreadable(path);
    return got;
  };
}

std::string Files::bytes(const std::string& path, const Location& named_at) const {
  std::optional<std::string> content = read_named(path);
  if (content) return std::move(*content);
  throw InputError(
      named_at, "there is no file " + quote(path),
      named_at.file ? "check the path, which is relative to the file that names it" : "check the path");
}

ByteSource Files::stream(const std::string& path, const Location& named_at) const {
  const auto kept = std::make_shared<const std::string>(bytes(path, named_at));
  return [kept, source = bytes_in_memory(*kept)](char* buffer, std::size_t wanted) {
    return source(buffer, wanted);
  };
}

ByteSource DiskFiles::stream(const std::string& path, const Location& named_at) const {
  std::error_code unknown;
  // A pipe gives its bytes only once.
  if (path == "-" || !std::filesystem::is_regular_file(path, unknown)) return Files::stream(path, named_at);
  note_read(path);
  return open_bytes(path);
}

SourcePtr Files::text(const std::string& path, Quoting quoting, const Location& named_at) const {
  return decode(path == "-" ? "<stdin>" : path, bytes(path, named_at), quoting);
}

std::optional<std::string> DiskFiles::read(const std::string& path) const {
  std::error_code unknown;
  if (path != "-" && !std::filesystem::exists(path, unknown) && !unknown) return std::nullopt;
  if (path != "-" && !std::filesystem::is_other(path, unknown)) return read_whole(path);
  const std::scoped_lock lock(m_pipes_mutex);
  if (!m_piped.contains(path)) m_piped.emplace(path, read_whole(path));
  return m_piped.at(path);
}

std::optional<std::vector<std::string>> DiskFiles::list(const std::string& path) const {
  std::error_code failed;
  if (path == "-" || !std::filesystem::is_directory(path, failed)) return std::nullopt;
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(path, failed)) {
    std::error_code broken_link;
    names.push_back(entry.path().filename().string() + (entry.is_directory(broken_link) ? "/" : ""));
  }
  if (failed)
    throw InputError({}, fmt::format("cannot list {}: {}", quote(path), failed.message()),
                     "name a readable folder");
  std::ranges::sort(names);
  return names;
}

std::string DiskFiles::read_whole(const std::string& path) const {
  namespace fs = std::filesystem;
  std::error_code unknown;
  const ByteSource source = open_bytes(path);
  note_read(path);
  std::string bytes;
  if (const auto size = fs::file_size(path, unknown); !unknown) {
    if (size > limit::k_file_bytes) throw too_large(path);
    bytes.reserve(size + 4);  // transcode() pads it
  }
  std::array<char, 65536> block;
  while (const std::size_t got = source(block.data(), block.size())) {
    if (bytes.size() + got > limit::k_file_bytes) throw too_large(path);
    bytes.append(block.data(), got);
  }
  return bytes;
}

void DiskFiles::note_read(const std::string& path) const {
  const std::scoped_lock lock(m_mutex);
  m_read.insert(path);
}

std::set<std::string> DiskFiles::paths_read() const {
  const std::scoped_lock lock(m_mutex);
  return m_read;
}

bool DiskFiles::was_read(const std::string& path) const {
  const std::scoped_lock lock(m_mutex);
  std::error_code missing;
  return std::filesystem::equivalent(path, "/dev/stdin", missing) ||
         std::ranges::any_of(m_read, [&](const std::string& input) {
           return std::filesystem::equivalent(path, input, missing);
         });
}

Decoded to_utf8(std::string bytes) {
  const bool has_bad_gzip = is_gzip(bytes) && !expand(bytes);
  std::string text;
  const bool is_whole = transcode(std::move(bytes), text) && !has_bad_gzip;
  if (text.contains('\r')) absl::StrReplaceAll({{"\r\n", "\n"}, {"\r", "\n"}}, &text);
  return {std::move(text), is_whole, has_bad_gzip};
}

SourcePtr to_source_file(const std::string& path, Decoded decoded, Quoting quoting) {
  auto file = std::make_shared<const SourceFile>(path, std::move(decoded.text), quoting);
  if (decoded.has_bad_gzip)
    throw InputError({file, file->text().size()},
                     "the gzip data is damaged or cut short here, or expands past the limit of " +
                         show(Bytes{limit::k_file_bytes}),
                     "fetch the file again, or give a shorter extract");
  if (!decoded.is_whole)
    throw InputError({file, file->text().size()}, "this is not UTF-8 text", "save the file as UTF-8");
  return file;
}

SourcePtr decode(const std::string& path, std::string bytes, Quoting quoting) {
  return to_source_file(path, to_utf8(std::move(bytes)), quoting);
}

Location start_of_file(const std::string& path) {
  return {std::make_shared<const SourceFile>(path == "-" ? "<stdin>" : path, "", Quoting::hidden), 0};
}

std::string whole_path(const std::string& path) {
  return std::filesystem::absolute(path).lexically_normal().string();
}

std::string relative_to(const std::string& from, const std::string& path) {
  const std::string joined = (std::filesystem::path(from).parent_path() / path).lexically_normal().string();
  return joined == "-" ? "./-" : joined;
}

std::string seen_from(const std::string& output, const std::string& path) {
  namespace fs = std::filesystem;
  const bool is_stream = output.empty() || output == "/dev/stdout" || output.starts_with("/dev/fd/");
  const fs::path folder = fs::absolute(is_stream ? "workload" : output).lexically_normal().parent_path();
  return fs::absolute(path).lexically_normal().lexically_proximate(folder).generic_string();
}

}  // namespace ddbcap
