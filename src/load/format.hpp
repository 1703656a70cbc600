#pragma once

#include <span>
#include <string_view>

// The one description of the workload format. The reader, the JSON Schema and the reference page use it.
namespace ddbcap {

struct FormatKey {
  std::string_view section;
  std::string_view name;
  // Alternatives joined by |. Each is a quantity (size, rate, count, share, factor, duration, dollars, flag,
  // text, path, time, any), =word, @section, or list:, map: or some: (one or a list) before another.
  std::string_view type;
  std::string_view meaning;
};

struct FormatSection {
  std::string_view name;
  std::string_view where;  // for the reader of the reference
};

std::span<const FormatSection> format_sections();
std::span<const FormatKey> format_keys(std::string_view section);

}  // namespace ddbcap
