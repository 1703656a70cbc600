#pragma once

#include "plan/plan.hpp"
#include "plan/uncertainty.hpp"
#include "render/document.hpp"

// The plan and its options, as every document shows them.
namespace ddbcap {

const char* title_of(OptionKind kind);

// Nothing where the plan changes nothing.
void add_stages(doc::Document& document, const std::vector<Stage>& stages, const Currency& currency);
void add_uncertainty(doc::Document& document, const std::optional<Uncertainty>& uncertainty,
                     const Currency& currency);

}  // namespace ddbcap
