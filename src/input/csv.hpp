#pragma once

#include <list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/location.hpp"

namespace ddbcap {

namespace limit {
constexpr std::size_t k_csv_columns = 16'384;  // as many as a spreadsheet has
}  // namespace limit

// Rows of cells between commas, semicolons, tabs or bars, whichever the file uses. A copy reads on from the
// same row, which is how callers look ahead.
class CsvReader {
public:
  struct Cell {
    std::string_view text;  // without quotes and padding; valid while the reader lives
    std::size_t offset = 0;
  };

  explicit CsvReader(SourcePtr file);

  // Moves to the next row that has anything in it. Throws InputError on an unclosed quote or too many cells.
  bool next();

  const std::vector<Cell>& row() const { return m_row; }  // without empty cells at its end
  Cell cell(std::size_t column) const {
    return column < m_row.size() ? m_row[column] : Cell{{}, m_row.front().offset};
  }
  Location at(const Cell& cell) const { return {m_file, cell.offset}; }
  char separator() const { return m_separator; }

private:
  void read_row();
  std::string_view read_quoted();

  SourcePtr m_file;
  std::string_view m_text;
  std::size_t m_next = 0;
  char m_separator = ',';
  std::vector<Cell> m_row;
  std::list<std::string> m_unescaped;
};

// A number with `decimal_mark` ('.' or ','), whose thousands may be set apart by the other mark, by spaces
// or by apostrophes.
std::optional<double> to_cell_number(std::string_view text, char decimal_mark);

// The decimal mark that a number shows its file to use. Nothing for 1234, and for 1,234, which could be
// either.
std::optional<char> evident_decimal_mark(std::string_view text);

// The text as one cell of a comma-separated row, which a spreadsheet takes for text.
std::string to_csv_cell(std::string_view text);

}  // namespace ddbcap
