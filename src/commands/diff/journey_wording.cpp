#include "commands/diff/journey_wording.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "commands/diff/requests.hpp"
#include "evaluate/run_units.hpp"
#include "model/text.hpp"

namespace ddbcap {
namespace {

// A run's calls of one operation on the same tables. A pattern's name follows its shape, and these outlast
// it.
struct CallGroup {
  double times = 0;
  ReadWrite<double> units;
};
using CallGroups = std::map<std::pair<std::string, std::string>, CallGroup>;

CallGroups groups_of(const Evaluation& evaluation, int caller) {
  CallGroups groups;
  for (const Stream& stream : streams_from(evaluation.demand, caller)) {
    std::vector<std::string> targets;
    for (const Action& action : stream.request->actions) {
      const std::string target = evaluation.workload->tables[action.table].target_name(action.target);
      if (!holds(targets, target)) targets.push_back(target);
    }
    CallGroup& group = groups[{stream.request->op, show_list(targets)}];
    group.times += stream.times;
    for (const Dimension d : k_dimensions)
      group.units[d] += units_in_all(*stream.metered)[d].value * stream.times;
  }
  return groups;
}

bool is_other_than(double a, double b) {
  return is_more_than(a, b) || is_more_than(b, a);
}

// "7 read units, not 3". Empty where they are the same.
std::string show_other_units(ReadWrite<double> old, ReadWrite<double> now) {
  std::vector<std::string> parts;
  for (const Dimension d : k_dimensions) {
    if (is_other_than(old[d], now[d]))
      parts.push_back(fmt::format("{}, not {}", show_plural(now[d], fmt::format("{} unit", name_of(d))),
                                  show_number(old[d])));
  }
  return fmt::to_string(fmt::join(parts, ", and "));
}

std::string show_group_change(const std::string& op, const std::string& targets, const CallGroup& old,
                              const CallGroup& now) {
  std::vector<std::string> parts;
  if (is_other_than(old.times, now.times)) {
    const double more = std::abs(now.times - old.times);
    parts.push_back(fmt::format("{} on {} {} {}", show_plural(more, op + " call"), targets,
                                show_number(more) == "1" ? "is" : "are",
                                now.times > old.times ? "new" : "gone"));
  }
  if (old.times > 0 && now.times > 0) {
    const auto each = [](const CallGroup& group) {
      return ReadWrite<double>{group.units.read / group.times, group.units.write / group.times};
    };
    if (const std::string units = show_other_units(each(old), each(now)); !units.empty())
      parts.push_back(fmt::format("each {} on {} takes {}", op, targets, units));
  }
  return fmt::to_string(fmt::join(parts, "; "));
}

}  // namespace

std::string explain_changed_calls(const Evaluation& before, int old_caller, const Evaluation& after,
                                  int new_caller) {
  constexpr std::size_t k_most_told = 4;
  CallGroups old = groups_of(before, old_caller);
  CallGroups now = groups_of(after, new_caller);
  for (const auto& group : old) now.try_emplace(group.first);
  std::vector<std::pair<double, std::string>> changes;
  for (const auto& [key, group] : now) {
    const CallGroup& was = old[key];
    if (std::string text = show_group_change(key.first, key.second, was, group); !text.empty())
      changes.emplace_back(was.units.read + was.units.write - group.units.read - group.units.write,
                           std::move(text));
  }
  std::ranges::sort(changes);
  std::string text;
  for (std::size_t i = 0; i < std::min(changes.size(), k_most_told); ++i)
    text += (i > 0 ? "; " : "") + changes[i].second;
  if (changes.size() > k_most_told) text += fmt::format("; and {} more", changes.size() - k_most_told);
  return text.empty() ? "its calls reach other regions or indexes" : text;
}

std::string explain_journey_change(const Evaluation& before, int old_caller, const Evaluation& after,
                                   int new_caller) {
  const ReadWrite<Units> old = units_in_all(before, old_caller);
  const ReadWrite<Units> now = units_in_all(after, new_caller);
  const std::string units =
      show_other_units({old.read.value, old.write.value}, {now.read.value, now.write.value});
  return fmt::format("{} takes {}: {}", after.workload->caller(new_caller).name,
                     units.empty() ? "the same units" : units,
                     explain_changed_calls(before, old_caller, after, new_caller));
}

}  // namespace ddbcap
