#include <algorithm>

#include "findings/rules.hpp"
#include "metering/index_entry.hpp"
#include "metering/rules.hpp"

namespace ddbcap {
namespace {

void find_unknown_storage(const TableView& view, std::vector<Finding>& findings) {
  if (!view.contents().unknown) return;
  facts::StorageUnknown facts;
  for (std::size_t i = 0; i < view.table().items.size(); ++i) {
    if (view.contents().types[i].unknown()) facts.types.push_back(view.table().items[i].name);
  }
  findings.push_back(view.finding(FindingId::storage_unknown, std::move(facts)));
}

// For each item type, the patterns that round it by itself.
std::vector<ReadWrite<std::vector<std::string>>> users_of_types(const TableView& view) {
  std::vector<ReadWrite<std::vector<std::string>>> users(view.table().items.size());
  for (const int p : view.patterns()) {
    const Pattern& pattern = view.workload().patterns[p];
    for (const Action& action : pattern.actions) {
      if (action.table != view.place || (action.verb != Verb::get && !is_write(action.verb))) continue;
      for (const ItemCount& items : action.items)
        users[items.type][is_write(action.verb) ? Dimension::write : Dimension::read].push_back(pattern.name);
    }
  }
  return users;
}

void find_size_steps(const TableView& view, std::vector<Finding>& findings) {
  constexpr double k_least_share = 0.25;
  const auto users = users_of_types(view);
  for (int i = 0; i < std::ssize(users); ++i) {
    const ItemType& item = view.table().items[i];
    for (const Dimension d : k_dimensions) {
      facts::SizeStep facts{i, d};
      for (const auto& point : item.profile.size.points()) {
        const Bytes over = just_over_step({point.value}, d);
        facts.share.value += over.value > 0 ? point.share : 0;
        facts.excess = std::max(facts.excess, over);
      }
      if (users[i][d].empty() || facts.share < k_least_share) continue;
      Finding& finding = findings.emplace_back(view.finding(FindingId::size_step, facts));
      finding.subject = item.name + " " + name_of(d);
      finding.at = item.at;
      finding.patterns = users[i][d];
    }
  }
}

Finding dax_payoff_finding(const TableView& view, int replica) {
  const Replica& site = view.table().replicas[replica];
  const Demand& demand = view.evaluation.demand;
  const Prices& prices = view.evaluation.prices;
  double cacheable = 0;
  double saved = 0;
  each_draw(demand, view.place, [&](const Stream& stream, const Draw& draw) {
    if (replica_of(*stream.request, view.table()) != replica) return;
    cacheable += draw.cacheable.value * stream.requests.total();
    saved += draw.cache_saved.value * stream.requests.total();
  });
  Dollars nodes;
  for (const Usage& usage : view.result().services) {
    if (usage.region == site.region && usage.item.charge == Charge::dax) nodes += prices.cost(usage);
  }
  const LaneResult& reads = view.result().configured->lane(replica, 0, Dimension::read);
  const bool scales = reads.policy != nullptr && reads.policy->target && reads.units.total() > 0;
  const Dollars price = scales ? reads.cost / reads.units.total()
                               : prices.of_throughput(site, Mode::on_demand, Dimension::read);
  Finding finding =
      view.finding(FindingId::dax_payoff,
                   facts::DaxPayoff{replica, nodes, nodes / (price * cacheable), saved / cacheable});
  finding.subject = site.region;
  finding.at = site.dax->at;
  return finding;
}

void find_crowded_streams(const TableView& view, std::vector<Finding>& findings) {
  const Table& table = view.table();
  for (int replica = 0; replica < std::ssize(table.replicas); ++replica) {
    const std::optional<StreamReaders>& stream = table.replicas[replica].stream;
    const int readers = stream ? stream->lambda_triggers + stream->pollers : 0;
    if (readers <= (table.is_global() ? service::k_global_stream_readers : service::k_stream_readers))
      continue;
    Finding& finding = findings.emplace_back(
        view.finding(FindingId::stream_readers, facts::StreamReaders{replica, readers}));
    finding.subject = table.replicas[replica].region;
    finding.magnitude = readers;
  }
}

// Whether the index is empty only because no item type is known to have its key.
bool is_never_filled(const TableView& view, int target) {
  const Table& table = view.table();
  const Index& index = *table.index(target);
  if (table.items.empty() || index.items || index.measured.write || (index.stored && index.stored->count > 0))
    return false;
  const auto is_member = [&](const ItemType& item) { return index_entry(table, index, item).membership > 0; };
  bool is_written = false;
  each_draw(view.evaluation.demand, view.place, [&](const Stream& /*stream*/, const Draw& draw) {
    is_written |= draw.target == target && (draw.units.write.value > 0 || draw.vector_bytes.write.value > 0);
  });
  return !is_written && std::ranges::none_of(table.items, is_member);
}

void find_empty_indexes(const TableView& view, std::vector<Finding>& findings) {
  const Table& table = view.table();
  for (int target = 1; target < table.targets(); ++target) {
    const bool is_new = table.index(target)->is_new;
    const bool is_unpriced =
        is_new && table.items.empty() && !view.result().has_traffic && table.home().mode == Mode::on_demand;
    if (!is_unpriced && !is_never_filled(view, target)) continue;
    findings.push_back(view.finding(FindingId::index_empty, facts::IndexEmpty{target}, target));
    findings.back().severity = is_new ? Severity::error : Severity::warning;
  }
}

}  // namespace

void find_design_problems(const TableView& view, std::vector<Finding>& findings) {
  find_unknown_storage(view, findings);
  find_size_steps(view, findings);
  find_crowded_streams(view, findings);
  find_empty_indexes(view, findings);
  for (int replica = 0; replica < std::ssize(view.table().replicas); ++replica) {
    if (view.table().replicas[replica].dax) findings.push_back(dax_payoff_finding(view, replica));
  }
}

}  // namespace ddbcap
