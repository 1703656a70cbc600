#pragma once

#include <string>
#include <vector>

#include "formats/items/item_tally.hpp"
#include "input/files.hpp"
#include "input/node.hpp"
#include "model/item_profile.hpp"

// The sizes of real items, in plain or DynamoDB JSON. Each throws InputError on an item that DynamoDB
// refuses.
namespace ddbcap {

// One item, or a list of them, written in a workload.
ItemProfile profile_sample(const Node& sample);

// The items of a file in any form that `ddbcap size` reads.
ItemProfile profile_file(const Files& files, const std::string& path, const Location& named_at);

// The items of files on the disk, where "-" is standard input, read on all cores and in constant memory.
ItemTally tally_files(const std::vector<std::string>& paths);

}  // namespace ddbcap
