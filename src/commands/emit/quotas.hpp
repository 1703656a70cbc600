#pragma once

#include "commands/emit/chosen.hpp"
#include "findings/waivers.hpp"

namespace ddbcap {

// Adds a step for each quota that the planned traffic or settings pass, and takes it as granted.
void ask_for_quotas(Chosen& chosen, const Waivers& waivers);

}  // namespace ddbcap
