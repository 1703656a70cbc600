#include "commands/diff/diff.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "model/text.hpp"

namespace ddbcap {
namespace {

template <class Named>
std::unordered_map<std::string_view, const Named*> by_name(const std::vector<Named>& all) {
  std::unordered_map<std::string_view, const Named*> map;
  for (const Named& one : all) map.emplace(one.name, &one);
  return map;
}

// The old workload at the new one's pricing settings. Nothing where they are the same.
std::optional<Workload> with_new_pricing(const Workload& before, const Workload& after) {
  const PricingSettings& a = before.pricing;
  const PricingSettings& b = after.pricing;
  const bool same_overrides = std::ranges::equal(a.overrides, b.overrides, [](const auto& x, const auto& y) {
    return x.first == y.first && x.second.price == y.second.price;
  });
  if (same_overrides && a.discount == b.discount && a.free_tier == b.free_tier &&
      a.bill_peak == b.bill_peak && before.timeline.month_minutes == after.timeline.month_minutes) {
    return std::nullopt;
  }
  Workload workload = before;
  workload.pricing = b;
  workload.timeline.month_minutes = after.timeline.month_minutes;
  if (!before.timeline.measured && !after.timeline.measured)
    workload.timeline.minutes = after.timeline.minutes;
  return workload;
}

// The old design under the new traffic. Nothing where the traffic is the same.
std::optional<Workload> with_new_traffic(const Workload& before, const Workload& after) {
  Workload workload = before;
  bool differs = before.traffic_scale != after.traffic_scale || before.timeline != after.timeline;
  workload.traffic_scale = after.traffic_scale;
  workload.timeline = after.timeline;
  workload.curves.insert(workload.curves.end(), after.curves.begin(), after.curves.end());
  const auto patterns = by_name(after.patterns);
  std::map<std::pair<int, int>, bool> curves_equal;
  for (Pattern& pattern : workload.patterns) {
    if (!patterns.contains(pattern.name)) continue;
    const Pattern& now = *patterns.at(pattern.name);
    differs |= pattern.rate != now.rate || pattern.rate_is_peak != now.rate_is_peak ||
               pattern.run != now.run || !pattern.curve != !now.curve;
    if (pattern.curve && now.curve &&
        curves_equal.emplace(std::pair(*pattern.curve, *now.curve), true).second) {
      differs |= !before.curves[*pattern.curve].same_shape(after.curves[*now.curve]);
    }
    std::tie(pattern.rate, pattern.rate_is_peak, pattern.run, pattern.curve) =
        std::tie(now.rate, now.rate_is_peak, now.run, now.curve);
    pattern.at = now.at;
    if (pattern.curve) *pattern.curve += static_cast<int>(before.curves.size());
  }
  const auto take = [&](Measured& old, const Measured& now) {
    differs |= !same_series(old.read, now.read) || !same_series(old.write, now.write);
    old = now;
  };
  const auto tables = by_name(after.tables);
  for (Table& table : workload.tables) {
    if (!tables.contains(table.name)) continue;
    const Table& now = *tables.at(table.name);
    table.at = now.at;
    take(table.measured, now.measured);
    for (Index& index : table.indexes) {
      const auto found = std::ranges::find(now.indexes, index.name, &Index::name);
      if (found != now.indexes.end()) take(index.measured, found->measured);
    }
  }
  return differs ? std::optional(std::move(workload)) : std::nullopt;
}

void compare_findings(const std::vector<Finding>& before, Diff& diff) {
  std::map<Finding::Identity, const Finding*> old;
  for (const Finding& finding : before) old.emplace(finding.identity(), &finding);
  std::set<Finding::Identity> kept;
  for (const Finding& finding : diff.findings) {
    const auto found = old.find(finding.identity());
    kept.insert(finding.identity());
    if (found == old.end()) {
      diff.finding_changes.push_back({FindingChange::State::added, finding});
    } else if (std::pair(finding.severity, finding.magnitude) >
               std::pair(found->second->severity, found->second->magnitude * (1 + 1e-5))) {
      diff.finding_changes.push_back({FindingChange::State::worse, finding});
    }
  }
  for (const Finding& finding : before) {
    if (!kept.contains(finding.identity()))
      diff.finding_changes.push_back({FindingChange::State::gone, finding});
  }
}

void add_one_time_costs(const Study* before, const Study& after, Diff& diff) {
  std::set<std::string> paid;
  for (const TableResult& table : before ? std::span(before->tables) : std::span<const TableResult>()) {
    for (const OneTime& cost : table.one_time) paid.insert(cost.name + show(cost.cost));
  }
  const auto old_tables =
      before ? by_name(before->workload->tables) : std::unordered_map<std::string_view, const Table*>();
  for (std::size_t t = 0; t < after.tables.size(); ++t) {
    for (const OneTime& cost : after.tables[t].one_time) {
      if (!paid.contains(cost.name + show(cost.cost))) diff.one_time.push_back(cost);
    }
    const Table& table = after.workload->tables[t];
    if (!old_tables.contains(table.name)) continue;
    const Table& old = *old_tables.at(table.name);
    const Contents& contents = after.demand.contents[t];
    const std::string floor = contents.unknown ? " (at least: how much is stored is not given)" : "";
    for (int target = 1; target < table.targets(); ++target) {
      const Index& index = *table.index(target);
      const auto was = std::ranges::find(old.indexes, index.name, &Index::name);
      const bool rebuilt = was == old.indexes.end() || was->key != index.key ||
                           was->projection != index.projection ||
                           !std::ranges::is_permutation(was->projected, index.projected);
      if (index.type != IndexType::global || index.is_new || !rebuilt) continue;
      diff.one_time.push_back({"backfill of " + table.target_name(target) + floor,
                               backfill_cost(after.prices, table, contents, target)});
    }
    for (const Replica& site : std::span(table.replicas).subspan(1)) {
      if (std::ranges::find(old.replicas, site.region, &Replica::region) != old.replicas.end()) continue;
      diff.one_time.push_back({fmt::format("copy of {} to {}{}", table.name, site.region, floor),
                               after.prices.of(site.region, site.table_class, "restore", site.at) *
                                   (contents.all() / k_gigabyte)});
    }
  }
}

void add_cause(Diff& diff, CauseKind kind, const char* subject, std::string why, Dollars change,
               const Location& at) {
  diff.causes.push_back({kind, subject, std::move(why), change, at});
}

// Drops causes that are only rounding, and gives their dust to the largest, so that the sum stays exact.
void settle(Diff& diff) {
  const double dust = 1e-9 + 1e-7 * std::min(std::max(diff.before, diff.after).value, 1e4);
  std::erase_if(diff.causes, [&](const Cause& cause) { return std::abs(cause.change.value) <= dust; });
  for (auto* sums : {&diff.by_pattern, &diff.by_target})
    std::erase_if(*sums, [&](const auto& sum) { return std::abs(sum.second.value) <= dust; });
  std::ranges::stable_sort(diff.causes, std::greater(),
                           [](const Cause& cause) { return std::abs(cause.change.value); });
  if (diff.causes.empty()) {
    diff.before = diff.after;
    return;
  }
  Dollars rest = diff.change();
  for (const Cause& cause : diff.causes) rest -= cause.change;
  diff.causes.front().change += rest;
}

// The old workload takes on the new one's prices, pricing settings, traffic and design, one at a time.
void compare(const Loaded& before, const Loaded& after, const PriceBook& book, const Files& files,
             Diff& diff) {
  const std::optional<Workload> repriced = with_new_pricing(before.workload, after.workload);
  const Workload& base = repriced ? *repriced : before.workload;
  const std::optional<Workload> with_traffic = with_new_traffic(base, after.workload);
  const std::optional<PriceBook> old_book =
      before.saved ? std::optional(book_for(before, files)) : std::nullopt;
  const bool new_prices =
      old_book && std::ranges::any_of(old_book->prices(), [&](const Price& old) {
        const Price* now = book.find(old.region, old.table_class.value_or(TableClass::standard), old.charge);
        return now != nullptr && now->price != old.price;
      });

  enum Stage { k_after, k_base, k_traffic, k_old_settings, k_old_book, k_stages };
  const std::array<const Workload*, k_stages> workloads{
      &after.workload, &base, with_traffic ? &*with_traffic : nullptr, repriced ? &before.workload : nullptr,
      new_prices ? &before.workload : nullptr};
  std::array<std::optional<Study>, k_stages> studies;
  const auto study = [&](std::size_t i) {
    if (workloads[i])
      studies[i] = study_workload(*workloads[i], i == k_old_book ? *old_book : book, Scope::configured);
  };
  for_each_index(k_stages, study);
  const auto total = [&](Stage stage, Dollars otherwise = {}) {
    return studies[stage] ? studies[stage]->configured_bill().total : otherwise;
  };
  const Dollars at_base = total(k_base);
  const Dollars at_old_settings = total(k_old_settings, at_base);
  const Dollars at_old_book = total(k_old_book, at_old_settings);
  diff.after = total(k_after);
  diff.before = before.saved && !before.overridden ? before.saved->configured_total : at_old_book;

  const Location& at = after.workload.at;
  add_cause(diff, CauseKind::price, "model", "this release of ddbcap prices the baseline differently",
            at_old_book - diff.before, at);
  if (new_prices) {
    add_cause(diff, CauseKind::price, "prices",
              fmt::format("the baseline has the prices of {}", price_date(*old_book, old_book->regions())),
              at_old_settings - at_old_book, at);
  }
  add_cause(diff, CauseKind::price, "pricing", "the `pricing` settings changed", at_base - at_old_settings,
            at);
  const auto step = [&](const Study& from, Dollars from_total, const Study& to, Dollars to_total,
                        CauseKind kind) {
    attribute_change(from, to, kind, diff);
    add_cause(diff, kind, "commitments", "what commitments and the free tier cover",
              (to_total - to.list_cost()) - (from_total - from.list_cost()), at);
  };
  const Dollars at_traffic = total(k_traffic, at_base);
  if (with_traffic) step(*studies[k_base], at_base, *studies[k_traffic], at_traffic, CauseKind::traffic);
  step(*studies[with_traffic ? k_traffic : k_base], at_traffic, *studies[k_after], diff.after,
       CauseKind::design);

  for (std::size_t t = 0; t < base.tables.size(); ++t)
    diff.tables[base.tables[t].name].before = studies[k_base]->tables[t].list_cost();
  for (std::size_t t = 0; t < after.workload.tables.size(); ++t)
    diff.tables[after.workload.tables[t].name].after = studies[k_after]->tables[t].list_cost();
  diff.findings = studies[k_after]->findings();
  compare_findings(studies[k_base]->findings(), diff);
  add_one_time_costs(&*studies[k_base], *studies[k_after], diff);
}

void compare_with_nothing(const Workload& workload, const PriceBook& book, Diff& diff) {
  const Study study = study_workload(workload, book, Scope::configured);
  const Workload none;
  diff.has_base = false;
  diff.after = study.configured_bill().total;
  attribute_change({&none, study.prices}, study, CauseKind::design, diff);
  add_cause(diff, CauseKind::design, "commitments", "what commitments and the free tier cover",
            diff.after - study.list_cost(), workload.at);
  for (std::size_t t = 0; t < workload.tables.size(); ++t)
    diff.tables[workload.tables[t].name].after = study.tables[t].list_cost();
  diff.findings = study.findings();
  compare_findings({}, diff);
  add_one_time_costs(nullptr, study, diff);
}

}  // namespace

const char* name_of(CauseKind kind) {
  constexpr std::array k_names{"design", "traffic", "price"};
  return k_names[static_cast<int>(kind)];
}

const char* name_of(FindingChange::State state) {
  constexpr std::array k_names{"new", "worse", "gone"};
  return k_names[static_cast<int>(state)];
}

Dollars Diff::change_of(CauseKind kind) const {
  Dollars sum;
  for (const Cause& cause : causes) sum += cause.kind == kind ? cause.change : Dollars{};
  return sum;
}

Diff diff_workloads(const Loaded* before, const Loaded& after, const Files& files) {
  const PriceBook book = book_for(after, files, before ? &before->workload : nullptr);
  Diff diff{.name = after.workload.name,
            .currency = after.workload.pricing.currency,
            .price_date = price_date(book, regions_of(after.workload))};
  if (before) {
    compare(*before, after, book, files, diff);
    if (!before->saved && before->workload.pricing.book != after.workload.pricing.book) {
      diff.notes.emplace_back(
          "The workloads name different price books. Both are priced with the new one's.");
    }
  } else {
    compare_with_nothing(after.workload, book, diff);
  }
  settle(diff);
  return diff;
}

}  // namespace ddbcap
