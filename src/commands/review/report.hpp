#pragma once

#include <iosfwd>

#include "commands/review/review.hpp"
#include "render/document.hpp"

namespace ddbcap {

doc::Document review_document(const Review& review);
void write_json(std::ostream& out, const Review& review);

}  // namespace ddbcap
