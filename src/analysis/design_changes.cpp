#include "ddbcap/analysis/design_changes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "ddbcap/analysis/schedule.hpp"
#include "ddbcap/metering/index_entry.hpp"
#include "ddbcap/model/text.hpp"

namespace ddbcap {
namespace {

Setting of_pattern(const Pattern& pattern, const std::string& key, std::string value) {
  return {{"patterns", pattern.name, key}, std::move(value)};
}

std::string as_name(const std::string& name) {
  return to_flow_yaml(Node::string(name));
}

// The changes to one table's patterns, indexes and services.
class DesignChanges {
public:
  DesignChanges(const Loaded& loaded, const Study& study, int place)
      : m_loaded(loaded),
        m_study(study),
        m_workload(loaded.workload),
        m_place(place),
        m_table(m_workload.tables[place]) {}

  std::vector<Advice> run() {
    for (const int p : dearest_patterns(m_study, m_place)) {
      const Pattern& pattern = m_workload.patterns[p];
      if (pattern.actions.size() > 1) continue;
      consistency(pattern);
      scan_and_filter(pattern, m_study.demand.patterns[p]);
      paid_deletes(pattern);
    }
    for (int target = 1; target < m_table.targets(); ++target) index(target);
    cache();
    protection();
    two_tables();
    for (const Finding& finding : m_study.tables[m_place].findings) {
      if (finding.key)
        m_changes.push_back({finding.id, finding.target, finding.fix,
                             "It cures a hot key, and need not save money.", finding.at, finding.cure});
    }
    return std::move(m_changes);
  }

private:
  void add(const char* id, int target, const Location& at, std::string text, std::string caveat,
           std::vector<Setting> settings) {
    m_changes.push_back(
        {id, m_table.target_name(target), std::move(text), std::move(caveat), at, std::move(settings)});
  }
  const Node& node_of(const Pattern& pattern) const {
    return m_loaded.document["patterns"].children[&pattern - m_workload.patterns.data()];
  }

  std::vector<const Pattern*> readers(int target) const {
    std::vector<const Pattern*> found;
    for (const int p : m_study.demand.patterns_of[m_place]) {
      const Action& action = m_workload.patterns[p].actions[0];
      if (action.table == m_place && action.target == target && !is_write(action.verb))
        found.push_back(&m_workload.patterns[p]);
    }
    return found;
  }

  void consistency(const Pattern& pattern) {
    const Action& action = pattern.actions[0];
    if (action.strong && !pattern.transactional) {
      Setting eventual = of_pattern(pattern, "consistency", "eventual");
      if (node_of(pattern)["actions"].is_list())
        eventual.keys.insert(eventual.keys.begin() + 2, {"actions", "0"});
      add("eventual-read", action.target, pattern.at,
          fmt::format("Read {} with eventual consistency, at half the units.", pattern.name),
          "A read may miss a write made just before it.", {eventual});
    }
    if (!pattern.transactional || action.items.size() != 1 || action.items[0].count.max() != 1 ||
        action.verb == Verb::check)
      return;
    const std::map<Verb, const char*> plain{{Verb::get, "GetItem"},
                                            {Verb::put, "PutItem"},
                                            {Verb::update, "UpdateItem"},
                                            {Verb::remove, "DeleteItem"}};
    std::vector<Setting> settings;
    const Node& actions = node_of(pattern)["actions"];
    for (const Node& entry : (actions.is_list() ? actions.children[0] : actions).children) {
      if (entry.key != "op") settings.push_back(of_pattern(pattern, entry.key, to_flow_yaml(entry)));
    }
    for (const char* key : {"actions", "replays"}) settings.push_back(of_pattern(pattern, key, "null"));
    settings.push_back(of_pattern(pattern, "op", plain.at(action.verb)));
    if (action.verb == Verb::get) settings.push_back(of_pattern(pattern, "consistency", "strong"));
    add("single-item-transaction", 0, pattern.at,
        fmt::format("{} is a transaction of one item. A plain {} takes half the units.", pattern.name,
                    plain.at(action.verb)),
        "It loses the idempotency token.", std::move(settings));
  }

  void scan_and_filter(const Pattern& pattern, const PatternDemand& demand) {
    const Action& action = pattern.actions[0];
    const Contents& contents = m_study.demand.contents[m_place];
    if (action.returned < 1) {
      std::vector<Setting> settings = with_items(
          pattern, m_table, [&](const ItemCount& items) { return items.count.mean() * action.returned; });
      for (std::size_t i = 0; i < m_table.items.size() && action.items.empty(); ++i) {
        const double share =
            action.target == 0
                ? 1.0
                : index_entry(m_table, *m_table.index(action.target), m_table.items[i]).membership;
        if (share > 0)
          settings.push_back({{"patterns", pattern.name, "items", m_table.items[i].name},
                              show_exact(std::ceil(contents.types[i].count * share * action.returned))});
      }
      settings.push_back(of_pattern(pattern, "returned", "null"));
      if (action.verb == Verb::scan)
        settings.insert(settings.end(),
                        {of_pattern(pattern, "op", "Query"), of_pattern(pattern, "segments", "null")});
      add(action.verb == Verb::scan ? "scan" : "filter-waste", action.target, pattern.at,
          fmt::format("Make {} a Query whose key selects only the {} that its filter keeps.", pattern.name,
                      show_percent(action.returned)),
          "The key must hold the filter's attribute. An index made for it would cost writes, which are not "
          "included.",
          std::move(settings));
    }
    if (!scans_everything(pattern) || demand.requests_per_month() <= 0) return;
    const double seconds =
        std::round(m_workload.timeline.month().count() / (demand.requests_per_month() * pattern.fan_out));
    const Node& exports = m_loaded.document["tables"].children[m_place]["exports"];
    Node list = exports.is_list() ? exports : Node::list();
    if (exports.is_map()) list.children.push_back(exports);
    list.children.emplace_back(Node::map())
        .append("every", Node::scalar(show(Duration(std::max(seconds, 1.0)))));
    add("scan", action.target, pattern.at, fmt::format("Replace {} with an export to S3.", pattern.name),
        "It needs PITR, which is included. The data arrives as files, minutes later, and S3's charges are "
        "extra.",
        {{{"patterns", pattern.name}, "null"},
         {keys_of(m_table, 0, {"pitr"}), "true"},
         {keys_of(m_table, 0, {"exports"}), to_flow_yaml(list)}});
  }

  void paid_deletes(const Pattern& pattern) {
    const Action& action = pattern.actions[0];
    if (action.verb != Verb::remove || action.items.size() != 1 || pattern.transactional) return;
    const ItemType& item = m_table.items[action.items[0].type];
    const Contents::Type& type = m_study.demand.contents[m_place].types[action.items[0].type];
    if (type.flow.deletes <= 0) return;
    // Items live as long as it takes the deletes to work through what is stored, and then linger.
    const double days = std::clamp(
        std::round(type.count / type.flow.deletes * (m_workload.timeline.month() / k_day)), 1.0, 36500.0);
    const double lingering = type.flow.deletes * (m_workload.planning.ttl_lag / m_workload.timeline.month());
    std::vector<Setting> settings{{{"patterns", pattern.name}, "null"}};
    if (!item.ttl)
      settings.push_back({keys_of(m_table, 0, {"items", item.name, "ttl"}), show_exact(days) + "d"});
    settings.push_back(
        {keys_of(m_table, 0, {"items", item.name, "count"}),
         show_exact(std::round((type.count + lingering) / std::max(m_workload.storage_scale, 1e-9)))});
    add("ttl", 0, pattern.at,
        fmt::format("Let TTL delete {} items for free, in place of {}.", item.name, pattern.name),
        "The time must be known when the item is written, and expired items stay readable for days.",
        std::move(settings));
  }

  // Removes an index, and whatever describes only its keys.
  std::vector<Setting> without_index(int target) const {
    std::set<std::string> kept;
    for (int other = 0; other < m_table.targets(); ++other) {
      if (other == target) continue;
      const KeySchema& key = m_table.target_key(other);
      for (const std::string& name : key.attributes()) kept.insert(name);
      for (const auto* part : {&key.partition, &key.sort}) {
        kept.insert(spread_name(*part, nullptr));
        for (const ItemType& item : m_table.items) kept.insert(spread_name(*part, &item));
      }
    }
    std::vector<Setting> settings{{keys_of(m_table, target), "null"}};
    const auto prune = [&](const auto& entries, std::vector<std::string> keys) {
      keys.emplace_back();
      for (const auto& entry : entries) {
        keys.back() = entry.first;
        if (!kept.contains(entry.first)) settings.push_back({keys, "null"});
      }
    };
    prune(m_table.spread, keys_of(m_table, 0, {"spread"}));
    prune(m_table.key_types, keys_of(m_table, 0, {"key_types"}));
    for (const ItemType& item : m_table.items) {
      prune(item.spread, keys_of(m_table, 0, {"items", item.name, "spread"}));
      prune(item.keys, keys_of(m_table, 0, {"items", item.name, "keys"}));
    }
    for (const int p : m_study.demand.patterns_of[m_place])
      prune(m_workload.patterns[p].spread, {"patterns", m_workload.patterns[p].name, "spread"});
    for (const Node& replica : m_loaded.document["tables"].children[m_place]["replicas"].children) {
      if (replica.find("indexes"))
        settings.push_back(
            {keys_of(m_table, 0, {"replicas", replica.key, "indexes", m_table.index(target)->name}), "null"});
    }
    return settings;
  }

  void index(int target) {
    const Index& index = *m_table.index(target);
    const std::vector<const Pattern*> reads = readers(target);
    if (m_study.demand.patterns_of[m_place].empty() && !index.measured.read) return;
    if (reads.empty() && (!index.measured.read || std::ranges::max(index.measured.read->values) == 0)) {
      return add("unused-index", target, index.at,
                 fmt::format("Remove {}, which no pattern reads.", index.name),
                 index.type == IndexType::local
                     ? "An LSI goes only with its table, so the table must be rebuilt."
                     : "Check its consumed reads first: bringing it back takes a backfill.",
                 without_index(target));
    }
    if (index.projection != Projection::keys_only && !index.stored) {
      add("narrow-projection", target, index.at, fmt::format("Project only keys into {}.", index.name),
          "Its readers get keys alone; fetching the items is not included. The index must be rebuilt.",
          {{keys_of(m_table, target, {"projection"}), "keys-only"},
           {keys_of(m_table, target, {"entry_size"}), "null"}});
    }
    // The share of entries that its readers ever want: what their filters keep, or the key values that they
    // ask for.
    const std::string entry = spread_name(index.key.partition, nullptr);
    double wanted = 0;
    std::vector<Setting> settings;
    for (const Pattern* pattern : reads) {
      const Share returned = pattern->actions[0].returned;
      double asked = pattern->spread.contains(entry) && m_table.spread.contains(entry) &&
                             !pattern->spread.at(entry).shares.empty()
                         ? 0
                         : 1;
      for (const auto& value :
           asked == 0 ? m_table.spread.at(entry).shares : std::map<std::string, Share>{}) {
        asked += pattern->spread.at(entry).shares.contains(value.first) ? value.second.value : 0;
      }
      wanted += returned * (asked > 0 ? asked : 1);
      if (returned == 1) continue;
      std::ranges::move(with_items(*pattern, m_table,
                                   [&](const ItemCount& items) { return items.count.mean() * returned; }),
                        std::back_inserter(settings));
      settings.push_back(of_pattern(*pattern, "returned", "null"));
    }
    if (reads.empty() || wanted > 0.75) return;
    settings.push_back(with_membership(m_table, target, wanted));
    add("sparse-index", target, index.at,
        fmt::format("Make {} sparse: give its key only to the {} of items that its readers want.", index.name,
                    show_percent(wanted)),
        "Writers must add and remove the key as an item's state changes.", std::move(settings));
  }

  void cache() {
    const bool has_dax = m_table.home().dax.has_value();
    std::vector<Setting> settings{
        {keys_of(m_table, 0, {"dax"}), has_dax ? "null" : "{node: r5.large, nodes: 3}"}};
    for (int target = 0; target < m_table.targets(); ++target) {
      for (const Pattern* pattern : readers(target)) {
        const Action& action = pattern->actions[0];
        if (replica_of(*pattern, m_table) > 0 ||
            (!has_dax && (action.strong || action.verb == Verb::scan || action.verb == Verb::search)))
          continue;
        settings.push_back(of_pattern(*pattern, "cache_hits", has_dax ? "null" : "80%"));
      }
    }
    if (has_dax)
      return add("remove-dax", 0, m_table.home().dax->at,
                 "Remove DAX: the reads that it answers cost less than its nodes.",
                 "Reads take milliseconds in place of microseconds.", std::move(settings));
    if (settings.size() == 1) return;
    add("add-dax", 0, m_table.at, "Put DAX (3 r5.large nodes) in front of the eventual reads.",
        "It assumes a hit rate of 80% and that three nodes carry the load: measure both. Cached reads can be "
        "stale.",
        std::move(settings));
  }

  void protection() {
    Dollars storage;
    Dollars pitr;
    Dollars backups;
    for (const Usage& usage : m_study.tables[m_place].services) {
      if (usage.region != m_table.home().region) continue;
      const Dollars cost = m_study.prices.cost(usage);
      if (usage.charge == "storage") storage += cost;
      if (usage.charge == "pitr") pitr += cost;
      if (usage.charge.find("backup") != std::string::npos &&
          usage.charge.find("restore") == std::string::npos)
        backups += cost;
    }
    const auto money = [&](Dollars amount) { return show(amount, m_workload.pricing.currency); };
    if (backups.value > 0 && backups + pitr > storage) {
      add("backups", 0, m_table.home().backups.front().at,
          fmt::format("Backups cost {} a month, against {} for storing the table. PITR alone restores to any "
                      "second of the last 35 days.",
                      money(backups), money(storage)),
          "Nothing older than 35 days can be restored, and no copy lies outside the account.",
          {{keys_of(m_table, 0, {"backups"}), "null"}, {keys_of(m_table, 0, {"pitr"}), "true"}});
    } else if (pitr > storage && m_table.home().transfers.empty()) {
      add("pitr", 0, m_table.at,
          fmt::format("PITR costs {} a month, against {} for storing the table. One weekly backup costs half "
                      "as much.",
                      money(pitr), money(storage)),
          "A restore can lose up to a week of writes.",
          {{keys_of(m_table, 0, {"pitr"}), "false"},
           {keys_of(m_table, 0, {"backups"}), "{every: 7d, keep: 7d}"}});
    }
  }

  // The steady patterns stay, on provisioned capacity. The spiky ones get an on-demand table of their own.
  void two_tables() {
    constexpr double k_spiky = 3;
    const std::string name = m_table.name + "-spiky";
    std::vector<Setting> settings;
    std::vector<std::string> moved;
    for (const int p : m_study.demand.patterns_of[m_place]) {
      const Pattern& pattern = m_workload.patterns[p];
      const Shape& shape = *m_study.demand.patterns[p].shape;
      if (node_of(pattern).find("actions") != nullptr || pattern.actions.size() > 1) return;
      const bool spiky = !scans_everything(pattern) &&
                         shape.peak * m_workload.timeline.month().count() > k_spiky * shape.month_seconds;
      if (spiky) moved.push_back(pattern.name);
      settings.push_back(of_pattern(pattern, "table", as_name(spiky ? name : m_table.name)));
    }
    const bool has_steady = moved.size() < settings.size() || m_table.measured.read || m_table.measured.write;
    if (moved.empty() || !has_steady) return;
    Node copy = Node::map();
    for (const Node& entry : m_loaded.document["tables"].children[m_place].children) {
      const std::set<std::string_view> shared{
          "key",     "indexes", "spread",         "class", "region", "replicas", "replica_consistency",
          "witness", "new",     "warm_throughput"};
      if (shared.contains(entry.key)) copy.children.push_back(entry);
    }
    for (Node& entry : copy.children) {
      for (Node& part : entry.children) {
        for (const char* key : {"capacity", "measured", "stored", "dax", "backups", "exports", "indexes"})
          part.erase(key);
      }
    }
    for (const ItemType& item : m_table.items) {
      Node& type = copy.ensure_map("items").append(
          item.name, m_loaded.document["tables"].children[m_place]["items"][item.name]);
      for (const char* key : {"sample", "sample_file"}) {
        if (type.find(key))
          type.set("size", Node::scalar(show_exact(std::ceil(item.profile.size.mean())) + "B"));
        type.erase(key);
      }
      if (item.count) type.set("count", Node::scalar("0"));
    }
    settings.push_back({{"tables", name}, to_flow_yaml(copy)});
    settings.push_back({keys_of(m_table, 0, {"capacity"}), "proposed"});
    add("split-table", 0, m_table.at,
        fmt::format("Give {} an on-demand table, and provision {} for its steady base.", show_list(moved),
                    m_table.name),
        "It works only if the spiky traffic has items of its own.", std::move(settings));
  }

  const Loaded& m_loaded;
  const Study& m_study;
  const Workload& m_workload;
  int m_place;
  const Table& m_table;
  std::vector<Advice> m_changes;
};

}  // namespace

std::vector<int> dearest_patterns(const Study& study, int table) {
  constexpr std::size_t k_most = 16;
  std::map<int, Dollars> costs;
  for (const Contribution& part : study.tables[table].contributions) {
    if (part.pattern >= 0)
      costs[part.pattern] += study.tables[table].cost_of(part, study.workload->tables[table]);
  }
  std::vector<int> patterns = study.demand.patterns_of[table];
  std::ranges::stable_sort(patterns, std::greater(), [&](int pattern) { return costs[pattern]; });
  patterns.resize(std::min(patterns.size(), k_most));
  return patterns;
}

std::vector<Setting> with_items(const Pattern& pattern, const Table& table,
                                const std::function<double(const ItemCount&)>& count) {
  std::vector<Setting> settings{of_pattern(pattern, "item", "null")};
  for (const ItemCount& items : pattern.actions[0].items) {
    settings.push_back({{"patterns", pattern.name, "items", table.items[items.type].name},
                        show_exact(round_half_up(count(items), 3))});
  }
  return settings;
}

Setting with_membership(const Table& table, int target, double factor) {
  Node shares = Node::map();
  for (const ItemType& item : table.items) {
    const Index& index = *table.index(target);
    const Share share = index_entry(table, index, item).membership;
    if (share > 0 || (index.items && index.items->contains(item.name)))
      shares.append(item.name, Node::scalar(show_exact(share * factor)));
  }
  return {keys_of(table, target, {"items"}), to_flow_yaml(shares)};
}

std::vector<Advice> design_changes(const Loaded& loaded, const Study& study, int table) {
  return DesignChanges(loaded, study, table).run();
}

}  // namespace ddbcap
