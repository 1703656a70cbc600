#include <fmt/format.h>

#include <algorithm>

#include "analysis/estimate.hpp"
#include "input/clock.hpp"
#include "model/text.hpp"

namespace ddbcap {
namespace {

// How often the events and jobs repeat; none for those that come once.
std::set<std::optional<double>> periods_of_surges(const Workload& workload) {
  std::set<std::optional<double>> periods;
  for (const Curve& curve : workload.curves) {
    for (const Event& event : curve.events) periods.insert(event.every);
  }
  for (const Pattern& pattern : workload.patterns) {
    if (pattern.run) periods.insert(pattern.run->every);
  }
  return periods;
}

void add_traffic(const Workload& workload, std::vector<std::string>& all) {
  const Timeline& timeline = workload.timeline;
  std::set<std::optional<double>> periods = periods_of_surges(workload);
  const bool has_single_surges = periods.erase(std::nullopt) > 0;
  if (periods.size() > 1)
    all.emplace_back(
        "Events and jobs with different periods meet only as they do in this timeline. In another month more "
        "may coincide, and need a higher maximum.");
  if (timeline.measured) {
    all.push_back(fmt::format(
        "The timeline is the {} from {}, where measuring began, and regular traffic is scaled to the month.",
        show_plural(timeline.minutes / static_cast<double>(k_minutes_per_day), "day"),
        show_minute(timeline, 0)));
    if (has_single_surges)
      all.emplace_back(
          "Single events and one-time jobs fall on measured days. Move the actions that are scheduled for "
          "them to the real dates.");
  }
  std::vector<std::string> flat;
  std::vector<std::string> guessed;
  for (const Pattern& pattern : workload.patterns) {
    if (!pattern.curve && !pattern.run) flat.push_back(pattern.name);
    if (pattern.guess) guessed.push_back(pattern.name);
  }
  if (!flat.empty())
    all.push_back(fmt::format("Traffic is perfectly flat for {}, which favours provisioned capacity.",
                              show_list(flat)));
  std::vector<std::string> unused = names_of(workload.curves);
  for (const Pattern& pattern : workload.patterns) {
    if (pattern.curve) unused[*pattern.curve].clear();
  }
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

void add_pricing(const Workload& workload, std::vector<std::string>& all) {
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
  if (!workload.commitments.empty())
    all.emplace_back("Owned commitments serve these tables alone, hour by hour, reservations first.");
}

}  // namespace

std::vector<std::string> assumptions_of(const Study& study, const std::string& policies) {
  const Workload& workload = *study.workload;
  const Planning& planning = workload.planning;
  std::vector<std::string> all;
  add_pricing(workload, all);
  add_traffic(workload, all);
  all.push_back(
      fmt::format("Auto scaling lands {} after its alarm, burst holds {}, and an hour bills its {} capacity.",
                  show(k_minute * planning.scaling_delay), show(k_minute * planning.burst),
                  workload.pricing.bill_peak ? "highest" : "mean"));
  all.push_back(
      !policies.empty()
          ? policies
          : fmt::format(
                "Proposed policies aim at no more than {}, and throttle {} even if every surge is {} larger.",
                show_percent(planning.utilization()),
                planning.throttle_tolerance > 0 ? "at most " + show_percent(planning.throttle_tolerance)
                                                : "nothing",
                show_percent(planning.surge_margin)));
  if (std::ranges::any_of(workload.tables, [](const Table& table) { return !table.is_new.has_value(); })) {
    all.emplace_back(
        "A table that is not `new` has served its repeating traffic before, but no single event.");
  }
  std::set<std::string> rest = workload.assumptions;
  for (const TableResult& table : study.tables)
    rest.insert(table.assumptions.begin(), table.assumptions.end());
  all.insert(all.end(), rest.begin(), rest.end());
  return all;
}

}  // namespace ddbcap
