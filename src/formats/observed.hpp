#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "formats/definitions/catalog.hpp"
#include "formats/definitions/readers.hpp"
#include "formats/metrics/consumed.hpp"
#include "formats/metrics/insights.hpp"
#include "formats/metrics/series.hpp"
#include "formats/role.hpp"

namespace ddbcap {

// What others' files say. Several files may be read into one.
struct Observed {
  import::Catalog definitions{""};  // call its finish() after the last file
  std::vector<RawSeries> series;
  std::map<std::string, ConsumedByPattern> requests;  // by pattern
  std::optional<KeyPopularity> key_popularity;
  Node recording;  // null without any
};

// What a file may leave open.
struct ReadOptions {
  import::Source source;
  SeriesOptions series;
};

// Adds what the file says, which must not be a workload. Throws InputError.
void observe(const KnownFile& file, const ReadOptions& options, Observed& observed);

// The series in a file, or in a bill or its folder. Throws InputError.
std::vector<RawSeries> read_series(const std::string& path, const Files& files, const SeriesOptions& options);

}  // namespace ddbcap
