#include "model/location.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace ddbcap {

SourceFile::SourceFile(std::string path, std::string text, Quoting quoting)
    : m_path(std::move(path)), m_text(std::move(text)), m_quoting(quoting), m_line_starts{0} {
  for (auto end = m_text.find('\n'); end != std::string::npos; end = m_text.find('\n', end + 1)) {
    m_line_starts.push_back(static_cast<std::uint32_t>(end + 1));
  }
}

SourceFile SourceFile::of_flag(std::string flag, std::string value) {
  SourceFile file(std::move(flag), std::move(value), Quoting::allowed);
  file.m_is_flag = true;
  return file;
}

SourceFile SourceFile::of_line(std::string path, std::size_t line) {
  SourceFile file(std::move(path), "", Quoting::hidden);
  file.m_first_line = static_cast<int>(line);
  return file;
}

int SourceFile::line_at(std::size_t offset) const {
  return m_first_line - 1 +
         static_cast<int>(std::ranges::upper_bound(m_line_starts, offset) - m_line_starts.begin());
}

void SourceFile::name_part(std::size_t start, std::string name) const {
  if (line_at(m_text.size() - 1) == 1) m_parts[start] = std::move(name);
}

std::string SourceFile::part_at(std::size_t offset) const {
  const auto after = m_parts.upper_bound(offset);
  return after == m_parts.begin() ? "" : std::prev(after)->second;
}

std::string_view Location::line_text() const {
  const std::string_view rest = std::string_view(file->text()).substr(file->line_start(line()));
  return rest.substr(0, rest.find('\n'));
}

std::string_view Location::line_before() const {
  return line_text().substr(0, offset - file->line_start(line()));
}

std::string show_place(const Location& at) {
  if (!at.file) return "the command line";
  const std::string part = at.part();
  return fmt::format("{}:{}{}", at.path(), at.line(), part.empty() ? "" : ", in " + part);
}

Location flag_location(const std::string& flag, const std::string& value) {
  return {std::make_shared<const SourceFile>(SourceFile::of_flag(flag, value)), 0};
}

}  // namespace ddbcap
