#pragma once

#include <cstddef>

#include "model/units.hpp"

// DynamoDB's own sizes and limits. docs/model.md gives the source of each.
namespace ddbcap::service {

constexpr Bytes k_write_unit = k_kilobyte;
constexpr Bytes k_read_unit = k_kilobyte * 4;
constexpr Bytes k_page = k_megabyte;
constexpr Bytes k_max_item = k_kilobyte * 400;
constexpr Bytes k_max_transaction = k_megabyte * 4;
constexpr Bytes k_max_batch = k_megabyte * 16;
constexpr Bytes k_max_partition_key{2048};
constexpr Bytes k_max_sort_key{1024};
constexpr Bytes k_item_overhead{100};
constexpr Bytes k_global_item_overhead{48};
constexpr Bytes k_partition_size = k_gigabyte * 10;
constexpr Bytes k_min_incremental_export = k_megabyte * 10;
constexpr Bytes k_min_vector_request = k_kilobyte;
constexpr Bytes k_vector_dimension{4};

constexpr int k_max_batch_writes = 25;
constexpr int k_max_batch_gets = 100;
constexpr int k_max_transaction_actions = 100;
constexpr int k_max_local_indexes = 5;
constexpr int k_default_global_indexes = 20;
constexpr int k_default_vector_indexes = 5;
constexpr int k_max_vector_dimensions = 4096;
constexpr int k_max_projected_attributes = 100;
constexpr int k_max_key_attributes = 4;
constexpr int k_max_nesting = 32;
constexpr int k_max_number_digits = 38;
constexpr int k_stream_records_per_call = 1000;
constexpr int k_stream_readers = 2;
constexpr int k_global_stream_readers = 1;  // as AWS advises
constexpr std::size_t k_min_name = 3;
constexpr std::size_t k_max_name = 255;
constexpr std::size_t k_max_attribute_name = 65536;

// Units a second.
constexpr ReadWrite<double> k_partition_limit{3000, 1000};
constexpr ReadWrite<double> k_new_table_throughput{12000, 4000};
constexpr double k_table_quota = 40000;
constexpr double k_account_quota = 80000;

// What one partition key of a vector index takes in a second: searches, and writes.
constexpr ReadWrite<Bytes> k_vector_key_limit{k_gigabyte, k_megabyte * 10};

constexpr double k_min_target = 0.20;
constexpr double k_max_target = 0.90;
constexpr double k_scale_in_gap = 0.20;
constexpr int k_scale_out_minutes = 2;
constexpr int k_scale_in_minutes = 15;
constexpr int k_free_decreases = 4;
constexpr int k_minutes_between_decreases = 60;
constexpr int k_on_demand_growth_minutes = 30;
constexpr double k_on_demand_growth = 2;
constexpr int k_alarms_per_scaled_dimension = 4;
constexpr std::size_t k_max_scheduled_actions = 200;
constexpr int k_switches_to_on_demand = 4;  // in any 24 hours

constexpr double k_reservation_block = 100;
constexpr double k_max_reservation = 1'000'000;
constexpr Duration k_min_cold_storage = k_day * 90;

}  // namespace ddbcap::service

// What ddbcap reads at the most. docs/limits.md lists them.
namespace ddbcap::limit {

constexpr std::size_t k_file_bytes = std::size_t{1} << 30;
constexpr std::size_t k_yaml_bytes = std::size_t{32} << 20;
constexpr int k_nesting = 100;
constexpr std::size_t k_values = 5'000'000;          // in one document
constexpr std::size_t k_aliased_values = 1'000'000;  // copied by aliases
constexpr std::size_t k_aliased_bytes = std::size_t{64} << 20;
constexpr int k_extends_depth = 16;
constexpr int k_folder_depth = 32;
constexpr std::size_t k_folder_entries = 500'000;  // looked at for one folder or glob
constexpr std::size_t k_tables = 20'000;
constexpr std::size_t k_patterns = 200'000;
constexpr int k_timeline_minutes = 2 * 366 * k_minutes_per_day;
constexpr std::size_t k_series_points = 5'000'000;
constexpr std::size_t k_bill_row_bytes = std::size_t{4} << 20;
constexpr std::size_t k_bill_months = 120;
constexpr std::size_t k_request_bytes = std::size_t{16} << 20;  // through the recorder
constexpr double k_number = 1e15;
constexpr double k_rate = 1e9;
constexpr int k_forecast_months = 120;
constexpr std::size_t k_errors_shown = 50;

}  // namespace ddbcap::limit
