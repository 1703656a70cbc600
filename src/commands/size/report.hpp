#pragma once

#include <string>

#include "commands/size/size.hpp"
#include "render/document.hpp"

namespace ddbcap {

doc::Document size_document(const SizeSummary& summary);
std::string size_json(const SizeSummary& summary);

}  // namespace ddbcap
