#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "analysis/study.hpp"
#include "metering/index_entry.hpp"
#include "metering/rules.hpp"
#include "model/text.hpp"

namespace ddbcap {
namespace {

void find_unknown_storage(const TableContext& context) {
  const Contents& contents = context.contents();
  const Table& table = context.table;
  std::vector<std::string> types;
  for (std::size_t i = 0; i < table.items.size(); ++i) {
    const Contents::Type& type = contents.types[i];
    if (type.basis == Contents::Basis::steady_under_ttl) {
      context.assume(fmt::format(
          "Items with a TTL and no count are at their steady state, and stay {} after they expire.",
          show(context.workload.planning.ttl_lag)));
    }
    if (type.unknown()) types.push_back(table.items[i].name);
    const double steady =
        type.expiries * (table.items[i].ttl.value_or(Duration{}) / context.workload.timeline.month());
    if (type.basis == Contents::Basis::counted && steady > 2 * type.count) {
      context.assume(
          fmt::format("{} is priced at its count of {}, though its inserts and TTL lead to {} or more.",
                      table.items[i].name, show_count(type.count), show_count(steady)));
    }
    if (type.expiries > 0 && table.is_global())
      context.assume(
          "A TTL delete is free at home and replicated elsewhere. What it costs on indexes is not known, and "
          "is left out.");
  }
  if (table.stored && !table.items.empty()) {
    context.assume(fmt::format("{} is priced for {}.", table.name,
                               contents.from_description
                                   ? "the size in `stored`, which is larger than its item types'"
                                   : "its item types' size, which is larger than `stored`"));
  }
  if (!contents.unknown) return;
  context.report({.id = "storage-unknown",
                  .severity = Severity::warning,
                  .target = table.name,
                  .at = table.at,
                  .message = types.empty()
                                 ? "Nothing says what the table holds, so its storage is not in the total."
                                 : fmt::format("How many {} items are stored is not given. They are priced "
                                               "from empty, so real storage may cost more.",
                                               show_list(types)),
                  .fix = types.empty() ? "Give `items` with a count, or `stored`."
                                       : "Give each item type a count or a ttl."});
}

// For each item type, the patterns that round it by itself.
std::vector<ReadWrite<std::vector<std::string>>> users_of_types(const TableContext& context) {
  std::vector<ReadWrite<std::vector<std::string>>> users(context.table.items.size());
  for (const int p : context.demand.patterns_of[context.place]) {
    const Pattern& pattern = context.workload.patterns[p];
    for (const Action& action : pattern.actions) {
      if (action.table != context.place || (action.verb != Verb::get && !is_write(action.verb))) continue;
      for (const ItemCount& items : action.items)
        users[items.type][is_write(action.verb) ? Dimension::write : Dimension::read].push_back(pattern.name);
    }
  }
  return users;
}

void find_size_steps(const TableContext& context) {
  const auto users = users_of_types(context);
  for (std::size_t i = 0; i < users.size(); ++i) {
    const ItemType& item = context.table.items[i];
    for (const Dimension d : k_dimensions) {
      double share = 0;
      Bytes excess;
      for (const auto& point : item.profile.size.points()) {
        const Bytes over = just_over_step({point.value}, d);
        share += over.value > 0 ? point.share : 0;
        excess = std::max(excess, over);
      }
      if (users[i][d].empty() || share < 0.25) continue;
      context.report(
          {.id = "size-step",
           .target = context.table.name,
           .subject = fmt::format("{} {}", item.name, name_of(d)),
           .at = item.at,
           .message = fmt::format(
               "{} of {} items are at most {} over a {} KB step, and take a whole {} unit for it.",
               show_percent(share), item.name, show(excess), k_unit_size[d] / k_kilobyte, name_of(d)),
           .fix = fmt::format("Lose {}. `ddbcap optimize` prices it.", show(Bytes{std::ceil(excess.value)})),
           .patterns = users[i][d]});
    }
  }
}

void find_dax_payoff(const TableContext& context, int replica) {
  const Replica& site = context.table.replicas[replica];
  double cacheable = 0;
  double saved = 0;
  each_draw(context.demand, context.place, [&](int p, const Draw& draw) {
    if (replica_of(context.workload.patterns[p], context.table) != replica) return;
    cacheable += draw.cacheable.value * context.demand.patterns[p].requests_per_month();
    saved += draw.cache_saved.value * context.demand.patterns[p].requests_per_month();
  });
  Dollars nodes;
  for (const Usage& usage : context.result.services) {
    if (usage.region == site.region && usage.charge.starts_with("dax_")) nodes += context.prices.cost(usage);
  }
  const LaneResult& reads = context.result.lane_of({.replica = replica}, context.table);
  const bool scales = reads.policy && reads.policy->target && reads.units_per_month > 0;
  const Dollars price = scales ? reads.cost / reads.units_per_month
                               : context.prices.of_throughput(context.table.replicas[replica],
                                                              Mode::on_demand, Dimension::read);
  const double needed = nodes / (price * cacheable);
  const std::string cost = fmt::format("DAX{} costs {} a month", context.table.where(replica),
                                       show(nodes, context.workload.pricing.currency));
  context.assume("Reads of a table with DAX miss the cache unless they give cache_hits.");
  context.report(
      {.id = "dax-payoff",
       .target = context.table.name,
       .subject = site.region,
       .at = site.dax->at,
       .message = needed <= 1
                      ? fmt::format("{}, and pays for itself above a hit rate of {}. The patterns give {}.",
                                    cost, show_percent(needed), show_percent(saved / cacheable))
                      : cost + ", more than all the reads that it could answer: no hit rate pays for it.",
       .fix = needed <= saved / cacheable ? "Watch the hit rate after launch."
                                          : "Keep it only for its latency, or to cool a hot key."});
}

void find_unsupported(const TableContext& context) {
  const Table& table = context.table;
  const auto report = [&](const char* id, const char* subject, std::string message, const char* fix) {
    context.report({.id = id,
                    .severity = Severity::warning,
                    .target = table.name,
                    .subject = subject,
                    .at = table.at,
                    .message = std::move(message),
                    .fix = fix});
  };
  const auto vectors = std::ranges::count(table.indexes, IndexType::vector, &Index::type);
  if (vectors + std::ranges::count(table.indexes, IndexType::global, &Index::type) >
          service::k_default_global_indexes ||
      vectors > service::k_default_vector_indexes) {
    report("quota", "indexes", "By default a table has at most 20 GSIs, of which 5 may be vector indexes.",
           "Ask Service Quotas for more, or overload the indexes.");
  }
  if (table.strong_replication && (table.has_ttl() || table.has_index(IndexType::local))) {
    report("unsupported", "replication", "Strongly consistent global tables support neither TTL nor LSIs.",
           "Remove them, or replicate with eventual consistency.");
  }
  for (const Replica& site : table.replicas) {
    if (site.pitr || std::ranges::none_of(site.transfers, [](const Transfer& one) {
          return one.charge.starts_with("export");
        }))
      continue;
    report("unsupported", "exports",
           "An export needs PITR, which is off in " + site.region + " and so is not in the total.",
           "Add pitr: true.");
  }
  for (const ItemType& item : table.items) {
    for (const Index& index : table.indexes) {
      const IndexEntry entry = index_entry(table, index, item);
      const Bytes largest{item.profile.size.quantile(0.999)};
      if (entry.size_assumed && entry.membership > 0) {
        context.assume(fmt::format("The keys of an entry in {}/{} take {}.", table.name, index.name,
                                   show(k_assumed_key_entry)));
      }
      if (index.type != IndexType::local || entry.membership == 0 ||
          largest + entry.size(largest) <= service::k_max_item)
        continue;
      report("unsupported", "local index",
             fmt::format("{} and its entry in the LSI {} pass 400 KB together.", item.name, index.name),
             "Project less, or make it a GSI.");
    }
  }
}

}  // namespace

void find_design_problems(const TableContext& context) {
  find_unknown_storage(context);
  find_pattern_problems(context);
  find_size_steps(context);
  find_unsupported(context);
  for (int replica = 0; replica < std::ssize(context.table.replicas); ++replica) {
    if (context.table.replicas[replica].dax) find_dax_payoff(context, replica);
  }
}

}  // namespace ddbcap
