#pragma once

#include "formats/items/item_tally.hpp"
#include "input/node.hpp"
#include "input/text_stream.hpp"

namespace ddbcap {

// Adds the items in a stream, whatever the AWS CLI, an SDK or an export has put around them. Throws
// TextFault.
void find_items(TextStream& stream, ItemTally& tally);

// The same for one item, or a list of them, written in a workload. Throws InputError.
void tally_sample(const Node& sample, ItemTally& tally);

}  // namespace ddbcap
