#include "input/csv.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>

#include <algorithm>
#include <array>

#include "input/diagnostics.hpp"
#include "input/quantity.hpp"
#include "model/text.hpp"

namespace ddbcap {
namespace {

constexpr std::string_view k_no_break_space = "\u00a0";
constexpr std::string_view k_digits = "0123456789";

std::string_view trimmed(std::string_view text) {
  while (!text.empty()) {
    if (text.front() > ' ' && text.front() <= '~' && text.back() > ' ' && text.back() <= '~') break;
    const std::size_t before = text.size();
    if (text.starts_with(k_no_break_space)) text.remove_prefix(k_no_break_space.size());
    if (text.ends_with(k_no_break_space)) text.remove_suffix(k_no_break_space.size());
    if (text.starts_with(' ') || text.starts_with('\t')) text.remove_prefix(1);
    if (text.ends_with(' ') || text.ends_with('\t')) text.remove_suffix(1);
    if (text.size() == before) break;
  }
  return text;
}

std::string_view first_line(std::string_view text) {
  return text.substr(0, text.find('\n'));
}

bool has_outside_quotes(std::string_view line, char wanted) {
  bool in_quotes = false;
  for (const char c : line) {
    if (c == '"') in_quotes = !in_quotes;
    if (c == wanted && !in_quotes) return true;
  }
  return false;
}

[[noreturn]] void refuse_width(const Location& at) {
  throw InputError(at, "this row has more than the limit of " + show_number(limit::k_csv_columns) + " cells",
                   "write one row for each time, and one column for each series");
}

// Commas also occur in numbers, dates and titles, so any other separator that most rows have comes first.
char likely_separator(std::string_view text) {
  constexpr std::array k_separators{';', '\t', '|', ','};
  constexpr int k_lines_sampled = 30;
  std::array<int, k_separators.size()> lines_with{};
  for (int sampled = 0; sampled < k_lines_sampled && !text.empty();) {
    const std::string_view line = trimmed(first_line(text));
    text.remove_prefix(std::min(first_line(text).size() + 1, text.size()));
    if (!line.empty()) ++sampled;
    for (std::size_t i = 0; i < k_separators.size(); ++i) {
      if (has_outside_quotes(line, k_separators[i])) ++lines_with[i];
    }
  }
  const int most = std::ranges::max(lines_with);
  for (std::size_t i = 0; i < k_separators.size(); ++i) {
    if (lines_with[i] * 2 > most) return k_separators[i];
  }
  return ',';
}

}  // namespace

CsvReader::CsvReader(SourcePtr file) : m_file(std::move(file)), m_text(m_file->text()) {
  std::string_view hint = first_line(m_text);
  if (hint.starts_with('"')) hint.remove_prefix(1);
  if (hint.size() > 4 && absl::AsciiStrToLower(std::string(hint.substr(0, 4))) == "sep=") {
    m_separator = hint[4];
    m_next = first_line(m_text).size() + 1;
  } else {
    m_separator = likely_separator(m_text);
  }
}

bool CsvReader::next() {
  m_row.clear();
  while (m_row.empty() && m_next < m_text.size()) {
    read_row();
    while (!m_row.empty() && m_row.back().text.empty()) m_row.pop_back();
  }
  return !m_row.empty();
}

void CsvReader::read_row() {
  std::size_t line_end = m_next + first_line(m_text.substr(m_next)).size();
  while (m_next <= line_end) {
    while (m_next < line_end && m_text[m_next] == ' ') ++m_next;
    if (m_row.size() == limit::k_csv_columns) refuse_width({m_file, m_next});
    Cell& cell = m_row.emplace_back();
    cell.offset = m_next;
    if (m_next < line_end && m_text[m_next] == '"') {
      cell.text = trimmed(read_quoted());
      if (m_next > line_end) line_end = m_next + first_line(m_text.substr(m_next)).size();
    }
    std::string_view rest(m_text.data() + m_next, line_end - m_next);
    rest = rest.substr(0, rest.find(m_separator));
    const std::string_view bare = trimmed(rest);
    if (!bare.empty()) {
      // Quotes around only a part of a cell are ordinary characters.
      cell.text =
          m_next == cell.offset ? bare : m_text.substr(cell.offset, m_next + rest.size() - cell.offset);
    }
    m_next += rest.size() + 1;
  }
}

std::string_view CsvReader::read_quoted() {
  const std::size_t open = m_next;
  std::size_t close = m_text.find('"', open + 1);
  while (close != std::string_view::npos && m_text.substr(close, 2) == "\"\"") {
    close = m_text.find('"', close + 2);
  }
  if (close == std::string_view::npos) {
    throw InputError({m_file, open}, "this quote is never closed",
                     "close it, and double any quote inside it");
  }
  m_next = close + 1;
  const std::string_view inside = m_text.substr(open + 1, close - open - 1);
  if (!inside.contains('"')) return inside;
  return m_unescaped.emplace_back(absl::StrReplaceAll(std::string(inside), {{"\"\"", "\""}}));
}

std::optional<double> to_cell_number(std::string_view text, char decimal_mark) {
  if (decimal_mark == '.') {
    if (const std::optional<double> plain = to_number(text)) return plain;
  }
  std::string number = absl::StrReplaceAll(std::string(text), {{decimal_mark == '.' ? "," : ".", "_"},
                                                               {decimal_mark == '.' ? "." : ",", "."},
                                                               {" ", "_"},
                                                               {"\u00a0", "_"},
                                                               {"\u202f", "_"},
                                                               {"'", "_"},
                                                               {"\u2019", "_"},
                                                               {"\u2212", "-"}});
  if (number.starts_with('+') || text.starts_with('\'')) number.erase(0, 1);
  const std::size_t whole_end = std::min(number.find('.'), number.size());
  // Only the last group must have three digits: India writes 12,34,567.
  const std::size_t last_group = number.rfind('_');
  const bool grouped_well = last_group + 4 == whole_end && number.front() != '0' && number.find('_') > 0 &&
                            number.find('_') <= (number.front() == '-' ? 4 : 3);
  if (last_group != std::string::npos && !grouped_well) return std::nullopt;
  std::erase(number, '_');
  return to_number(number);
}

std::optional<char> evident_decimal_mark(std::string_view text) {
  if (text.find_first_of(".,") == std::string_view::npos ||
      text.find_first_of(k_digits) == std::string_view::npos) {
    return std::nullopt;
  }
  const bool with_point = to_cell_number(text, '.').has_value();
  if (with_point == to_cell_number(text, ',').has_value()) return std::nullopt;
  return with_point ? '.' : ',';
}

std::string to_csv_cell(std::string_view text) {
  std::string cell = printable(text);
  // A spreadsheet would run it as a formula.
  const std::size_t first = cell.find_first_not_of(' ');
  if (first != std::string::npos && cell.find_first_of("=+-@") == first) cell.insert(0, "'");
  if (cell.find_first_of(",;|\"") == std::string::npos) return cell;
  return '"' + absl::StrReplaceAll(cell, {{"\"", "\"\""}}) + '"';
}

}  // namespace ddbcap
