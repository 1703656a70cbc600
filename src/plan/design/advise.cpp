#include "plan/design/advise.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "input/diagnostics.hpp"
#include "plan/design/redesign.hpp"
#include "plan/sharding.hpp"

namespace ddbcap {
namespace {

std::vector<Remedy> offers_for(const ScenarioPtr& part, Evaluator& evaluator) {
  std::vector<Remedy> offers;
  for (int place = 0; place < std::ssize(part->workload().tables); ++place) {
    for (const auto offer : {change_items, change_patterns, change_indexes, change_table, split_table})
      offer({*part, place, offers});
  }
  for (Remedy& remedy : shard_hot_keys(part, part->findings, evaluator)) {
    remedy.caveat = "It cures a hot key, and need not save money.";
    offers.push_back(std::move(remedy));
  }
  return offers;
}

std::string why_unpriced(const Remedy& remedy, const char* how, const InputError& error) {
  return fmt::format("{} for {} could not be priced{}: {}.", name_of(remedy.id), remedy.target, how,
                     error.diagnostics().front().cause);
}

// The pattern, index or item type that an edit changes.
Keys owner_of(const Edit& edit) {
  const std::ptrdiff_t depth = edit.keys[0] == "patterns" ? 2 : 4;
  return {edit.keys.begin(), edit.keys.begin() + std::min(depth, std::ssize(edit.keys))};
}

// Savings overlap, so what they come to together is found by making them one after another.
void add_up(DesignAdvice& advice, const ScenarioPtr& part, const SavingOf& saving_of,
            const Evaluator& evaluator) {
  Evaluator trials(&evaluator);
  ScenarioPtr all = part;
  std::set<Keys> taken;
  for (const PricedRemedy& change : advice.changes) {
    if (change.saving < k_worth_saying) continue;
    const std::vector<Edit>& edits = change.remedy.edits;
    if (std::ranges::any_of(edits, [&](const Edit& edit) { return taken.contains(owner_of(edit)); }))
      continue;
    try {
      ScenarioPtr next = changed(all, edits, trials);
      if (next->evaluation.list_cost() >= all->evaluation.list_cost() || !adds_no_risk(*part, *next))
        continue;
      all = std::move(next);
      for (const Edit& edit : edits) taken.insert(owner_of(edit));
    } catch (const InputError& error) {
      advice.unpriced.push_back(why_unpriced(change.remedy, " with the other changes", error));
    }
  }
  if (all != part) advice.together = saving_of(*all);
}

}  // namespace

DesignAdvice advise_design(const ScenarioPtr& part, Dollars by_settings, const SavingOf& saving_of,
                           Evaluator& evaluator) {
  DesignAdvice advice;
  for (const Remedy& remedy : offers_for(part, evaluator)) {
    Evaluator trial(&evaluator);
    try {
      const ScenarioPtr after = changed(part, remedy.edits, trial);
      if (!adds_no_risk(*part, *after)) continue;
      if (remedy.id == RemedyId::split_table && by_settings <= after->evaluation.list_cost()) continue;
      const Dollars saving = saving_of(*after);
      if (saving >= k_worth_saying || remedy.id == RemedyId::hot_key)
        advice.changes.push_back({remedy, saving});
    } catch (const InputError& error) {
      advice.unpriced.push_back(why_unpriced(remedy, "", error));
    }
  }
  std::ranges::stable_sort(advice.changes, std::greater(), &PricedRemedy::saving);
  add_up(advice, part, saving_of, evaluator);
  return advice;
}

}  // namespace ddbcap
