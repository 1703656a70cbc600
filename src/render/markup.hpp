#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "render/document.hpp"

// Users' text, made safe and fitted for each place that a document goes.
namespace ddbcap::doc {

std::string_view trimmed(std::string_view text);

// Printable lines of at most `width` columns, broken between words where they allow it. At least one line.
std::vector<std::string> wrap(std::string_view text, int width);

// Printable, and ending in an ellipsis if it had to be cut to `width` columns.
std::string shorten(std::string_view text, int width);

// A shell command on lines that continue one another. Only a word longer than a line passes `width`.
std::vector<std::string> wrap_command(std::string_view command, int width);

std::string pad_left(std::string_view text, int width);
std::string pad_right(std::string_view text, int width);

// ANSI styles, or none.
struct Pen {
  bool colour = false;

  std::string bold(std::string_view text, Tone tone = Tone::plain) const;
  std::string toned(std::string_view text, Tone tone) const;
  std::string faint(std::string_view text) const;
  std::string accent(std::string_view text) const;
};

// For an element's content or a quoted attribute.
std::string html_text(std::string_view text);

// The page's class for a tone.
const char* class_of(Tone tone);

// For one line of GitHub's Markdown. Inside an HTML element a backslash escapes nothing.
enum class Within { markdown, html };
std::string markdown_text(std::string_view text, Within within = Within::markdown);

// Empty where the row is short.
std::string_view cell_of(const std::vector<std::string>& row, std::size_t column);

// The label with the colon that parts it from the entry's text.
std::string label_of(const Entry& entry);

// What stands in place of an entry's commands while they are folded away.
const char* summary_of_commands(const Entry& entry);

// A table on lines of at most `width` columns.
std::string terminal_table(const Table& table, int width, Pen pen);

}  // namespace ddbcap::doc
