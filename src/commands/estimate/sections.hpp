#pragma once

#include "commands/estimate/estimate.hpp"
#include "commands/shared/plan_sections.hpp"
#include "render/document.hpp"

// The sections of an estimate that a review shows too.
namespace ddbcap {

void add_options(doc::Document& document, const Estimate& estimate);
void add_costs(doc::Document& document, const Estimate& estimate);
// The plan's stages, and what `optimize` adds to them.
void add_plan(doc::Document& document, const Estimate& estimate, const Catches& said_elsewhere = {});

}  // namespace ddbcap
