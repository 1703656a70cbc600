#pragma once

#include <string>

#include "ddbcap/analysis/size.hpp"
#include "ddbcap/report/document.hpp"

namespace ddbcap {

doc::Document size_document(const SizeSummary& summary);
std::string size_json(const SizeSummary& summary);

}  // namespace ddbcap
