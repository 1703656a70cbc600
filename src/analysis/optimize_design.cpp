#include "analysis/trial.hpp"

namespace ddbcap {
namespace {

// The pattern, index or item type that a setting changes.
std::string owner_of(const Setting& setting) {
  const std::ptrdiff_t depth = setting.keys[0] == "patterns" ? 2 : 4;
  return Setting{{setting.keys.begin(), setting.keys.begin() + std::min(depth, std::ssize(setting.keys))}}
      .text();
}

// Savings overlap, so what they come to together is found by making them one after another.
Trial all_together(const Trial& part, const std::vector<Advice>& changes) {
  Trial all = part;
  std::set<std::string> changed;
  for (const Advice& change : changes) {
    if (std::ranges::any_of(change.settings,
                            [&](const Setting& setting) { return changed.contains(owner_of(setting)); }))
      continue;
    std::optional<Trial> next = try_settings(all, change.settings);
    if (!next || next->study->list_cost() >= all.study->list_cost() ||
        !adds_no_risk(*part.study, *next->study))
      continue;
    all = std::move(*next);
    for (const Setting& setting : change.settings) changed.insert(owner_of(setting));
  }
  return all;
}

}  // namespace

DesignAdvice advise_design(const Trial& part, const std::vector<Dollars>& by_settings,
                           const SavingOf& saving_of) {
  DesignAdvice advice;
  for (int place = 0; place < std::ssize(by_settings); ++place) {
    for (Advice& change : design_changes(*part.loaded, *part.study, place)) {
      const std::optional<Trial> trial = try_settings(part, change.settings);
      if (!trial || !adds_no_risk(*part.study, *trial->study)) continue;
      change.saving = saving_of(*trial);
      const bool one_table_does_it =
          change.id == "split-table" && by_settings[place] <= trial->study->list_cost();
      if ((change.saving >= k_worth_saying && !one_table_does_it) || change.id == "hot-key")
        advice.actions.push_back(std::move(change));
    }
  }
  std::ranges::stable_sort(advice.actions, std::greater(), &Advice::saving);
  const Trial all = all_together(part, advice.actions);
  if (all.study != part.study) advice.together = saving_of(all);
  return advice;
}

}  // namespace ddbcap
