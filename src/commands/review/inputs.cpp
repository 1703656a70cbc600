#include "commands/review/inputs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "commands/review/traffic_inputs.hpp"
#include "commands/shared/sections.hpp"
#include "commands/shared/time_words.hpp"
#include "evaluate/run_units.hpp"
#include "input/clock.hpp"
#include "model/text.hpp"
#include "pricing/choose_book.hpp"

namespace ddbcap {
namespace {

constexpr std::size_t k_patterns_shown = 2 * k_rows_shown;

void add_once(std::vector<std::string>& names, std::string name) {
  if (!holds(names, name)) names.push_back(std::move(name));
}

// As they are written. Where they are too many: the guesses and jobs, and then the dearest.
std::vector<int> patterns_to_show(const Estimate& estimate) {
  const std::vector<Pattern>& patterns = estimate.workload().patterns;
  std::vector<int> places(patterns.size());
  std::ranges::iota(places, 0);
  if (places.size() <= k_patterns_shown) return places;
  std::map<std::string_view, Dollars> costs;
  for (const NamedCost& one : estimate.by_pattern) costs[one.name] = one.cost;
  std::ranges::stable_sort(places, std::greater(), [&](int p) {
    return std::pair(patterns[p].level.guess || patterns[p].level.run, costs[patterns[p].name]);
  });
  places.resize(k_patterns_shown);
  return places;
}

std::string describe_operation(const Pattern& pattern) {
  std::string text = pattern.op;
  if (!pattern.transactional && std::ranges::any_of(pattern.actions, &Action::strong))
    text += ", strongly consistent";
  if (pattern.fan_out != 1) text += ", in " + show_plural(pattern.fan_out, "call");
  if (pattern.retries > 0) text += fmt::format(", tried {} times", show_number(1 + pattern.retries));
  return text;
}

std::vector<std::string> request_row(const Evaluation& evaluation, int place) {
  const Pattern& pattern = evaluation.workload->patterns[place];
  std::vector<std::string> targets;
  std::vector<std::string> items;
  for (const Action& action : pattern.actions) {
    const Table& table = evaluation.workload->tables[action.table];
    add_once(targets, table.target_name(action.target) + table.where(replica_of(pattern, table)));
    if (action.verb == Verb::scan && action.items.empty()) add_once(items, "all");
    for (const ItemCount& one : action.items) {
      items.push_back(fmt::format("{}{} × {}", one.count.points().size() > 1 ? "about " : "",
                                  show_number(one.count.mean()), table.items[one.type].name));
    }
  }
  const ReadWrite<Units> units = units_in_all(evaluation, place);
  std::vector<std::string> taken;
  for (const Dimension d : k_dimensions) {
    if (units[d].value > 0) taken.push_back(fmt::format("{} {}", show_count(units[d].value), name_of(d)));
  }
  if (scans_everything(pattern) && evaluation.demand.contents[pattern.actions.front().table].unknown)
    taken = {"unknown"};
  return {pattern.name, describe_operation(pattern), show_list(targets), show_list(items),
          taken.empty() ? "none" : show_list(taken)};
}

std::string show_guess(const Level& level, double scale) {
  if (!level.guess) return "";
  return fmt::format("{} / {} / {}{}", show_number(level.guess->low.value * scale),
                     show_number(level.rate.value * scale), show_number(level.guess->high.value * scale),
                     level.rate_is_peak ? " at the curve's top" : "");
}

void add_patterns(doc::Document& document, const Estimate& estimate) {
  const Workload& workload = estimate.workload();
  if (workload.patterns.empty()) return;
  doc::Table requests{{{"Pattern"}, {"Operation"}, {"Table or index"}, {"Items"}, {"Units", true}}};
  doc::Table rates{{{workload.journeys.empty() ? "Pattern" : "Journey or pattern"},
                    {"Curve"},
                    {"Requests a second, usual mean", true},
                    {"At the peak, with events", true},
                    {"Guessed: low / likely / high", true}}};
  doc::Table jobs{{{"Job"}, {"Starts"}, {"Takes"}, {"Requests", true}, {"Requests a second", true}}};
  std::map<const Shape*, double> peaks;
  const std::vector<int> shown = patterns_to_show(estimate);
  for (const int place : shown) requests.rows.push_back(request_row(estimate.evaluation(), place));
  std::vector<int> callers(workload.journeys.size());
  std::ranges::iota(callers, static_cast<int>(workload.patterns.size()));
  callers.append_range(shown);
  for (const int place : callers) {
    const Caller& caller = workload.caller(place);
    const std::span<const Stream> streams = streams_from(estimate.evaluation().demand, place);
    const auto stream = std::ranges::find_if(streams, [](const Stream& one) { return one.times > 0; });
    if (!caller.level.is_given || stream == streams.end()) continue;
    const double level = stream->level / stream->times;
    if (const std::optional<Run>& run = caller.level.run) {
      jobs.rows.push_back({caller.name, show_starts(workload.timeline, run->start, run->every, run->any_time),
                           show_span(run->duration), show_count(level),
                           show_number(level / (run->duration * 60))});
      continue;
    }
    const auto [peak, is_new] = peaks.try_emplace(stream->shape);
    if (is_new) peak->second = peak_of(*stream->shape, workload.timeline);
    rates.rows.push_back({caller.name, caller.level.curve ? workload.curves[*caller.level.curve].name : "",
                          show_number(level), show_number(level * peak->second),
                          show_guess(caller.level, workload.traffic_scale)});
  }
  document.add(doc::Heading{"Requests", true});
  document.add(doc::Paragraph{
      "Items and capacity units are those of one request. Units include the table's indexes."});
  for (doc::Table* table : {&requests, &rates, &jobs})
    add_table(document, without_empty_columns(std::move(*table)), "pattern", k_patterns_shown);
  add_left_out(document, workload.patterns.size() - shown.size(), "pattern");
}

std::string show_key(const KeySchema& key) {
  if (key.partition.empty()) return "not given";
  const std::string partition = fmt::to_string(fmt::join(key.partition, " + "));
  return key.sort.empty() ? partition
                          : fmt::format("{}, sorted by {}", partition, fmt::join(key.sort, " + "));
}

const char* show_newness(const Table& table, int target) {
  if (table.target_is_new(target)) return "yes";
  return table.is_new ? "no" : "not stated";
}

std::string show_item_count(const ItemType& item, const Contents::Type& held, double scale) {
  if (item.count) return show_count(*item.count * scale);
  return held.unknown() ? "not given" : "about " + show_count(held.count);
}

void add_tables(doc::Document& document, const Evaluation& evaluation) {
  const Workload& workload = *evaluation.workload;
  doc::Table tables{{{"Table or index"}, {"Key"}, {"New"}, {"Stored", true}}};
  doc::Table items{{{"Item type"}, {"In table"}, {"Size of one"}, {"Count", true}, {"Expires after"}}};
  for (std::size_t t = 0; t < workload.tables.size(); ++t) {
    const Table& table = workload.tables[t];
    const Contents& contents = evaluation.demand.contents[t];
    for (int target = 0; target < table.targets(); ++target) {
      tables.rows.push_back({table.target_name(target), show_key(table.target_key(target)),
                             show_newness(table, target),
                             contents.unknown ? "unknown" : show(contents.targets[target].size)});
    }
    for (std::size_t i = 0; i < table.items.size(); ++i) {
      const ItemType& item = table.items[i];
      items.rows.push_back({item.name, table.name, show_sizes(item.profile.size),
                            show_item_count(item, contents.types[i], workload.storage_scale),
                            item.ttl ? show_span(*item.ttl / k_minute) : ""});
    }
  }
  document.add(doc::Heading{"Tables and items", true});
  add_table(document, std::move(tables), "row");
  add_table(document, without_empty_columns(std::move(items)), "item type");
}

std::string describe_spread(const Spread& spread) {
  std::vector<std::string> parts;
  if (spread.unique) parts.emplace_back("each request has a value of its own");
  if (spread.distinct) {
    const bool is_even = spread.zipf == 0 && !spread.hottest && spread.shares.empty();
    parts.push_back(fmt::format("{} value{} in use{}", show_count(*spread.distinct),
                                *spread.distinct == 1 ? "" : "s",
                                is_even && *spread.distinct > 1 ? ", evenly" : ""));
  }
  if (spread.zipf > 0) parts.push_back("skewed, with a Zipf exponent of " + show_number(spread.zipf));
  if (spread.hottest) parts.push_back("the hottest value takes " + show_percent(*spread.hottest));
  std::vector<std::pair<std::string, Share>> shares(spread.shares.begin(), spread.shares.end());
  std::ranges::stable_sort(shares, std::greater(), [](const auto& one) { return one.second.value; });
  std::vector<std::string> values;
  values.reserve(shares.size());
  for (const auto& [value, share] : shares)
    values.push_back(fmt::format("{} takes {}", value, show_percent(share)));
  if (!values.empty()) parts.push_back(show_list(values));
  if (spread.shards > 1) parts.push_back(fmt::format("each value has {} shards", spread.shards));
  if (spread.rotates) parts.push_back("the hot value changes " + show_every(*spread.rotates / k_minute));
  if (spread.increasing) parts.emplace_back("new values come in order");
  return parts.empty() ? "values come in no order" : fmt::to_string(fmt::join(parts, "; "));
}

void add_spreads(doc::Document& document, const Workload& workload) {
  doc::Table table{{{"Key"}, {"Stated for"}, {"How requests fall on its values"}}};
  const auto add = [&](const Spreads& spreads, const std::string& owner) {
    for (const auto& [key, spread] : spreads) table.rows.push_back({key, owner, describe_spread(spread)});
  };
  for (const Table& one : workload.tables) {
    add(one.spread, one.name);
    for (const ItemType& item : one.items) add(item.spread, fmt::format("{} in {}", item.name, one.name));
  }
  for (const Pattern& pattern : workload.patterns) add(pattern.spread, "the pattern " + pattern.name);
  if (table.rows.empty())
    document.add(doc::Paragraph{"The workload does not say how requests fall on any key."});
  add_table(document, std::move(table), "key");
}

std::string introduce_inputs(const Estimate& estimate) {
  const Workload& workload = estimate.workload();
  std::string text =
      fmt::format("The review holds for these inputs, in {}.", show_list(regions_of(workload)));
  if (workload.traffic_scale != 1)
    text += fmt::format(" All traffic is scaled by {}, which the rates of patterns include.",
                        show_number(workload.traffic_scale));
  if (workload.storage_scale != 1)
    text += fmt::format(" Stored data is {} times what is written.", show_number(workload.storage_scale));
  if (workload.timeline.is_measured()) return text;
  const std::int64_t day = first_day_of(workload.timeline);
  const bool is_given = !estimate.written->loaded->document["planning"]["start"].is_null();
  return text + fmt::format(" Day 1 is {}{} {}{}.", is_given ? "" : "taken to be ",
                            weekday_name(to_civil(day).weekday), show_date(day),
                            is_given ? "" : ", since planning.start is not set");
}

}  // namespace

void add_inputs(doc::Document& document, const Estimate& estimate) {
  document.add(doc::Heading{"What the review rests on"});
  document.add(doc::Paragraph{introduce_inputs(estimate)});
  add_patterns(document, estimate);
  add_tables(document, estimate.evaluation());
  add_spreads(document, estimate.workload());
  add_traffic_inputs(document, estimate.workload());
}

}  // namespace ddbcap
