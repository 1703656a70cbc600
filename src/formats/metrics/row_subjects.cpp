#include "formats/metrics/row_subjects.hpp"

#include <fmt/format.h>

#include "formats/metrics/series_formats.hpp"
#include "input/quantity.hpp"

namespace ddbcap {

RowSubjects::RowSubjects(const std::vector<CsvReader::Cell>& titles, const CsvReader& csv) {
  static const std::map<std::string, Part> parts_by_title{{"account", account},
                                                          {"accountid", account},
                                                          {"region", region},
                                                          {"awsregion", region},
                                                          {"table", table},
                                                          {"tablename", table},
                                                          {"index", index},
                                                          {"indexname", index},
                                                          {"gsi", index},
                                                          {"gsiname", index},
                                                          {"globalsecondaryindexname", index},
                                                          {"metric", metric},
                                                          {"metricname", metric},
                                                          {"statistic", statistic},
                                                          {"stat", statistic},
                                                          {"period", period},
                                                          {"periodseconds", period}};
  for (std::size_t column = 0; column < titles.size(); ++column) {
    const auto found = parts_by_title.find(fold(titles[column].text));
    if (found == parts_by_title.end()) continue;
    // A column of numbers called `index` counts the rows, and one called `table` may be the table's load.
    const bool is_number =
        to_cell_number(csv.cell(column).text, '.') || to_cell_number(csv.cell(column).text, ',');
    if (is_number && found->second != account && found->second != period) continue;
    m_columns[found->second] = column;
    m_any = true;
  }
}

std::size_t RowSubjects::place_of(const CsvReader& csv) {
  Subject subject;
  for (std::size_t part = 0; part < subject.size(); ++part) {
    if (m_columns[part]) subject[part] = csv.cell(*m_columns[part]).text;
  }
  const auto [entry, is_new] = m_places.try_emplace(std::move(subject), m_subjects.size());
  if (is_new) m_subjects.push_back(&entry->first);
  return entry->second;
}

void RowSubjects::describe(std::size_t place, const std::string& title, RawSeries& series) const {
  const Subject& subject = *m_subjects.at(place);
  apply_label(fmt::format("{} {} {}", subject[metric], subject[statistic], title), series);
  const auto take = [&](Part part, std::string& field) {
    if (subject[part].empty()) return;
    field = subject[part];
    series.label += " " + field;
  };
  std::string name;
  take(metric, name);
  if (!name.empty()) series.names.push_back(name);
  take(statistic, name);
  take(table, series.table.name);
  take(index, series.index);
  take(region, series.table.region);
  take(account, series.table.account);
  if (const std::optional<double> seconds = to_number(subject[period]); seconds >= 1)
    series.period = Duration(*seconds);
}

}  // namespace ddbcap
