#include "commands/calibrate/calibrate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "commands/calibrate/against_bill.hpp"
#include "commands/calibrate/patterns.hpp"
#include "commands/calibrate/recorded.hpp"
#include "evaluate/evaluator.hpp"
#include "formats/observed.hpp"
#include "load/as_tested.hpp"
#include "load/document.hpp"
#include "load/load.hpp"
#include "model/text.hpp"

namespace ddbcap {
namespace {

struct TargetSeries {
  ReadWrite<std::optional<Measurement>> consumed;
  ReadWrite<std::optional<Measurement>> provisioned;
  ReadWrite<bool> throttled;
};

using Place = std::pair<int, int>;  // table and target

std::optional<Place> place_of(const RawSeries& series, const Workload& workload, const std::string& given) {
  std::string table = series.table.name;
  std::string index = series.index;
  if (table.empty()) {
    table = table_in(given);
    if (index.empty() && table.size() < given.size()) index = given.substr(table.size() + 1);
  }
  if (table.empty() && workload.tables.size() > 1) {
    throw InputError(series.at, quote(series.label) + " does not say which table it belongs to",
                     "add --target TABLE or --target TABLE/INDEX");
  }
  const std::optional<int> place =
      table.empty() ? 0 : find_table(workload, {series.table.account, series.table.region, table});
  if (!place) return std::nullopt;
  const auto found = workload.tables.begin() + *place;
  const auto gsi = std::ranges::find(found->indexes, index, &Index::name);
  if (!index.empty() && (gsi == found->indexes.end() || gsi->type != IndexType::global)) return std::nullopt;
  return Place(found - workload.tables.begin(), index.empty() ? 0 : gsi - found->indexes.begin() + 1);
}

// What the workload usually asks of a table or GSI at home, in the minutes that were observed.
Series usual_load(const Evaluation& evaluation, Place place, Dimension d, const Window& window) {
  const Selection usual{.depth = Depth::usual,
                        .usual_at = static_cast<double>(evaluation.workload->timeline.start)};
  return evaluation.tables[place.first].demand.load[0][place.second].load[d].on(window, usual);
}

void explain_target(Calibration::Row& row, const Evaluation& evaluation, Place place, Dimension d) {
  const Workload& workload = *evaluation.workload;
  const Table& table = workload.tables[place.first];
  std::map<int, double> units;
  double all = 0;
  for (const Contribution& part : evaluation.tables[place.first].demand.contributions) {
    if (part.replica != 0 || part.dimension != d || table.capacity_owner(part.target) != place.second)
      continue;
    all += part.units.total();
    if (part.caller >= 0 && !workload.caller(part.caller).level.run) units[part.caller] += part.units.total();
  }
  if (units.empty() || row.predicted <= 0) {
    row.cause = fmt::format("No pattern with a rate {}s it.", name_of(d));
    row.fix = fmt::format("Add the missing patterns, or give the file as measured.{}.", name_of(d));
    return;
  }
  if (row.observed <= 0) {
    row.cause = "Nothing was consumed while it was measured.";
    row.fix = "Check that the metrics are this table's, or remove its patterns";
    return;
  }
  const double ratio = row.observed / row.predicted;
  const auto [largest, its_units] =
      *std::ranges::max_element(units, {}, &std::pair<const int, double>::second);
  const Caller& caller = workload.caller(largest);
  const Pattern& pattern = *streams_from(evaluation.demand, largest).front().request;
  row.cause = ratio > 1 ? "Rates or item sizes are higher than written, or a pattern is missing."
                        : "Rates or item sizes are lower than written.";
  if (std::abs(ratio - 2) < 0.1 && d == Dimension::read && !pattern.actions[0].strong)
    row.cause = "Twice the prediction: the reads may be strongly consistent.";
  if (std::abs(ratio - 2) < 0.1 && d == Dimension::write) {
    row.cause = place.second > 0
                    ? "Twice the prediction: the writes may change the index's key."
                    : "Twice the prediction: items may be over a 1 KB step, or written in transactions.";
  }
  const double own_factor = 1 + (ratio - 1) * all / its_units;
  row.fix = fmt::format("Multiply its patterns' rates by {}", show_number(ratio));
  if (own_factor > 0) {
    const Edit edit{{keys_of_caller(workload, largest).front(), caller.name,
                     caller.level.rate_is_peak ? "peak_rate" : "rate"},
                    Node::scalar(show_exact(round_half_up(caller.level.rate.value * own_factor, 3)) + "/s")};
    row.fix += ", or --set " + shell_word(to_setting(edit));
  }
}

// The configured policies, run on the traffic that was observed. Reads and writes share a quota of decreases.
ReadWrite<CapacityHistory> simulate_observed(const Evaluation& evaluation, Place place,
                                             const TargetSeries& observed, const Window& window) {
  const Workload& workload = *evaluation.workload;
  const ReadWrite<Policy>& policies =
      evaluation.tables[place.first].configured->setup().replicas[0][place.second];
  const auto trace = [&](Dimension d) {
    return Trace(observed.consumed[d] ? lay_on_window(*observed.consumed[d], window)
                                      : usual_load(evaluation, place, d, window));
  };
  const auto bounds_in_window = [&](const Policy& policy) {
    return bounds_of(policy, Schedule(policy, workload.timeline).real_firings(window));
  };
  const ReadWrite<Trace> traces{trace(Dimension::read), trace(Dimension::write)};
  const ReadWrite<std::vector<Bounds>> bounds{bounds_in_window(policies.read),
                                              bounds_in_window(policies.write)};
  ReadWrite<CapacityHistory> histories;
  const std::array inputs{ScalerInput{&traces.read, &policies.read, bounds.read, &histories.read},
                          ScalerInput{&traces.write, &policies.write, bounds.write, &histories.write}};
  simulate(inputs, window, 0, workload.planning);
  return histories;
}

void compare_provisioned(const Evaluation& evaluation, Place place, const TargetSeries& observed,
                         Calibration& result) {
  const Workload& workload = *evaluation.workload;
  const Table& table = workload.tables[place.first];
  const ModeResult& configured = *evaluation.tables[place.first].configured;
  for (const Dimension d : k_dimensions) {
    if (!observed.provisioned[d]) continue;
    const Measurement& recorded = *observed.provisioned[d];
    const std::string name = table.target_name(place.second);
    if (configured.mode() == Mode::on_demand) {
      result.notes.push_back(
          fmt::format("Provisioned {} capacity was recorded for {}, which the workload has on-demand.",
                      name_of(d), name));
      continue;
    }
    const ReadWrite<CapacityHistory> histories =
        simulate_observed(evaluation, place, observed, {recorded.start, recorded.minutes()});
    Calibration::Row row{name,
                         name,
                         d,
                         histories[d].billed_mean(false),
                         mean_of(recorded.values, static_cast<int>(recorded.values.size())),
                         static_cast<double>(recorded.minutes())};
    if (!row.matches()) {
      row.cause = "The real minimum, target or schedule differs, or spikes within a period drove capacity.";
      row.fix = fmt::format("The recorded capacity runs from {} to {}",
                            show_number(std::ranges::min(recorded.values)),
                            show_number(std::ranges::max(recorded.values)));
      const std::optional<Share> target = configured.lane(0, place.second, d).policy->target;
      if (target && row.observed > 0)
        row.fix += fmt::format("; a target near {} would match its mean",
                               show_percent(*target * row.predicted / row.observed));
    }
    result.provisioned.push_back(std::move(row));
  }
}

void add_series(RawSeries series, const Workload& workload, const SeriesOptions& options,
                const std::string& target, std::map<Place, TargetSeries>& observed, Calibration& result) {
  const std::optional<Place> place = place_of(series, workload, target);
  if (!place || !series.dimension) {
    result.notes.push_back(fmt::format(
        "{} is left out: {}.", quote(series.label),
        place ? "it does not say whether it is reads or writes" : "the workload has no such table or GSI"));
    return;
  }
  if (series.metric == Metric::utilization) return;
  TargetSeries& entry = observed[*place];
  if (series.metric == Metric::throttle_events) {
    entry.throttled[*series.dimension] |=
        std::ranges::any_of(series.points, [](const RawSeries::Point& point) { return point.value > 0; });
  } else if ((series.metric == Metric::provisioned ? entry.provisioned : entry.consumed)[*series.dimension]) {
    result.notes.push_back(quote(series.label) + " is left out: an earlier series measures the same.");
  } else if (!series.points.empty()) {
    if (series.metric == Metric::provisioned) series.values = SeriesValues::per_second;
    SeriesOptions own = options;
    own.may_be_short = true;
    if (series.metric == Metric::provisioned) own.values.reset();
    const Measurement& kept =
        (series.metric == Metric::provisioned ? entry.provisioned : entry.consumed)[*series.dimension]
            .emplace(to_measurement(series, own));
    for (const std::string& note :
         series.metric == Metric::provisioned ? std::vector<std::string>{} : kept.notes)
      result.notes.push_back(series.label + ": " + note);
  }
}

}  // namespace

std::optional<double> Calibration::Row::error() const {
  return observed > 0 ? std::optional(predicted / observed - 1) : std::nullopt;
}

bool Calibration::Row::matches() const {
  return std::abs(predicted - observed) <= k_close * observed;
}

bool Calibration::has_drifted() const {
  const auto has_row_off = [](const std::vector<Row>* rows) {
    return !std::ranges::all_of(*rows, &Row::matches);
  };
  return !never_seen.empty() || !unknown.empty() || !std::ranges::all_of(bill, &BillRow::matches) ||
         std::ranges::any_of(std::array{&targets, &patterns, &journeys, &provisioned}, has_row_off);
}

Calibration calibrate(const Loaded& loaded, const PriceBook& book, const std::vector<SourcePtr>& files,
                      const std::optional<Billed>& billed, const std::optional<Workload>& recorded,
                      const SeriesOptions& options, const std::string& target) {
  const Workload& workload = loaded.workload;
  const Evaluation evaluation = Evaluator(book).evaluate(workload);
  Calibration result{workload.name};
  Observed read;
  std::map<Place, TargetSeries> observed;
  for (const SourcePtr& file : files) {
    observe(accept_as(Role::calibration, file), {.series = options}, read);
    for (RawSeries& series : std::exchange(read.series, {}))
      add_series(std::move(series), workload, options, target, observed, result);
  }
  std::set<int> seen;
  calibrate_patterns(evaluation, read.requests, seen, result);
  if (recorded) {
    // That production is larger than the tests, where the workload says so, is no drift.
    const Loaded tested = at_size_of_tests(loaded);
    calibrate_recorded(Evaluator(book).evaluate(tested.workload), Evaluator(book).evaluate(*recorded), seen,
                       result);
  }
  for (int caller = 0; caller < workload.callers(); ++caller) {
    // A log of results names only patterns.
    const bool could_be_seen = recorded || (!read.requests.empty() && workload.journey_of(caller) == nullptr);
    if (could_be_seen && !seen.contains(caller)) result.never_seen.push_back(workload.caller(caller).name);
  }
  for (const auto& [place, entry] : observed) {
    const Table& table = workload.tables[place.first];
    const std::string name = table.target_name(place.second);
    for (const Dimension d : k_dimensions) {
      if (!entry.consumed[d]) continue;
      const Measurement& series = *entry.consumed[d];
      const Series modelled = usual_load(evaluation, place, d, {series.start, series.minutes()});
      Calibration::Row row{name,
                           name,
                           d,
                           mean_of(modelled, series.minutes()),
                           mean_of(series.values, static_cast<int>(series.values.size())),
                           static_cast<double>(series.minutes())};
      if (!row.matches()) explain_target(row, evaluation, place, d);
      result.targets.push_back(std::move(row));
      if (entry.throttled[d])
        result.notes.push_back(
            fmt::format("{} throttled {}s, so the observed units understate demand.", name, name_of(d)));
      if (table.target_measured(place.second)[d])
        result.notes.push_back(fmt::format(
            "The prediction for {} {}s includes the workload's own `measured` load.", name, name_of(d)));
    }
    compare_provisioned(evaluation, place, entry, result);
  }
  if (billed) {
    compare_bill(evaluation, *billed, result);
    RecordedCapacity capacity;
    for (const auto& [place, entry] : observed) capacity[place] = entry.provisioned;
    result.capacity_billing = tell_capacity_billing(workload, *billed, capacity);
  }
  if (result.bill.empty() && result.targets.empty() && result.patterns.empty() && result.journeys.empty() &&
      result.unknown.empty() && result.provisioned.empty()) {
    throw InputError({},
                     "the files hold nothing to set beside this workload" +
                         (result.notes.empty() ? "" : ". " + result.notes.front()),
                     "give consumed read or write units of its tables (name a CSV's columns read and write), "
                     "or ReturnConsumedCapacity results");
  }
  return result;
}

}  // namespace ddbcap
