#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ranges>

#include "formats/bills/billed_tables.hpp"
#include "input/clock.hpp"
#include "load/starter.hpp"
#include "model/text.hpp"

namespace ddbcap {
namespace {

Node exact_number(double value, const char* unit = "") {
  return Node::scalar(show_exact(value) + unit);
}

Node mean_capacity(const BilledTable& table, std::size_t from) {
  Node capacity = Node::map();
  for (const Dimension d : k_dimensions) {
    const auto hours = table.capacity[d] | std::views::drop(from);
    const double mean =
        std::ranges::fold_left(hours, 0.0, std::plus()) / std::max(1.0, static_cast<double>(hours.size()));
    capacity.append(name_of(d), exact_number(std::max(1.0, std::round(mean))));
  }
  return capacity;
}

void add_settings(const BilledTable& billed, bool is_provisioned, Node& settings) {
  if (is_provisioned) settings.set("capacity", mean_capacity(billed, billed.settled_from()));
  if (billed.table_class != TableClass::standard)
    settings.set("class", Node::scalar(name_of(billed.table_class)));
  if (billed.has_pitr) settings.set("pitr", Node::scalar("true"));
  // The billed size has each item's overhead in it already.
  Node& stored = settings.set("stored", Node::map());
  stored.append("count", exact_number(0));
  stored.append("size", exact_number(round_half_up(billed.stored() / k_gigabyte, 3), "GB"));
}

void add_tables(const Billed& billed, const std::string& path, Starter& starter) {
  std::map<std::string, std::vector<std::string>> remarks;
  for (const auto& [id, from_bill] : tables_in(billed)) {
    if (from_bill.is_deleted()) {
      remarks["The rows of these tables stop before the bill ends, so they are taken to be deleted"]
          .push_back(id.name);
      continue;
    }
    StarterTable* table = starter.table_for(id, path);
    if (table == nullptr) continue;
    const std::string key = table->known.key;
    const bool is_pool = id.name == k_unnamed_table;
    const bool has_both = from_bill.has_capacity() && from_bill.has_requests();
    const bool is_provisioned = from_bill.ends_provisioned() && !(is_pool && has_both);
    if (is_pool)
      remarks["The bill names no tables, so these stand for all in their account and region"].push_back(key);
    if (has_both && !is_pool)
      remarks["These tables changed their billing mode, so only the hours since then count"].push_back(key);
    if (from_bill.has_requests() && !is_provisioned && table->measured.empty())
      table->measured[""] = {path, path};
    if (table->has_source) continue;
    add_settings(from_bill, is_provisioned, table->settings);
    if (is_provisioned)
      remarks
          ["A bill does not show the load on provisioned capacity, so these have their mean capacity and no "
           "traffic"]
              .push_back(key);
    if (from_bill.is_replicated)
      remarks["These are replicas of global tables, and each is priced as a table of its own"].push_back(key);
    if (is_pool && has_both)
      starter.table_for({id.account, id.region, k_unnamed_provisioned}, path)
          ->settings.set("capacity", mean_capacity(from_bill, 0));
  }
  for (const auto& [text, names] : remarks)
    starter.notes.push_back(fmt::format("{}: {}.", text, show_list(names)));
}

void note_other_charges(const Billed& billed, Starter& starter) {
  Dollars cost;
  std::set<std::string> names;
  for (const auto& [key, amount] : billed.totals()) {
    const bool is_written =
        throughput_dimension(key.charge) || key.charge == Charge::storage || key.charge == Charge::pitr;
    if (is_written || !is_in_total(key) || !is_usage(key.kind) || amount.amortized < k_half_cent) continue;
    cost += amount.amortized;
    names.insert(key.usage_type);
  }
  if (!names.empty())
    starter.notes.push_back(fmt::format("The bill also has {} for {}, which is in no figure here.",
                                        show(cost), show_list({names.begin(), names.end()})));
}

void add_commitments(const Billed& billed, Starter& starter) {
  const BilledWindow window = latest_window(billed);
  Node reserved = Node::list();
  for (const OwnedReservation& owned : reservations_held(billed)) {
    Node& entry = reserved.children.emplace_back(Node::map());
    entry.append("region", Node::string(owned.region));
    entry.append(name_of(owned.dimension), exact_number(owned.units));
    entry.append("term", exact_number(owned.years.value_or(1), "y"));
    if (owned.until) entry.append("until", Node::scalar(show_date(*owned.until)));
    if (!owned.years)
      starter.notes.push_back(
          fmt::format("The bill does not show the term of the {} units that are reserved in {}, which is "
                      "taken to be a year.",
                      name_of(owned.dimension), owned.region));
  }
  if (!reserved.children.empty())
    starter.settings.ensure_map("commitments").set("reserved", std::move(reserved));
  const BilledMonth& month = std::prev(billed.months.upper_bound(window.until - 1))->second;
  Dollars under_plan;
  for (const auto& [key, line] : month.lines)
    under_plan += is_in_total(key) && key.kind == LineKind::plan_usage ? line.amortized : Dollars{};
  if (under_plan < k_half_cent) return;
  Node& plan = starter.settings.ensure_map("commitments").ensure_map("savings_plan");
  plan.append("per_hour",
              exact_number(round_half_up(under_plan.value / static_cast<double>(month.hours_read()), 4)));
  if (month.plan_until) plan.append("until", Node::scalar(show_date(*month.plan_until)));
  starter.notes.emplace_back(
      "The Savings Plan is the part of it that DynamoDB used in a mean hour, since other databases may use "
      "the rest.");
}

}  // namespace

void add_bill(const Billed& billed, const std::string& path, Starter& starter) {
  if (billed.hours() == 0) return;
  starter.notes.append_range(billed.notes);
  add_tables(billed, path, starter);
  add_commitments(billed, starter);
  note_other_charges(billed, starter);
  if (const Share discount = discount_in(billed); discount > 0)
    starter.settings.ensure_map("pricing").set("discount",
                                               exact_number(round_half_up(discount * 100, 2), "%"));
  if (has_free_tier(billed)) starter.settings.ensure_map("pricing").set("free_tier", Node::scalar("true"));
}

}  // namespace ddbcap
