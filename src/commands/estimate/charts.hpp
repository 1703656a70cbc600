#pragma once

#include "commands/estimate/estimate.hpp"
#include "render/document.hpp"

namespace ddbcap {

void add_break_even_chart(doc::Document& document, const Estimate& estimate);
void add_key_chart(doc::Document& document, const Estimate& estimate);

}  // namespace ddbcap
