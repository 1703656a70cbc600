#include "findings/assumptions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "input/clock.hpp"
#include "model/text.hpp"
#include "traffic/coincidence.hpp"

namespace ddbcap {
namespace {

bool has_measured_load(const Workload& workload) {
  return std::ranges::any_of(workload.tables, [](const Table& table) {
    for (int target = 0; target < table.targets(); ++target) {
      if (table.target_measured(target).read || table.target_measured(target).write) return true;
    }
    return false;
  });
}

// Each shape that any table's load has.
std::set<const Shape*> shapes_in(const Evaluation& evaluation) {
  std::set<const Shape*> shapes;
  for (const TableResult& table : evaluation.tables) {
    for (const Load* load : loads_of(table.demand.load)) {
      for (const Load::Term& term : load->terms()) shapes.insert(term.shape);
    }
  }
  return shapes;
}

void assume_surges(const Evaluation& evaluation, std::vector<std::string>& all) {
  const Timeline& timeline = evaluation.workload->timeline;
  std::set<double> periods;
  std::set<std::string> rare;
  std::set<std::string> too_long;
  std::set<std::string> untimed;
  bool has_single = false;
  for (const Shape* shape : shapes_in(evaluation)) {
    for (const Surge& surge : shape->surges()) {
      if (surge.every) periods.insert(*surge.every);
      if (surge.is_rare()) rare.insert(surge.name);
      if (surge.kind != Surge::Kind::rise && surge.ramp + surge.duration > limit::k_timeline_minutes)
        too_long.insert(surge.name);
      if (surge.any_time) untimed.insert(surge.name);
      has_single |= !surge.every && !surge.any_time;
    }
  }
  if (!rare.empty() && timeline.purpose == Purpose::estimate) {
    all.push_back(fmt::format("A month pays its share of what repeats less often than monthly: {}.",
                              show_list({rare.begin(), rare.end()})));
  }
  const std::vector<std::string> late = repeating_after(*evaluation.workload, timeline.month_at(0));
  if (!late.empty() && timeline.purpose == Purpose::estimate) {
    all.push_back(
        fmt::format("What first runs after this month is priced as if it ran already: {}. Its first run is "
                    "checked as a surge that the table has not served, and nothing is reserved for it.",
                    show_list(late)));
  }
  if (!untimed.empty()) {
    all.push_back(
        fmt::format("What may come at any time is priced from noon on day 2, and checked one at a time at "
                    "the usual peak, at the "
                    "trough and through their days: {}.",
                    show_list({untimed.begin(), untimed.end()})));
  }
  if (periods.size() > 1) {
    all.push_back(
        fmt::format("Events and jobs that repeat are checked together where they meet worst on one table, "
                    "within {} years.",
                    k_years_ahead));
  }
  if (!too_long.empty()) {
    all.push_back(fmt::format("Only the first {} days of {} are simulated and priced.",
                              limit::k_timeline_minutes / k_minutes_per_day,
                              show_list({too_long.begin(), too_long.end()})));
  }
  if (has_single && timeline.is_measured()) {
    all.emplace_back(
        "Single events and one-time jobs count their days from the first measured day, unless they give a "
        "date.");
  }
  const bool grows =
      std::ranges::any_of(evaluation.workload->curves, [](const Curve& curve) { return curve.growth > 1; });
  if (grows && timeline.purpose == Purpose::estimate)
    all.emplace_back(
        "Growth is left out, also from later events. `ddbcap forecast` shows when it reaches a limit.");
}

void assume_traffic(const Workload& workload, std::vector<std::string>& all) {
  const Timeline& timeline = workload.timeline;
  if (timeline.is_measured()) {
    all.push_back(
        fmt::format("What was measured, {} from {}, stands for the usual month.",
                    show_plural(timeline.measured_minutes / static_cast<double>(k_minutes_per_day), "day"),
                    show_instant(timeline, timeline.start)));
  }
  const Curve* usual = workload.default_curve();
  if (usual != nullptr && has_measured_load(workload) && (!usual->events.empty() || !usual->points.empty())) {
    all.emplace_back(level_at(usual->points, static_cast<double>(timeline.start)) > 0
                         ? "The events and points of the `default` curve come on top of measured load too."
                         : "The events of the `default` curve come on top of measured load too. Its points "
                           "start from zero, and do not.");
  }
  std::vector<std::string> flat;
  std::vector<std::string> guessed;
  std::vector<std::string> unused = names_of(workload.curves);
  for (int place = 0; place < workload.callers(); ++place) {
    const Caller& caller = workload.caller(place);
    if (caller.level.is_given && !caller.level.curve && !caller.level.run) flat.push_back(caller.name);
    if (caller.level.guess) guessed.push_back(caller.name);
    if (caller.level.curve) unused[*caller.level.curve].clear();
  }
  if (!flat.empty())
    all.push_back(fmt::format("Traffic is perfectly flat for {}, which favours provisioned capacity.",
                              show_list(flat)));
  if (has_measured_load(workload)) std::erase(unused, "default");
  std::erase(unused, "");
  if (!unused.empty())
    all.push_back(fmt::format("No pattern follows the curve {}, so it shapes nothing.", show_list(unused)));
  if (!guessed.empty())
    all.push_back(fmt::format("Rates that are guesses ({}) take their likely value.", show_list(guessed)));
  if (workload.traffic_scale != 1)
    all.push_back(fmt::format("All traffic is multiplied by {}.", show_number(workload.traffic_scale)));
  if (workload.storage_scale != 1)
    all.push_back(
        fmt::format("All stored counts are multiplied by {}.", show_number(workload.storage_scale)));
  all.emplace_back("Traffic is even within each minute; shorter spikes are not seen.");
}

void assume_test_data(const Workload& workload, std::vector<std::string>& all) {
  std::vector<std::string> types;
  for (const Table& table : workload.tables) {
    for (const ItemType& item : table.items) {
      if (item.is_as_recorded)
        types.push_back(fmt::format("{} in {} ({})", item.name, table.name,
                                    show(Bytes{std::round(item.profile.size.mean())})));
    }
  }
  std::vector<std::string> ranges;
  bool has_cases = false;
  for (const Pattern& pattern : workload.patterns) {
    const Action& action = pattern.actions.front();
    has_cases |= !pattern.cases.empty();
    if (!pattern.cases.empty() && (action.verb == Verb::query || action.verb == Verb::scan))
      ranges.push_back(fmt::format("{} ({})", pattern.name, show_number(action.mean_items())));
  }
  constexpr std::size_t k_listed = 12;
  if (!types.empty())
    all.push_back(
        fmt::format("Item sizes rest on test data for {}. Give a type its real `size` to replace that.",
                    show_list(types, k_listed)));
  if (!ranges.empty())
    all.push_back(
        fmt::format("The number of items read rests on test data for {}. Give a pattern its real `items` to "
                    "replace that.",
                    show_list(ranges, k_listed)));
  if (has_cases)
    all.emplace_back(
        "The calls in each recorded journey, how often they miss or fail a condition, and the share of items "
        "in a sparse index rest on test data.");
}

void assume_pricing(const Workload& workload, std::vector<std::string>& all) {
  const PricingSettings& pricing = workload.pricing;
  all.push_back(fmt::format(
      "A month has {} hours. {} {} Taxes and data transfer are left out.",
      show_number(workload.timeline.month_hours()),
      pricing.free_tier ? "The free tier is taken off." : "No free tier.",
      pricing.discount > 0 ? "Every price is " + show_percent(pricing.discount) + " off." : "No discount."));
  for (const auto& [charge, own] : pricing.overrides)
    all.push_back(fmt::format("The price of {} is set to ${}.", charge, show_exact(own.price.value)));
  if (pricing.currency.code != "USD")
    all.push_back(
        fmt::format("A dollar is {} {}.", show_exact(pricing.currency.per_usd), pricing.currency.code));
  if (!workload.owned().empty())
    all.emplace_back("Owned commitments serve these tables alone, hour by hour, reservations first.");
}

void assume_alarms(const Evaluation& evaluation, std::vector<std::string>& all) {
  const Workload& workload = *evaluation.workload;
  const Dollars price =
      evaluation.prices.of(workload.region, TableClass::standard, {Charge::autoscaling_alarms}, workload.at);
  all.push_back(fmt::format(
      "Auto scaling makes four CloudWatch alarms for reads and four for writes, at {} a month each{}.",
      show(price, workload.pricing.currency),
      workload.pricing.free_tier ? ". The account's ten free alarms are taken to be unused" : ""));
}

}  // namespace

std::vector<std::string> assumptions_of(const Evaluation& evaluation) {
  const Workload& workload = *evaluation.workload;
  const Planning& planning = workload.planning;
  std::vector<std::string> all;
  assume_test_data(workload, all);
  assume_pricing(workload, all);
  assume_traffic(workload, all);
  assume_surges(evaluation, all);
  all.push_back(
      fmt::format("Auto scaling lands {} after its alarm, burst holds {}, and an hour bills its {} capacity.",
                  show(k_minute * planning.scaling_delay), show(k_minute * planning.burst),
                  workload.pricing.bill_peak ? "highest" : "mean"));
  all.push_back(fmt::format(
      "Proposed policies aim at no more than {}, and throttle {} even if every surge is {} larger or a guess "
      "is at "
      "its high. The minimum is near the mean load or above, and the maximum about five times the peak.",
      show_percent(planning.utilization()),
      planning.throttle_tolerance > 0 ? "at most " + show_percent(planning.throttle_tolerance) : "nothing",
      show_percent(planning.surge_margin)));
  assume_alarms(evaluation, all);
  if (std::ranges::any_of(workload.tables, [](const Table& table) { return !table.is_new.has_value(); }))
    all.emplace_back("A table that is not `new` has served its usual month before, and nothing else.");
  std::set<std::string> rest = workload.assumptions;
  for (const Unread& one : workload.unread)
    rest.insert(fmt::format("{} is not read, and is in no figure.", one.target));
  for (int place = 0; place < std::ssize(workload.tables); ++place)
    add_table_assumptions(evaluation, place, rest);
  all.insert(all.end(), rest.begin(), rest.end());
  return all;
}

}  // namespace ddbcap
