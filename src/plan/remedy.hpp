#pragma once

#include <array>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "load/document.hpp"
#include "model/enum_table.hpp"
#include "model/units.hpp"

namespace ddbcap {

enum class RemedyId {
  question,  // which only the workload's author can answer, so it has no edits
  // Cures
  hot_key,
  item_collection,
  short_job,
  quota,
  needs_prewarm,
  throttling,
  backfill,
  unsupported,
  // Settings
  mode,
  auto_scaling,
  table_class,
  idle_table,
  guard,
  alarms,
  measure,
  // Commitments
  reserve,
  savings_plan,
  // Design changes that are offered
  size_step,
  short_names,
  move_to_s3,
  split_item,
  pack_items,
  narrow_projection,
  sparse_index,
  unused_index,
  eventual_read,
  single_item_transaction,
  scan,
  filter_waste,
  ttl,
  add_dax,
  remove_dax,
  backups,
  pitr,
  split_table,
  count
};

// A design change needs work on the application. A setting does not.
enum class RemedyKind { setting, design, commitment };

struct RemedyInfo {
  RemedyId id;
  const char* name;  // in reports and the manual
  RemedyKind kind = RemedyKind::design;
};

inline constexpr auto k_remedies = std::to_array<RemedyInfo>({
    {RemedyId::question, "question", RemedyKind::setting},
    {RemedyId::hot_key, "hot-key"},
    {RemedyId::item_collection, "item-collection"},
    {RemedyId::short_job, "short-job"},
    {RemedyId::quota, "quota", RemedyKind::setting},
    {RemedyId::needs_prewarm, "needs-prewarm", RemedyKind::setting},
    {RemedyId::throttling, "throttling", RemedyKind::setting},
    {RemedyId::backfill, "backfill", RemedyKind::setting},
    {RemedyId::unsupported, "unsupported", RemedyKind::setting},
    {RemedyId::mode, "mode", RemedyKind::setting},
    {RemedyId::auto_scaling, "auto-scaling", RemedyKind::setting},
    {RemedyId::table_class, "table-class", RemedyKind::setting},
    {RemedyId::idle_table, "idle-table", RemedyKind::setting},
    {RemedyId::guard, "guard", RemedyKind::setting},
    {RemedyId::alarms, "alarms", RemedyKind::setting},
    {RemedyId::measure, "measure", RemedyKind::setting},
    {RemedyId::reserve, "reserve", RemedyKind::commitment},
    {RemedyId::savings_plan, "savings-plan", RemedyKind::commitment},
    {RemedyId::size_step, "size-step"},
    {RemedyId::short_names, "short-names"},
    {RemedyId::move_to_s3, "move-to-s3"},
    {RemedyId::split_item, "split-item"},
    {RemedyId::pack_items, "pack-items"},
    {RemedyId::narrow_projection, "narrow-projection"},
    {RemedyId::sparse_index, "sparse-index"},
    {RemedyId::unused_index, "unused-index"},
    {RemedyId::eventual_read, "eventual-read"},
    {RemedyId::single_item_transaction, "single-item-transaction"},
    {RemedyId::scan, "scan"},
    {RemedyId::filter_waste, "filter-waste"},
    {RemedyId::ttl, "ttl"},
    {RemedyId::add_dax, "add-dax"},
    {RemedyId::remove_dax, "remove-dax"},
    {RemedyId::backups, "backups"},
    {RemedyId::pitr, "pitr"},
    {RemedyId::split_table, "split-table"},
});
static_assert(has_every_id_in_order<RemedyId>(k_remedies));

constexpr const char* name_of(RemedyId id) {
  return k_remedies[static_cast<std::size_t>(id)].name;
}

constexpr RemedyKind kind_of(RemedyId id) {
  return k_remedies[static_cast<std::size_t>(id)].kind;
}

constexpr const char* name_of(RemedyKind kind) {
  constexpr std::array k_names{"setting", "design", "commitment"};
  return k_names[std::to_underlying(kind)];
}

// How long before a launch a step must begin.
enum class Lead { first, weeks, days, night_before, launch_day };

constexpr const char* describe(Lead lead) {
  constexpr std::array k_names{"first", "weeks ahead", "days ahead", "the night before", "from launch on"};
  return k_names[std::to_underlying(lead)];
}

struct Prewarm {
  ReadWrite<double> units;
  Dollars cost;
};

// Something to do, as edits to the workload. What it costs or saves is found only by evaluating those.
struct Remedy {
  RemedyId id = RemedyId::mode;
  int table = -1;  // none for the account
  std::string target;
  Location at;
  std::string text;
  std::string caveat;
  std::vector<Edit> edits;
  std::string subject;  // tells apart remedies of one id and target
  Lead lead = Lead::weeks;
  std::vector<std::string> commands;
  std::optional<Prewarm> prewarm;
};

}  // namespace ddbcap
