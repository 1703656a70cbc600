#pragma once

#include <string>

// The workload format, described for editors and for people. Both are derived from format_keys().
namespace ddbcap {

// JSON Schema, draft 7. It flags unknown keys and wrong shapes. It requires no key, since a file that
// extends another may hold any part of a workload, and it leaves the values' ranges to the reader.
std::string workload_schema();

// Markdown: a table of keys for each section.
std::string workload_reference();

}  // namespace ddbcap
