#include <algorithm>
#include <array>
#include <string_view>

#include "evaluate/vector_peaks.hpp"
#include "findings/rules.hpp"
#include "metering/index_entry.hpp"
#include "model/text.hpp"

// Designs that DynamoDB would not create, or not serve.
namespace ddbcap {
namespace {

using Refused = facts::Unsupported::What;

// Any three of these, from "How DynamoDB global tables work" in the Developer Guide, late 2026.
constexpr auto k_strong_regions = std::to_array<std::string_view>(
    {"us-east-1", "us-east-2", "us-west-2", "ca-central-1", "eu-west-1", "eu-west-2", "eu-west-3",
     "eu-central-1", "eu-north-1", "eu-south-2", "ap-northeast-1", "ap-northeast-2", "ap-northeast-3",
     "ap-south-1", "ap-southeast-1"});

// What the names of an AWS partition's regions begin with. Empty for the commercial one.
std::string_view aws_partition_of(std::string_view region) {
  for (const std::string_view start :
       {"us-gov-", "cn-", "eusc-", "us-iso-", "us-isob-", "us-isof-", "eu-isoe-"}) {
    if (region.starts_with(start)) return start;
  }
  return "";
}

void refuse(const TableView& view, const std::string& subject, const facts::Unsupported& facts,
            std::vector<Finding>& findings) {
  findings.emplace_back(view.finding(FindingId::unsupported, facts, facts.lane.target)).subject = subject;
}

void find_refused_regions(const TableView& view, std::vector<Finding>& findings) {
  const Table& table = view.table();
  std::vector<std::string> regions;
  regions.reserve(table.replicas.size() + 1);
  for (const Replica& site : table.replicas) regions.push_back(site.region);
  if (!table.witness.empty()) regions.push_back(table.witness);
  std::vector<std::string> foreign;
  std::vector<std::string> weak;
  for (const std::string& region : regions) {
    if (aws_partition_of(region) != aws_partition_of(table.home().region)) foreign.push_back(region);
    if (table.strong_replication && !std::ranges::contains(k_strong_regions, region)) weak.push_back(region);
  }
  if (!foreign.empty()) refuse(view, "partition", {Refused::other_partition, show_list(foreign)}, findings);
  if (!weak.empty()) refuse(view, "regions", {Refused::strong_region, show_list(weak)}, findings);
}

void find_refused_features(const TableView& view, std::vector<Finding>& findings) {
  const Table& table = view.table();
  if (table.strong_replication && (table.has_ttl() || table.has_index(IndexType::local)))
    refuse(view, "replication", {Refused::strong_replication}, findings);
  for (int replica = 0; replica < std::ssize(table.replicas); ++replica) {
    const Replica& site = table.replicas[replica];
    if (!site.pitr && site.has_transfer(ChargeGroup::exports))
      refuse(view, "exports", {Refused::export_without_pitr, site.region, "", {replica}}, findings);
    if (table.is_global() && site.has_transfer(ChargeGroup::bulk_put))
      refuse(view, "bulk puts", {Refused::global_bulk_put}, findings);
  }
  for (const Index& index : table.indexes) {
    if (index.type != IndexType::local) continue;
    for (const ItemType& item : table.items) {
      const IndexEntry entry = index_entry(table, index, item);
      const Bytes largest{item.profile.size.quantile(0.999)};
      if (entry.membership > 0 && largest + entry.size(largest) > service::k_max_item)
        refuse(view, "local index", {Refused::local_entry, item.name, index.name}, findings);
    }
  }
}

void find_refused_settings(const TableView& view, std::vector<Finding>& findings) {
  const Table& table = view.table();
  // The warm throughput of a table in use is a fact about it, and not something that is asked for.
  const bool is_in_use = has_been_in_use(table).value_or(false);
  for (const LaneResult& lane : view.result().configured->lanes) {
    const Dimension d = lane.dimension;
    const facts::Lane place{lane.replica, lane.target, d};
    const auto& given = table.replicas[lane.replica].capacity[lane.target].policy[d];
    const bool is_own_setting = lane.replica == 0 || d == Dimension::read;
    if (given && is_own_setting && given->schedule.size() > service::k_max_scheduled_actions)
      refuse(view, std::string("schedule ") + name_of(d),
             {.what = Refused::many_scheduled_actions, .lane = place}, findings);
    const double warm = table.target_warm(lane.target)[d];
    const double least = lane.policy ? lane.policy->first() : service::k_new_table_throughput[d];
    if (lane.replica == 0 && warm > 0 && warm < least && (!is_in_use || table.target_is_new(lane.target)))
      refuse(view, std::string("warm ") + name_of(d), {.what = Refused::low_warm_throughput, .lane = place},
             findings);
  }
}

void find_index_quotas(const TableView& view, std::vector<Finding>& findings) {
  for (const VectorPeak& peak : vector_peaks(view.evaluation, view.place)) {
    if (!is_past(peak.bytes.value, service::k_vector_key_limit[peak.dimension].value)) continue;
    Finding& finding = findings.emplace_back(view.finding(
        FindingId::quota, facts::VectorQuota{{peak.replica, peak.target, peak.dimension}, peak.bytes},
        peak.target));
    finding.subject = name_of(peak.dimension);
    finding.magnitude = peak.bytes.value;
  }
  const std::vector<Index>& indexes = view.table().indexes;
  const auto vectors = std::ranges::count(indexes, IndexType::vector, &Index::type);
  const auto globals = std::ranges::count(indexes, IndexType::global, &Index::type);
  if (vectors + globals <= service::k_default_global_indexes && vectors <= service::k_default_vector_indexes)
    return;
  const bool exists =
      has_been_in_use(view.table()).value_or(false) && std::ranges::none_of(indexes, &Index::is_new);
  Finding& finding = findings.emplace_back(view.finding(FindingId::quota, facts::TooManyIndexes{!exists}));
  finding.severity = Severity::warning;
  finding.subject = "indexes";
}

}  // namespace

void find_refused_designs(const TableView& view, std::vector<Finding>& findings) {
  for (const auto rule :
       {find_refused_regions, find_refused_features, find_refused_settings, find_index_quotas})
    rule(view, findings);
}

}  // namespace ddbcap
