#include "formats/metrics/row_subjects.hpp"

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include "formats/metrics/series_formats.hpp"
#include "input/diagnostics.hpp"
#include "input/quantity.hpp"
#include "model/table.hpp"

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
  absl::AsciiStrToLower(&subject[region]);
  const auto [entry, is_new] = m_places.try_emplace(std::move(subject), m_subjects.size());
  if (is_new) {
    m_subjects.push_back(&entry->first);
    for (const Part part : {table, index}) refuse_other_spelling(entry->first, part, csv);
  }
  return entry->second;
}

// DynamoDB tells `Orders` from `orders`, but in one file that is more likely a slip, and would split a load.
void RowSubjects::refuse_other_spelling(const Subject& subject, Part part, const CsvReader& csv) {
  const std::string& name = subject[part];
  if (!m_columns[part] || name.empty()) return;
  Subject place{subject[account], subject[region], subject[table]};
  place[part] = bare_spelling(name);
  const std::string& first = m_spellings.try_emplace(std::move(place), name).first->second;
  if (first == name) return;
  throw InputError(csv.at(csv.cell(*m_columns[part])),
                   fmt::format("{} and {} of an earlier row differ only in letter case or stray characters",
                               quote(name), quote(first)),
                   fmt::format("spell both as AWS does, or if they are two {}, give each a file of its own",
                               part == table ? "tables" : "indexes"));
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
