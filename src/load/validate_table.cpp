#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "load/reader.hpp"
#include "model/text.hpp"

namespace ddbcap {
namespace {

void check_name(const std::string& name, const Location& at, Diagnostics& diagnostics) {
  if (is_valid_name(name)) return;
  diagnostics.add(at, "DynamoDB would refuse the name " + quote(name),
                  "use 3 to 255 letters, digits, '_', '-' and '.'");
}

void check_key(const Table& table, int target, Diagnostics& diagnostics) {
  const KeySchema& key = table.target_key(target);
  const Location& at = table.target_at(target);
  const std::size_t most = target > 0 && table.has_capacity(target) ? service::k_max_key_attributes : 1;
  if (key.partition.size() > most || key.sort.size() > most) {
    diagnostics.add(at, "the key has too many attributes",
                    "give one partition and one sort attribute; a GSI may have four of each");
  }
  if (key.partition.empty() && !key.sort.empty() && table.has_capacity(target)) {
    diagnostics.add(at, "the key has a sort attribute and no partition attribute", "add partition: NAME");
  }
  if (target > 0 && table.index(target)->type == IndexType::vector) return;
  for (const std::string& name : key.attributes()) {
    if (name.size() > service::k_max_name)
      diagnostics.add(at, "a key's name is longer than 255 bytes", "shorten it");
    const Bytes most_bytes = holds(key.sort, name) ? service::k_max_sort_key : service::k_max_partition_key;
    for (const ItemType& item : table.items) {
      const Attribute* attribute = item.profile.find(name);
      if (attribute == nullptr || (attribute->value <= most_bytes && attribute->value.value > 0)) continue;
      diagnostics.add(item.at, fmt::format("the key {} holds {}", quote(name), show(attribute->value)),
                      "DynamoDB takes from 1 B to " + show(most_bytes));
    }
  }
}

void check_index(const Table& table, const Index& index, Diagnostics& diagnostics) {
  check_name(index.name, index.at, diagnostics);
  if (index.type == IndexType::local && !table.key.partition.empty()) {
    if (index.key.partition != table.key.partition) {
      diagnostics.add(index.at, "an LSI has its table's partition key",
                      "use " + quote(table.key.partition[0]) + ", or make it a GSI");
    }
    if (index.key.sort.empty() || table.key.sort.empty()) {
      diagnostics.add(index.at, "an LSI needs a sort key, on itself and on its table",
                      "add them, or make it a GSI");
    }
  }
  if (index.type == IndexType::vector && table.home().mode != Mode::on_demand) {
    diagnostics.add(index.at, "a vector index needs an on-demand table", "set capacity: on-demand");
  }
  if (index.entry_size && (*index.entry_size > service::k_max_item || index.entry_size->value <= 0)) {
    diagnostics.add(index.at, "an index entry holds from 1 B to 400 KB", "correct entry_size");
  }
  const bool sized = index.entry_size || (index.stored && index.stored->count > 0);
  for (const ItemType& item : table.items) {
    const bool member = !index.items || index.items->contains(item.name);
    if (index.projection != Projection::include || sized || !member || !item.profile.attributes.empty())
      continue;
    diagnostics.add(index.at,
                    fmt::format("the size of this index's entries for {} is not known", quote(item.name)),
                    fmt::format("set tables.{}.indexes.{}.entry_size, or give the item type's attributes",
                                table.name, index.name));
    break;
  }
}

std::vector<std::string> key_attributes(const Table& table) {
  std::vector<std::string> names;
  for (int target = 0; target < table.targets(); ++target) {
    for (std::string& name : table.target_key(target).attributes()) names.push_back(std::move(name));
  }
  return names;
}

void check_items(const Table& table, Diagnostics& diagnostics) {
  const std::vector<std::string> keys = key_attributes(table);
  std::set<std::string> of_table;
  add_spread_names(table, nullptr, of_table);
  for (const ItemType& item : table.items) {
    for (const auto& [attribute, word] : item.keys) {
      if (!holds(keys, attribute))
        diagnostics.add(item.at, "`keys` names " + quote(attribute) + ", which is no key",
                        suggest(attribute, keys));
    }
    std::set<std::string> of_item;
    add_spread_names(table, &item, of_item);
    check_spreads(item.spread, of_item, diagnostics);
    of_table.merge(of_item);
  }
  check_spreads(table.spread, of_table, diagnostics);
  for (const auto& [attribute, type] : table.key_types) {
    if (!holds(keys, attribute))
      diagnostics.add(table.at, "`key_types` names " + quote(attribute) + ", which is no key",
                      suggest(attribute, keys));
  }
}

}  // namespace

void validate_table(const Table& table, Diagnostics& diagnostics) {
  // The workload's own name for a table is free where source_name gives the one in AWS.
  if (table.deployed_name == table.name) check_name(table.name, table.at, diagnostics);
  if (table.name.contains('/') && table.deployed_name != table.name) {
    diagnostics.add(table.at, "'/' separates a table's name from its index's", "rename the table");
  }
  std::size_t projected = 0;
  for (int target = 0; target < table.targets(); ++target) check_key(table, target, diagnostics);
  for (const Index& index : table.indexes) {
    check_index(table, index, diagnostics);
    projected += index.projected.size();
  }
  if (std::ranges::count(table.indexes, IndexType::local, &Index::type) > service::k_max_local_indexes) {
    diagnostics.add(table.at, "a table has at most 5 LSIs", "make some of them GSIs");
  }
  if (projected > service::k_max_projected_attributes) {
    diagnostics.add(table.at, "a table's indexes list at most 100 projected attributes together",
                    "project fewer, or all");
  }
  check_items(table, diagnostics);
}

void add_spread_names(const Table& table, const ItemType* item, std::set<std::string>& names) {
  for (int target = 0; target < table.targets(); ++target) {
    names.insert(spread_name(table.target_key(target).partition, item));
    names.insert(spread_name(table.target_key(target).sort, item));
  }
  names.erase("");
}

void check_spreads(const Spreads& spreads, const std::set<std::string>& valid, Diagnostics& diagnostics) {
  for (const auto& [name, spread] : spreads) {
    if (valid.contains(name)) continue;
    diagnostics.add(spread.at, quote(name) + " is not a key here, so this entry would describe nothing",
                    valid.empty() ? "name the key first: key: {partition: " + name + "}"
                                  : suggest(name, {valid.begin(), valid.end()}));
  }
}

}  // namespace ddbcap
