#include <fmt/format.h>

#include <algorithm>

#include "ddbcap/analysis/schedule.hpp"
#include "ddbcap/model/text.hpp"
#include "ddbcap/report/sections.hpp"

namespace ddbcap {
namespace {

struct Priced {
  std::size_t table;
  const Contribution* part;
};

void explain_pattern(doc::Document& document, const Estimate& estimate, int place,
                     const std::vector<Priced>& parts) {
  const Workload& workload = estimate.workload();
  const Pattern& pattern = workload.patterns[place];
  const PatternDemand& demand = estimate.study.demand.patterns[place];
  document.add(doc::Heading{fmt::format("{}: {} ({})", pattern.name, pattern.op, show_place(pattern.at))});
  doc::List steps{.numbered = true};
  for (std::string& step : meter(pattern, workload, estimate.study.demand.contents, true).steps)
    steps.entries.push_back({.text = std::move(step)});
  std::string requests = fmt::format("{} requests a month", show_count(demand.requests_per_month()));
  if (pattern.run && !pattern.run->every)
    requests = show_plural(demand.one_time_requests(), "request") + ", once, outside the month";
  if (!pattern.run) {
    requests = fmt::format(
        "{} a second on average x {} hours{} = {}", show_number(demand.level),
        show_number(workload.timeline.month() / k_hour),
        demand.shape->month_seconds == workload.timeline.month().count() ? "" : ", with its events",
        requests);
  }
  steps.entries.push_back({.text = fmt::format("{}. The peak is {} a second.", requests,
                                               show_number(demand.level * demand.shape->peak))});

  // An item type at a time is how units are counted; a table or index at a time is how they are billed.
  std::map<std::tuple<std::size_t, int, int, Dimension>, Contribution> sums;
  for (const auto& [table, part] : parts) {
    Contribution& sum = sums.try_emplace({table, part->replica, part->target, part->dimension},
                                         Contribution{place, part->replica, part->target, part->dimension})
                            .first->second;
    sum.per_month += part->per_month;
    sum.one_time += part->one_time;
  }
  for (const auto& [key, part] : sums) {
    const Table& table = workload.tables[std::get<0>(key)];
    const TableResult& result = estimate.study.tables[std::get<0>(key)];
    const Replica& site = table.replicas[part.replica];
    const double units = part.per_month + part.one_time;
    const Dollars price = estimate.study.prices.of(
        site.region, site.table_class,
        throughput_charge(Mode::on_demand, part.dimension,
                          table.is_global() && table.capacity_owner(part.target) == 0),
        site.at);
    std::string text = fmt::format(
        "{}{}: {} a request, {} in all, x ${} a million = {} on-demand.", table.target_name(part.target),
        table.is_global() ? " in " + site.region : "",
        show_plural(units / (demand.requests_per_month() + demand.one_time_requests()),
                    fmt::format("{} unit", name_of(part.dimension))),
        show_count(units), show_exact(price.value * 1e6), show(price * units, workload.pricing.currency));
    if (result.configured->mode == Mode::provisioned)
      text += fmt::format(" Its share of the configured capacity is {}.",
                          show(result.cost_of(part, table), workload.pricing.currency));
    steps.entries.push_back({.text = std::move(text)});
  }
  document.add(std::move(steps));
}

void explain_table(doc::Document& document, const Estimate& estimate, std::size_t place) {
  const Workload& workload = estimate.workload();
  const Table& table = workload.tables[place];
  const Contents& contents = estimate.study.demand.contents[place];
  const TableResult& result = estimate.study.tables[place];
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
                             show(stored.size), show_count(stored.count),
                             show((billed - stored.size) / stored.count), show(billed))});
  }
  const auto add_lanes = [&](const ModeResult& mode, const char* kind) {
    for (const LaneResult& lane : mode.lanes) {
      if (!lane.policy) continue;
      const double hours = workload.timeline.month() / k_hour;
      steps.entries.push_back(
          {.text = fmt::format("{} {}s in {}, {} ({}): demand of {} on average and {} at the peak keeps {} "
                               "units on average x {} hours x ${} = {}.",
                               lane.usage.target, name_of(lane.dimension), lane.usage.region, kind,
                               describe(*lane.policy),
                               show_number(lane.units_per_month / workload.timeline.month().count()),
                               show_number(lane.peak), show_number(lane.usage.quantity / hours),
                               show_number(hours), show_exact(estimate.study.prices.of(lane.usage).value),
                               show(lane.cost, workload.pricing.currency))});
    }
  };
  if (result.configured != result.provisioned) add_lanes(*result.configured, "configured");
  add_lanes(*result.provisioned, "proposed");
  document.add(std::move(steps));
}

void explain_bill(doc::Document& document, const Estimate& estimate) {
  const Currency& currency = estimate.workload().pricing.currency;
  const Bill& bill = estimate.option(OptionKind::configured)->bill;
  document.add(doc::Heading{"The configured bill"});
  doc::List lines;
  for (const Line& line : bill.lines) {
    lines.entries.push_back(
        {.text = fmt::format("{}{} in {}: {} {} x ${} = {}", line.charge,
                             line.target.empty() ? "" : " of " + line.target, line.region,
                             show_number(line.quantity), line.unit, show_exact(line.unit_price.value),
                             show(line.cost, currency))});
  }
  document.add(std::move(lines));
  document.add(doc::Paragraph{fmt::format("Total: {} a month.", show(bill.total, currency))});
  add_one_time(document, estimate.one_time, currency);
}

}  // namespace

std::vector<int> patterns_named(const Workload& workload, const std::string& pattern) {
  std::vector<int> places;
  for (int p = 0; p < std::ssize(workload.patterns); ++p) {
    if (pattern.empty() || workload.patterns[p].name == pattern) places.push_back(p);
  }
  if (places.empty() && !pattern.empty())
    throw InputError({}, "the workload has no pattern " + quote(pattern),
                     suggest(pattern, names_of(workload.patterns)));
  return places;
}

doc::Document explain_document(const Estimate& estimate, const std::string& pattern) {
  const Workload& workload = estimate.workload();
  std::vector<std::vector<Priced>> parts(workload.patterns.size());
  for (std::size_t t = 0; t < workload.tables.size(); ++t) {
    for (const Contribution& part : estimate.study.tables[t].contributions) {
      if (part.pattern >= 0) parts[part.pattern].push_back({t, &part});
    }
  }
  doc::Document document{workload.name + ": from bytes to dollars", "ddbcap:explain " + workload.name};
  for (const int place : patterns_named(workload, pattern))
    explain_pattern(document, estimate, place, parts[place]);
  if (!pattern.empty()) return document;
  for (std::size_t t = 0; t < workload.tables.size(); ++t) explain_table(document, estimate, t);
  explain_bill(document, estimate);
  add_assumptions(document, estimate.assumptions, estimate.price_date);
  return document;
}

}  // namespace ddbcap
