#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "findings/wording.hpp"
#include "metering/index_entry.hpp"
#include "metering/rules.hpp"
#include "model/text.hpp"
#include "plan/design/redesign.hpp"

namespace ddbcap {
namespace {

// The changes to one item type.
class ItemChanges {
public:
  ItemChanges(const Redesign& design, int type)
      : m_design(design), m_table(design.table()), m_item(m_table.items[type]), m_type(type) {
    const auto uses = [&](const Action& action) {
      return action.table == design.place && std::ranges::contains(action.items, type, &ItemCount::type);
    };
    for (const int p : design.patterns()) {
      const Pattern& pattern = design.workload().patterns[p];
      if (std::ranges::any_of(pattern.actions, uses)) m_patterns.push_back(&pattern);
    }
    for (int target = 0; target < m_table.targets(); ++target) {
      for (const std::string& name : m_table.target_key(target).attributes()) m_keys.insert(name);
    }
  }

  void size_step() const {
    for (const Dimension d : {Dimension::write, Dimension::read}) {
      for (const Finding& finding : m_design.scenario.findings) {
        const auto* step = std::get_if<facts::SizeStep>(&finding.facts);
        if (step == nullptr || finding.table != m_design.place || step->item != m_type ||
            step->dimension != d)
          continue;
        offer(RemedyId::size_step,
              fmt::format("{} Lose {}.", wording_of(finding, m_design.workload()).message,
                          show(Bytes{std::ceil(step->excess.value)})),
              "The items must then stay under the step.",
              resized([&](double size) { return size - just_over_step({size}, d).value; }));
        return;
      }
    }
  }

  void short_names() const {
    constexpr double k_short = 2;
    double spared = 0;
    for (const Attribute& one : m_item.profile.attributes) {
      if (!m_keys.contains(one.name))
        spared += std::max(0.0, static_cast<double>(one.name.size()) - k_short) * one.presence;
    }
    if (spared < 1) return;
    offer(RemedyId::short_names,
          fmt::format("Give {}'s attributes two-letter names, to lose {} an item.", m_item.name,
                      show(Bytes{spared})),
          "The code must map the names, and stored items must be rewritten.",
          resized([&](double size) { return size - std::floor(spared); }));
  }

  void move_to_s3() const {
    constexpr Bytes k_pointer{100};
    const Attribute* largest = largest_attribute();
    const std::string caveat =
        "S3's charges for requests and storage are not included, and can outweigh this. Reads take a second "
        "call.";
    if (largest != nullptr && largest->value >= service::k_read_unit) {
      const double share = largest->value * largest->presence / Bytes{m_item.profile.size.mean()};
      const auto resize = [&](double size) {
        return std::min(std::round(size * (1 - share)) + k_pointer.value, service::k_max_item.value);
      };
      offer(RemedyId::move_to_s3,
            fmt::format("Keep {}'s {} ({}) in S3, with a pointer in the item.", m_item.name, largest->name,
                        show(largest->value)),
            caveat, resized(resize));
    } else if (largest == nullptr && Bytes{m_item.profile.size.mean()} >= service::k_read_unit * 4) {
      offer(RemedyId::move_to_s3,
            fmt::format("Keep the bulk of {} in S3, and 1 KB in the table.", m_item.name), caveat,
            resized([](double size) { return std::min(size, k_kilobyte.value); }));
    }
  }

  void split() const {
    const std::string part = m_item.name + "-hot";
    std::vector<std::string> updates;
    double part_size = m_item.profile.attributes.empty() ? k_kilobyte.value / 4 : k_assumed_key_entry.value;
    for (const Pattern* pattern : m_patterns) {
      if (!is_small_update(*pattern)) continue;
      updates.push_back(pattern->name);
      for (const std::string& name : pattern->actions[0].changes)
        part_size += m_item.profile.find(name) ? m_item.profile.find(name)->with_name().value : 0;
    }
    if (updates.empty() || Bytes{m_item.profile.size.mean()} <= k_kilobyte || Bytes{part_size} > k_kilobyte)
      return;
    if (holds(names_of(m_table.items), part) ||
        !std::ranges::all_of(m_patterns, [&](const Pattern* one) { return can_take_both(*one); }))
      return;
    std::vector<Edit> edits;
    for (const Pattern* pattern : m_patterns) append(edits, after_split(*pattern, part));
    for (int target = 1; target < m_table.targets(); ++target)
      edits.push_back({keys_of(m_table, target, {"items"}), m_design.membership(target)});
    edits.push_back({keys_of(m_table, 0, {"items", part}), part_of_size(part_size)});
    offer(RemedyId::split_item,
          fmt::format("Move what {} changes into an item of its own, of about {}, beside {}.",
                      show_list(updates), show(Bytes{part_size}), m_item.name),
          "Readers must fetch both items, and indexes no longer hold the moved attributes.",
          std::move(edits));
  }

  void pack() const {
    const double together = std::floor(k_kilobyte.value / m_item.profile.size.max());
    if (together < 3) return;
    const auto count = [&](const ItemCount& items) {
      return items.type == m_type ? std::ceil(items.count.mean() / together) : items.count.mean();
    };
    std::vector<Edit> edits;
    bool is_written = false;
    for (const Pattern* pattern : m_patterns) {
      const Action& action = pattern->actions[0];
      const bool inserts = action.verb == Verb::put && action.overwrites == 0 && !action.size_after;
      if (pattern->actions.size() > 1 || (is_write(action.verb) && (!inserts || action.items.size() > 1)))
        return;
      is_written |= inserts;
      if (inserts)
        edits.push_back(of_pattern(*pattern, "fan_out", number_value(pattern->fan_out / together)));
      if (reads_a_range(action))
        append(edits, m_design.with_items(*pattern, m_design.recounted(*pattern, count)));
    }
    if (!is_written) return;
    append(edits, resized([&](double size) { return size * together; }));
    if (m_item.count) edits.push_back({key("count"), number_value(std::ceil(*m_item.count / together))});
    offer(RemedyId::pack_items,
          fmt::format("Pack {} {} records into each item, to fill the 1 KB that a write pays for.", together,
                      m_item.name),
          "Records wait in a buffer until an item is full, and must share a key.", std::move(edits));
  }

private:
  static bool reads_a_range(const Action& action) {
    return action.verb == Verb::query || action.verb == Verb::scan;
  }

  // Whatever reads, creates or deletes an item that is split does so for both parts.
  static bool needs_both(const Action& action) {
    return action.target == 0 && action.verb != Verb::update && action.verb != Verb::check;
  }

  Keys key(const std::string& name) const { return keys_of(m_table, 0, {"items", m_item.name, name}); }
  const Node& node() const { return m_design.node()["items"].children[m_type]; }

  void offer(RemedyId id, std::string text, std::string caveat, std::vector<Edit> edits) const {
    m_design.offer(id, 0, m_item.at, std::move(text), std::move(caveat), std::move(edits));
  }

  const Attribute* largest_attribute() const {
    const Attribute* largest = nullptr;
    for (const Attribute& one : m_item.profile.attributes) {
      if (!m_keys.contains(one.name) && (largest == nullptr || one.value > largest->value)) largest = &one;
    }
    return largest;
  }

  bool is_small_update(const Pattern& pattern) const {
    const Action& action = pattern.actions[0];
    return pattern.op == "UpdateItem" && !action.changes.empty() && action.adds.empty() &&
           action.removes.empty() && !action.size_before && !action.size_after &&
           std::ranges::none_of(action.changes,
                                [&](const std::string& name) { return m_keys.contains(name); });
  }

  double count_in(const Action& action) const {
    return std::ranges::find(action.items, m_type, &ItemCount::type)->count.mean();
  }

  // Whether one call can still do the pattern's work once the item is split.
  bool can_take_both(const Pattern& pattern) const {
    if (pattern.actions.size() > 1) return false;
    const Action& action = pattern.actions[0];
    if (!needs_both(action) || reads_a_range(action)) return true;
    if (!pattern.grouped) return action.verb != Verb::remove && action.condition_failures == 0;
    double items = std::ceil(count_in(action));
    for (const ItemCount& one : action.items) items += std::ceil(one.count.mean());
    if (pattern.transactional) return items <= service::k_max_transaction_actions;
    return items <= (pattern.op == "BatchGetItem" ? service::k_max_batch_gets : service::k_max_batch_writes);
  }

  std::vector<Edit> after_split(const Pattern& pattern, const std::string& part) const {
    const Action& action = pattern.actions[0];
    if (is_small_update(pattern))
      return followed_by(m_design.without(pattern, {"items"}),
                         {of_pattern(pattern, "item", Node::string(part))});
    if (!needs_both(action)) {
      // The table's only type needed no name until now.
      const bool is_named = !m_design.without(pattern, {"item", "items"}).empty();
      return is_named ? std::vector<Edit>()
                      : std::vector{m_design.of_action(pattern, "item", Node::string(m_item.name))};
    }
    Node counts = m_design.recounted(pattern, [](const ItemCount& items) { return items.count.mean(); });
    counts.append(part, number_value(round_half_up(count_in(action), 3)));
    std::vector<Edit> edits = m_design.with_items(pattern, std::move(counts));
    if (pattern.grouped || reads_a_range(action)) return edits;
    append(edits, m_design.without(pattern, {"condition_failures"}));
    edits.push_back(of_pattern(pattern, "op",
                               Node::scalar(action.verb == Verb::get ? "BatchGetItem" : "BatchWriteItem")));
    return edits;
  }

  // The new type has the keys of the old, and as many items.
  Node part_of_size(double size) const {
    const double count =
        m_design.contents().types[m_type].count / std::max(m_design.workload().storage_scale, 1e-9);
    Node part = map_value({{"size", size_value(size)}, {"count", number_value(std::round(count))}});
    for (const char* name : {"keys", "spread"}) {
      if (const Node* entry = node().find(name)) part.append(name, *entry);
    }
    return part;
  }

  // The item with other sizes. What its attributes said about the indexes is written out in their place.
  std::vector<Edit> resized(const std::function<double(double)>& resize) const {
    std::vector<Edit> edits{{key("size"), sizes_value(m_item.profile.size, resize)}};
    if (m_item.has_recorded_attributes) return edits;
    for (const char* name : {"attributes", "sample", "sample_file"}) {
      if (node().find(name)) edits.push_back({key(name), {}});
    }
    for (int target = 1; target < m_table.targets() && !m_item.profile.attributes.empty(); ++target) {
      const Index& index = *m_table.index(target);
      const IndexEntry entry = index_entry(m_table, index, m_item);
      Node shares = m_design.membership(target);
      const bool needs_size = entry.membership > 0 || (index.projection == Projection::include &&
                                                       shares.find(m_item.name) != nullptr);
      edits.push_back({keys_of(m_table, target, {"items"}), std::move(shares)});
      if (entry.fixed_size && needs_size)
        edits.push_back({keys_of(m_table, target, {"entry_size"}), size_value(entry.fixed_size->value)});
    }
    return edits;
  }

  const Redesign& m_design;
  const Table& m_table;
  const ItemType& m_item;
  int m_type;
  std::vector<const Pattern*> m_patterns;
  std::set<std::string> m_keys;
};

// Of the types that the dearest patterns use, those whose units weigh most at their lanes' prices, in the
// table's order.
std::vector<int> dearest_types(const Redesign& design) {
  const Prices& prices = design.scenario.evaluation.prices;
  std::map<int, Dollars> costs;
  for (const int p : design.dearest_patterns()) {
    const PatternDemand& demand = design.demand().patterns[p];
    for (const Draw& draw : demand.metered->draws) {
      if (draw.table != design.place || draw.item < 0) continue;
      for (const Dimension d : k_dimensions) {
        const LaneResult& lane =
            design.result().configured->lane(0, design.table().capacity_owner(draw.target), d);
        costs[draw.item] += prices.cost(lane.usage, draw.units[d].value * demand.requests.total());
      }
    }
  }
  std::vector<int> types;
  types.reserve(costs.size());
  for (const auto& entry : costs) types.push_back(entry.first);
  std::ranges::stable_sort(types, std::greater(), [&](int type) { return costs.at(type); });
  types.resize(std::min(types.size(), k_most_redesigned));
  std::ranges::sort(types);
  return types;
}

}  // namespace

void change_items(const Redesign& design) {
  for (const int type : dearest_types(design)) {
    const ItemChanges item(design, type);
    item.size_step();
    item.short_names();
    item.move_to_s3();
    item.split();
    item.pack();
  }
}

}  // namespace ddbcap
