#include "record/touch.hpp"

#include <algorithm>

namespace ddbcap::record {
namespace {

using recording::Case;

double bytes_of(const std::optional<Item>& item) {
  return item ? static_cast<double>(item->bytes) : 0;
}

std::uint64_t partition_of(const Wire& values, const KeySchema& key) {
  std::uint64_t hash = 0;
  for (const std::string& name : key.partition) hash = mixed(hash, hash_of(field(values, name)));
  return hash;
}

Touch touch_of_key(const Step& step, Verb verb, bool is_missing) {
  Touch touch{.table = step.table,
              .one = {.verb = verb,
                      .table = step.table->label(),
                      .strong = step.strong && verb == Verb::get,
                      .missing = is_missing},
              .identity = step.table->identity_of(step.key)};
  touch.partitions.emplace_back("", partition_of(step.key, step.table->key));
  return touch;
}

bool has_same_content(const Item& a, const Item& b) {
  return std::ranges::equal(a.attributes, b.attributes, [](const auto& x, const auto& y) {
    return x.name == y.name && x.hash == y.hash;
  });
}

EntryChange change_between(const std::optional<Item>& before, const std::optional<Item>& after,
                           const Index& index) {
  if (!before) return after ? EntryChange::enters : EntryChange::none;
  if (!after) return EntryChange::leaves;
  if (before->hash_of(index.key.attributes()) != after->hash_of(index.key.attributes()))
    return EntryChange::moved;
  return has_same_content(*before, *after) ? EntryChange::none : EntryChange::rewritten;
}

void note_entries(const std::optional<Item>& before, const std::optional<Item>& after, Touch& touch) {
  for (const Index& index : touch.table->indexes) {
    const auto entry_of = [&](const Item& item) { return touch.table->entry_of(item, index); };
    const std::optional<Item> old_entry = before.and_then(entry_of);
    const std::optional<Item> new_entry = after.and_then(entry_of);
    const EntryChange change = change_between(old_entry, new_entry, index);
    if (change == EntryChange::none) continue;
    touch.one.entries[index.name] = {change, bytes_of(old_entry), bytes_of(new_entry)};
    if (index.type == IndexType::global)
      touch.partitions.emplace_back(index.name,
                                    (new_entry ? new_entry : old_entry)->hash_of(index.key.partition));
  }
}

void note_changes(const Item& before, const Item& after, Touch& touch) {
  for (const Item::Attribute& now : after.attributes) {
    const Item::Attribute* old = before.find(now.name);
    if (old == nullptr || old->hash != now.hash)
      (old ? touch.one.changes : touch.one.adds).insert(touch.table->recordable(now.name));
  }
  for (const Item::Attribute& old : before.attributes) {
    if (!after.find(old.name)) touch.one.removes.insert(touch.table->recordable(old.name));
  }
}

}  // namespace

Touch touch_of_get(const Step& step, std::optional<Item> item) {
  Touch touch = touch_of_key(step, Verb::get, !item);
  touch.one.bytes = bytes_of(item);
  for (const Item::Attribute& part : item_of(step.key).attributes) touch.key_ids.push_back(part.id);
  if (item) touch.items.push_back(std::move(*item));
  return touch;
}

Touch touch_of_write(const Step& step, std::optional<Item> before, std::optional<Item> after, bool failed) {
  Touch touch = touch_of_key(step, step.verb, !before);
  touch.one.failed = failed;
  touch.one.bytes_before = bytes_of(before);
  touch.one.bytes = bytes_of(after);
  if (!failed && step.verb != Verb::check) note_entries(before, after, touch);
  if (!failed && before && after) note_changes(*before, *after, touch);
  if (!after) std::swap(before, after);
  if (after) touch.items.push_back(std::move(*after));
  touch.former = std::move(before);
  return touch;
}

Touch touch_of_page(const Step& step, const KeyRange* range, std::vector<Item> items) {
  const std::string index = step.index ? step.index->name : "";
  Touch touch{.table = step.table,
              .one = {.verb = step.verb, .table = step.table->label(), .index = index, .strong = step.strong},
              .items = std::move(items),
              .are_whole = step.index == nullptr || step.index->projection == Projection::all};
  for (const Item& item : touch.items) touch.one.bytes += static_cast<double>(item.bytes);
  const bool is_global = step.index != nullptr && step.index->type == IndexType::global;
  if (range)
    touch.partitions.emplace_back(
        is_global ? index : "",
        partition_of(fixed_values(*range), is_global ? step.index->key : step.table->key));
  return touch;
}

Touch replay_of(const Touch& write) {
  return {.table = write.table,
          .one = {.kind = Case::Kind::replay,
                  .table = write.one.table,
                  .bytes = std::max(write.one.bytes, write.one.bytes_before)}};
}

}  // namespace ddbcap::record
