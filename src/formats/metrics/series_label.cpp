#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>

#include <algorithm>

#include "formats/metrics/series_formats.hpp"
#include "input/quantity.hpp"
#include "model/table.hpp"

namespace ddbcap {
namespace {

// Takes `key=value` or `key: value` out of the label, so that a table named max-reads says nothing else.
std::string take_field(std::string& label, std::string_view key) {
  const std::size_t start = absl::AsciiStrToLower(label).find(key);
  if (start == std::string::npos) return "";
  const std::size_t mark = label.find_first_not_of(' ', start + key.size());
  if (mark == std::string::npos || (label[mark] != '=' && label[mark] != ':')) return "";
  const std::size_t first = std::min(label.find_first_not_of(' ', mark + 1), label.size());
  std::size_t end = first;
  while (end < label.size() && is_name_character(label[end])) ++end;
  std::string value = label.substr(first, end - first);
  label.erase(start, end - start);
  return value;
}

// Lower-case words with one space on each side. "ReadUnits/s" becomes " read units per s ".
std::string words_of(std::string_view label) {
  std::string words = " ";
  char before = ' ';
  for (const char c : label) {
    const bool breaks = !absl::ascii_isalnum(c) || (absl::ascii_isupper(c) && absl::ascii_islower(before));
    if (breaks && words.back() != ' ') words += ' ';
    if (c == '/') words += "per ";
    if (absl::ascii_isalnum(c)) words += absl::ascii_tolower(c);
    before = c;
  }
  return words + ' ';
}

bool has_any(std::string_view text, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(parts, [&](auto part) { return text.contains(part); });
}

const char* statistic_in(std::string_view words) {
  if (has_any(words, {" average ", " avg ", " mean "})) return "Average";
  if (has_any(words, {" maximum ", " max "})) return "Maximum";
  if (has_any(words, {" minimum "})) return "Minimum";
  if (has_any(words, {" sample count ", " samplecount "})) return "SampleCount";
  if (has_any(words, {" p50 ", " p90 ", " p95 ", " p99 "})) return "percentile";
  return has_any(words, {" sum "}) ? "Sum" : "";
}

Metric metric_in(std::string_view words) {
  if (has_any(words, {"throttl"})) return Metric::throttle_events;
  if (has_any(words, {"utiliz", "utilis", " percent", " pct "})) return Metric::utilization;
  if (has_any(words, {" consumed"})) return Metric::consumed;
  return has_any(words, {" provisioned"}) ? Metric::provisioned : Metric::unknown;
}

std::optional<Dimension> dimension_in(std::string_view words) {
  const bool read = has_any(words, {" read ", " reads ", "readcapacity", "readthrottle", " rcu", " rru"});
  const bool write =
      has_any(words, {" write ", " writes ", "writecapacity", "writethrottle", " wcu", " wru"});
  if (read == write) return std::nullopt;
  return read ? Dimension::read : Dimension::write;
}

// The console's full label is "REGION:AWS/DynamoDB ... METRIC STATISTIC SECONDS".
void read_console_label(const std::string& label, RawSeries& series) {
  const std::vector<std::string> words = absl::StrSplit(label, ' ', absl::SkipEmpty());
  const auto start =
      std::ranges::find_if(words, [](const std::string& word) { return word.ends_with(":AWS/DynamoDB"); });
  if (start == words.end()) return;
  series.table.region = start->substr(0, start->find(':'));
  for (auto word = start + 1; word != words.end() && !series.period; ++word) {
    if (const std::optional<double> seconds = to_number(*word); seconds >= 1)
      series.period = Duration(*seconds);
  }
}

}  // namespace

void apply_label(std::string_view label, RawSeries& series) {
  std::string rest(label);
  series.table.name = take_field(rest, "tablename");
  series.index = take_field(rest, "globalsecondaryindexname");
  if (const std::optional<double> seconds = to_number(take_field(rest, "period")); seconds && *seconds >= 1) {
    series.period = Duration(*seconds);
  }
  series.table.account = take_field(rest, "account");
  take_field(rest, "receivingregion");
  series.table.region = take_field(rest, "region");
  read_console_label(rest, series);
  const std::string words = words_of(rest);
  series.metric = metric_in(words);
  series.dimension = dimension_in(words);
  series.statistic = statistic_in(words);
  const bool divided =
      has_any(words, {" per second ", " per sec ", " per s ", " persecond ", " rps ", " per 60 "}) ||
      has_any(fold(rest), {"/period("});
  if (divided || (series.metric == Metric::provisioned && series.statistic != "Sum")) {
    series.values = SeriesValues::per_second;
  } else if (series.statistic == "Sum") {
    series.values = SeriesValues::sum;
  }
}

bool names_cloudwatch_metric(std::string_view label) {
  return has_any(fold(label),
                 {"readcapacityunits", "writecapacityunits", "throttleevents", "throttledrequests"});
}

}  // namespace ddbcap
