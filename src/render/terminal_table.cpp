#include <algorithm>

#include "model/text.hpp"
#include "render/markup.hpp"

namespace ddbcap::doc {
namespace {

constexpr int k_gap = 2;  // before each column; before the first it holds the row's mark
constexpr int k_narrowest_text = 14;

int longest_word(std::string_view text) {
  int longest = 0;
  while (!text.empty()) {
    const std::string_view word = text.substr(0, text.find(' '));
    longest = std::max(longest, display_width(word));
    text.remove_prefix(std::min(word.size() + 1, text.size()));
  }
  return longest;
}

// A column's width at each stage of giving way.
struct Widths {
  int whole = 0;
  int title_wrapped = 0;
  int words_whole = 0;
  int least = 0;
};

Widths measure(const Table& table, std::size_t column) {
  const auto& [given_title, numeric] = table.columns[column];
  const std::string title = printable(given_title);
  int cell = longest_word(title);
  int word = cell;
  for (const auto& row : table.rows) {
    const std::string text = printable(cell_of(row, column));
    cell = std::max(cell, display_width(text));
    word = std::max(word, longest_word(text));
  }
  const int whole = std::max(cell, display_width(title));
  if (numeric) return {whole, cell, cell, cell};
  const int least = std::min(cell, k_narrowest_text);
  return {whole, cell, std::max(word, least), least};
}

// Nothing, where the columns cannot stand side by side.
std::optional<std::vector<int>> fit_columns(const Table& table, int width) {
  std::vector<Widths> measured;
  std::vector<int> widths;
  int excess = -width;
  for (std::size_t column = 0; column < table.columns.size(); ++column) {
    measured.push_back(measure(table, column));
    widths.push_back(std::min(measured.back().whole, std::max(width, measured.back().least)));
    excess += k_gap + widths.back();
  }
  for (const auto floor : {&Widths::title_wrapped, &Widths::words_whole, &Widths::least}) {
    for (; excess > 0; --excess) {
      int* widest = nullptr;
      for (std::size_t i = 0; i < widths.size(); ++i) {
        if (widths[i] > measured[i].*floor && (widest == nullptr || widths[i] > *widest)) widest = &widths[i];
      }
      if (!widest) break;
      --*widest;
    }
  }
  return excess > 0 ? std::nullopt : std::optional(widths);
}

enum class Align { top, bottom };

std::vector<std::string> row_lines(const Table& table, const std::vector<int>& widths,
                                   const std::vector<std::string>& row, Align align) {
  std::vector<std::vector<std::string>> cells;
  std::size_t height = 0;
  for (std::size_t column = 0; column < widths.size(); ++column) {
    std::string text = printable(cell_of(row, column));
    // A cell that fits keeps its indent.
    cells.push_back(display_width(text) <= widths[column] ? std::vector{std::move(text)}
                                                          : wrap(text, widths[column]));
    height = std::max(height, cells.back().size());
  }
  std::vector<std::string> lines(height);
  for (std::size_t column = 0; column < widths.size(); ++column) {
    std::vector<std::string>& cell = cells[column];
    cell.insert(align == Align::top ? cell.end() : cell.begin(), height - cell.size(), "");
    const auto pad = table.columns[column].numeric ? pad_left : pad_right;
    for (std::size_t i = 0; i < height; ++i) lines[i].append(k_gap, ' ').append(pad(cell[i], widths[column]));
  }
  for (std::string& line : lines) line.erase(line.find_last_not_of(' ') + 1);
  return lines;
}

// One row as its first cell, with "title: value" for each of the others below it.
std::vector<std::string> record_lines(const Table& table, const std::vector<std::string>& row, int width) {
  std::vector<std::string> lines;
  for (std::size_t column = 0; column < table.columns.size(); ++column) {
    if (cell_of(row, column).empty()) continue;
    const std::string& title = table.columns[column].title;
    const int indent = column == 0 ? k_gap : 2 * k_gap;
    for (const std::string& line :
         wrap(title.empty() ? row[column] : title + ": " + row[column], width - indent)) {
      lines.push_back(std::string(indent, ' ') + line);
    }
  }
  return lines;
}

}  // namespace

std::string terminal_table(const Table& table, int width, Pen pen) {
  if (table.columns.empty() || table.rows.empty()) return "";
  const std::optional<std::vector<int>> widths = fit_columns(table, width);
  std::vector<std::string> titles;
  titles.reserve(table.columns.size());
  for (const Table::Column& column : table.columns) titles.push_back(column.title);

  std::string text;
  if (widths) {
    for (const std::string& line : row_lines(table, *widths, titles, Align::bottom)) {
      if (!line.empty()) text += pen.faint(line) + "\n";
    }
  }
  for (int row = 0; row < std::ssize(table.rows); ++row) {
    std::vector<std::string> lines = widths ? row_lines(table, *widths, table.rows[row], Align::top)
                                            : record_lines(table, table.rows[row], width);
    const bool marked = row == table.marked_row && !lines.empty();
    if (marked) lines.front().replace(0, 1, ">");
    for (const std::string& line : lines) text += (marked ? pen.bold(line) : line) + "\n";
  }
  return text;
}

}  // namespace ddbcap::doc
