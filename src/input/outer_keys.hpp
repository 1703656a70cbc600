#pragma once

#include <cstddef>
#include <functional>
#include <string_view>

// Finds the keys of a document's outermost map without parsing it. The text may be damaged.
namespace ddbcap {

// Takes a key as it is written, without its quotes. Returns whether to go on.
using KeyVisitor = std::function<bool(std::string_view key)>;

// Where the content starts, after blank lines, YAML's comments and `---`. The text's size if there is none.
std::size_t content_start(std::string_view text);

// Of the JSON or flow YAML map that opens at `start`, but for keys whose value is null.
// Returns the offset at which it stopped.
std::size_t each_flow_key(std::string_view text, std::size_t start, const KeyVisitor& visit);

// Of the block YAML map whose first key is at `start`.
void each_block_key(std::string_view text, std::size_t start, const KeyVisitor& visit);

}  // namespace ddbcap
