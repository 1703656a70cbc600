#pragma once

#include <iosfwd>
#include <string>

#include "commands/estimate/estimate.hpp"
#include "render/document.hpp"

namespace ddbcap {

doc::Document estimate_document(const Estimate& estimate);
void write_json(std::ostream& out, const Estimate& estimate);
std::string to_csv(const Estimate& estimate);

}  // namespace ddbcap
