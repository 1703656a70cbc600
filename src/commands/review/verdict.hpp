#pragma once

#include "commands/review/review.hpp"
#include "render/document.hpp"

// The verdict of a review, and the steps that lead to a go.
namespace ddbcap {

void add_verdict(doc::Document& document, const Review& review);
void add_checklist(doc::Document& document, const Checklist& checklist);

}  // namespace ddbcap
