#pragma once

#include <array>

#include "model/enum_table.hpp"

namespace ddbcap {

enum class Severity { note, warning, error };

constexpr const char* name_of(Severity severity) {
  if (severity == Severity::error) return "error";
  return severity == Severity::warning ? "warning" : "note";
}

enum class FindingId {
  hot_key,
  key_spread_unknown,
  transaction_conflict,
  item_collection,
  throttling,
  needs_prewarm,
  new_unknown,
  quota,
  backfill,
  near_maximum,
  demand_understated,
  series_incomplete,
  capacity_differs,
  storage_unknown,
  index_writes_unknown,
  attribute_unknown,
  no_traffic,
  unpriced_call,
  not_read,
  index_empty,
  unsupported,
  scan,
  get_per_result,
  unlimited_query,
  constant_key,
  repeated_read,
  short_job,
  short_event,
  schedule_conflict,
  decreases_refused,
  stream_readers,
  filter_waste,
  size_step,
  failed_write_size,
  dax_payoff,
  cold_cache,
  high_guess,
  failover,
  count
};

struct FindingInfo {
  FindingId id;
  const char* name;  // in reports, waivers and docs/findings.md
  Severity worst;
  bool bars_advice = false;  // no change is offered that brings it, even as a warning
};

inline constexpr auto k_findings = std::to_array<FindingInfo>({
    {FindingId::hot_key, "hot-key", Severity::error, true},
    {FindingId::key_spread_unknown, "key-spread-unknown", Severity::warning},
    {FindingId::transaction_conflict, "transaction-conflict", Severity::error},
    {FindingId::item_collection, "item-collection", Severity::error},
    {FindingId::throttling, "throttling", Severity::error},
    {FindingId::needs_prewarm, "needs-prewarm", Severity::error},
    {FindingId::new_unknown, "new-unknown", Severity::warning},
    {FindingId::quota, "quota", Severity::error},
    {FindingId::backfill, "backfill", Severity::error},
    {FindingId::near_maximum, "near-maximum", Severity::note},
    {FindingId::demand_understated, "demand-understated", Severity::warning},
    {FindingId::series_incomplete, "series-incomplete", Severity::warning},
    {FindingId::capacity_differs, "capacity-differs", Severity::warning},
    {FindingId::storage_unknown, "storage-unknown", Severity::warning},
    {FindingId::index_writes_unknown, "index-writes-unknown", Severity::warning},
    {FindingId::attribute_unknown, "attribute-unknown", Severity::warning},
    {FindingId::no_traffic, "no-traffic", Severity::warning},
    {FindingId::unpriced_call, "unpriced-call", Severity::warning},
    {FindingId::not_read, "not-read", Severity::error},
    {FindingId::index_empty, "index-empty", Severity::error},
    {FindingId::unsupported, "unsupported", Severity::error},
    {FindingId::scan, "scan", Severity::warning},
    {FindingId::get_per_result, "get-per-result", Severity::warning},
    {FindingId::unlimited_query, "unlimited-query", Severity::warning},
    {FindingId::constant_key, "constant-key", Severity::warning},
    {FindingId::repeated_read, "repeated-read", Severity::warning},
    {FindingId::short_job, "short-job", Severity::error},
    {FindingId::short_event, "short-event", Severity::error},
    {FindingId::schedule_conflict, "schedule-conflict", Severity::error},
    {FindingId::decreases_refused, "decreases-refused", Severity::warning},
    {FindingId::stream_readers, "stream-readers", Severity::warning},
    {FindingId::filter_waste, "filter-waste", Severity::note},
    {FindingId::size_step, "size-step", Severity::note},
    {FindingId::failed_write_size, "failed-write-size", Severity::note},
    {FindingId::dax_payoff, "dax-payoff", Severity::note},
    {FindingId::cold_cache, "cold-cache", Severity::warning},
    {FindingId::high_guess, "high-guess", Severity::warning},
    {FindingId::failover, "failover", Severity::warning},
});
static_assert(has_every_id_in_order<FindingId>(k_findings));

constexpr const FindingInfo& info_of(FindingId id) {
  return k_findings[static_cast<std::size_t>(id)];
}

constexpr const char* name_of(FindingId id) {
  return info_of(id).name;
}

}  // namespace ddbcap
