#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "input/clock.hpp"
#include "load/reader.hpp"
#include "model/text.hpp"
#include "model/version.hpp"

namespace ddbcap {
namespace {

Currency read_currency(const Node& node, const Reading& reading) {
  Fields fields = reading.fields(node, "currency");
  fields.require("code", "JPY");
  fields.require("per_usd", "150");
  Currency currency{absl::AsciiStrToUpper(fields.read("code", parse_text).value_or("USD")),
                    fields.read("per_usd", parse_factor).value_or(1)};
  if (currency.code.size() != 3 || !std::ranges::all_of(currency.code, absl::ascii_isupper)) {
    fields.error("code", "a currency's code is three letters", "write it like JPY");
  }
  if (currency.per_usd <= 0)
    fields.error("per_usd", "the rate must be above zero", "give how many make a dollar");
  return currency;
}

// Returns the month's length in hours.
double read_pricing(const Node& node, const Reading& reading) {
  PricingSettings& pricing = reading.workload.pricing;
  Fields fields = reading.fields(node, "pricing");
  pricing.free_tier = fields.read("free_tier", parse_flag).value_or(false);
  pricing.discount = fields.read("discount", parse_share).value_or(Share());
  pricing.book = fields.read("book", parse_text).value_or("");
  pricing.book_at = node["book"].at;
  pricing.bill_peak = fields.word("capacity_billing") == "peak";
  for (const Node& entry : fields.entries("overrides")) {
    reading.diagnostics.attempt([&] { pricing.overrides[entry.key] = {parse_dollars(entry), entry.key_at}; });
  }
  if (const Node* currency = fields.get("currency")) pricing.currency = read_currency(*currency, reading);
  const double hours = fields.read("hours_per_month", parse_count).value_or(k_default_hours_per_month);
  if (hours >= 24 && hours <= 31 * 24) return hours;
  fields.error("hours_per_month", "the month may have from 24 to 744 hours", "write 730, the mean");
  return k_default_hours_per_month;
}

int parse_whole_minutes(const Node& node) {
  const double minutes = parse_duration(node) / k_minute;
  if (minutes != std::floor(minutes) || minutes > k_minutes_per_day) {
    throw InputError(node.at, "the model steps by whole minutes, up to a day", "write it like 2m");
  }
  return static_cast<int>(minutes);
}

// Returns the day on which the month starts, where it is given.
std::optional<std::int64_t> read_planning(const Node& node, const Reading& reading) {
  Planning& planning = reading.workload.planning;
  Fields fields = reading.fields(node, "planning");
  planning.target_utilization = fields.read("target_utilization", parse_target);
  planning.surge_margin = fields.read("surge_margin", parse_ratio).value_or(planning.surge_margin);
  planning.throttle_tolerance =
      fields.read("throttle_tolerance", parse_share).value_or(planning.throttle_tolerance);
  planning.throttle_risk = fields.read("throttle_risk", parse_share).value_or(planning.throttle_risk);
  planning.ttl_lag = fields.read("ttl_lag", parse_duration).value_or(planning.ttl_lag);
  planning.scaling_delay = fields.read("scaling_delay", parse_whole_minutes).value_or(planning.scaling_delay);
  planning.split_time = fields.read("split_time", parse_whole_minutes).value_or(planning.split_time);
  planning.transaction_time =
      fields.read("transaction_time", parse_period).value_or(planning.transaction_time);
  if (const auto burst = fields.read("burst", parse_duration)) planning.burst = *burst / k_minute;
  Fields quotas = reading.fields(node["quotas"], "quotas");
  for (const Dimension d : k_dimensions) {
    if (const auto quota = quotas.read(fmt::format("table_{}", name_of(d)), WholeNumber{1}))
      planning.table_quota[d] = *quota;
    if (const auto quota = quotas.read(fmt::format("account_{}", name_of(d)), WholeNumber{1}))
      planning.account_quota[d] = *quota;
  }
  return fields.read("start", parse_date_time);
}

void read_reservation(const Node& node, const Reading& reading) {
  Fields fields = reading.fields(node, "reservation");
  const std::string region = fields.read("region", parse_region).value_or(reading.workload.region);
  const Duration year = 12 * k_default_hours_per_month * k_hour;
  const double years = fields.read("term", parse_duration).value_or(year) / year;
  if (years != 1 && years != 3)
    return fields.error("term", "a reservation runs for one year or three", "write 1y or 3y");
  if (!fields.has("read")) fields.require("write", "100");
  const std::optional<std::int64_t> until = fields.read("until", parse_date_time);
  for (const Dimension d : k_dimensions) {
    const double units = fields.read(name_of(d), WholeNumber{}).value_or(0);
    if (std::fmod(units, service::k_reservation_block) != 0) {
      fields.error(name_of(d), "reserved capacity comes in blocks of 100 units", "write a multiple of 100");
    }
    if (units > 0)
      reading.workload.commitments.reserved.push_back({region, static_cast<int>(years), d, units, until});
  }
}

void read_commitments(const Node& node, const Reading& reading) {
  Fields fields = reading.fields(node, "commitments");
  for (const Node& entry : fields.list("reserved")) read_reservation(entry, reading);
  if (const Node* plan = fields.get("savings_plan")) {
    Fields terms = reading.fields(*plan, "savings_plan");
    terms.require("per_hour", "2.5");
    reading.workload.commitments.savings_plan_per_hour =
        terms.read("per_hour", parse_dollars).value_or(Dollars{});
    reading.workload.commitments.savings_plan_until = terms.read("until", parse_date_time);
  }
}

void refuse_past(std::span<const Node> entries, std::size_t most, const char* what) {
  if (entries.size() <= most) return;
  throw InputError(entries[most].key_at,
                   fmt::format("more than the limit of {} {}", show_number(static_cast<double>(most)), what),
                   "split the workload");
}

void check_waiver_targets(const Workload& workload, Diagnostics& diagnostics) {
  for (const Table& table : workload.tables) {
    for (const Waiver& waiver : table.budget.waivers) {
      if (waiver.target == table.name || waiver.target.empty() || waiver.target.starts_with(table.name + "/"))
        continue;
      diagnostics.add(waiver.at, "a table's waiver covers that table alone",
                      "move it to the top-level budget");
    }
  }
}

}  // namespace

std::shared_ptr<const Measurement> Reading::series(const std::string& owner, const Node* request) const {
  if (!request) return nullptr;
  const auto found = attachments.series.find(attachment_key(owner, *request));
  if (found == attachments.series.end()) return nullptr;  // its error is already reported
  const std::string& file = request->is_map() ? (*request)["file"].text : request->text;
  for (const std::string& note : found->second->notes) assume(fmt::format("{}: {}", file, note));
  return found->second;
}

void set_fail_on(Budget& budget, std::string_view word) {
  budget.never_fails_on_findings = word == "never";
  for (const Severity severity : {Severity::note, Severity::warning, Severity::error}) {
    if (word == name_of(severity)) budget.fail_on = severity;
  }
}

Budget read_budget(const Node& node, const Reading& reading) {
  Fields fields = reading.fields(node, "budget");
  Budget budget{fields.read("monthly", parse_dollars), fields.read("increase", parse_ratio),
                fields.read("increase_amount", parse_dollars), fields.read("unit_increase", parse_ratio)};
  budget.at = fields.at();
  if (const auto word = fields.word("fail_on")) set_fail_on(budget, *word);
  for (const Node& entry : fields.list("waivers")) {
    Fields waiver = reading.fields(entry, "waiver");
    waiver.require("finding", "hot-key");
    waiver.require("reason", "why this is accepted");
    budget.waivers.push_back(
        {waiver.read("finding", parse_text).value_or(""), waiver.read("target", parse_text).value_or(""),
         waiver.read("reason", parse_text).value_or(""), waiver.read("until", parse_date_time), entry.at});
  }
  return budget;
}

FixedTimeline read_workload(const Node& document, Reading reading,
                            const std::optional<FixedTimeline>& timeline) {
  Workload& workload = reading.workload;
  Fields fields = reading.fields(document, "workload");
  if (const int version = fields.read("version", WholeNumber{1}).value_or(1); version > k_workload_version) {
    throw InputError(document["version"].at,
                     fmt::format("format version {} is newer than this ddbcap reads", version),
                     "upgrade ddbcap");
  }
  workload.name = fields.read("name", parse_text).value_or("");
  workload.region = fields.read("region", parse_region).value_or(k_default_region);
  workload.at = fields.has("region") ? document["region"].at : document.at;

  Fields scale = reading.fields(document["scale"], "scale");
  workload.traffic_scale = scale.read("traffic", parse_factor).value_or(1);
  workload.storage_scale = scale.read("storage", parse_factor).value_or(1);
  const double hours = read_pricing(document["pricing"], reading);
  const std::optional<std::int64_t> day = read_planning(document["planning"], reading);
  FixedTimeline chosen = timeline ? *timeline : choose_timeline(document, reading, hours, day);
  workload.timeline = chosen.timeline;
  reading.first_day = chosen.first_day;
  read_commitments(document["commitments"], reading);
  workload.budget = read_budget(document["budget"], reading);

  const std::span<const Node> tables = fields.entries("tables");
  const std::span<const Node> patterns = fields.entries("patterns");
  const std::span<const Node> journeys = fields.entries("journeys");
  refuse_past(journeys, limit::k_patterns, "journeys");
  refuse_past(tables, limit::k_tables, "tables");
  refuse_past(patterns, limit::k_patterns, "patterns");
  if (tables.empty() && !patterns.empty() && (document.find("tables") != nullptr || !fields.has("tables")))
    fields.error("tables", "the workload has no tables",
                 "add `tables` or `sources`; `ddbcap init` writes an example");
  for (const Node& curve : fields.entries("traffic")) {
    reading.curves.emplace(curve.key, static_cast<int>(workload.curves.size()));
    workload.curves.push_back(read_curve(curve, reading));
  }
  workload.tables.reserve(tables.size());
  for (const Node& table : tables) workload.tables.push_back(read_table(table, reading));
  if (!workload.tables.empty()) {
    read_patterns(patterns, journeys, reading);
    read_journeys(journeys, reading);
  }
  check_waiver_targets(workload, reading.diagnostics);
  if (!reading.attachments.peak_scores.empty() && reading.diagnostics.count() == 0)
    share_peak_scores(reading);

  const auto at_default = [](const Table& table) { return table.home().region == k_default_region; };
  if (!fields.has("region") && std::ranges::any_of(workload.tables, at_default)) {
    reading.assume(fmt::format("The region is {}.", k_default_region));
  }
  return chosen;
}

}  // namespace ddbcap
