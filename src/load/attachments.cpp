#include "load/attachments.hpp"

#include <absl/strings/escaping.h>
#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "formats/items/items.hpp"
#include "formats/observed.hpp"
#include "input/clock.hpp"
#include "load/fields.hpp"
#include "model/limits.hpp"
#include "model/random.hpp"
#include "model/workload.hpp"

namespace ddbcap {
namespace {

static_assert(std::endian::native == std::endian::little, "embedded series are little-endian");

std::uint64_t content_hash(const Node& node) {
  std::uint64_t hash = stable_hash(node.text);
  for (const Node& child : node.children) hash = stable_hash(child.key, hash * 31 + content_hash(child));
  return hash;
}

InputError damaged(const Node& node) {
  return {node.at, "this embedded data is damaged", "save the report again with estimate --format json"};
}

Measurement embedded_series(const Node& node) {
  Measurement series;
  series.start = parse_date_time(node["start"]);
  series.period = WholeNumber{1, limit::k_timeline_minutes}(node["period_minutes"]);
  series.throttle_events = parse_count(node["throttle_events"]);
  series.filled_share = to_number(node["filled_share"].text).value_or(0);
  series.is_partial = node["is_partial"].text == "true";
  series.recorded_capacity = to_number(node["recorded_capacity"].text);
  for (const Node& note : node["notes"].children) series.notes.push_back(note.text);
  std::string bytes;
  if (!absl::Base64Unescape(node["values"].text, &bytes) || bytes.empty() ||
      bytes.size() % sizeof(float) != 0 ||
      bytes.size() / sizeof(float) * series.period > limit::k_timeline_minutes) {
    throw damaged(node);
  }
  series.values.resize(bytes.size() / sizeof(float));
  std::memcpy(series.values.data(), bytes.data(), bytes.size());
  if (!std::ranges::all_of(series.values, [](float v) { return v >= 0 && v <= limit::k_number; }))
    throw damaged(node);
  return series;
}

ItemProfile embedded_sample(const Node& node) {
  std::vector<Distribution::Point> points;
  for (const Node& point : node["sizes"].children)
    points.push_back({parse_count(point["bytes"]), parse_count(point["share"])});
  if (std::ranges::none_of(points, [](const auto& point) { return point.share > 0; })) throw damaged(node);
  ItemProfile profile{Distribution(std::move(points))};
  for (const Node& entry : node["attributes"].children) {
    profile.attributes.push_back(
        {entry["name"].text, {parse_count(entry["bytes"])}, Share(parse_count(entry["share"]))});
  }
  return profile;
}

Attachments read_embedded(const Node& embedded) {
  if (!embedded.is_null() && !embedded.is_map()) throw damaged(embedded);
  Attachments attachments;
  for (const Node& entry : embedded["series"].children) {
    attachments.series[entry.key] = std::make_shared<const Measurement>(embedded_series(entry));
  }
  for (const Node& entry : embedded["samples"].children)
    attachments.samples[entry.key] = embedded_sample(entry);
  for (const Node& entry : embedded["hottest"].children) attachments.hottest[entry.key] = parse_share(entry);
  for (const Node& entry : embedded["peak_scores"].children)
    attachments.peak_scores[entry.key] = parse_count(entry);
  return attachments;
}

struct SeriesRequest {
  std::string key;
  SeriesOptions options;
  std::optional<SeriesTarget> target;  // absent for a curve's shape
  std::shared_ptr<const Measurement> result;
};

// Requests that one parse of a file can serve.
struct SeriesFile {
  std::string path;
  std::vector<SeriesRequest> requests;
  std::optional<InputError> error;
};

class Collector {
public:
  Collector(const std::string& workload_path, const Files& files, Diagnostics& diagnostics,
            Attachments embedded)
      : m_workload_path(workload_path),
        m_files(files),
        m_diagnostics(diagnostics),
        m_embedded(std::move(embedded)) {
    m_found.peak_scores = m_embedded.peak_scores;
  }

  void visit(const Node& document, const import::Origins* origins) {
    m_region = document["region"].is_scalar() ? document["region"].text : k_default_region;
    for (const Node& curve : document["traffic"].children) {
      SeriesRequest request;
      if (is_time_zone(curve["timezone"].text)) request.options.timezone = curve["timezone"].text;
      add_series("traffic " + curve.key, curve["file"], std::move(request));
    }
    for (const Node& table : document["tables"].children) visit_table(table, origins);
    for (const Node& pattern : document["patterns"].children) add_reports(pattern);
  }

  Attachments finish(const Progress& progress) {
    for_each_index(m_series.size(), progress, "Reading series",
                   [&](std::size_t i) { read_file(m_series[i]); });
    for (SeriesFile& file : m_series) {
      if (file.error) m_diagnostics.add(*file.error);
      for (SeriesRequest& request : file.requests) {
        if (request.result) m_found.series[request.key] = std::move(request.result);
      }
    }
    return std::move(m_found);
  }

private:
  void visit_table(const Node& table, const import::Origins* origins) {
    const bool has_origin = origins != nullptr && origins->tables.contains(table.key);
    const SeriesOptions options{.created = has_origin ? origins->tables.at(table.key).created : std::nullopt};
    const std::string& name = table["source_name"].is_scalar() ? table["source_name"].text : table.key;
    const TableId id{table["account"].text, table["region"].is_scalar() ? table["region"].text : m_region,
                     name};
    for (const Dimension d : k_dimensions) {
      add_series(table.key, table["measured"][name_of(d)],
                 {.options = options, .target = SeriesTarget{id, "", d}});
      for (const Node& index : table["indexes"].children)
        add_series(table.key + "/" + index.key, index["measured"][name_of(d)],
                   {.options = options, .target = SeriesTarget{id, index.key, d}});
    }
    add_reports(table);
    for (const Node& item : table["items"].children) {
      add_reports(item);
      add(m_found.samples, m_embedded.samples, table.key + " " + item.key, item["sample"], profile_sample);
      add(m_found.samples, m_embedded.samples, table.key + " " + item.key, item["sample_file"],
          [&](const Node& file) { return profile_file(m_files, path_of(file), file.at); });
    }
  }

  void add_reports(const Node& owner) {
    for (const Node& entry : owner["spread"].children) {
      add(m_found.hottest, m_embedded.hottest, "spread", entry["file"], [&](const Node& file) {
        Observed observed;
        observe(open_as(Role::key_popularity, m_files, path_of(file), file.at), {}, observed);
        if (const auto score = observed.key_popularity->peak_score)
          m_found.peak_scores[attachment_key("spread", file)] = *score;
        return observed.key_popularity->hottest;
      });
    }
  }

  template <class Value, class Reader>
  void add(std::map<std::string, Value>& found, const std::map<std::string, Value>& embedded,
           const std::string& owner, const Node& request, Reader reader) {
    if (request.is_null()) return;
    const std::string key = attachment_key(owner, request);
    m_diagnostics.attempt([&] { found[key] = embedded.contains(key) ? embedded.at(key) : reader(request); });
  }

  std::string path_of(const Node& node) const { return relative_to(m_workload_path, parse_text(node)); }

  void read_options(const Node& node, SeriesOptions& options) {
    Fields fields(node, "series", m_diagnostics);
    fields.require("file", "metrics.csv");
    options.column = fields.read("column", parse_text).value_or("");
    options.period = fields.read("period", parse_period);
    options.timezone = fields.read("timezone", parse_zone).value_or(options.timezone);
    if (const auto word = fields.word("values"))
      options.values = word == "sum" ? SeriesValues::sum : SeriesValues::per_second;
    if (const auto word = fields.word("dates"))
      options.dates = word == "day-first" ? DateOrder::day_first : DateOrder::month_first;
    if (const auto word = fields.word("gaps")) options.gaps = word == "zero" ? Gaps::zero : Gaps::interpolate;
    options.table = fields.read("table", parse_text).value_or("");
    const auto second_of = [&](const Node& time) {
      return to_instant(parse_date_time(time), options.timezone.empty() ? "UTC" : options.timezone) * 60;
    };
    const auto from = fields.read("from", second_of);
    const auto until = fields.read("until", second_of);
    if (fields.has("from") != fields.has("until")) fields.require(from ? "until" : "from", "2027-03-15");
    if (from && until && *until <= *from)
      fields.error("until", "the window must end after it starts", "give a later time");
    if (from && until) options.window = {*from, *until};
  }

  void add_series(const std::string& owner, const Node& node, SeriesRequest request) {
    if (node.is_null()) return;
    request.key = attachment_key(owner, node);
    if (m_embedded.series.contains(request.key)) {
      m_found.series[request.key] = m_embedded.series.at(request.key);
      return;
    }
    const std::size_t errors = m_diagnostics.count();
    if (node.is_map()) read_options(node, request.options);
    if (m_diagnostics.count() > errors) return;
    const Node& file = node.is_map() ? node["file"] : node;
    request.options.at = file.at;
    m_diagnostics.attempt([&] {
      const SeriesOptions& options = request.options;
      const auto [place, is_new] =
          m_places.emplace(std::tuple(path_of(file), options.timezone, options.dates), m_series.size());
      if (is_new) m_series.push_back({path_of(file)});
      m_series[place->second].requests.push_back(std::move(request));
    });
  }

  void read_file(SeriesFile& file) const try {
    SeriesOptions whole = file.requests.front().options;
    if (file.requests.size() > 1) whole.column.clear();
    const std::vector<RawSeries> raw = read_series(file.path, m_files, whole);
    const SeriesFinder finder(raw);
    std::vector<std::shared_ptr<const Measurement>> distinct;
    for (SeriesRequest& request : file.requests) {
      Measurement series = request.target ? finder.consumed(request.options, *request.target)
                                          : select_shape(raw, request.options);
      // A bill serves thousands of requests, so only the last few are looked through.
      if (distinct.size() > 8) distinct.erase(distinct.begin());
      const auto same = std::ranges::find_if(distinct, [&](const auto& other) { return *other == series; });
      if (same != distinct.end()) {
        request.result = *same;
        continue;
      }
      request.result = std::make_shared<Measurement>(std::move(series));
      distinct.push_back(request.result);
    }
  } catch (const InputError& error) {
    file.error = error;
  }

  const std::string& m_workload_path;
  const Files& m_files;
  Diagnostics& m_diagnostics;
  std::string m_region;
  Attachments m_embedded;
  Attachments m_found;
  std::vector<SeriesFile> m_series;
  std::map<std::tuple<std::string, std::string, std::optional<DateOrder>>, std::size_t> m_places;
};

}  // namespace

std::string attachment_key(const std::string& owner, const Node& request) {
  return fmt::format("{} {} {:08x}", owner, request.key, content_hash(request) >> 16 & 0xffffffff);
}

Attachments read_attachments(const Node& document, const import::Origins* origins,
                             const std::string& workload_path, const Files& files, Diagnostics& diagnostics,
                             const Progress& progress) {
  Collector collector(workload_path, files, diagnostics, read_embedded(document["embedded"]));
  collector.visit(document, origins);
  return collector.finish(progress);
}

std::vector<Unread> embedded_unread(const Node& embedded) {
  std::vector<Unread> unread;
  for (const Node& one : embedded["unread"].children)
    unread.push_back({one["target"].text, one["cause"].text, one["remedy"].text, one.at, one["digest"].text});
  return unread;
}

std::string encode_values(const std::vector<float>& values) {
  return absl::Base64Escape({reinterpret_cast<const char*>(values.data()), values.size() * sizeof(float)});
}

}  // namespace ddbcap
