#include "metering/index_entry.hpp"

#include <algorithm>
#include <set>

#include "model/limits.hpp"

namespace ddbcap {
namespace {

bool overlap(const std::vector<std::string>& a, const std::vector<std::string>& b) {
  return std::ranges::find_first_of(a, b) != a.end();
}

// An item is in an index only if it has all of its keys. `added` are those that a write has just given it.
Share share_with_keys(const Index& index, const ItemType& item, const std::vector<std::string>& added) {
  double share = 1;
  for (const std::string& name : index.key.attributes()) {
    if (item.profile.attributes.empty() || holds(added, name)) continue;
    const Attribute* attribute = item.profile.find(name);
    share = std::min<double>(share, attribute ? attribute->presence : 0.0);
  }
  return Share(share);
}

Bytes projected_size(const Index& index, const ItemType& item, const std::set<std::string>& keys) {
  Bytes size;
  for (const Attribute& attribute : item.profile.attributes) {
    if (!keys.contains(attribute.name) && holds(index.projected, attribute.name))
      size += attribute.with_name() * attribute.presence;
  }
  return size;
}

std::optional<Bytes> key_size(const ItemType& item, const std::set<std::string>& keys) {
  Bytes size;
  for (const std::string& name : keys) {
    const Attribute* attribute = item.profile.find(name);
    if (!attribute) return std::nullopt;
    size += attribute->with_name();
  }
  return keys.empty() ? std::nullopt : std::optional(size);
}

}  // namespace

IndexEntry index_entry(const Table& table, const Index& index, const ItemType& item) {
  IndexEntry entry{share_with_keys(index, item, {}), index.entry_size};
  if (index.items) entry.membership = index.items->contains(item.name) ? index.items->at(item.name) : Share();
  if (entry.fixed_size || index.projection == Projection::all) return entry;

  std::set<std::string> keys;
  for (const std::string& name : table.key.attributes()) keys.insert(name);
  Bytes size;
  if (index.type == IndexType::vector) {
    size = Bytes{static_cast<double>(index.key.partition.front().size())} +
           service::k_vector_dimension * index.dimensions;
  } else {
    for (const std::string& name : index.key.attributes()) keys.insert(name);
  }
  const std::optional<Bytes> known = key_size(item, keys);
  if (!known && index.stored && index.stored->count > 0) {
    entry.fixed_size = index.stored->size / index.stored->count;
    return entry;
  }
  entry.size_assumed = !known;
  entry.fixed_size = size + known.value_or(k_assumed_key_entry) + projected_size(index, item, keys);
  return entry;
}

EntryEffect effect_on_entry(const Action& write, const Index& index, const ItemType& item,
                            const IndexEntry& entry) {
  if (!write.changes_known) return {EntryChange::rewritten, entry.membership};
  const std::vector<std::string> keys = index.key.attributes();
  // A write that gives or takes a key is, by that fact, one of those that concern a sparse index.
  const auto concerned = [&](const std::vector<std::string>& names) {
    return index.items ? Share(index.items->contains(item.name) ? 1 : 0)
                       : share_with_keys(index, item, names);
  };
  if (overlap(write.removes, keys)) return {EntryChange::leaves, concerned(write.removes)};
  if (overlap(write.adds, keys)) return {EntryChange::enters, concerned(write.adds)};
  if (overlap(write.changes, keys)) {
    return {index.type == IndexType::vector ? EntryChange::rewritten : EntryChange::moved, entry.membership};
  }
  for (const auto* names : {&write.changes, &write.adds, &write.removes}) {
    if (index.projection == Projection::all ? !names->empty() : overlap(*names, index.projected)) {
      return {EntryChange::rewritten, entry.membership};
    }
  }
  return {};
}

}  // namespace ddbcap
