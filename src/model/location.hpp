#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace ddbcap {

// Whether messages may show a file's lines. Infrastructure files hold secrets, so theirs stay hidden.
enum class Quoting { allowed, hidden };

// A file's text, as UTF-8 with \n line ends.
class SourceFile {
public:
  SourceFile(std::string path, std::string text, Quoting quoting);
  // The value of a flag, with the flag's name for its path.
  static SourceFile of_flag(std::string flag, std::string value);
  // One line of a file that is too large to keep.
  static SourceFile of_line(std::string path, std::size_t line);

  const std::string& path() const { return m_path; }
  const std::string& text() const { return m_text; }
  bool quotable() const { return m_quoting == Quoting::allowed; }
  bool is_flag() const { return m_is_flag; }
  int line_at(std::size_t offset) const;  // from 1
  std::size_t line_start(int line) const { return m_line_starts[line - m_first_line]; }

  // In a file of one line, only a name can say where something is. Its reader names the parts that it uses.
  void name_part(std::size_t start, std::string name) const;
  std::string part_at(std::size_t offset) const;  // empty where none is named

  // A description shows what is deployed, which gives way to what code intends. Its reader says so.
  void mark_as_description() const { m_is_description = true; }
  bool is_description() const { return m_is_description; }

private:
  std::string m_path;
  std::string m_text;
  Quoting m_quoting;
  int m_first_line = 1;
  bool m_is_flag = false;
  mutable bool m_is_description = false;
  std::vector<std::uint32_t> m_line_starts;
  mutable std::map<std::size_t, std::string> m_parts;
};

using SourcePtr = std::shared_ptr<const SourceFile>;

// A place in a file. Without a file it stands for the command line as a whole.
struct Location {
  SourcePtr file;
  std::size_t offset = 0;

  std::string path() const { return file ? file->path() : ""; }
  int line() const { return file ? file->line_at(offset) : 0; }
  std::string part() const { return file ? file->part_at(offset) : ""; }
  std::string_view line_text() const;
  std::string_view line_before() const;  // the part of the line in front of this place
};

// "file:line", "file:1, in PART", or "the command line".
std::string show_place(const Location& at);

// The start of a flag's value, so that its errors are shown like a file's.
Location flag_location(const std::string& flag, const std::string& value);

}  // namespace ddbcap
