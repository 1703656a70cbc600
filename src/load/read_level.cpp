#include "load/reader.hpp"
#include "model/text.hpp"

namespace ddbcap {
namespace {

void read_rate(const Node& node, Level& level, const Reading& reading) {
  const auto rate = [&](const Node& value) {
    if (value.text.ends_with("/M"))
      reading.assume("In a rate, /M is read as a minute. A month is written /month.");
    return parse_rate(value, reading.workload.timeline.month());
  };
  if (!node.is_map()) {
    reading.diagnostics.attempt([&] { level.rate = rate(node); });
    return;
  }
  Fields fields = reading.fields(node, "guess");
  for (const char* key : {"low", "likely", "high"}) fields.require(key, "100/s");
  const auto low = fields.read("low", rate);
  const auto likely = fields.read("likely", rate);
  const auto high = fields.read("high", rate);
  if (!low || !likely || !high) return;
  if (*low > *likely || *likely > *high)
    fields.error("likely", "the guesses do not rise", "make low <= likely <= high");
  level.rate = *likely;
  level.guess = Guess{*low, *high};
}

Run read_run(const Node& node, const std::string& zone, const Reading& reading) {
  Fields fields = reading.fields(node, "run");
  fields.require("start", "day 1 03:00");
  fields.require("duration", "30m");
  Run run{.start = reading.start_of(fields, zone),
          .duration = fields.read("duration", parse_period).value_or(k_minute) / k_minute,
          .requests = fields.read("requests", parse_count).value_or(1),
          .timezone = zone,
          .any_time = is_any_time(node["start"])};
  if (const auto every = fields.read("every", parse_period)) run.every = *every / k_minute;
  if (run.every && *run.every < run.duration) {
    fields.error("every", "the job would start again before it has ended",
                 "make `every` at least `duration`, or give a rate");
  }
  return run;
}

std::optional<int> read_curve_name(Fields& fields, const Reading& reading) {
  const std::optional<int> named = fields.read("traffic", [&](const Node& name) {
    const auto found = reading.curves.find(parse_text(name));
    if (found != reading.curves.end()) return found->second;
    throw InputError(name.at, "there is no traffic curve " + quote(name.text),
                     suggest(name.text, names_of(reading.workload.curves)));
  });
  return named || !reading.curves.contains("default") ? named : reading.curves.at("default");
}

Level read_level(Fields& fields, bool is_needed, const Reading& reading) {
  std::vector<std::string> given;
  for (const char* key : {"rate", "peak_rate", "run"}) {
    if (!fields.node()[key].is_null()) given.emplace_back(key);
  }
  if (given.empty() && !is_needed) {
    if (fields.has("traffic"))
      fields.error("traffic", "this curve has no rate to shape",
                   "give a rate here, or move `traffic` to where the rate is");
    return {};
  }
  Level level{.is_given = true, .curve = read_curve_name(fields, reading)};
  if (!fields.has("peak_rate") && !fields.has("run"))
    fields.require("rate", "100/s (or give peak_rate or run)");
  if (given.size() > 1) fields.error(given[1], show_list(given) + " are all given", "keep one of them");
  if (const Node* rate = fields.get("rate")) read_rate(*rate, level, reading);
  if (const Node* rate = fields.get("peak_rate")) {
    read_rate(*rate, level, reading);
    level.rate_is_peak = true;
  }
  if (const Node* run = fields.get("run"))
    level.run = read_run(*run, level.curve ? reading.workload.curves[*level.curve].timezone : "UTC", reading);
  return level;
}

}  // namespace

void read_caller(Fields& fields, Caller& caller, bool needs_level, const Reading& reading) {
  caller.name = fields.node().key;
  caller.at = fields.node().key_at;
  caller.level = read_level(fields, needs_level, reading);
  caller.region = fields.read("region", parse_region).value_or("");
  if (const Node* budget = fields.get("budget")) {
    Fields limits = reading.fields(*budget, "unit_budget");
    caller.unit_budget = {limits.read("read_units", parse_count), limits.read("write_units", parse_count)};
  }
}

}  // namespace ddbcap
