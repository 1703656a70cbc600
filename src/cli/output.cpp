#include "cli/output.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <sstream>
#include <system_error>

#include "input/diagnostics.hpp"

namespace ddbcap {
namespace {

namespace fs = std::filesystem;
using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

bool is_standard_output(const std::string& path) {
  return path.empty() || path == "-";
}

std::system_error write_failure(const std::string& path, int cause = errno) {
  return {cause == 0 ? EIO : cause, std::generic_category(),
          "cannot write " + (is_standard_output(path) ? "standard output" : quote(path))};
}

// /dev/stdout leads here. It may stand for a regular file, which its opener holds, so it cannot be replaced.
bool is_descriptor(const fs::path& place) {
  std::error_code ignored;
  return fs::equivalent(place.parent_path(), "/dev/fd", ignored);
}

// Where the links lead, whether or not a file is there yet.
fs::path destination_of(const std::string& path) {
  constexpr int k_most_links = 40;
  fs::path place = fs::absolute(path);
  for (int links = 0; links < k_most_links; ++links) {
    std::error_code not_a_link;
    const fs::path target = fs::read_symlink(place, not_a_link);
    if (not_a_link || is_descriptor(place)) return place;
    place = place.parent_path() / target;
  }
  throw write_failure(path, ELOOP);
}

void write_and_close(File file, const std::string& bytes, const std::string& path) {
  if (!file || std::fwrite(bytes.data(), 1, bytes.size(), file.get()) != bytes.size() ||
      std::fclose(file.release()) != 0) {
    throw write_failure(path);
  }
}

void replace(const fs::path& place, fs::file_status old, const std::string& bytes, const std::string& path) {
  if (fs::exists(old) && access(place.c_str(), W_OK) != 0)
    throw write_failure(path);  // a rename would not ask
  fs::path temporary;
  File file(nullptr, std::fclose);
  for (int attempt = 0; !file; ++attempt) {
    temporary = place.parent_path() / fmt::format(".ddbcap-{}-{}.tmp", getpid(), attempt);
    file.reset(std::fopen(temporary.c_str(), "wbx"));
    if (!file && errno != EEXIST) throw write_failure(path);
  }
  std::error_code ignored;  // some file systems have no permissions
  try {
    if (fs::exists(old)) fs::permissions(temporary, old.permissions(), ignored);
    write_and_close(std::move(file), bytes, path);
    if (std::rename(temporary.c_str(), place.c_str()) != 0) throw write_failure(path);
  } catch (...) {
    fs::remove(temporary, ignored);
    throw;
  }
}

}  // namespace

void check_output(const std::string& path, const DiskFiles& inputs) {
  if (is_standard_output(path)) return;
  std::error_code ignored;
  if (fs::is_directory(path, ignored))
    throw InputError({}, quote(path) + " is a folder", "give --output the name of a file");
  if (fs::is_regular_file(path, ignored) && inputs.was_read(path)) {
    throw InputError({}, fmt::format("the output would overwrite {}, which is an input", quote(path)),
                     "give --output another name");
  }
  if (!fs::is_directory(destination_of(path).parent_path(), ignored)) {
    throw InputError({}, fmt::format("the folder for {} does not exist", quote(path)),
                     "create it, or give --output another path");
  }
}

void write_output(const std::string& path, const DiskFiles& inputs, std::ostream& standard_output,
                  const std::function<void(std::ostream&)>& write) {
  // In memory first, so that an error or an interrupt on the way leaves nothing behind.
  std::ostringstream buffer;
  buffer.imbue(std::locale::classic());
  buffer.exceptions(std::ios::badbit);
  write(buffer);
  const std::string bytes = std::move(buffer).str();
  check_output(path, inputs);

  if (is_standard_output(path)) {
    errno = 0;
    if (!(standard_output << bytes << std::flush)) throw write_failure(path);
    return;
  }
  const fs::path place = destination_of(path);
  std::error_code ignored;
  const fs::file_status old = fs::status(place, ignored);
  if (is_descriptor(place) || fs::is_other(old))
    return write_and_close(File(std::fopen(place.c_str(), "ab"), std::fclose), bytes, path);
  replace(place, old, bytes, path);
}

}  // namespace ddbcap
