#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "analysis/design_changes.hpp"
#include "metering/index_entry.hpp"
#include "metering/rules.hpp"
#include "model/text.hpp"

namespace ddbcap {
namespace {

std::string as_size(double bytes) {
  return show_exact(std::max(1.0, round_half_up(bytes, 2))) + "B";
}

// The changes to one item type.
class ItemChanges {
public:
  ItemChanges(const Study& study, int place, int type, std::vector<Advice>& changes)
      : m_workload(*study.workload),
        m_table(m_workload.tables[place]),
        m_item(m_table.items[type]),
        m_type(type),
        m_count(study.demand.contents[place].types[type].count / std::max(m_workload.storage_scale, 1e-9)),
        m_changes(changes) {
    for (const int p : study.demand.patterns_of[place]) {
      const Pattern& pattern = m_workload.patterns[p];
      const auto uses = [&](const Action& action) {
        return action.table == place &&
               std::ranges::find(action.items, type, &ItemCount::type) != action.items.end();
      };
      if (std::ranges::any_of(pattern.actions, uses)) m_patterns.push_back(&pattern);
    }
    for (int target = 0; target < m_table.targets(); ++target) {
      for (const std::string& name : m_table.target_key(target).attributes()) m_keys.insert(name);
    }
  }

  void size_step(const Finding& finding, Dimension dimension) {
    const auto trimmed = [&](double size) { return size - just_over_step({size}, dimension).value; };
    add("size-step", fmt::format("{} {}", finding.message, finding.fix.substr(0, finding.fix.find(" `"))),
        "The items must then stay under the step.", resized(trimmed));
  }

  void short_names() {
    constexpr double k_short = 2;
    double spared = 0;
    for (const Attribute& one : m_item.profile.attributes) {
      if (!m_keys.contains(one.name))
        spared += std::max(0.0, static_cast<double>(one.name.size()) - k_short) * one.presence;
    }
    if (spared < 1) return;
    add("short-names",
        fmt::format("Give {}'s attributes two-letter names, to lose {} an item.", m_item.name,
                    show(Bytes{spared})),
        "The code must map the names, and stored items must be rewritten.",
        resized([&](double size) { return size - std::floor(spared); }));
  }

  void move_to_s3() {
    constexpr Bytes k_pointer{100};
    const Attribute* largest = largest_attribute();
    const std::string caveat =
        "S3's charges for requests and storage are not included, and can outweigh this. Reads take a second "
        "call.";
    if (largest != nullptr && largest->value >= service::k_read_unit) {
      const double share = largest->value * largest->presence / Bytes{m_item.profile.size.mean()};
      add("move-to-s3",
          fmt::format("Keep {}'s {} ({}) in S3, with a pointer in the item.", m_item.name, largest->name,
                      show(largest->value)),
          caveat, resized([&](double size) { return std::round(size * (1 - share)) + k_pointer.value; }));
    } else if (largest == nullptr && Bytes{m_item.profile.size.mean()} >= service::k_read_unit * 4) {
      add("move-to-s3", fmt::format("Keep the bulk of {} in S3, and 1 KB in the table.", m_item.name), caveat,
          resized([](double size) { return std::min(size, k_kilobyte.value); }));
    }
  }

  void split() {
    const std::string part = m_item.name + "-hot";
    std::vector<Setting> settings;
    std::vector<std::string> updates;
    double part_size = m_item.profile.attributes.empty() ? k_kilobyte.value / 4 : k_assumed_key_entry.value;
    for (const Pattern* pattern : m_patterns) {
      if (!is_small_update(*pattern)) continue;
      updates.push_back(pattern->name);
      for (const std::string& name : pattern->actions[0].changes)
        part_size += m_item.profile.find(name) ? m_item.profile.find(name)->with_name().value : 0;
      settings.push_back({{"patterns", pattern->name, "items"}, "null"});
      settings.push_back({{"patterns", pattern->name, "item"}, as_yaml(part)});
    }
    if (updates.empty() || Bytes{m_item.profile.size.mean()} <= k_kilobyte || Bytes{part_size} > k_kilobyte)
      return;
    for (const Pattern* pattern : m_patterns) {
      const Action& action = pattern->actions[0];
      if (is_small_update(*pattern) || action.target > 0 || action.verb == Verb::update) continue;
      if (pattern->actions.size() > 1) return;
      // Whatever reads, creates or deletes the item now does so for both parts.
      std::ranges::move(
          with_items(*pattern, m_table, [](const ItemCount& items) { return items.count.mean(); }),
          std::back_inserter(settings));
      settings.push_back(
          {{"patterns", pattern->name, "items", part},
           show_exact(std::ranges::find(action.items, m_type, &ItemCount::type)->count.mean())});
      if (!pattern->grouped && action.verb != Verb::query && action.verb != Verb::scan) {
        if (action.verb == Verb::remove || action.condition_failures > 0) return;
        settings.push_back({{"patterns", pattern->name, "op"},
                            action.verb == Verb::get ? "BatchGetItem" : "BatchWriteItem"});
      }
    }
    for (int target = 1; target < m_table.targets(); ++target)
      settings.push_back(with_membership(m_table, target, 1));
    settings.push_back(
        {keys_of(m_table, 0, {"items", part}),
         fmt::format("{{size: {}, count: {}}}", as_size(part_size), show_exact(std::round(m_count)))});
    for (const auto& [attribute, word] : m_item.keys)
      settings.push_back({keys_of(m_table, 0, {"items", part, "keys", attribute}), as_yaml(word)});
    add("split-item",
        fmt::format("Move what {} changes into an item of its own, of about {}, beside {}.",
                    show_list(updates), show(Bytes{part_size}), m_item.name),
        "Readers must fetch both items, and indexes no longer hold the moved attributes.",
        std::move(settings));
  }

  void pack() {
    const double together = std::floor(k_kilobyte.value / m_item.profile.size.max());
    std::vector<Setting> settings;
    bool is_written = false;
    for (const Pattern* pattern : m_patterns) {
      const Action& action = pattern->actions[0];
      const bool inserts = action.verb == Verb::put && action.overwrites == 0 && !action.size_after;
      if (pattern->actions.size() > 1 || (is_write(action.verb) && (!inserts || action.items.size() > 1)))
        return;
      is_written |= inserts;
      if (inserts)
        settings.push_back({{"patterns", pattern->name, "fan_out"}, show_exact(pattern->fan_out / together)});
      if (action.verb != Verb::query && action.verb != Verb::scan) continue;
      const auto count = [&](const ItemCount& items) {
        return items.type == m_type ? std::ceil(items.count.mean() / together) : items.count.mean();
      };
      std::ranges::move(with_items(*pattern, m_table, count), std::back_inserter(settings));
    }
    if (!is_written || together < 3) return;
    std::ranges::move(resized([&](double size) { return size * together; }), std::back_inserter(settings));
    if (m_item.count) settings.push_back({key("count"), show_exact(std::ceil(*m_item.count / together))});
    add("pack-items",
        fmt::format("Pack {} {} records into each item, to fill the 1 KB that a write pays for.", together,
                    m_item.name),
        "Records wait in a buffer until an item is full, and must share a key.", std::move(settings));
  }

private:
  std::vector<std::string> key(const std::string& name) const {
    return keys_of(m_table, 0, {"items", m_item.name, name});
  }

  void add(const char* id, std::string text, std::string caveat, std::vector<Setting> settings) {
    m_changes.push_back(
        {id, m_table.name, std::move(text), std::move(caveat), m_item.at, std::move(settings)});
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

  // The item with other sizes. What its attributes said about the indexes is written out in their place.
  std::vector<Setting> resized(const std::function<double(double)>& resize) const {
    std::map<std::string, double> shares;
    for (const auto& point : m_item.profile.size.points())
      shares[as_size(resize(point.value))] += point.share;
    std::string sizes;
    for (const auto& [size, share] : shares)
      sizes += fmt::format("{}{}: {}", sizes.empty() ? "" : ", ", size, show_exact(std::min(share, 1.0)));
    std::vector<Setting> settings{
        {key("size"), shares.size() == 1 ? shares.begin()->first : "{" + sizes + "}"}};
    if (m_item.profile.attributes.empty()) return settings;
    for (const char* name : {"attributes", "sample", "sample_file"}) settings.push_back({key(name), "null"});
    for (int target = 1; target < m_table.targets(); ++target) {
      const IndexEntry entry = index_entry(m_table, *m_table.index(target), m_item);
      settings.push_back(with_membership(m_table, target, 1));
      if (entry.fixed_size && entry.membership > 0)
        settings.push_back({keys_of(m_table, target, {"entry_size"}), as_size(entry.fixed_size->value)});
    }
    return settings;
  }

  const Workload& m_workload;
  const Table& m_table;
  const ItemType& m_item;
  int m_type;
  double m_count;
  std::vector<Advice>& m_changes;
  std::vector<const Pattern*> m_patterns;
  std::set<std::string> m_keys;
};

}  // namespace

void change_items(const Redesign& design) {
  const Study& study = design.study;
  const int place = design.place;
  const Table& table = design.table();
  std::set<int> types;
  for (const int p : dearest_patterns(study, place)) {
    for (const Draw& draw : study.demand.patterns[p].metered.draws) {
      if (draw.table == place && draw.item >= 0) types.insert(draw.item);
    }
  }
  for (const int type : types) {
    ItemChanges item(study, place, type, design.changes);
    const std::vector<Finding>& findings = study.tables[place].findings;
    for (const Dimension d : {Dimension::write, Dimension::read}) {
      const std::string subject = table.items[type].name + " " + name_of(d);
      const auto found = std::ranges::find_if(
          findings, [&](const Finding& one) { return one.id == "size-step" && one.subject == subject; });
      if (found == findings.end()) continue;
      item.size_step(*found, d);
      break;
    }
    item.short_names();
    item.move_to_s3();
    item.split();
    item.pack();
  }
}

}  // namespace ddbcap
