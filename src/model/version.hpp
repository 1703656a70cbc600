#pragma once

namespace ddbcap {

const char* version();

constexpr int k_recording_version = 1;
constexpr int k_workload_version = 1;
constexpr int k_report_schema_version = 1;

}  // namespace ddbcap
