#pragma once

#include <string_view>

#include "input/files.hpp"

namespace ddbcap {

namespace limit {
// Past k_file_bytes, gzip may expand by this factor at the most. Real exports expand about 20 times.
constexpr std::size_t k_gzip_ratio = 250;
}  // namespace limit

ByteSource bytes_in_memory(std::string_view bytes);

bool is_gzip(std::string_view start);

// The same bytes, expanded if they are gzip. The result throws TextFault where that is damaged.
ByteSource without_gzip(ByteSource source);

}  // namespace ddbcap
