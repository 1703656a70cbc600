#pragma once

#include <string>

#include "commands/explain/explain.hpp"
#include "render/document.hpp"

namespace ddbcap {

doc::Document explain_document(const Explanation& explanation);
std::string to_json(const Explanation& explanation);

}  // namespace ddbcap
