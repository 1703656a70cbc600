#include <fmt/format.h>

#include <cmath>

#include "commands/explain/report.hpp"
#include "commands/shared/sections.hpp"
#include "findings/assumptions.hpp"
#include "model/text.hpp"
#include "pricing/choose_book.hpp"

namespace ddbcap {
namespace {

std::string show_requests(const Level& level, const Stream& demand, const Timeline& timeline) {
  const Monthly& requests = demand.requests;
  if (level.run && !level.run->every)
    return show_plural(requests.one_time, "request") + ", once, outside the month";
  std::string text = fmt::format("{} requests a month", show_count(requests.total()));
  if (!level.run) {
    const bool has_events =
        std::abs(requests.total() - demand.level * timeline.month().count()) > 1e-6 * requests.total();
    text = fmt::format("{} a second on average x {} hours{} = {}", show_number(demand.level),
                       show_number(timeline.month_hours()), has_events ? ", with its events" : "", text);
  }
  if (requests.rare > 0)
    text += fmt::format(", of which {} are a month's share of what repeats more rarely",
                        show_count(requests.rare));
  if (requests.later > 0) text += fmt::format(", and {} in later events", show_count(requests.later));
  return text;
}

void explain_pattern(doc::Document& document, const Explanation& explanation, const PatternSteps& figures) {
  const Workload& workload = explanation.workload();
  const Pattern& pattern = workload.patterns[figures.pattern];
  const Demand& demand = explanation.evaluation().demand;
  document.add(doc::Heading{fmt::format("{}: {} ({})", pattern.name, pattern.op, show_place(pattern.at))});
  doc::List steps{.numbered = true};
  for (const std::string& step : figures.metering) steps.entries.push_back({.text = step});
  for (std::size_t i = 0; i < figures.peaks.size(); ++i) {
    const Stream& stream = demand.streams[demand.patterns[figures.pattern].streams[i]];
    const Caller& caller = workload.caller(stream.caller);
    std::string text;
    if (workload.journey_of(stream.caller))
      text = fmt::format("{} calls it {} a run. ", caller.name, show_plural(stream.times, "time"));
    text += caller.level.is_given ? fmt::format("{}. The peak is {} a second.",
                                                show_requests(caller.level, stream, workload.timeline),
                                                show_number(figures.peaks[i].value))
                                  : "No rate is given.";
    steps.entries.push_back({.text = std::move(text)});
  }

  const Currency& currency = workload.pricing.currency;
  for (const PatternSteps::Charge& charge : figures.charges) {
    std::string text =
        fmt::format("{}{}: {} a request, {} in all, x ${} a million = {} on-demand.", charge.target,
                    charge.is_global ? " in " + charge.region : "",
                    show_plural(charge.per_request.value, fmt::format("{} unit", name_of(charge.dimension))),
                    show_count(charge.in_all.value), show_exact(charge.per_million.value),
                    show(charge.on_demand, currency));
    if (charge.of_capacity)
      text +=
          fmt::format(" Its share of the configured capacity is {}.", show(*charge.of_capacity, currency));
    steps.entries.push_back({.text = std::move(text)});
  }
  document.add(std::move(steps));
}

void explain_journey(doc::Document& document, const Evaluation& evaluation, int caller) {
  const Journey& journey = *evaluation.workload->journey_of(caller);
  document.add(doc::Heading{fmt::format("The journey {} ({})", journey.name, show_place(journey.at))});
  doc::List steps;
  for (const Stream& stream : streams_from(evaluation.demand, caller)) {
    const ReadWrite<Units> units = units_in_all(*stream.metered);
    for (const Dimension d : k_dimensions) {
      if (units[d].value == 0) continue;
      steps.entries.push_back({.text = fmt::format("{} x {} at {} = {}", show_number(stream.times),
                                                   stream.request->name, show_number(units[d].value),
                                                   show_plural(units[d].value * stream.times,
                                                               fmt::format("{} unit", name_of(d))))});
    }
  }
  document.add(std::move(steps));
}

void explain_table(doc::Document& document, const Explanation& explanation, std::size_t place) {
  const Workload& workload = explanation.workload();
  const Table& table = workload.tables[place];
  const Contents& contents = explanation.evaluation().demand.contents[place];
  const TableResult& result = explanation.evaluation().tables[place];
  document.add(doc::Heading{fmt::format("Table {} ({})", table.name, show_place(table.at))});
  doc::List steps;
  for (std::size_t i = 0; i < table.items.size(); ++i) {
    const Contents::Type& type = contents.types[i];
    std::string basis = "as given";
    if (type.basis == Contents::Basis::steady_under_ttl)
      basis = fmt::format("the inserts of {} and {} more", show(*table.items[i].ttl),
                          show(workload.planning.ttl_lag));
    if (type.basis == Contents::Basis::starts_empty) basis = "half of a month's inserts, from empty";
    steps.entries.push_back(
        {.text = fmt::format("{} {} items of {}: {}.", show_count(type.count), table.items[i].name,
                             show_sizes(table.items[i].profile.size), basis)});
  }
  for (int target = 0; target < table.targets(); ++target) {
    const Stored& stored = contents.targets[target];
    const Bytes billed = billed_size(table, target, stored);
    if (stored.count <= 0) continue;
    steps.entries.push_back(
        {.text = fmt::format("{} stores {} + {} x {} of overhead = {}.", table.target_name(target),
                             show(stored.size), show_count(stored.count), show(item_overhead(table, target)),
                             show(billed))});
  }
  const auto add_lanes = [&](const ModeResult& mode, const char* kind) {
    for (const LaneResult& lane : mode.lanes) {
      if (lane.policy == nullptr) continue;
      const double hours = workload.timeline.month_hours();
      steps.entries.push_back(
          {.text = fmt::format(
               "{} {}s in {}, {} ({}): demand of {} on average and {} at the peak keeps {} "
               "units on average x {} hours x ${} = {}.",
               lane.usage.target, name_of(lane.dimension), lane.usage.region, kind, describe(*lane.policy),
               show_number(lane.units.total() / workload.timeline.month().count()),
               show_number(lane.peak.ever), show_number(lane.capacity_hours.total() / hours),
               show_number(hours), show_exact(explanation.evaluation().prices.of(lane.usage).value),
               show(lane.cost, workload.pricing.currency))});
    }
  };
  if (result.configured->setup() != explanation.proposed[place]->setup())
    add_lanes(*result.configured, "configured");
  add_lanes(*explanation.proposed[place], "proposed");
  document.add(std::move(steps));
}

void explain_bill(doc::Document& document, const Explanation& explanation) {
  const Currency& currency = explanation.workload().pricing.currency;
  const Bill& bill = explanation.configured.bill;
  document.add(doc::Heading{"The configured bill"});
  doc::List lines;
  for (const Line& line : bill.lines) {
    lines.entries.push_back(
        {.text = fmt::format("{}{} in {}: {} {} x ${} = {}", name_of(line.item),
                             line.target.empty() ? "" : " of " + line.target, line.region,
                             show_number(line.quantity), line.unit, show_exact(line.unit_price.value),
                             show(line.cost, currency))});
  }
  document.add(std::move(lines));
  document.add(doc::Paragraph{fmt::format("Total: {} a month.", show(bill.total, currency))});
  add_one_time(document, explanation.evaluation().one_time(), currency);
}

}  // namespace

doc::Document explain_document(const Explanation& explanation) {
  const Workload& workload = explanation.workload();

  doc::Document document{workload.name + ": from bytes to dollars", "ddbcap:explain " + workload.name};
  for (const PatternSteps& figures : explanation.patterns) explain_pattern(document, explanation, figures);
  const std::vector<std::string> journeys = names_of(explanation.journeys);
  for (auto caller = static_cast<int>(workload.patterns.size()); caller < workload.callers(); ++caller) {
    if (explanation.is_whole || holds(journeys, workload.caller(caller).name))
      explain_journey(document, explanation.evaluation(), caller);
  }
  add_journeys(document, explanation.journeys, workload.pricing.currency);
  if (!explanation.is_whole) return document;
  if (!has_no_month(explanation.evaluation())) {
    for (std::size_t t = 0; t < workload.tables.size(); ++t) explain_table(document, explanation, t);
    explain_bill(document, explanation);
  }
  add_assumptions(document, assumptions_of(explanation.evaluation()),
                  price_date(explanation.evaluation().prices.book(), regions_of(workload)));
  return document;
}

}  // namespace ddbcap
