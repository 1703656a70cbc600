#pragma once

#include "commands/optimize/optimize.hpp"
#include "commands/shared/grouping.hpp"
#include "render/document.hpp"
#include "render/json.hpp"

// The waste of a whole account, ranked and added up.
namespace ddbcap {

// Without `by`, it is grouped by account, region and the commonest tag, each where they differ.
void add_waste(doc::Document& document, const Optimization& result, const std::optional<Grouping>& by);

Json json_of_waste(const Optimization& result, const std::optional<Grouping>& by);

}  // namespace ddbcap
