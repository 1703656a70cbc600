#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "formats/items/item_size.hpp"
#include "model/item_profile.hpp"

namespace ddbcap {

namespace limit {
// Tables that use data as attribute names would otherwise need memory without bound.
constexpr std::size_t k_attribute_names = 10'000;
constexpr std::size_t k_attribute_name_bytes = std::size_t{1} << 20;
}  // namespace limit

// The sizes of any number of items, in bounded memory.
class ItemTally {
public:
  struct AttributeTotal {
    std::uint64_t items = 0;
    std::uint64_t value_bytes = 0;
    std::uint64_t last_item = 0;
  };
  using Attributes = std::map<std::string, AttributeTotal, std::less<>>;

  ItemTally() = default;
  ItemTally(ItemTally&&) = default;
  ItemTally& operator=(ItemTally&&) = default;

  // Throws TextFault when the item has an attribute twice.
  void add(const SizedItem& item);
  void add(const ItemTally& other);
  void add_deletion() { ++m_deletions; }

  std::uint64_t items() const { return m_items; }
  std::uint64_t deletions() const { return m_deletions; }  // an incremental export's records without an item
  std::uint64_t name_bytes() const { return m_name_bytes; }
  const std::vector<std::uint64_t>& items_by_size() const { return m_items_by_size; }
  const Attributes& attributes() const { return m_attributes; }  // the first that fit within the limits

  bool has_room_for_names() const;

  // Every size, and the attributes by name. There must be an item.
  ItemProfile profile() const;

private:
  Attributes::value_type* entry_for(std::string_view name);

  std::uint64_t m_items = 0;
  std::uint64_t m_deletions = 0;
  std::uint64_t m_name_bytes = 0;
  std::vector<std::uint64_t> m_items_by_size;
  Attributes m_attributes;
  std::size_t m_stored_name_bytes = 0;
  std::vector<Attributes::value_type*>
      m_previous_item;  // most items have the same attributes in the same order
};

}  // namespace ddbcap
