#pragma once

#include <map>
#include <memory>
#include <string>

#include "formats/definitions/origin.hpp"
#include "input/diagnostics.hpp"
#include "input/files.hpp"
#include "input/node.hpp"
#include "model/item_profile.hpp"
#include "model/measurement.hpp"
#include "model/parallel.hpp"
#include "model/unread.hpp"

namespace ddbcap {

// What was read from the series, samples and reports that a workload names. A saved report embeds it,
// and so serves as a baseline without those files.
struct Attachments {
  std::map<std::string, std::shared_ptr<const Measurement>> series;
  std::map<std::string, ItemProfile> samples;
  std::map<std::string, Share> hottest;
  std::map<std::string, double> peak_scores;  // of reports by Maximum
};

// Names an attachment by who asks for it and how, so that a changed request never finds a stale one.
std::string attachment_key(const std::string& owner, const Node& request);

// Reads every file that the document names, on all cores. Those under `embedded` need no file.
Attachments read_attachments(const Node& document, const import::Origins* origins,
                             const std::string& workload_path, const Files& files, Diagnostics& diagnostics,
                             const Progress& progress);

// What the sources of a saved report left unread.
std::vector<Unread> embedded_unread(const Node& embedded);

// A series' values as base64 of little-endian 32-bit floats: exact, and a third of the size of decimals.
std::string encode_values(const std::vector<float>& values);

}  // namespace ddbcap
