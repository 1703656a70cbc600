#include "formats/items/item_tally.hpp"

#include <algorithm>

#include "input/diagnostics.hpp"

namespace ddbcap {

bool ItemTally::has_room_for_names() const {
  return m_attributes.size() < limit::k_attribute_names &&
         m_stored_name_bytes < limit::k_attribute_name_bytes;
}

ItemTally::Attributes::value_type* ItemTally::entry_for(std::string_view name) {
  if (const auto found = m_attributes.find(name); found != m_attributes.end()) return &*found;
  if (!has_room_for_names()) return nullptr;
  m_stored_name_bytes += name.size();
  return &*m_attributes.emplace(name, AttributeTotal()).first;
}

void ItemTally::add(const SizedItem& item) {
  ++m_items;
  m_name_bytes += item.name_bytes;
  if (item.bytes >= m_items_by_size.size()) m_items_by_size.resize(item.bytes + 1);
  ++m_items_by_size[item.bytes];
  if (item.attributes.size() > m_previous_item.size()) m_previous_item.resize(item.attributes.size());
  for (std::size_t i = 0; i < item.attributes.size(); ++i) {
    const auto& [name, value_bytes] = item.attributes[i];
    Attributes::value_type*& entry = m_previous_item[i];
    if (!entry || entry->first != name) entry = entry_for(name);
    if (!entry) continue;
    AttributeTotal& total = entry->second;
    if (total.last_item == m_items) {
      throw TextFault{item.at, "this item has the attribute " + quote(name) + " twice",
                      "keep one of the two"};
    }
    total = {total.items + 1, total.value_bytes + value_bytes, m_items};
  }
}

void ItemTally::add(const ItemTally& other) {
  m_items += other.m_items;
  m_deletions += other.m_deletions;
  m_name_bytes += other.m_name_bytes;
  m_items_by_size.resize(std::max(m_items_by_size.size(), other.m_items_by_size.size()));
  for (std::size_t size = 0; size < other.m_items_by_size.size(); ++size) {
    m_items_by_size[size] += other.m_items_by_size[size];
  }
  for (const auto& [name, total] : other.m_attributes) {
    if (Attributes::value_type* entry = entry_for(name)) {
      entry->second.items += total.items;
      entry->second.value_bytes += total.value_bytes;
    }
  }
}

ItemProfile ItemTally::profile() const {
  std::vector<Distribution::Point> sizes;
  for (std::size_t size = 0; size < m_items_by_size.size(); ++size) {
    if (m_items_by_size[size] == 0) continue;
    sizes.push_back({static_cast<double>(size), static_cast<double>(m_items_by_size[size])});
  }
  ItemProfile profile{Distribution(std::move(sizes))};
  for (const auto& [name, total] : m_attributes) {
    const auto having = static_cast<double>(total.items);
    profile.attributes.push_back({name, Bytes{static_cast<double>(total.value_bytes) / having},
                                  Share(having / static_cast<double>(m_items))});
  }
  return profile;
}

}  // namespace ddbcap
