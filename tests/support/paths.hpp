#pragma once

#include <optional>
#include <string>

namespace ddbcap::test {

// A path inside the checkout.
std::string project_path(const std::string& relative);

// A path inside ../shared. Where that folder is absent, reports the test as skipped and gives nothing.
std::optional<std::string> shared_path(const std::string& relative);

std::string binary_path();

}  // namespace ddbcap::test
