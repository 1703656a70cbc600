#include "record/item_types.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "formats/recordings/cases.hpp"
#include "metering/rules.hpp"
#include "model/text.hpp"

namespace ddbcap::record {
namespace {

using Written = nlohmann::ordered_json;
using Names = std::vector<std::string>;

// The layouts that are taken to be one type.
struct Family {
  std::vector<Names> members;
  std::vector<std::string> labels;
  ItemTypes::Layout all;
  double count = 0;

  void add(const Names& names, const ItemTypes::Layout& layout) {
    const auto add_to = [](ItemTypes::Sum& sum, const ItemTypes::Sum& more) {
      sum = {sum.count + more.count, sum.bytes + more.bytes};
    };
    members.push_back(names);
    labels.push_back(layout.label);
    for (const auto& [step, sum] : layout.sizes) {
      add_to(all.sizes[step], sum);
      count += sum.count;
    }
    for (const auto& [name, sum] : layout.attributes) add_to(all.attributes[name], sum);
  }
};

// Keys aside, one has all that the other has, or they share at least half of what either has.
bool is_alike(Names a, Names b, const Schema& table) {
  for (Names* names : {&a, &b})
    std::erase_if(*names, [&](const std::string& name) { return table.key_types.contains(name); });
  Names shared;
  std::ranges::set_intersection(a, b, std::back_inserter(shared));
  return shared.size() == std::min(a.size(), b.size()) || 3 * shared.size() >= a.size() + b.size();
}

// After an attribute that all of its items have, and no other type's.
std::string name_of(const Family& family, const std::vector<Family>& all) {
  if (all.size() == 1) return "item";
  for (const auto& [name, sum] : family.all.attributes) {
    const auto has_it = [&](const Family& other) { return other.all.attributes.contains(name); };
    if (sum.count == family.count && std::ranges::count_if(all, has_it) == 1 &&
        std::ranges::all_of(name, is_name_character) && !name.contains('.'))
      return std::string(recording::k_type_prefix) + name;
  }
  return fmt::format("item-{}", &family - all.data() + 1);
}

std::string mean_size(const ItemTypes::Sum& sum) {
  return show_exact(std::round(sum.bytes / sum.count)) + "B";
}

Written written_type(const Family& family) {
  const auto share_of = [&](const ItemTypes::Sum& sum) {
    return std::max(round_half_up(sum.count / family.count, 6), 1e-6);
  };
  Written type;
  for (const auto& [step, sum] : family.all.sizes) type["size"][mean_size(sum)] = share_of(sum);
  if (family.all.sizes.size() == 1) type["size"] = mean_size(family.all.sizes.begin()->second);
  for (const auto& [name, sum] : family.all.attributes) {
    type["attributes"][name] = sum.count == family.count
                                   ? Written(mean_size(sum))
                                   : Written{{"size", mean_size(sum)}, {"share", share_of(sum)}};
  }
  return type;
}

}  // namespace

std::string ItemTypes::note(const Item& item, bool is_whole, const Schema& table) {
  constexpr std::size_t k_most_layouts = 512;
  std::map<std::string, double> sizes;
  for (const Item::Attribute& attribute : item.attributes) {
    const std::string name = table.recordable(attribute.name);
    sizes[name] += static_cast<double>(attribute.bytes + attribute.name.size() - name.size());
  }
  std::pair<bool, Names> key{!is_whole, {}};
  for (const auto& size : sizes) key.second.push_back(size.first);
  if (m_layouts.size() == k_most_layouts && !m_layouts.contains(key)) return "";
  const auto [entry, is_new] = m_layouts.try_emplace(std::move(key));
  Layout& layout = entry->second;
  if (is_new) layout.label = std::to_string(m_layouts.size());
  const auto add = [](Sum& sum, double bytes) { sum = {sum.count + 1, sum.bytes + bytes}; };
  add(layout.sizes[write_units({static_cast<double>(item.bytes)}).value], static_cast<double>(item.bytes));
  for (const auto& [name, bytes] : sizes) add(layout.attributes[name], bytes);
  return layout.label;
}

ItemTypes::Learnt ItemTypes::finish(const Schema& table) const {
  std::vector<Family> families;
  const bool has_whole = !m_layouts.empty() && !m_layouts.begin()->first.first;
  // Whole items come first. Their parts are sized as items only where the tests saw nothing more.
  for (const auto& [key, layout] : m_layouts) {
    const auto& [is_part, names] = key;
    auto family = std::ranges::find_if(families, [&](const Family& one) {
      return std::ranges::any_of(one.members,
                                 [&](const Names& member) { return is_alike(member, names, table); });
    });
    if (is_part && has_whole) {
      (family == families.end() ? families.front() : *family).labels.push_back(layout.label);
    } else {
      (family == families.end() ? families.emplace_back() : *family).add(names, layout);
    }
  }
  Learnt learnt;
  std::map<std::string, Written> types;
  for (const Family& family : families) {
    const std::string name = name_of(family, families);
    for (const std::string& label : family.labels) learnt.names[label] = name;
    for (std::size_t member = 0; member < family.members.size(); ++member) {
      std::ranges::copy_if(
          family.members[member], std::back_inserter(learnt.optional[family.labels[member]]),
          [&](const std::string& one) { return family.all.attributes.at(one).count < family.count; });
    }
    types[name] = written_type(family);
  }
  // The tests found no item, so this size is in no unit of theirs.
  if (types.empty()) types["item"]["size"] = "1KB";
  learnt.items = types;
  return learnt;
}

}  // namespace ddbcap::record
