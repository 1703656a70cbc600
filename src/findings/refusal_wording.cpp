#include "findings/refusal_wording.hpp"

#include <fmt/format.h>

#include "model/text.hpp"

namespace ddbcap {

Wording words_for(const facts::Unsupported& design, const Finding& finding, const Workload& workload) {
  using What = facts::Unsupported::What;
  const Table& table = workload.tables[finding.table];
  const Dimension d = design.lane.dimension;
  switch (design.what) {
    case What::strong_replication:
      return {"Strongly consistent global tables support neither TTL nor LSIs.",
              "Remove them, or replicate with eventual consistency."};
    case What::strong_region:
      return {fmt::format("Strongly consistent global tables are not offered in {}.", design.name),
              "Choose three regions that offer them, or replicate with eventual consistency. If AWS has "
              "added the "
              "region since this release, waive the finding."};
    case What::other_partition:
      return {
          fmt::format("A global table stays within one AWS partition, and that of {} does not include {}.",
                      table.home().region, design.name),
          "Make it a table of its own there."};
    case What::transaction:
      return {finding.patterns.front() +
                  " is a transaction, which strongly consistent global tables do not support.",
              "Use single writes with conditions."};
    case What::export_without_pitr:
      return {"An export needs PITR, which is off in " + design.name + " and so is not in the total.",
              "Add pitr: true."};
    case What::global_bulk_put:
      return {"Global tables do not support bulk puts.", "Load the items with BatchWriteItem, as a job."};
    case What::low_warm_throughput:
      return {fmt::format("DynamoDB refuses a warm throughput of {} {} units, which is less than {}.",
                          show_number(table.target_warm(design.lane.target)[d]), name_of(d),
                          table.home().mode == Mode::on_demand
                              ? fmt::format("the {} that on-demand starts with",
                                            show_number(service::k_new_table_throughput[d]))
                              : "is provisioned"),
              fmt::format("Remove warm_throughput.{}.", name_of(d))};
    case What::many_scheduled_actions:
      return {fmt::format(
                  "Its {}s{} have more than the {} scheduled actions that Application Auto Scaling takes.",
                  name_of(d), table.where(design.lane.replica), service::k_max_scheduled_actions),
              "Join those with equal bounds into one cron."};
    case What::local_entry:
      break;
  }
  return {fmt::format("{} and its entry in the LSI {} pass 400 KB together.", design.name, design.index),
          "Project less, or make it a GSI."};
}

Wording words_for(const facts::TooManyIndexes& indexes, const Finding& /*finding*/,
                  const Workload& /*workload*/) {
  return {"By default a table has at most 20 GSIs, of which 5 may be vector indexes.",
          indexes.is_refused
              ? "Overload the indexes, or ask Service Quotas for more and then waive this finding."
              : "Ask Service Quotas for more, or overload the indexes."};
}

Wording words_for(const facts::VectorQuota& quota, const Finding& finding, const Workload& workload) {
  const Dimension d = quota.lane.dimension;
  const Bytes most = service::k_vector_key_limit[d];
  return {
      fmt::format("At the peak, {} a second are {} it{}, and one partition key of a vector index takes {}.",
                  show(quota.peak), d == Dimension::read ? "searched in" : "written to",
                  workload.tables[finding.table].where(quota.lane.replica), show(most)),
      fmt::format(
          "Give the index a partition key whose busiest value gets under {} of that. A workload cannot "
          "describe that key, so then waive this finding.",
          show_percent(most / quota.peak))};
}

}  // namespace ddbcap
