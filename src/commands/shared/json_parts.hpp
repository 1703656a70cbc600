#pragma once

#include <string>
#include <vector>

#include "evaluate/evaluation.hpp"
#include "findings/waivers.hpp"
#include "load/document.hpp"
#include "render/json.hpp"

// The pieces that several JSON reports share.
namespace ddbcap {

// A whole number of units, written without a decimal point.
Json json_of_units(double units);
Json json_of(const Node& node);
Json json_of(const WordedFinding& finding);
Json json_of(const std::vector<WordedFinding>& findings);
Json json_of(const std::vector<WaivedFinding>& waived);
Json json_of(const std::vector<OneTime>& costs);
Json json_of(const std::vector<Edit>& edits);
// The policy's keys follow those of `start`.
Json json_of(const Policy& policy, Json start);
Json json_of_assumptions(const std::vector<std::string>& assumptions);

}  // namespace ddbcap
