#pragma once

#include "plan/plan.hpp"
#include "plan/uncertainty.hpp"
#include "render/json.hpp"

// Options, stages and patterns, as every JSON report gives them.
namespace ddbcap {

Json json_of(const Option& option);
Json json_of(const std::vector<Stage>& stages);
Json json_of(const std::optional<Uncertainty>& uncertainty);
Json json_of_pattern(const Evaluation& evaluation, int pattern);

}  // namespace ddbcap
