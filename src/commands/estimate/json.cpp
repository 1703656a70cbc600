#include "commands/estimate/json.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ostream>
#include <set>

#include "commands/estimate/report.hpp"
#include "commands/shared/journeys.hpp"
#include "commands/shared/json_parts.hpp"
#include "commands/shared/plan_json.hpp"
#include "input/clock.hpp"
#include "load/attachments.hpp"
#include "model/random.hpp"
#include "model/version.hpp"
#include "pricing/choose_book.hpp"

namespace ddbcap {
namespace {

// Stands in the tree for a series' values, which are written one series at a time to bound the memory.
constexpr std::string_view k_values_follow = "\"values\": null";

Json json_of(const ItemProfile& profile) {
  return {{"sizes",
           json_list(profile.size.points(),
                     [](const auto& point) { return Json{{"bytes", point.value}, {"share", point.share}}; })},
          {"attributes", json_list(profile.attributes, [](const Attribute& one) {
             return Json{{"name", one.name}, {"bytes", one.value.value}, {"share", one.presence.value}};
           })}};
}

Json json_of(const Unread& one) {
  return object_of(
      {{"target", one.target}, {"cause", one.cause}, {"remedy", one.remedy}, {"digest", one.digest}});
}

Json json_of(const Attachments& attachments, const std::vector<Unread>& unread) {
  Json embedded = object_of({{"samples", Json::object()},
                             {"hottest", Json::object()},
                             {"peak_scores", attachments.peak_scores},
                             {"series", object_for(attachments.series.size())}});
  if (!unread.empty())
    append(embedded, "unread", json_list(unread, [](const Unread& one) { return json_of(one); }));
  for (const auto& [key, profile] : attachments.samples) append(embedded["samples"], key, json_of(profile));
  for (const auto& [key, share] : attachments.hottest) append(embedded["hottest"], key, share.value);
  for (const auto& [key, series] : attachments.series) {
    append(embedded["series"], key,
           object_of(
               {{"start", show_date_time(series->start)},
                {"period_minutes", series->period},
                {"throttle_events", series->throttle_events},
                {"filled_share", series->filled_share},
                {"is_partial", series->is_partial},
                {"recorded_capacity", series->recorded_capacity ? Json(*series->recorded_capacity) : Json()},
                {"notes", series->notes},
                {"values", nullptr}}));
  }
  return embedded;
}

Json json_of_prices(const Estimate& estimate) {
  const PriceBook& book = estimate.evaluation().prices.book();
  const std::vector<std::string> regions = regions_of(estimate.workload());
  std::set<std::string> nodes;
  for (const Line& line : estimate.option(OptionKind::configured)->bill.lines) nodes.insert(line.item.node);
  Json used = Json::array();
  std::uint64_t hash = stable_hash("");
  for (const Price& price : book.prices()) {
    if (!std::ranges::binary_search(regions, price.region)) continue;
    const std::optional<PriceItem> item = price_item_named(price.charge);
    if (item && item->charge == Charge::dax && !nodes.contains(item->node)) continue;
    used.push_back(object_of({{"region", price.region},
                              {"class", price.table_class ? Json(name_of(*price.table_class)) : Json()},
                              {"charge", price.charge},
                              {"price", price.price.value},
                              {"unit", price.unit},
                              {"date", price.date},
                              {"source", price.source}}));
    hash = stable_hash(fmt::format("{} {} {}", price.region, price.charge, price.price.value), hash);
  }
  return object_of({{"date", estimate.price_date},
                    {"book", book.name()},
                    {"id", fmt::format("{:016x}", hash)},
                    {"used", std::move(used)}});
}

}  // namespace

Json json_of(const Estimate& estimate) {
  const Workload& workload = estimate.workload();
  std::map<std::string_view, Dollars> costs;
  for (const NamedCost& cost : estimate.by_pattern) costs[cost.name] = cost.cost;
  Json patterns = Json::array();
  for (int p = 0; p < std::ssize(workload.patterns); ++p) {
    patterns.push_back(json_of_pattern(estimate.evaluation(), p));
    append(patterns.back(), "cost",
           is_rated(estimate.evaluation(), p) ? Json(costs[workload.patterns[p].name].value) : Json());
  }
  const bool has_month = !has_no_month(estimate.evaluation());
  Json options = object_for(k_option_kinds.size());
  for (const OptionKind kind : k_option_kinds)
    append(options, name_of(kind),
           has_month && estimate.option(kind) ? json_of(*estimate.option(kind)) : Json());
  Json tables = Json::array();
  for (std::size_t t = 0; has_month && t < workload.tables.size(); ++t) {
    const TableChoice& choice = estimate.choices[t];
    tables.push_back(object_of({{"name", workload.tables[t].name},
                                {"mode", name_of(choice.mode)},
                                {"reason", choice.reason},
                                {"utilization", choice.utilization.value},
                                {"break_even", choice.break_even.value}}));
  }
  return json_start(
      {{"ddbcap_version", version()},
       {"has_month", has_month},
       {"options", std::move(options)},
       {"break_even",
        object_of({{"read", estimate.break_even.read.value}, {"write", estimate.break_even.write.value}})},
       {"tables", std::move(tables)},
       {"stages", has_month ? json_of(estimate.stages) : Json::array()},
       {"optimize_total", has_month && estimate.optimized ? Json(estimate.optimized->value) : Json()},
       {"patterns", std::move(patterns)},
       {"journeys", json_of(journey_figures(estimate.evaluation()))},
       {"findings", json_of(estimate.findings)},
       {"one_time", json_of(estimate.one_time)},
       {"assumptions", json_of_assumptions(estimate.assumptions)},
       {"prices", json_of_prices(estimate)}});
}

void write_with_workload(std::ostream& out, Json json, const Loaded& loaded) {
  const Attachments& attachments = *loaded.attachments;
  Json workload = json_of(loaded.document);
  if (!attachments.series.empty() || !attachments.samples.empty() || !attachments.hottest.empty() ||
      !loaded.unread.empty())
    append(workload, "embedded", json_of(attachments, loaded.unread));
  append(json, "workload", std::move(workload));
  const std::string text = dumped(json);
  std::vector<std::size_t> places(attachments.series.size());
  for (std::size_t i = places.size(); i-- > 0;)
    places[i] = text.rfind(k_values_follow, i + 1 < places.size() ? places[i + 1] - 1 : std::string::npos);
  std::size_t written = 0;
  auto place = places.begin();
  for (const auto& entry : attachments.series) {
    out << std::string_view(text).substr(written, *place - written) << R"("values": ")"
        << encode_values(entry.second->values) << '"';
    written = *place++ + k_values_follow.size();
  }
  out << std::string_view(text).substr(written);
}

void write_json(std::ostream& out, const Estimate& estimate) {
  write_with_workload(out, json_of(estimate), *estimate.written->loaded);
}

}  // namespace ddbcap
