#include "commands/shared/paths.hpp"

#include <filesystem>

namespace ddbcap {

std::string seen_from(const std::string& output, const std::string& path) {
  namespace fs = std::filesystem;
  const bool is_stream = output.empty() || output == "/dev/stdout" || output.starts_with("/dev/fd/");
  const fs::path folder = fs::absolute(is_stream ? "workload" : output).lexically_normal().parent_path();
  return fs::absolute(path).lexically_normal().lexically_proximate(folder).generic_string();
}

}  // namespace ddbcap
