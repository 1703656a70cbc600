#include "ddbcap/input/files.hpp"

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

#include "ddbcap/input/diagnostics.hpp"
#include "ddbcap/model/limits.hpp"
#include "ddbcap/model/text.hpp"

namespace ddbcap {
namespace {

InputError unreadable(const std::string& path, const std::string& why) {
  return {{}, fmt::format("cannot read {}: {}", quote(path), why), "name a readable file"};
}

InputError too_large(const std::string& path) {
  return {{},
          fmt::format("{} is larger than the limit of {}", quote(path), show(Bytes{limit::k_file_bytes})),
          "split it, or give a shorter extract"};
}

std::string read_all(std::FILE* file, const std::string& path) {
  std::string bytes;
  std::error_code unknown;
  const auto size = std::filesystem::file_size(path, unknown);
  if (!unknown && size > limit::k_file_bytes) throw too_large(path);
  if (!unknown) bytes.reserve(size);
  std::array<char, 65536> block;
  while (const std::size_t got = std::fread(block.data(), 1, block.size(), file)) {
    if (bytes.size() + got > limit::k_file_bytes) throw too_large(path);
    bytes.append(block.data(), got);
  }
  if (std::ferror(file) != 0) throw unreadable(path, std::strerror(errno));
  return bytes;
}

bool is_plain_ascii(const std::string& bytes) {
  std::array<std::uint64_t, 4> words{};
  std::uint64_t any = 0;
  for (std::size_t i = 0; i < bytes.size(); i += sizeof(words)) {
    if (i + sizeof(words) <= bytes.size()) {
      std::memcpy(words.data(), &bytes[i], sizeof(words));
    } else {
      std::memcpy(words.data(), &bytes[i], bytes.size() - i);
    }
    any |= words[0] | words[1] | words[2] | words[3];
  }
  return (any & 0x8080808080808080) == 0 && bytes.find('\0') == std::string::npos;
}

// False at the first byte that is not text, with `text` holding what came before it.
bool transcode(const std::string& bytes, std::string& text) {
  const std::string padded = bytes + std::string(4, '\0');
  rapidjson::MemoryStream memory(padded.data(), padded.size());
  rapidjson::AutoUTFInputStream<unsigned, rapidjson::MemoryStream> input(memory);
  rapidjson::StringBuffer output;
  using Transcoder = rapidjson::Transcoder<rapidjson::AutoUTF<unsigned>, rapidjson::UTF8<>>;
  bool valid = true;
  while (valid && input.Peek() != 0) valid = Transcoder::Validate(input, output);
  text.assign(output.GetString(), output.GetSize());
  return valid && input.Tell() > bytes.size();
}

}  // namespace

std::string Files::bytes(const std::string& path, const Location& named_at) const {
  std::optional<std::string> content = read(path);
  if (content) return std::move(*content);
  throw InputError(
      named_at, "there is no file " + quote(path),
      named_at.file ? "check the path, which is relative to the file that names it" : "check the path");
}

SourcePtr Files::text(const std::string& path, Quoting quoting, const Location& named_at) const {
  return decode(path == "-" ? "<stdin>" : path, bytes(path, named_at), quoting);
}

std::optional<std::string> DiskFiles::read(const std::string& path) const {
  if (path == "-") return read_all(stdin, path);
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rb"), std::fclose);
  if (!file && errno == ENOENT) return std::nullopt;
  if (!file) throw unreadable(path, std::strerror(errno));
  note_read(path);
  return read_all(file.get(), path);
}

void DiskFiles::note_read(const std::string& path) const {
  const std::lock_guard lock(m_mutex);
  m_read.insert(path);
}

bool DiskFiles::was_read(const std::string& path) const {
  const std::lock_guard lock(m_mutex);
  std::error_code missing;
  return std::filesystem::equivalent(path, "/dev/stdin", missing) ||
         std::ranges::any_of(m_read, [&](const std::string& input) {
           return std::filesystem::equivalent(path, input, missing);
         });
}

SourcePtr decode(const std::string& path, std::string bytes, Quoting quoting) {
  std::string text;
  bool valid = true;
  if (is_plain_ascii(bytes)) {
    text = std::move(bytes);
  } else {
    valid = transcode(bytes, text);
  }
  if (text.find('\r') != std::string::npos) absl::StrReplaceAll({{"\r\n", "\n"}, {"\r", "\n"}}, &text);
  auto file = std::make_shared<const SourceFile>(path, std::move(text), quoting);
  if (!valid)
    throw InputError({file, file->text().size()}, "this is not UTF-8 text", "save the file as UTF-8");
  return file;
}

std::string relative_to(const std::string& from, const std::string& path) {
  const std::string joined = (std::filesystem::path(from).parent_path() / path).lexically_normal().string();
  return joined == "-" ? "./-" : joined;
}

}  // namespace ddbcap
