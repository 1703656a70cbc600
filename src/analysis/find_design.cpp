#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "ddbcap/analysis/study.hpp"
#include "ddbcap/input/diagnostics.hpp"
#include "ddbcap/input/quantity.hpp"
#include "ddbcap/metering/index_entry.hpp"
#include "ddbcap/model/text.hpp"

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
    if (type.basis == Contents::Basis::starts_empty ||
        (type.basis != Contents::Basis::counted && type.count == 0))
      types.push_back(table.items[i].name);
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
  if (table.stored) {
    context.assume(fmt::format("{} is priced for {}, which is the larger.", table.name,
                               contents.from_description ? "the size in `stored`, not that of its item types"
                                                         : "its item types' size, not that in `stored`"));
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
  constexpr double k_just_over = 0.1;
  const auto users = users_of_types(context);
  for (std::size_t i = 0; i < users.size(); ++i) {
    const ItemType& item = context.table.items[i];
    for (const Dimension d : k_dimensions) {
      const double step = (d == Dimension::write ? service::k_write_unit : service::k_read_unit).value;
      const auto over = [&](double size) {
        return size > step && size <= 8 * step ? size - (std::ceil(size / step) - 1) * step : step;
      };
      const double share =
          item.profile.size.expect([&](double size) { return over(size) <= step * k_just_over ? 1.0 : 0.0; });
      if (users[i][d].empty() || share < 0.25) continue;
      double excess = 0;
      for (const auto& point : item.profile.size.points()) {
        if (over(point.value) <= step * k_just_over) excess = std::max(excess, over(point.value));
      }
      context.report(
          {.id = "size-step",
           .target = context.table.name,
           .subject = fmt::format("{} {}", item.name, name_of(d)),
           .at = item.at,
           .message = fmt::format(
               "{} of {} items are at most {} over a {} KB step, and take a whole {} unit for it.",
               show_percent(share), item.name, show(Bytes{excess}), step / 1024, name_of(d)),
           .fix = fmt::format("Lose {}. `ddbcap optimize` prices it.", show(Bytes{std::ceil(excess)})),
           .patterns = users[i][d]});
    }
  }
}

// A misspelt attribute would silently spare an index its writes.
void find_unknown_attributes(const TableContext& context, const Pattern& pattern, const Action& action) {
  std::vector<std::string> known;
  for (const Index& index : context.table.indexes) {
    for (const auto& names : {index.key.attributes(), index.projected})
      known.insert(known.end(), names.begin(), names.end());
  }
  bool listed = true;
  for (const ItemCount& items : action.items) {
    const std::vector<std::string> names = names_of(context.table.items[items.type].profile.attributes);
    listed &= !names.empty();
    known.insert(known.end(), names.begin(), names.end());
  }
  for (const auto* names : {&action.changes, &action.adds, &action.removes}) {
    for (const std::string& name : *names) {
      if (std::ranges::find(known, name) != known.end()) continue;
      const std::string near = nearest(name, known, name.size() > 4 ? 1 : 0);
      if (near.empty() && (!listed || names != &action.changes)) continue;
      context.report({.id = "attribute-unknown",
                      .severity = Severity::warning,
                      .target = context.table.name,
                      .subject = pattern.name + " " + name,
                      .at = action.at,
                      .message = fmt::format(
                          "{} writes {}, which no index or item type names, so it moves no index key.",
                          pattern.name, quote(name)),
                      .fix = near.empty() ? "Check the spelling, or add it to the item's attributes."
                                          : "Did you mean " + quote(near) + "?",
                      .patterns = {pattern.name}});
    }
  }
}

void find_in_action(const TableContext& context, const Pattern& pattern, const Action& action) {
  const auto report = [&](const char* id, Severity severity, std::string message, const char* fix) {
    context.report({.id = id,
                    .severity = severity,
                    .target = context.table.target_name(action.target),
                    .subject = pattern.name,
                    .at = pattern.at,
                    .message = std::move(message),
                    .fix = fix,
                    .patterns = {pattern.name}});
  };
  if (action.verb == Verb::scan && action.items.empty()) {
    const std::string reads = fmt::format("{} reads all {} each time.", pattern.name,
                                          show(context.contents().targets[action.target].size));
    if (pattern.run)
      report("scan", Severity::note, reads,
             "Query an index that holds only what is wanted, or export the table.");
    if (!pattern.run) {
      report("scan", Severity::warning,
             reads + " It is given a rate, so it is spread evenly and its real peak is unknown.",
             "Give it a `run` with its start and duration, or replace it with a Query.");
    }
  }
  if (pattern.run && pattern.run->duration < 1) {
    report("short-job", Severity::warning,
           fmt::format("{} runs for {}, and is checked as if spread over a minute. Its real peak is {} times "
                       "higher, and only burst can serve that.",
                       pattern.name, show(k_minute * pattern.run->duration),
                       show_number(1 / pattern.run->duration)),
           "Spread it over a minute or more, or check that peak by giving it as a rate.");
  }
  if (action.returned < 0.5) {
    report("filter-waste", Severity::note,
           fmt::format("{} pays for every item that it evaluates, and its filter keeps {}.", pattern.name,
                       show_percent(action.returned)),
           "Move the condition into the key, or into a sparse index.");
  }
  if (action.condition_failures > 0 && action.size_after &&
      action.size_after->mean() >
          action.size_before.value_or(context.table.items[action.items[0].type].profile.size).mean()) {
    report("failed-write-size", Severity::note,
           fmt::format("AWS's pages disagree on what a failed write of a larger item costs. {} is charged "
                       "for the larger size.",
                       pattern.name),
           "Measure it with CloudWatch if the difference matters.");
  }
  if (pattern.transactional && context.table.strong_replication) {
    report("unsupported", Severity::warning,
           pattern.name + " is a transaction, which strongly consistent global tables do not support.",
           "Use single writes with conditions.");
  }
  if (action.changes_known && !context.table.indexes.empty())
    find_unknown_attributes(context, pattern, action);
}

void find_in_patterns(const TableContext& context) {
  std::vector<std::string> unknown;
  Location first;
  for (const int p : context.demand.patterns_of[context.place]) {
    const Pattern& pattern = context.workload.patterns[p];
    for (const Action& action : pattern.actions) {
      if (action.table == context.place) find_in_action(context, pattern, action);
    }
    if (pattern.transactional && is_write(pattern.actions[0].verb) && context.table.is_global()) {
      context.assume("A transaction on a global table costs double where it is made, and single elsewhere.");
    }
    if (!context.demand.patterns[p].metered.index_writes_assumed || context.table.indexes.empty()) continue;
    if (unknown.empty()) first = pattern.at;
    unknown.push_back(pattern.name);
  }
  if (!unknown.empty()) {
    context.report({.id = "index-writes-unknown",
                    .severity = Severity::warning,
                    .target = context.table.name,
                    .at = first,
                    .message = fmt::format("What {} changes is not given, so each index is assumed to take "
                                           "one write. It may take none, or two where its key changes.",
                                           show_list(unknown)),
                    .fix = "Add `changes`, `adds` or `removes`.",
                    .patterns = unknown});
  }
  for (int target = 1; target < context.table.targets() && context.table.measured.write; ++target) {
    const Share share = assumed_share_of_measured(*context.table.index(target));
    if (share == 0) continue;
    context.report(
        {.id = "index-writes-unknown",
         .severity = Severity::warning,
         .target = context.table.target_name(target),
         .at = context.table.target_at(target),
         .message = fmt::format(
             "Its writes are not measured, so it is assumed to take {} of the table's measured write units.",
             show_percent(share)),
         .fix = "Give the index its own measured.write."});
  }
  if (context.result.contributions.empty() && context.demand.patterns_of[context.place].empty()) {
    context.report({.id = "no-traffic",
                    .severity = Severity::warning,
                    .target = context.table.name,
                    .at = context.table.at,
                    .message = "No traffic is given, so only its capacity and storage are priced, and "
                               "nothing is known to be safe.",
                    .fix = "Add patterns, or `measured`."});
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
  const Dollars price =
      scales ? reads.cost / reads.units_per_month : context.on_demand_price(replica, Dimension::read);
  const double needed = nodes / (price * cacheable);
  const std::string cost = fmt::format("DAX{} costs {} a month", context.where(replica),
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
  const bool has_ttl = table.ttl_attribute || std::ranges::any_of(table.items, [](const ItemType& item) {
                         return item.ttl.has_value();
                       });
  if (table.strong_replication && (has_ttl || table.has_index(IndexType::local))) {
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
  find_in_patterns(context);
  find_size_steps(context);
  find_unsupported(context);
  for (int replica = 0; replica < std::ssize(context.table.replicas); ++replica) {
    if (context.table.replicas[replica].dax) find_dax_payoff(context, replica);
  }
}

}  // namespace ddbcap
