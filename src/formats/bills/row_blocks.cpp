#include "formats/bills/row_blocks.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "formats/bills/delivery.hpp"
#include "input/diagnostics.hpp"
#include "input/json_cursor.hpp"
#include "model/limits.hpp"
#include "model/text.hpp"

namespace ddbcap::bills {
namespace {

// Small enough to stay in the processor's cache between the read and the search.
constexpr std::size_t k_row_block_bytes = std::size_t{256} << 10;

// Sixteen bytes at a time, on any processor.
using Lanes = signed char __attribute__((vector_size(16)));

Lanes lanes_at(const char* place) {
  Lanes lanes;
  std::memcpy(&lanes, place, sizeof lanes);
  return lanes;
}

std::size_t count_of(std::string_view text, char wanted) {
  constexpr std::size_t k_most_steps = 127;  // that a lane can count
  std::size_t count = 0;
  while (text.size() >= sizeof(Lanes)) {
    Lanes counts{};
    const std::size_t steps = std::min(text.size() / sizeof(Lanes), k_most_steps);
    for (std::size_t step = 0; step < steps; ++step)
      counts -= lanes_at(&text[step * sizeof(Lanes)]) == static_cast<signed char>(wanted);
    for (std::size_t lane = 0; lane < sizeof(Lanes); ++lane)
      count += static_cast<unsigned char>(counts[lane]);
    text.remove_prefix(steps * sizeof(Lanes));
  }
  return count + std::ranges::count(text, wanted);
}

// Where the last row starts that begins within the text. A line break between quotes starts none.
std::size_t start_of_last_row(std::string_view text) {
  bool is_quoted = count_of(text, '"') % 2 == 1;
  for (std::size_t end = text.size(); end > 0;) {
    const std::size_t line_break = text.rfind('\n', end - 1);
    if (line_break == std::string_view::npos) break;
    if (count_of(text.substr(line_break, end - line_break), '"') % 2 == 1) is_quoted = !is_quoted;
    if (!is_quoted) return line_break + 1;
    end = line_break;
  }
  return 0;
}

// The first place of "yna" or "dax" in either case, which few rows of other services have.
std::size_t find_sign(std::string_view text) {
  constexpr signed char k_lower = 0x20;
  std::size_t at = 0;
  for (; at + sizeof(Lanes) + 2 <= text.size(); at += sizeof(Lanes)) {
    const Lanes first = lanes_at(&text[at]) | k_lower;
    const Lanes second = lanes_at(&text[at + 1]) | k_lower;
    const Lanes third = lanes_at(&text[at + 2]) | k_lower;
    const Lanes hits = ((first == 'y') & (second == 'n') & (third == 'a')) |
                       ((first == 'd') & (second == 'a') & (third == 'x'));
    const auto halves = std::bit_cast<std::array<std::uint64_t, 2>>(hits);
    if ((halves[0] | halves[1]) != 0) break;
  }
  for (; at + 2 < text.size(); ++at) {
    const auto is = [&](std::string_view sign) {
      return std::ranges::equal(text.substr(at, 3), sign, {},
                                [](char c) { return static_cast<char>(c | k_lower); });
    };
    if (is("yna") || is("dax")) return at;
  }
  return std::string_view::npos;
}

std::string_view without_padding(std::string_view cell) {
  while (cell.ends_with(' ') || cell.ends_with('\r')) cell.remove_suffix(1);
  while (cell.starts_with(' ')) cell.remove_prefix(1);
  return cell;
}

}  // namespace

std::size_t RowBlock::line_of(const char* place) const {
  return lines_before + count_of({buffer.data(), place}, '\n') + 1;
}

RowBlocks::RowBlocks(std::string path, ByteSource source, std::string start, std::size_t lines_before)
    : m_path(std::move(path)), m_source(std::move(source)), m_rest(std::move(start)), m_lines(lines_before) {}

bool RowBlocks::next(RowBlock& block) {
  const std::scoped_lock lock(m_mutex);
  if (m_is_done) return false;
  m_is_done = true;  // also where this throws
  if (m_rest.size() > limit::k_bill_row_bytes)
    throw InputError(line_in(m_path, m_lines + 1),
                     "this row is longer than the limit of " + show(Bytes{limit::k_bill_row_bytes}),
                     "look for a quote that is not closed, or download the file again");
  block.buffer.resize(std::max(block.buffer.size(), m_rest.size() + k_row_block_bytes));
  m_rest.copy(block.buffer.data(), m_rest.size());
  std::size_t got = 0;
  try {
    got = m_source(&block.buffer[m_rest.size()], k_row_block_bytes);
  } catch (const TextFault& fault) {
    throw InputError(line_in(m_path, m_lines + 1), fault.cause, fault.remedy);
  }
  const std::string_view all(block.buffer.data(), m_rest.size() + got);
  m_is_done = block.is_last = got < k_row_block_bytes;
  block.size = block.is_last ? all.size() : start_of_last_row(all);
  block.lines_before = m_lines;
  m_lines += count_of(block.text(), '\n');
  m_rest = all.substr(block.size);
  return true;
}

void RowBlocks::stop() {
  const std::scoped_lock lock(m_mutex);
  m_is_done = true;
}

std::string_view first_row(std::string_view text) {
  bool is_quoted = false;
  for (std::size_t start = 0, end = 0; (end = text.find('\n', start)) != std::string_view::npos;
       start = end + 1) {
    if (count_of(text.substr(start, end - start), '"') % 2 == 1) is_quoted = !is_quoted;
    if (!is_quoted) return text.substr(0, end);
  }
  return text;
}

std::vector<std::string_view> rows_of_dynamodb(std::string_view text) {
  std::vector<std::string_view> rows;
  for (std::size_t sign = 0; (sign = find_sign(text)) != std::string_view::npos;) {
    text.remove_prefix(start_of_last_row(text.substr(0, sign)));
    rows.push_back(first_row(text));
    text.remove_prefix(rows.back().size());
  }
  return rows;
}

void split_row(std::string_view row, char separator, std::vector<std::string_view>& cells) {
  cells.clear();
  std::size_t start = 0;
  bool is_quoted = false;
  const auto end_cell = [&](std::size_t end) {
    std::string_view cell = without_padding(row.substr(start, end - start));
    if (cell.size() >= 2 && cell.front() == '"' && cell.back() == '"')
      cell = without_padding(cell.substr(1, cell.size() - 2));
    cells.push_back(cell);
    start = end + 1;
  };
  for (std::size_t at = 0; at < row.size(); ++at) {
    if (row[at] == '"') {
      is_quoted = !is_quoted;
    } else if (row[at] == separator && !is_quoted) {
      end_cell(at);
    }
  }
  end_cell(row.size());
}

}  // namespace ddbcap::bills
