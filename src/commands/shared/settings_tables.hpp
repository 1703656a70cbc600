#pragma once

#include "plan/plan.hpp"
#include "render/document.hpp"

namespace ddbcap {

// The capacity settings and schedules of each table that differs from the stage before. Without one before,
// of every table, with those first that the stage changes.
void add_settings(doc::Document& document, const Stage& stage, const Stage* before);

}  // namespace ddbcap
