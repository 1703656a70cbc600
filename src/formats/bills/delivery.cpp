#include "formats/bills/delivery.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <ranges>

#include "input/clock.hpp"
#include "input/diagnostics.hpp"
#include "model/random.hpp"

namespace ddbcap::bills {
namespace {

// A month, from one file or from the files of one folder.
struct Part {
  std::filesystem::path path;
  BilledMonth month;
  FirstRows first_rows;
  bool is_named = false;
  bool is_summary = false;
};

// Of those that start with the same rows, it keeps the one that a manifest names, or that reaches furthest,
// or whose path comes last, as a later time does.
void drop_repeats(std::vector<Part>& parts, std::vector<std::string>& notes) {
  const auto rank = [](const Part& part) {
    return std::tie(part.is_named, part.month.used_until, part.path);
  };
  std::ranges::sort(parts, std::greater(), rank);
  std::vector<Part> kept;
  for (Part& part : parts) {
    const auto same = std::ranges::find_if(
        kept, [&](const Part& other) { return other.first_rows.is_same_delivery_as(part.first_rows); });
    if (same == kept.end()) {
      kept.push_back(std::move(part));
    } else {
      notes.push_back(fmt::format("{} is delivered twice. It is counted from {}, and not from {}.",
                                  show_date(part.month.first_hour * 60).substr(0, 7), same->path.string(),
                                  part.path.string()));
    }
  }
  parts = std::move(kept);
}

// Two exports that start at different hours may still share days. Parts of one delivery share no row.
void refuse_shared_rows(const Part& sum, const Part& part) {
  std::size_t shared = 0;
  std::size_t within = 0;  // the hours that both cover
  for (const auto& [key, line] : part.month.lines) {
    const auto other = sum.month.lines.find(key);
    const bool has_other = other != sum.month.lines.end() && !other->second.hourly.empty();
    for (std::int64_t hour = 0; hour < std::ssize(line.hourly); ++hour) {
      const std::int64_t time = part.month.first_hour + hour;
      if (line.hourly[hour] <= 0 || !sum.month.used_from || time < *sum.month.used_from ||
          time >= sum.month.used_until)
        continue;
      ++within;
      shared += has_other && other->second.hourly[hour] == line.hourly[hour] ? 1 : 0;
    }
  }
  if (shared >= 24 && shared * 2 > within)
    throw InputError(
        {},
        fmt::format("{} repeats rows of {}, or of a file read with it, but does not start with the same hour",
                    quote(part.path.string()), quote(sum.path.string())),
        "give exports that do not overlap, or each month whole");
}

Part sum_of(std::vector<Part> parts) {
  Part sum = std::move(parts.front());
  for (Part& part : parts | std::views::drop(1)) {
    refuse_shared_rows(sum, part);
    sum.month.add(std::move(part.month));
    sum.first_rows.add(part.first_rows);
  }
  return sum;
}

// Their rows cannot be matched, so it cannot be told what both hold.
void refuse_summary_beside_another(const std::vector<Part>& parts) {
  const auto summary = std::ranges::find_if(parts, &Part::is_summary);
  if (summary == parts.end()) return;
  for (const Part& other : parts) {
    const bool overlaps = std::max(summary->month.used_from, other.month.used_from) <
                          std::min(summary->month.used_until, other.month.used_until);
    if (&other != &*summary && overlaps && summary->month.used_from && other.month.used_from)
      throw InputError({},
                       fmt::format("{} and {} cover the same days, and may hold the same costs",
                                   quote(summary->path.string()), quote(other.path.string())),
                       "give one of them");
  }
}

BilledMonth join_month(std::vector<Part> files, std::vector<std::string>& notes) {
  std::map<std::filesystem::path, std::vector<Part>> by_folder;
  for (Part& file : files)
    by_folder[file.is_summary ? "" : file.path.parent_path()].push_back(std::move(file));
  std::vector<Part> deliveries;
  for (std::vector<Part>& parts : by_folder | std::views::values) {
    drop_repeats(parts, notes);
    refuse_summary_beside_another(parts);
    deliveries.push_back(sum_of(std::move(parts)));
  }
  drop_repeats(deliveries, notes);
  refuse_summary_beside_another(deliveries);
  return sum_of(std::move(deliveries)).month;
}

// A discount has no day of its own, so the trend is scaled to the total.
void count_discounts_once(BilledMonth& month) {
  if (month.is_net)
    std::erase_if(month.lines, [](const auto& line) { return line.first.kind == LineKind::discount; });
  Dollars total;
  for (const auto& [key, line] : month.lines) total += is_in_total(key) ? line.amortized : Dollars{};
  const Dollars of_days = std::ranges::fold_left(month.daily, Dollars{}, std::plus());
  if (of_days.value <= 0) return;
  for (Dollars& day : month.daily) day = day * (total / of_days);
}

}  // namespace

void FirstRows::add(std::int64_t start, const BilledKey& key) {
  if (hour && start > *hour) return;
  const std::string what =
      fmt::format("{} {} {} {} {} {}", key.table.account, key.table.region, key.table.name, key.index,
                  key.charge ? info_of(*key.charge).name : key.usage_type, std::to_underlying(key.kind));
  add({start, {stable_hash(what)}});
}

void FirstRows::add(const FirstRows& other) {
  if (!other.hour || (hour && other.hour > hour)) return;
  if (other.hour != hour) hashes.clear();
  hour = other.hour;
  hashes.insert(other.hashes.begin(), other.hashes.end());
}

bool FirstRows::is_same_delivery_as(const FirstRows& other) const {
  if (!hour || hour != other.hour) return false;
  const auto shared =
      std::ranges::count_if(hashes, [&](std::uint64_t hash) { return other.hashes.contains(hash); });
  return std::cmp_greater(shared * 2, std::min(hashes.size(), other.hashes.size()));
}

void BillFile::add(BillFile other) {
  for (auto& [hour, month] : other.months) month_around(months, hour).add(std::move(month));
  for (const auto& [hour, rows] : other.first_rows) first_rows[hour].add(rows);
  notes.merge(other.notes);
}

Billed join_deliveries(std::vector<BillFile> files, const std::set<std::string>& named_folders) {
  std::map<std::int64_t, std::vector<Part>> by_month;
  std::set<std::string> notes;
  for (BillFile& file : files) {
    const std::filesystem::path path = file.path;
    const bool is_named = named_folders.contains(path.parent_path().filename().string());
    for (auto& [hour, month] : file.months)
      by_month[hour].push_back({path, std::move(month), file.first_rows[hour], is_named, file.is_summary});
    notes.merge(file.notes);
  }
  Billed billed{.notes = {notes.begin(), notes.end()}};
  for (auto& [hour, parts] : by_month)
    count_discounts_once(billed.months[hour] = join_month(std::move(parts), billed.notes));
  return billed;
}

Location line_in(const std::string& path, std::size_t line) {
  return {std::make_shared<const SourceFile>(SourceFile::of_line(path == "-" ? "<stdin>" : path, line)), 0};
}

}  // namespace ddbcap::bills
