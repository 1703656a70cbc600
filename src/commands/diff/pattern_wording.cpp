#include "commands/diff/pattern_wording.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <set>

#include "commands/diff/journey_wording.hpp"
#include "evaluate/run_units.hpp"
#include "model/text.hpp"

namespace ddbcap {
namespace {

struct PatternFacts {
  const Pattern& pattern;
  std::map<std::string, double> sizes;
  std::map<std::string, double> counts;
  std::map<std::string, ReadWrite<double>> units;
  std::set<std::string> tables;
};

PatternFacts facts_of(const Evaluation& evaluation, int place) {
  const Workload& workload = *evaluation.workload;
  PatternFacts facts{workload.patterns[place]};
  for (const Action& action : facts.pattern.actions) {
    facts.tables.insert(workload.tables[action.table].name);
    for (const ItemCount& items : action.items) {
      const ItemType& item = workload.tables[action.table].items[items.type];
      facts.sizes[item.name] = item.profile.size.mean();
      facts.counts[item.name] += items.count.mean();
    }
  }
  for (const auto& [target, units] : units_by_target(evaluation, place))
    facts.units[target] = {units.read.value, units.write.value};
  return facts;
}

std::vector<std::string> what_changed(const PatternFacts& old, const PatternFacts& now) {
  std::vector<std::string> changes;
  for (const auto& [name, size] : now.sizes) {
    if (!old.sizes.contains(name)) continue;
    const double was = old.sizes.at(name);
    if (was != size)
      changes.push_back(fmt::format("{} {} from {} to {}", name, size > was ? "grew" : "shrank",
                                    show(Bytes{was}), show(Bytes{size})));
    if (old.counts.at(name) != now.counts.at(name)) {
      changes.push_back(fmt::format("{} {} items a call, not {}", show_number(now.counts.at(name)), name,
                                    show_number(old.counts.at(name))));
    }
  }
  const Action& a = old.pattern.actions.front();
  const Action& b = now.pattern.actions.front();
  const auto number = [&](const char* key, double was, double is) {
    if (was != is) changes.push_back(fmt::format("{} is {}, not {}", key, show_number(is), show_number(was)));
  };
  if (old.pattern.op != now.pattern.op) {
    changes.push_back(fmt::format("{} replaces {}", now.pattern.op, old.pattern.op));
  } else if (a.strong != b.strong) {
    changes.emplace_back(b.strong ? "the read is now strong" : "the read is now eventual");
  }
  if (std::tie(a.changes, a.adds, a.removes) != std::tie(b.changes, b.adds, b.removes))
    changes.emplace_back("it writes other attributes");
  number("fan_out", old.pattern.fan_out, now.pattern.fan_out);
  number("retries", old.pattern.retries, now.pattern.retries);
  number("cache_hits", a.cache_hits.value_or(Share()), b.cache_hits.value_or(Share()));
  number("condition_failures", a.condition_failures, b.condition_failures);
  return changes;
}

std::string units_taken(const PatternFacts& old, const PatternFacts& now) {
  std::map<std::string, ReadWrite<double>> all = now.units;
  for (const auto& entry : old.units) all.try_emplace(entry.first);
  std::vector<std::string> parts;
  for (const auto& [target, units] : all) {
    // A write to an index that only one side has belongs to that index's own cause.
    const bool on_both = old.units.contains(target) && now.units.contains(target);
    const bool is_index = !old.tables.contains(target) && !now.tables.contains(target);
    for (const Dimension d : k_dimensions) {
      const double was = old.units.contains(target) ? old.units.at(target)[d] : 0;
      if (std::abs(units[d] - was) < 1e-9 || (!on_both && d == Dimension::write && is_index)) continue;
      parts.push_back(fmt::format("{}{}, not {}", show_plural(units[d], fmt::format("{} unit", name_of(d))),
                                  all.size() > 1 ? " on " + target : "", show_number(was)));
    }
  }
  return parts.empty() ? now.pattern.name + " reaches other regions or indexes"
                       : fmt::format("{} takes {}", now.pattern.name, fmt::join(parts, ", and "));
}

std::string show_mean_rate(const Evaluation& evaluation, int caller) {
  double runs = 0;
  for (const Stream& stream : streams_from(evaluation.demand, caller)) {
    if (stream.times > 0) runs = stream.requests.total() / stream.times;
  }
  return show_number(runs / evaluation.workload->timeline.month().count()) + "/s";
}

}  // namespace

std::string explain_caller_change(const Evaluation& before, int old_caller, const Evaluation& after,
                                  int new_caller, CauseKind kind) {
  if (new_caller < 0) {
    return fmt::format("the {} {} is removed",
                       before.workload->journey_of(old_caller) ? "journey" : "pattern",
                       before.workload->caller(old_caller).name);
  }
  const std::string& name = after.workload->caller(new_caller).name;
  const bool is_journey = after.workload->journey_of(new_caller) != nullptr;
  const std::string rate = show_mean_rate(after, new_caller);
  if (old_caller < 0 && is_journey) return fmt::format("the journey {} is new, at {}", name, rate);
  if (old_caller < 0)
    return fmt::format("the pattern {} is new: {} at {}", name, after.workload->patterns[new_caller].op,
                       rate);
  if (kind == CauseKind::traffic && show_mean_rate(before, old_caller) != rate)
    return fmt::format("{} runs at {} on average, not {}", name, rate, show_mean_rate(before, old_caller));
  if (kind == CauseKind::traffic) return fmt::format("the traffic behind {} changed", name);
  if (is_journey) return explain_journey_change(before, old_caller, after, new_caller);
  const PatternFacts old = facts_of(before, old_caller);
  const PatternFacts now = facts_of(after, new_caller);
  const std::vector<std::string> changes = what_changed(old, now);
  return changes.empty() ? units_taken(old, now)
                         : fmt::format("{}: {}", fmt::join(changes, "; "), units_taken(old, now));
}

}  // namespace ddbcap
