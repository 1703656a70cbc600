#include "commands/diff/retained.hpp"

#include <fmt/format.h>

#include <unordered_map>

#include "formats/definitions/origin.hpp"
#include "model/text.hpp"

namespace ddbcap {
namespace {

const import::TableOrigin* origin_in(const Loaded& loaded, const Table& table) {
  if (!loaded.origins || !loaded.origins->tables.contains(table.name)) return nullptr;
  return &loaded.origins->tables.at(table.name);
}

// `now` is the table that the old one is taken to be, if there is one.
bool is_left_behind(const Change& change, const Table& old, const Table* now) {
  const import::TableOrigin* was = origin_in(*change.before, old);
  if (was == nullptr || !was->is_template()) return false;
  if (now == nullptr) return was->stays_when_removed;
  const import::TableOrigin* is = origin_in(change.after, *now);
  const std::string old_template = was->resource.at.path();
  const bool has_left_stack = is != nullptr && is->resource.at.path() != old_template &&
                              change.after.source_paths.contains(old_template);
  const bool has_same_id = is == nullptr || (is->resource.id == was->resource.id && !has_left_stack);
  const bool has_given_name = old.name_is_known && !old.name_is_generated;
  const bool is_replaced =
      has_given_name ? old.deployed_name != now->deployed_name : !has_same_id || old.key != now->key;
  return is_replaced && (has_same_id ? was->stays_when_replaced : was->stays_when_removed);
}

}  // namespace

void add_retained_tables(const Change& change, const Evaluation& base, Diff& diff) {
  std::unordered_map<std::string_view, const Table*> tables;
  for (const Table& table : change.after.workload.tables) tables.emplace(table.name, &table);
  Dollars counted;
  for (std::size_t place = 0; place < base.tables.size(); ++place) {
    const Table& old = change.before->workload.tables[place];
    const auto found = tables.find(base.workload->tables[place].name);
    const Table* now = found == tables.end() ? nullptr : found->second;
    if (!is_left_behind(change, old, now)) continue;
    // Its requests go elsewhere, but its capacity and its items stay.
    const TableResult& result = base.tables[place];
    const Dollars cost = old.home().mode == Mode::on_demand ? result.services_cost : result.list_cost();
    diff.notes.push_back(
        fmt::format("Its stack retains the old table {}, so AWS bills it until you delete it: up to {} a "
                    "month, which is not in the total.",
                    old.name, show(cost, diff.currency)));
    if (now == nullptr || now->key != old.key) counted += cost;
  }
  if (counted < k_half_cent) return;
  Diff::View view = diff.views.front();
  view.under = "With the tables that its stacks retain";
  *view.total.after += counted;
  diff.views.push_back(std::move(view));
}

}  // namespace ddbcap
