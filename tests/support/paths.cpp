#include "support/paths.hpp"

#include <filesystem>

#include "support/catch.hpp"

namespace ddbcap::test {

std::string project_path(const std::string& relative) {
  return std::string(DDBCAP_SOURCE_DIR) + "/" + relative;
}

std::optional<std::string> shared_path(const std::string& relative) {
  std::string path = project_path("../shared/" + relative);
  if (std::filesystem::exists(path)) return path;
  WARN("skipped: ../shared/" << relative << " is not beside the checkout");
  return std::nullopt;
}

std::string binary_path() {
  return DDBCAP_BINARY;
}

}  // namespace ddbcap::test
