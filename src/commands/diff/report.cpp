#include "commands/diff/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ranges>

#include "commands/shared/json_parts.hpp"
#include "commands/shared/sections.hpp"
#include "input/csv.hpp"
#include "model/text.hpp"

namespace ddbcap {
namespace {

void add_sums(doc::Document& document, const char* title, const std::map<std::string, Dollars>& sums,
              const Currency& currency) {
  std::vector<std::pair<std::string, Dollars>> sorted(sums.begin(), sums.end());
  std::ranges::stable_sort(sorted, std::greater(),
                           [](const auto& sum) { return std::abs(sum.second.value); });
  doc::Table table{{{title}, {"Change", true}}};
  for (const auto& [name, change] : sorted) table.rows.push_back({name, show_change(change, currency)});
  add_table(document, std::move(table), "row");
}

Json json_of_sums(const std::map<std::string, Dollars>& sums) {
  Json json = object_for(sums.size());
  for (const auto& [name, change] : sums) append(json, name, change.value);
  return json;
}

std::string cost_headline(const Diff& diff) {
  const auto money = [&](Dollars amount) { return show(amount, diff.currency); };
  if (!diff.has_month) return "No rates are given, so only units are known.";
  if (!diff.has_base) return fmt::format("The month costs {}.", money(diff.after));
  const auto is_empty_index = [](const FindingChange& one) {
    return one.state != FindingChange::State::gone && one.finding.id == FindingId::index_empty;
  };
  const bool is_whole = diff.unread.empty() && diff.unpriced.empty() &&
                        std::ranges::none_of(diff.finding_changes, is_empty_index);
  if (diff.causes.empty())
    return fmt::format("No change in {}: {} a month.", is_whole ? "cost" : "what is priced",
                       money(diff.after));
  const std::string share = diff.before >= k_half_cent
                                ? fmt::format("{}{}", diff.change().value >= 0 ? "+" : "-",
                                              show_percent(std::abs(diff.change() / diff.before)))
                                : "from nothing";
  return fmt::format("{} a month ({}): {} to {}.", show_change(diff.change(), diff.currency), share,
                     money(diff.before), money(diff.after));
}

// "1 to 4", "4" where it stays, or a word for the side that lacks it.
template <class Show>
std::string from_to(const RequestChange& request, Show show_side, const char* lacking = "none") {
  const std::string before = request.before ? show_side(*request.before) : "";
  const std::string after = request.after ? show_side(*request.after) : "";
  if (before == after || !request.before || !request.after) return request.after ? after : before;
  return fmt::format("{} to {}", before.empty() ? lacking : before, after.empty() ? lacking : after);
}

void add_requests(doc::Document& document, const Diff& diff) {
  doc::Table table{{{"Request"},
                    {"Read units", true},
                    {"Write units", true},
                    {"Capacity used", true},
                    {"Headroom", true}}};
  for (const RequestChange& request : diff.requests) {
    if (!request.differs()) continue;
    const auto units = [&](Dimension d) {
      const std::string text = from_to(request, [&](const auto& side) { return show_number(side.units[d]); });
      return text == "0" ? "" : text;
    };
    table.rows.push_back(
        {(request.is_journey ? "journey " : "") + request.name + (request.before ? "" : " (new)") +
             (request.after ? "" : " (removed)"),
         units(Dimension::read), units(Dimension::write),
         from_to(request,
                 [](const auto& side) { return side.utilization ? show_percent(*side.utilization) : ""; }),
         from_to(
             request,
             [](const auto& side) {
               return side.headroom ? show_number(round_half_up(*side.headroom, 2)) + "x" : "";
             },
             "no limit")});
  }
  if (table.rows.empty()) return;
  document.add(doc::Heading{"Units of one request"});
  add_table(document, without_empty_columns(std::move(table)), "request", 2 * k_rows_shown);
  doc::List reasons;
  for (const RequestChange& request : diff.requests) {
    if (!diff.has_month && !request.changed_calls.empty()) reasons.entries.push_back({.text = request.why});
  }
  add_list(document, std::move(reasons), "journey", k_rows_shown);
}

Json json_of_side(const RequestChange::Side& side) {
  return object_of({{"read", side.units.read}, {"write", side.units.write}});
}

Json json_of_requests(const Diff& diff, bool had_it, bool has_it) {
  Json list = Json::array();
  for (const RequestChange& request : diff.requests) {
    if (request.before.has_value() != had_it || request.after.has_value() != has_it || !request.differs())
      continue;
    Json json = object_of({{"name", request.name}, {"kind", request.is_journey ? "journey" : "pattern"}}, 5);
    if (had_it) append(json, "before", json_of_side(*request.before));
    if (has_it) append(json, "after", json_of_side(*request.after));
    if (had_it && has_it) {
      const auto both = [&](auto value_of) {
        return object_of({{"before", value_of(*request.before)}, {"after", value_of(*request.after)}});
      };
      append(json, "utilization", both([](const auto& side) {
               return side.utilization ? Json(side.utilization->value) : Json();
             }));
      append(json, "headroom",
             both([](const auto& side) { return side.headroom ? Json(*side.headroom) : Json(); }));
      append(json, "why", request.why);
    }
    list.push_back(std::move(json));
  }
  return list;
}

}  // namespace

std::string diff_headline(const Diff& diff) {
  std::string text = cost_headline(diff);
  const auto changed = std::ranges::count_if(
      diff.requests, [](const RequestChange& one) { return one.before && one.after && one.differs(); });
  if (changed > 0)
    text += fmt::format(" The units of {} changed.", show_plural(static_cast<double>(changed), "request"));
  text += unread_sentence(diff.unread);
  if (!diff.has_month) return text;
  text += unrated_sentence(diff.without_rates);
  if (!diff.without_traffic.empty())
    text += fmt::format(" No traffic is given for {}, so requests there are not priced.",
                        show_list(diff.without_traffic));
  return text;
}

void add_limit_edits(doc::Document& document, const Diff& diff) {
  if (diff.limit_edits.empty()) return;
  document.add(doc::Paragraph{"This change edits a budget or a waiver.", doc::Tone::warning, true});
  doc::List list;
  for (const LimitEdit& edit : diff.limit_edits) list.entries.push_back({.text = edit.text});
  add_list(document, std::move(list), "edit", 2 * k_rows_shown);
}

void add_diff_causes(doc::Document& document, const Diff& diff) {
  if (!diff.causes.empty()) document.add(doc::Heading{"Why"});
  doc::Table table{{{"Change", true}, {"Kind"}, {"Cause"}}};
  for (const Cause& cause : diff.causes)
    table.rows.push_back({show_change(cause.change, diff.currency), name_of(cause.kind), cause.why});
  add_table(document, std::move(table), "cause", 2 * k_rows_shown);
  if (diff.has_base) add_requests(document, diff);
  add_notes(document, "Not priced",
            diff.unpriced | std::views::transform(&UnpricedChange::text) | std::ranges::to<std::vector>());
}

void add_diff_detail(doc::Document& document, const Diff& diff) {
  if (!diff.finding_changes.empty()) document.add(doc::Heading{"Findings that changed"});
  doc::List list;
  for (const FindingChange& change : diff.finding_changes) {
    doc::Entry& entry = list.entries.emplace_back(finding_entry(change.finding));
    entry.label = fmt::format("{} {}", name_of(change.state), entry.label);
    if (change.state == FindingChange::State::gone)
      entry = {"gone", doc::Tone::good,
               fmt::format("{} on {}", name_of(change.finding.id), change.finding.target)};
  }
  add_list(document, std::move(list), "finding", 2 * k_rows_shown);
  add_one_time(document, diff.one_time, diff.currency);
  add_journeys(document, diff.journeys, diff.currency);
  if (diff.causes.size() < 2) return;
  document.add(doc::Heading{"The change, summed"});
  std::map<std::string, Dollars> kinds;
  for (const CauseKind kind : {CauseKind::design, CauseKind::traffic, CauseKind::price}) {
    if (const Dollars change = diff.change_of(kind); change.value != 0) kinds[name_of(kind)] = change;
  }
  add_sums(document, "Kind", kinds, diff.currency);
  add_sums(document, "Table or index", diff.by_target, diff.currency);
  add_sums(document, "Pattern", diff.by_pattern, diff.currency);
}

doc::Document diff_document(const Diff& diff) {
  doc::Document document{diff.name + ": change in DynamoDB cost", "ddbcap:diff " + diff.name};
  add_limit_edits(document, diff);
  const bool is_good =
      diff.unread.empty() && diff.unpriced.empty() && (diff.change().value < 0 || !diff.changed());
  document.add(doc::Paragraph{diff_headline(diff), is_good ? doc::Tone::good : doc::Tone::warning, true});
  add_diff_causes(document, diff);
  document.add(doc::Fold{"Detail"});
  add_diff_detail(document, diff);
  add_notes(document, "Notes", diff.notes);
  document.add(doc::Paragraph{fmt::format("Prices as of {}.", diff.price_date)});
  return document;
}

Json json_of_month(const Diff& diff, Dollars amount) {
  return diff.has_month ? Json(amount.value) : Json();
}

Json json_of(const Diff& diff) {
  std::map<std::string, Dollars> kinds;
  std::map<std::string, Dollars> tables;
  for (const CauseKind kind : {CauseKind::design, CauseKind::traffic, CauseKind::price})
    kinds[name_of(kind)] = diff.change_of(kind);
  for (const auto& [name, cost] : diff.tables) {
    if (std::abs(cost.change().value) > 1e-6) tables[name] = cost.change();
  }
  const auto cause = [](const Cause& one) {
    return object_of({{"kind", name_of(one.kind)},
                      {"subject", one.subject},
                      {"change", one.change.value},
                      {"why", one.why},
                      {"file", one.at.path()},
                      {"line", one.at.line()}});
  };
  const auto finding = [](const FindingChange& one) {
    Json json = json_of(one.finding);
    append(json, "state", name_of(one.state));
    return json;
  };
  return json_start(
      {{"before", json_of_month(diff, diff.before)},
       {"after", json_of_month(diff, diff.after)},
       {"change", json_of_month(diff, diff.change())},
       {"changed", diff.changed()},
       {"limit_edits", json_list(diff.limit_edits, [](const LimitEdit& edit) { return edit.text; })},
       {"requests", json_of_requests(diff, true, true)},
       {"requests_added", json_of_requests(diff, false, true)},
       {"requests_removed", json_of_requests(diff, true, false)},
       {"journeys", json_of(diff.journeys)},
       {"not_priced", json_list(diff.unpriced, [](const UnpricedChange& one) { return one.text; })},
       {"not_read", json_list(diff.unread, [](const Unread& one) { return one.target; })},
       {"causes", json_list(diff.causes, cause)},
       {"by_kind", json_of_sums(kinds)},
       {"by_table", json_of_sums(tables)},
       {"by_target", json_of_sums(diff.by_target)},
       {"by_pattern", json_of_sums(diff.by_pattern)},
       {"findings", json_list(diff.finding_changes, finding)},
       {"one_time", json_of(diff.one_time)},
       {"notes", diff.notes},
       {"price_date", diff.price_date}});
}

std::string to_json(const Diff& diff) {
  return dumped(json_of(diff));
}

std::string to_csv(const Diff& diff) {
  std::string text = "kind,subject,change,why\n";
  for (const Cause& cause : diff.causes)
    text += fmt::format("{},{},{},{}\n", name_of(cause.kind), to_csv_cell(cause.subject),
                        show_exact(cause.change.value), to_csv_cell(cause.why));
  for (const RequestChange& request : diff.requests) {
    if (!request.why.empty())
      text += fmt::format("units,{},0,{}\n", to_csv_cell(request.name), to_csv_cell(request.why));
  }
  return text;
}

}  // namespace ddbcap
