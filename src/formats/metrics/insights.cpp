#include "formats/metrics/insights.hpp"

#include <algorithm>

#include "input/diagnostics.hpp"
#include "input/node.hpp"
#include "input/quantity.hpp"

namespace ddbcap {
namespace {

constexpr const char* k_remedy = "give the whole output of `aws cloudwatch get-insight-rule-report`";

double figure(const Node& parent, const std::string& name) {
  const Node* node = parent.find(name);
  if (!node) throw InputError(parent.at, name + " is missing", k_remedy);
  const std::optional<double> value = to_number(node->text);
  if (!value || *value < 0) throw InputError(node->at, name + " is not a number of zero or more", k_remedy);
  return *value;
}

}  // namespace

KeyPopularity read_insights_report(const SourcePtr& file) {
  const Node report = parse_json(file);
  const Node& contributors = report["Contributors"];
  if (!contributors.is_list())
    throw InputError(report.at, "this is not a Contributor Insights report", k_remedy);
  if (report["KeyLabels"].children.size() > 1) {
    throw InputError(report["KeyLabels"].at, "this report ranks single items, not partition keys",
                     "fetch the rule whose name starts with DynamoDBContributorInsights-PKC");
  }
  const double total = figure(report, "AggregateValue");
  double hottest = 0;
  for (const Node& contributor : contributors.children) {
    hottest = std::max(hottest, figure(contributor, "ApproximateAggregateValue"));
  }
  if (total == 0 || hottest == 0) {
    throw InputError(contributors.at, "this report has no activity",
                     "fetch it for a time when the table was busy");
  }
  // Such a report gives each key's busiest minute.
  if (fold(report["AggregationStatistic"].text).starts_with("max"))
    return {.peak_score = hottest / k_minute.count()};
  // The contributors' values are approximate, and so can pass the total.
  return {Share(std::min(hottest / total, 1.0)), std::max(figure(report, "ApproximateUniqueCount"),
                                                          static_cast<double>(contributors.children.size()))};
}

}  // namespace ddbcap
