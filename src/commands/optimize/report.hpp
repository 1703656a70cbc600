#pragma once

#include <string>

#include "commands/optimize/optimize.hpp"
#include "render/document.hpp"

namespace ddbcap {

doc::Document optimize_document(const Optimization& result);
std::string to_json(const Optimization& result);

}  // namespace ddbcap
