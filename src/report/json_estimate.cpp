#include <fmt/format.h>

#include <ostream>

#include "analysis/explain.hpp"
#include "input/clock.hpp"
#include "model/random.hpp"
#include "model/version.hpp"
#include "report/json_parts.hpp"

namespace ddbcap {
namespace {

// Stands in the tree for a series' values, which are written one series at a time to bound the memory.
constexpr std::string_view k_values_follow = "\"values\": null";

Json json_of(const ItemProfile& profile) {
  return {{"sizes", json_list(profile.size.points(),
                              [](const auto& point) {
                                return Json{{"bytes", point.value}, {"share", point.share}};
                              })},
          {"attributes", json_list(profile.attributes, [](const Attribute& one) {
             return Json{{"name", one.name}, {"bytes", one.value.value}, {"share", one.presence.value}};
           })}};
}

Json json_of(const Attachments& attachments) {
  Json embedded = object_of({{"samples", Json::object()},
                             {"hottest", Json::object()},
                             {"series", object_for(attachments.series.size())}});
  for (const auto& [key, profile] : attachments.samples) append(embedded["samples"], key, json_of(profile));
  for (const auto& [key, share] : attachments.hottest) append(embedded["hottest"], key, share.value);
  for (const auto& [key, series] : attachments.series) {
    append(embedded["series"], key,
           object_of({{"start", show_date_time(series->start)},
                      {"period_minutes", series->period},
                      {"throttle_events", series->throttle_events},
                      {"notes", series->notes},
                      {"values", nullptr}}));
  }
  return embedded;
}

Json json_of_prices(const Estimate& estimate) {
  const PriceBook& book = estimate.study.prices.book();
  const std::vector<std::string> regions = regions_of(estimate.workload());
  std::set<std::string_view> nodes;
  for (const Line& line : estimate.option(OptionKind::configured)->bill.lines) nodes.insert(line.charge);
  Json used = Json::array();
  std::uint64_t hash = stable_hash("");
  for (const Price& price : book.prices()) {
    if (!std::ranges::binary_search(regions, price.region) ||
        (price.charge.starts_with("dax_") && !nodes.contains(price.charge)))
      continue;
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

Json json_of(const Estimate& estimate, const std::vector<Finding>& findings) {
  const Workload& workload = estimate.workload();
  std::map<std::string_view, Dollars> costs;
  for (const NamedCost& cost : estimate.by_pattern) costs[cost.name] = cost.cost;
  Json patterns = Json::array();
  for (int p = 0; p < std::ssize(workload.patterns); ++p) {
    patterns.push_back(json_of_pattern(estimate, p));
    append(patterns.back(), "cost", costs[workload.patterns[p].name].value);
  }
  Json options = object_for(k_option_kinds.size());
  for (const OptionKind kind : k_option_kinds)
    append(options, name_of(kind),
           estimate.option(kind) ? json_of(*estimate.option(kind), workload) : Json());
  Json tables = Json::array();
  for (std::size_t t = 0; t < workload.tables.size(); ++t) {
    const TableChoice& choice = estimate.choices[t];
    tables.push_back(object_of({{"name", workload.tables[t].name},
                                {"mode", name_of(choice.mode)},
                                {"reason", choice.reason},
                                {"utilization", choice.utilization.value},
                                {"break_even", choice.break_even.value}}));
  }
  return json_start({{"ddbcap_version", version()},
                     {"options", std::move(options)},
                     {"break_even", object_of({{"read", estimate.break_even.read.value},
                                               {"write", estimate.break_even.write.value}})},
                     {"tables", std::move(tables)},
                     {"patterns", std::move(patterns)},
                     {"findings", json_of(findings)},
                     {"one_time", json_of(estimate.one_time)},
                     {"assumptions", json_of_assumptions(estimate.assumptions)},
                     {"prices", json_of_prices(estimate)}});
}

// The workload comes last, and its series last within it.
void write_with_workload(std::ostream& out, Json json, const Loaded& loaded) {
  const Attachments& attachments = *loaded.attachments;
  Json workload = json_of(loaded.document);
  if (!attachments.series.empty() || !attachments.samples.empty() || !attachments.hottest.empty())
    append(workload, "embedded", json_of(attachments));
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

Json json_of(const std::optional<Headroom>& headroom) {
  if (!headroom) return nullptr;
  return {{"multiple", headroom->multiple},     {"target", headroom->target},
          {"region", headroom->region},         {"dimension", name_of(headroom->dimension)},
          {"limit", describe(headroom->limit)}, {"reason", headroom->reason}};
}

Json json_of(const SurgeOutcome::InMode& mode) {
  return {{"throttled_minutes", mode.minutes},
          {"throttled_share", mode.share().value},
          {"reason", mode.reason.empty() ? Json() : Json(mode.reason)}};
}

}  // namespace

void write_json(std::ostream& out, const Loaded& loaded, const Estimate& estimate) {
  write_with_workload(out, json_of(estimate, estimate.findings), loaded);
}

void write_json(std::ostream& out, const Loaded& loaded, const Review& review) {
  const Checklist& checklist = review.checklist;
  Json json = json_of(review.estimate, review.estimate.findings);
  append(json, "verdict", review.go ? "go" : "no-go");
  append(json, "headroom", review.headroom ? Json(review.headroom->multiple) : Json());
  append(json, "first_limit", json_of(review.headroom));
  append(json, "sudden_limit", json_of(review.sudden_headroom));
  append(json, "events", json_list(review.surges, [](const SurgeOutcome& one) {
           return Json{{"name", one.name},
                       {"start_minute", one.start},
                       {"configured", json_of(one.configured)},
                       {"on_demand", json_of(one.on_demand)},
                       {"provisioned", json_of(one.provisioned)}};
         }));
  append(json, "prewarm", json_list(checklist.prewarm, [](const Prewarm& one) {
           return Json{{"target", one.target},
                       {"read", std::llround(one.units.read)},
                       {"write", std::llround(one.units.write)},
                       {"cost", one.cost.value}};
         }));
  append(json, "checklist", json_list(checklist.steps, [](const ChecklistStep& step) {
           return object_of({{"id", step.id},
                             {"when", describe(step.lead)},
                             {"target", step.target},
                             {"required", step.required},
                             {"text", step.text},
                             {"commands", step.commands},
                             {"set", json_of(step.settings)}});
         }));
  append(json, "after_checklist",
         {{"verdict", checklist.leads_to_go ? "go" : "no-go"},
          {"total", checklist.total_after.value},
          {"set", json_of(checklist.settings)}});
  append(json, "partitions", json_list(review.partitions, [](const PartitionCount& one) {
           return object_of({{"target", one.target}, {"at_least", one.partitions}});
         }));
  append(json, "waived", json_of(review.findings.waived));
  append(json, "uncertainty", json_of(review.uncertainty));
  write_with_workload(out, std::move(json), loaded);
}

std::string explain_json(const Estimate& estimate, const std::string& pattern) {
  const Workload& workload = estimate.workload();
  Json patterns = json_list(explain_patterns(estimate.study, pattern), [&](const PatternSteps& figures) {
    Json json = json_of_pattern(estimate, figures.pattern);
    append(json, "steps", figures.metering);
    return json;
  });
  return dumped(json_start({{"patterns", std::move(patterns)},
                            {"configured", json_of(*estimate.option(OptionKind::configured), workload)}}));
}

}  // namespace ddbcap
