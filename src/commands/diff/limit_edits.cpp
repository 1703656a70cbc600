#include "commands/diff/limit_edits.hpp"

#include <fmt/format.h>

#include <map>

#include "input/clock.hpp"
#include "model/text.hpp"

namespace ddbcap {
namespace {

// Each limit by what it is called, with its value in words. Spelling and order then make no difference.
using Limits = std::map<std::string, LimitEdit>;

void add_limits(const Budget& budget, const std::string& owner, Limits& limits) {
  const auto add = [&](const char* key, std::string value) {
    limits[fmt::format("`{}` in the budget{}", key, owner)] = {std::move(value), budget.at};
  };
  const auto percent = [](double share) { return show_exact(round_half_up(share * 100, 6)) + "%"; };
  if (budget.monthly) add("monthly", show(*budget.monthly));
  if (budget.increase) add("increase", percent(*budget.increase));
  if (budget.increase_amount) add("increase_amount", show(*budget.increase_amount));
  if (budget.unit_increase) add("unit_increase", percent(*budget.unit_increase));
  if (budget.never_fails_on_findings) add("fail_on", "never");
  if (budget.fail_on) add("fail_on", name_of(*budget.fail_on));
  for (const Waiver& waiver : budget.waivers) {
    const std::string target = waiver.target.empty() ? "" : " on " + waiver.target;
    LimitEdit& known = limits[fmt::format("The waiver of {}{}{}", waiver.finding, target,
                                          owner.empty() ? "" : " in the budget" + owner)];
    known.text += fmt::format("{}\"{}\", {}", known.text.empty() ? "" : " and ", waiver.reason,
                              waiver.until ? "until " + show_date(*waiver.until) : "with no end");
    known.at = waiver.at;
  }
}

Limits limits_of(const Workload& workload) {
  Limits limits;
  add_limits(workload.budget, "", limits);
  for (const Table& table : workload.tables) add_limits(table.budget, " of " + table.name, limits);
  for (int place = 0; place < workload.callers(); ++place) {
    const Caller& caller = workload.caller(place);
    for (const Dimension d : k_dimensions) {
      if (!caller.unit_budget[d]) continue;
      limits[fmt::format("`{}_units` in the budget of {}", name_of(d),
                         (workload.journey_of(place) ? "the journey " : "") + caller.name)] = {
          show_exact(*caller.unit_budget[d]), caller.at};
    }
  }
  return limits;
}

}  // namespace

std::vector<LimitEdit> compare_limits(const Workload& before, const Workload& after) {
  const Limits old = limits_of(before);
  const Limits now = limits_of(after);
  std::vector<LimitEdit> edits;
  for (const auto& [name, limit] : old) {
    const auto found = now.find(name);
    if (found == now.end()) {
      edits.push_back({fmt::format("{} is removed. It was {}.", name, limit.text), after.at});
    } else if (found->second.text != limit.text) {
      edits.push_back(
          {fmt::format("{} is {}, not {}.", name, found->second.text, limit.text), found->second.at});
    }
  }
  for (const auto& [name, limit] : now) {
    if (!old.contains(name)) edits.push_back({fmt::format("{} is new: {}.", name, limit.text), limit.at});
  }
  return edits;
}

}  // namespace ddbcap
