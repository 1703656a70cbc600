#pragma once

#include <string>
#include <vector>

#include "commands/check/check.hpp"
#include "commands/check/ci_formats.hpp"
#include "render/document.hpp"

namespace ddbcap {

// There must be a check.
doc::Document check_document(const std::vector<Check>& checks);
std::string to_json(const std::vector<Check>& checks);

}  // namespace ddbcap
