#include "load/reader.hpp"
#include "model/text.hpp"

namespace ddbcap {
namespace {

void read_rate(const Node& node, Pattern& pattern, const Reading& reading) {
  const auto rate = [&](const Node& value) {
    if (value.text.ends_with("/M"))
      reading.assume("In a rate, /M is read as a minute. A month is written /month.");
    return parse_rate(value, reading.workload.timeline.month());
  };
  if (!node.is_map()) {
    reading.diagnostics.attempt([&] { pattern.rate = rate(node); });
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
  pattern.rate = *likely;
  pattern.guess = Guess{*low, *high};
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

}  // namespace

void read_level(Fields& fields, Pattern& pattern, const Reading& reading) {
  std::vector<std::string> given;
  for (const char* key : {"rate", "peak_rate", "run"}) {
    if (!fields.node()[key].is_null()) given.emplace_back(key);
  }
  if (!fields.has("peak_rate") && !fields.has("run"))
    fields.require("rate", "100/s (or give peak_rate or run)");
  if (given.size() > 1) fields.error(given[1], show_list(given) + " are all given", "keep one of them");
  if (const Node* rate = fields.get("rate")) read_rate(*rate, pattern, reading);
  if (const Node* rate = fields.get("peak_rate")) {
    read_rate(*rate, pattern, reading);
    pattern.rate_is_peak = true;
  }
  if (const Node* run = fields.get("run")) {
    pattern.run =
        read_run(*run, pattern.curve ? reading.workload.curves[*pattern.curve].timezone : "UTC", reading);
  }
}

}  // namespace ddbcap
