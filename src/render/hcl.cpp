#include "render/hcl.hpp"

#include <absl/strings/ascii.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace ddbcap::hcl {

std::string literal(std::string_view text) {
  std::string out = "\"";
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    // Doubling the sign would misread where another stands before it, so the brace is escaped instead.
    const bool opens_template = c == '{' && i > 0 && (text[i - 1] == '$' || text[i - 1] == '%');
    if (opens_template || absl::ascii_iscntrl(c)) {
      out += fmt::format("\\u{:04x}", static_cast<int>(c));
      continue;
    }
    if (c == '"' || c == '\\') out += '\\';
    out += c;
  }
  return out + '"';
}

std::string list(const std::vector<std::string>& expressions) {
  return fmt::format("[{}]", fmt::join(expressions, ", "));
}

Block& Block::set(std::string name, std::string expression) {
  m_arguments.emplace_back(std::move(name), std::move(expression));
  return *this;
}

Block& Block::add(Block inner) {
  m_blocks.push_back(std::move(inner));
  return *this;
}

std::string Block::text(int depth) const {
  const std::string indent(static_cast<std::size_t>(depth) * 2, ' ');
  std::size_t width = 0;
  for (const auto& argument : m_arguments) width = std::max(width, argument.first.size());
  std::string body;
  for (const auto& [name, expression] : m_arguments)
    body += fmt::format("{}  {:<{}} = {}\n", indent, name, width, expression);
  for (const Block& inner : m_blocks) body += (body.empty() ? "" : "\n") + inner.text(depth + 1);
  return fmt::format("{0}{1} {{\n{2}{0}}}\n", indent, m_header, body);
}

}  // namespace ddbcap::hcl
