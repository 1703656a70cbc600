#pragma once

#include "model/pattern.hpp"
#include "model/table.hpp"

namespace ddbcap {

// How one item type appears in one index.
struct IndexEntry {
  Share membership;
  std::optional<Bytes> fixed_size;  // absent where the entry is the whole item
  bool size_assumed = false;

  Bytes size(Bytes item) const { return fixed_size.value_or(item); }
  Distribution sizes(const Distribution& items) const {
    return fixed_size ? Distribution(fixed_size->value) : items;
  }
};

constexpr Bytes k_assumed_key_entry{100};

IndexEntry index_entry(const Table& table, const Index& index, const ItemType& item);

// What a write to an item that exists does to its entry.
struct EntryEffect {
  EntryChange change = EntryChange::none;
  Share share;  // of such writes
};

EntryEffect effect_on_entry(const Action& write, const Index& index, const ItemType& item,
                            const IndexEntry& entry);

}  // namespace ddbcap
