#pragma once

#include <string>

#include "commands/emit/changes.hpp"
#include "render/document.hpp"

namespace ddbcap {

doc::Document changes_document(const Changes& changes);
std::string to_json(const Changes& changes);

}  // namespace ddbcap
