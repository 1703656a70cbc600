#include "formats/observed.hpp"

#include <algorithm>
#include <iterator>
#include <stdexcept>

#include "formats/bills/billed_tables.hpp"
#include "formats/bills/read_bills.hpp"
#include "formats/definitions/serverless_variables.hpp"
#include "formats/metrics/series_formats.hpp"
#include "formats/recordings/recording.hpp"
#include "input/diagnostics.hpp"

namespace ddbcap {
namespace {

// The CLI writes one JSON value for each call, and people append them to one file.
std::vector<Node> parse_values(const SourcePtr& file) {
  try {
    return parse_json_values(file);
  } catch (const InputError&) {
    std::vector<Node> values;
    values.push_back(parse_document(file));
    return values;
  }
}

InputError defines_no_tables(const SourcePtr& file) {
  return {{file, 0},
          "this file defines no tables in a form that ddbcap reads",
          "name the output of `terraform show -json`, a CloudFormation template, cdk.out, a serverless.yml, "
          "the JSON output of "
          "`aws dynamodb describe-table`, or a NoSQL Workbench model"};
}

// The file's one value, a map that has `key`.
Node parse_root(const SourcePtr& file, std::string_view key) {
  std::vector<Node> values = parse_values(file);
  if (!values.front().find(key)) throw defines_no_tables(file);
  if (values.size() > 1)
    throw InputError(values[1].at, "more text follows the JSON value", "keep one value in each file");
  return std::move(values.front());
}

void read_template(const SourcePtr& file, const import::Source& source, import::Catalog& catalog) {
  Node root;
  // A file that does not parse as one document is told why by the stricter reading.
  if (!succeeds([&] { root = parse_document(file, KeyCheck::by_reader); }))
    root = parse_root(file, "Resources");
  if (!root.find("Resources")) throw defines_no_tables(file);
  // A whole template may hold such text in a script.
  const bool is_whole = root.find("AWSTemplateFormatVersion") != nullptr ||
                        root.find("Transform") != nullptr || file->path().ends_with(".json");
  if (!is_whole && import::has_serverless_variables(file->text()))
    return import::read_serverless_part(root, source, catalog);
  import::read_cloudformation(root, source, catalog);
}

}  // namespace

std::vector<RawSeries> read_series(const std::string& path, const Files& files,
                                   const SeriesOptions& options) {
  if (holds_bill(path, files))
    return series_in(read_bills({path}, files, {}, options.at), start_of_file(path));
  Observed observed;
  observe(open_as(Role::series, files, path, options.at), {.series = options}, observed);
  return std::move(observed.series);
}

void observe(const KnownFile& file, const ReadOptions& options, Observed& observed) {
  const import::Source& source = options.source;
  const bool takes_parameters = file.kind == FileKind::cloudformation ||
                                file.kind == FileKind::cdk_manifest || file.kind == FileKind::serverless;
  if (!takes_parameters && !source.is_one_of_many && !source.parameters.children.empty())
    throw InputError(source.parameters.at,
                     "only a CloudFormation template or a serverless.yml takes parameters", "remove them");
  const auto add_series = [&](std::vector<RawSeries> series) {
    std::ranges::move(series, std::back_inserter(observed.series));
  };
  switch (file.kind) {
    case FileKind::terraform_json:
      return import::read_terraform(parse_root(file.source, "format_version"), source, observed.definitions);
    case FileKind::cloudformation:
      return read_template(file.source, source, observed.definitions);
    case FileKind::serverless:
      return import::read_serverless(parse_document(file.source, KeyCheck::by_reader), source,
                                     observed.definitions);
    case FileKind::cdk_manifest:
      return import::read_cdk_assembly(parse_root(file.source, "artifacts"), source, observed.definitions);
    case FileKind::workbench:
      return import::read_workbench(parse_root(file.source, "DataModel"), source, observed.definitions);
    case FileKind::table_description:
      file.source->mark_as_description();
      if (import::read_cli_output(parse_values(file.source), source, observed.definitions)) return;
      throw defines_no_tables(file.source);
    case FileKind::csv:
      return add_series(read_csv_series(file.source, options.series));
    case FileKind::cloudwatch:
      return add_series(read_cloudwatch_series(file.source, options.series));
    case FileKind::consumed_capacity:
      return read_consumed(file.source, observed.requests);
    case FileKind::recording:
      return recording::read_recording(file.source, observed.recording);
    case FileKind::insights_report:
      observed.key_popularity = read_insights_report(file.source);
      return;
    default:
      throw std::logic_error("there is no reader for the kind of " + file.source->path());
  }
}

}  // namespace ddbcap
