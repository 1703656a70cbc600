#pragma once

#include <set>

#include "plan/plan.hpp"
#include "plan/uncertainty.hpp"
#include "render/document.hpp"

// The plan and its options, as every document shows them.
namespace ddbcap {

using Catches = std::set<std::string>;

const char* title_of(OptionKind kind);

// Each stage with its cost, its steps and the settings that they leave.
void add_stages(doc::Document& document, const std::vector<Stage>& stages, const Currency& currency,
                const Catches& said_elsewhere);
void add_uncertainty(doc::Document& document, const std::optional<Uncertainty>& uncertainty,
                     const Currency& currency);

}  // namespace ddbcap
