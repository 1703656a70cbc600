#include "formats/kind.hpp"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <array>
#include <initializer_list>
#include <string>

#include "input/git_files.hpp"
#include "input/outer_keys.hpp"
#include "input/quantity.hpp"

namespace ddbcap {
namespace {

// An outermost key that gives a file away.
struct Sign {
  std::string_view key;
  FileKind kind;
};

// Where a file has several, the earliest here counts.
constexpr auto k_signs = std::to_array<Sign>({
    {"MetricDataResults", FileKind::cloudwatch},
    {"Collected", FileKind::cloudwatch},
    {"Datapoints", FileKind::cloudwatch},
    {"Timestamps", FileKind::cloudwatch},
    {"recording_version", FileKind::recording},
    {"consumedcapacity", FileKind::consumed_capacity},
    {"capacityunits", FileKind::consumed_capacity},
    {"tables", FileKind::workload},
    {"patterns", FileKind::workload},
    {"pattern", FileKind::consumed_capacity},
    {"@level", FileKind::terraform_internal},
    {"lineage", FileKind::terraform_internal},
    {"Resources", FileKind::cloudformation},
    {"AWSTemplateFormatVersion", FileKind::cloudformation},
    {"format_version", FileKind::terraform_json},
    {"terraform_version", FileKind::terraform_internal},
    {"frameworkVersion", FileKind::serverless},
    {"provider", FileKind::serverless},
    {"DataModel", FileKind::workbench},
    {"Table", FileKind::table_description},
    {"TableDescription", FileKind::table_description},
    {"KeySchema", FileKind::table_description},
    {"TableAutoScalingDescription", FileKind::table_description},
    {"ScalableTargets", FileKind::table_description},
    {"ScalingPolicies", FileKind::table_description},
    {"ScheduledActions", FileKind::table_description},
    {"TimeToLiveDescription", FileKind::table_description},
    {"ContinuousBackupsDescription", FileKind::table_description},
    {"KinesisDataStreamDestinations", FileKind::table_description},
    {"ContributorInsightsStatus", FileKind::table_description},
    {"Contributors", FileKind::insights_report},
    {"Items", FileKind::items},
    {"Item", FileKind::items},
    {"sources", FileKind::workload},
    {"journeys", FileKind::workload},
    {"extends", FileKind::workload},
    {"schema_version", FileKind::workload},
    {"Tags", FileKind::table_description},
});

// How far into a file its first telling JSON value may start.
constexpr std::size_t k_head_bytes = 65536;

// The earliest of the signs among the keys seen.
class BestSign {
public:
  // Only JSON holds an SDK's results. In YAML, `pattern` is a workload's misspelt key.
  explicit BestSign(bool in_json) : m_in_json(in_json) {}

  // Returns whether to go on. Nothing beats CloudWatch's keys, and its files are long.
  bool see(std::string_view key) {
    const std::string folded = fold(key);  // SDKs spell fields in their own languages' letter case
    m_place = std::find_if(k_signs.begin(), k_signs.begin() + m_place,
                           [&](const Sign& sign) {
                             if (sign.kind != FileKind::consumed_capacity) return sign.key == key;
                             return m_in_json && sign.key == folded;
                           }) -
              k_signs.begin();
    return kind() != FileKind::cloudwatch;
  }

  FileKind kind() const { return m_place < k_signs.size() ? k_signs[m_place].kind : FileKind::unknown; }

private:
  bool m_in_json;
  std::size_t m_place = k_signs.size();
};

bool opens_json_object(std::string_view text, std::size_t at) {
  const std::size_t next = text.find_first_not_of(" \t\n", at + 1);
  return next != std::string_view::npos && text[next] == '"';
}

// The first map that tells, of several in a row or in a list. Stray text before one is passed over, so that
// its reader can point at that text.
FileKind kind_of_flow(std::string_view text, std::size_t start) {
  const std::string_view head = text.substr(0, start + k_head_bytes);
  for (std::size_t at = head.find('{', start); at < head.size(); at = head.find('{', at)) {
    const bool is_json = opens_json_object(text, at);
    if (!is_json && at != start) {
      ++at;
      continue;
    }
    BestSign best(is_json);
    at = each_flow_key(text, at, [&](std::string_view key) { return best.see(key); });
    if (best.kind() != FileKind::unknown) return best.kind();
  }
  return FileKind::unknown;
}

FileKind kind_of_block(std::string_view text, std::size_t start) {
  BestSign best(false);
  each_block_key(text, start, [&](std::string_view key) { return best.see(key); });
  return best.kind();
}

// The last line tells, since the first may be any titles and remarks.
bool ends_in_row_of_figures(std::string_view text) {
  text = text.substr(0, text.find_last_not_of(" \t\n") + 1);
  std::string_view line = text.substr(text.rfind('\n') + 1);
  if (line.starts_with('"')) line.remove_prefix(1);
  return !line.empty() && absl::ascii_isdigit(line.front()) &&
         line.find_first_of(",;\t") != std::string_view::npos &&
         line.find_first_of("]}") == std::string_view::npos;
}

bool has_ending(std::string_view path, std::initializer_list<const char*> endings) {
  std::string name = absl::AsciiStrToLower(std::string(path));
  if (name.ends_with(".gz")) name.resize(name.size() - 3);
  return std::ranges::any_of(endings, [&](const char* ending) { return name.ends_with(ending); });
}

bool is_cdk_manifest(std::string_view path, std::string_view text, std::size_t start) {
  if (!has_ending(path, {"manifest.json"}) || text.substr(start, 1) != "{") return false;
  bool has_artifacts = false;
  each_flow_key(text, start, [&](std::string_view key) {
    has_artifacts = key == "artifacts";
    return !has_artifacts;
  });
  return has_artifacts;
}

}  // namespace

FileKind kind_of(std::string_view path, std::string_view text) {
  if (has_ending(path, {".tf", ".tofu", ".tf.json", ".tofu.json", ".hcl", ".tfvars", ".tfvars.json"}))
    return FileKind::terraform_code;
  if (has_ending(path, {"serverless.ts", "serverless.js"})) return FileKind::serverless_code;
  if (is_lfs_pointer(text)) return FileKind::lfs_pointer;
  if (text.starts_with("PK\x03\x04")) return FileKind::zip_archive;

  const std::size_t start = content_start(text);
  if (is_cdk_manifest(path, text, start)) return FileKind::cdk_manifest;
  const bool named_csv = has_ending(path, {".csv", ".tsv"});
  const bool is_flow = start < text.size() && (text[start] == '{' || text[start] == '[');
  if (!is_flow && ends_in_row_of_figures(text)) return FileKind::csv;
  if (!is_flow && !named_csv) {
    if (const FileKind kind = kind_of_block(text, start); kind != FileKind::unknown) return kind;
  }
  if (const FileKind kind = kind_of_flow(text, start); kind != FileKind::unknown) return kind;

  if (has_ending(path, {"serverless-compose.yml", "serverless-compose.yaml"}))
    return FileKind::serverless_compose;
  if (has_ending(path, {"cdk.json"})) return FileKind::cdk_settings;
  const std::size_t first = text.find_first_not_of(" \t\n[");
  if (first != std::string_view::npos && text[first] == '{') return FileKind::unknown_json;
  return named_csv ? FileKind::csv : FileKind::unknown;
}

}  // namespace ddbcap
