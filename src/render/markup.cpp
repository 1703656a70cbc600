#include "render/markup.hpp"

#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include <algorithm>

#include "model/text.hpp"

namespace ddbcap::doc {
namespace {

// How many bytes of `text` go on a line.
std::size_t line_length(std::string_view text, int width) {
  const std::string_view fitting = fit_width(text, std::max(width, 2));  // a character may take two columns
  if (fitting.size() == text.size()) return text.size();
  if (const std::size_t space = text.rfind(' ', fitting.size()); space != std::string_view::npos)
    return space;
  const std::size_t joint = fitting.find_last_of("/-_.#");
  return joint != std::string_view::npos && joint >= fitting.size() / 3 ? joint + 1 : fitting.size();
}

// Parted at the spaces where a shell would part them. A comment is one word.
std::vector<std::string> shell_words(std::string_view command) {
  std::vector<std::string> words(1);
  char open_quote = 0;
  for (std::size_t i = 0; i < command.size(); ++i) {
    const char c = command[i];
    if (c == '#' && words.back().empty()) {
      words.back() = command.substr(i);
      break;
    }
    if (c == ' ' && open_quote == 0) {
      if (!words.back().empty()) words.emplace_back();
      continue;
    }
    words.back() += c;
    if (c == '\\' && open_quote != '\'' && i + 1 < command.size()) {
      words.back() += command[++i];
    } else if (c == open_quote) {
      open_quote = 0;
    } else if (open_quote == 0 && (c == '\'' || c == '"')) {
      open_quote = c;
    }
  }
  if (words.back().empty()) words.pop_back();
  return words;
}

std::string styled(bool colour, std::string_view style, std::string_view text) {
  return colour && !style.empty() && !text.empty() ? fmt::format("\x1b[{}m{}\x1b[0m", style, text)
                                                   : std::string(text);
}

std::string style_of(Tone tone) {
  switch (tone) {
    case Tone::good:
      return "32";
    case Tone::warning:
      return "33";
    case Tone::bad:
      return "31";
    default:
      return "";
  }
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  return text.substr(0, text.find_last_not_of(' ') + 1);
}

std::vector<std::string> wrap(std::string_view text, int width) {
  const std::string safe = printable(text);
  std::string_view rest = trimmed(safe);
  std::vector<std::string> lines;
  do {
    const std::size_t length = line_length(rest, width);
    lines.emplace_back(trimmed(rest.substr(0, length)));
    rest = trimmed(rest.substr(length));
  } while (!rest.empty());
  return lines;
}

std::string shorten(std::string_view text, int width) {
  std::string safe = printable(text);
  if (display_width(safe) <= width) return safe;
  return width < 1 ? "" : std::string(fit_width(safe, width - 1)) + "…";
}

std::vector<std::string> wrap_command(std::string_view command, int width) {
  const std::string safe = printable(command);
  if (display_width(safe) <= width) return {safe};
  const std::string indent = "  ";
  const std::string continued = " \\";
  const int room = width - display_width(continued);
  const std::vector<std::string> words = shell_words(safe);
  std::vector<std::string> lines;
  for (std::size_t i = 0; i < words.size(); ++i) {
    std::string piece = words[i];
    if (piece.starts_with('#')) {  // a backslash does not continue a comment
      for (const std::string& line : wrap(piece.substr(1), width - 2)) lines.push_back("# " + line);
      break;
    }
    const bool has_value =
        piece.starts_with("--") && i + 1 < words.size() && words[i + 1].find_first_of("-#") != 0;
    if (has_value && display_width(indent + piece) + 1 + display_width(words[i + 1]) <= room)
      piece += " " + words[++i];
    if (lines.empty()) {
      lines.push_back(piece);
    } else if (display_width(lines.back()) + 1 + display_width(piece) <= room) {
      lines.back() += " " + piece;
    } else {
      lines.back() += continued;
      lines.push_back(indent + piece);
    }
  }
  return lines;
}

std::string pad_left(std::string_view text, int width) {
  return std::string(std::max(0, width - display_width(text)), ' ').append(text);
}

std::string pad_right(std::string_view text, int width) {
  return std::string(text).append(std::max(0, width - display_width(text)), ' ');
}

std::string Pen::bold(std::string_view text, Tone tone) const {
  return styled(colour, tone == Tone::plain ? "1" : "1;" + style_of(tone), text);
}

std::string Pen::toned(std::string_view text, Tone tone) const {
  return styled(colour, style_of(tone), text);
}

std::string Pen::faint(std::string_view text) const {
  return styled(colour, "2", text);
}

std::string Pen::accent(std::string_view text) const {
  return styled(colour, "36", text);
}

std::string html_text(std::string_view text) {
  return absl::StrReplaceAll(printable(text),
                             {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}});
}

const char* class_of(Tone tone) {
  switch (tone) {
    case Tone::good:
      return "good";
    case Tone::warning:
      return "warning";
    case Tone::bad:
      return "bad";
    default:
      return "plain";
  }
}

std::string_view cell_of(const std::vector<std::string>& row, std::size_t column) {
  return column < row.size() ? row[column] : std::string_view();
}

std::string label_of(const Entry& entry) {
  const bool bare =
      entry.label.empty() || entry.text.empty() || entry.label.ends_with(':') || entry.label.ends_with('.');
  return bare ? entry.label : entry.label + ":";
}

const char* summary_of_commands(const Entry& entry) {
  return entry.commands.size() == 1 ? "Command" : "Commands";
}

}  // namespace ddbcap::doc
