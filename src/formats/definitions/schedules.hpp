#pragma once

#include "formats/definitions/values.hpp"

// AWS's cron(), rate() and at() expressions. Each gives an unknown value where a workload cannot say the
// same.
namespace ddbcap::import {

// A map with `cron` or `at`. A rate counts from midnight.
Node to_schedule_entry(const Node& expression);

// The mean time between two runs, as a duration.
Node to_interval(const Node& expression);

}  // namespace ddbcap::import
