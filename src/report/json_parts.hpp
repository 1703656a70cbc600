#pragma once

#include "analysis/waivers.hpp"
#include "render/json.hpp"
#include "report/reports.hpp"

// The pieces that several JSON reports share.
namespace ddbcap {

Json json_of(const Node& node);
Json json_of(const std::vector<WaivedFinding>& waived);
Json json_of(const Finding& finding);
Json json_of(const std::vector<Finding>& findings);
Json json_of(const std::vector<OneTime>& costs);
Json json_of(const std::vector<Setting>& settings);
Json json_of(const Policy& policy, Json start);
Json json_of(const Option& option, const Workload& workload);
Json json_of(const std::optional<Uncertainty>& uncertainty);
Json json_of_assumptions(const std::vector<std::string>& assumptions);
Json json_of_pattern(const Estimate& estimate, int pattern);

}  // namespace ddbcap
