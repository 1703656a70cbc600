#pragma once

#include <algorithm>
#include <array>
#include <map>

#include "formats/metrics/series.hpp"
#include "input/csv.hpp"

namespace ddbcap {

// In a CSV file with a row for each table and time, the columns that say what a row is about.
class RowSubjects {
public:
  RowSubjects() = default;
  // `csv` is at the first row of data.
  RowSubjects(const std::vector<CsvReader::Cell>& titles, const CsvReader& csv);

  bool any() const { return m_any; }
  bool uses(std::size_t column) const {
    return m_any && std::ranges::contains(m_columns, std::optional(column));
  }

  // Numbers the subjects from 0, as they come. Throws InputError where a name is spelt in two ways.
  std::size_t place_of(const CsvReader& csv);

  // As apply_label, for the subject's column of this title.
  void describe(std::size_t place, const std::string& title, RawSeries& series) const;

private:
  enum Part { account, region, table, index, metric, statistic, period, parts };
  using Subject = std::array<std::string, parts>;

  void refuse_other_spelling(const Subject& subject, Part part, const CsvReader& csv);

  bool m_any = false;
  std::array<std::optional<std::size_t>, parts> m_columns;
  std::map<Subject, std::size_t> m_places;
  std::vector<const Subject*> m_subjects;
  std::map<Subject, std::string> m_spellings;  // of each table and index, by its bare spelling
};

}  // namespace ddbcap
