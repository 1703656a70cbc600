#pragma once

#include "input/node.hpp"
#include "load/sources.hpp"

namespace ddbcap {

// Writes a recording's tables, patterns and journeys into the document, under what that says itself. The
// tables of other sources must have joined. Throws InputError.
void join_recording(Node recording, Node& document, Joined& joined);

}  // namespace ddbcap
