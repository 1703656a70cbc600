#pragma once

#include <mutex>
#include <string_view>
#include <vector>

#include "input/files.hpp"

// A bill may be gigabytes of CSV, of which few rows matter. This finds those without splitting the rest.
namespace ddbcap::bills {

// Whole rows.
struct RowBlock {
  std::string buffer;
  std::size_t size = 0;
  std::size_t lines_before = 0;
  bool is_last = false;

  std::string_view text() const { return {buffer.data(), size}; }
  std::size_t line_of(const char* place) const;  // from 1
};

// Cuts a stream into blocks, for several threads to take in turn.
class RowBlocks {
public:
  // `start` is what has been read of the stream past the rows before it, which take `lines_before`.
  RowBlocks(std::string path, ByteSource source, std::string start, std::size_t lines_before);

  // False after the last. Throws InputError.
  bool next(RowBlock& block);
  void stop();

private:
  std::string m_path;
  ByteSource m_source;
  std::mutex m_mutex;  // guards all below
  std::string m_rest;
  std::size_t m_lines;
  bool m_is_done = false;
};

// The row that starts the text, without its line break.
std::string_view first_row(std::string_view text);

// The rows that may name DynamoDB or DAX, in any letter case. The text starts with a row.
std::vector<std::string_view> rows_of_dynamodb(std::string_view text);

// Without their outer quotes and padding. A doubled quote stays doubled.
void split_row(std::string_view row, char separator, std::vector<std::string_view>& cells);

}  // namespace ddbcap::bills
