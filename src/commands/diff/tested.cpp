#include "commands/diff/tested.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "commands/diff/renames.hpp"
#include "commands/diff/stages.hpp"
#include "load/as_tested.hpp"
#include "model/text.hpp"

namespace ddbcap {
namespace {

// Two readings of a change, under the same names and prices.
class Readings {
public:
  Readings(Loaded before, Loaded after, Evaluator& evaluator)
      : m_before(std::move(before)), m_after(std::move(after)) {
    follow_renames(m_before, m_after);
    if (std::optional<Workload> repriced = with_new_pricing(m_before.workload, m_after.workload))
      m_before.workload = std::move(*repriced);
    m_old = evaluator.evaluate(m_before.workload);
    m_new = evaluator.evaluate(m_after.workload);
  }

  Diff::View view(const char* under) const { return view_of(under, &*m_old, *m_new); }

  std::vector<RequestChange> changed_requests() const {
    std::vector<RequestChange> requests = compare_requests(*m_old, *m_old, *m_new);
    std::erase_if(requests,
                  [](const RequestChange& one) { return !one.before || !one.after || !one.differs(); });
    return requests;
  }

private:
  Loaded m_before;
  Loaded m_after;
  std::optional<Evaluation> m_old;
  std::optional<Evaluation> m_new;
};

void compare_as_tested(const Change& change, Evaluator& evaluator, Diff& diff) {
  const std::optional<Loaded> before = as_tested(*change.before);
  const std::optional<Loaded> after = as_tested(change.after);
  if (!before && !after) return;
  const Readings readings(before.value_or(*change.before), after.value_or(change.after), evaluator);
  constexpr const char* k_under = "With the tests' own sizes and calls";
  diff.views.emplace_back(readings.view(k_under)).is_of_tests = true;
  for (RequestChange& request : readings.changed_requests()) {
    if (request.is_journey) {
      diff.notes.push_back(
          fmt::format("{}, {}. Check that the workload's figures still hold.", k_under, request.why));
    }
    diff.tested_requests.emplace_back(k_under, std::move(request));
  }
}

// A cheap test that is added lowers its journey's mean, which would hide a rise in the other runs.
void compare_fullest_runs(const Change& change, Evaluator& evaluator, Diff& diff) {
  std::map<std::string_view, double> old_runs;
  for (const Journey& journey : diff.base->workload.journeys) old_runs[journey.name] = journey.recorded_runs;
  std::set<std::string_view> retested;
  for (const Journey& journey : change.after.workload.journeys) {
    const double before = old_runs[journey.name];
    if (before == 0 || journey.recorded_runs == 0 || journey.recorded_runs == before) continue;
    retested.insert(journey.name);
    diff.notes.push_back(
        fmt::format("The tests make {} of {}, not {}. That alone may move its mean and its cost.",
                    show_plural(journey.recorded_runs, "run"), journey.name, show_number(before)));
  }
  if (retested.empty()) return;
  const Readings readings(with_fullest_runs(*change.before), with_fullest_runs(change.after), evaluator);
  for (RequestChange& request : readings.changed_requests()) {
    if (request.is_journey && retested.contains(request.name))
      diff.tested_requests.emplace_back("With each call at the most that any run makes of it",
                                        std::move(request));
  }
}

}  // namespace

void compare_tests(const Change& change, Evaluator& evaluator, Diff& diff) {
  compare_as_tested(change, evaluator, diff);
  compare_fullest_runs(change, evaluator, diff);
}

}  // namespace ddbcap
