#pragma once

#include <string>
#include <string_view>
#include <vector>

// Terraform's language, laid out as `terraform fmt` lays it out.
namespace ddbcap::hcl {

// A string literal that holds exactly this text.
std::string literal(std::string_view text);

std::string list(const std::vector<std::string>& expressions);

class Block {
public:
  explicit Block(std::string header) : m_header(std::move(header)) {}

  Block& set(std::string name, std::string expression);
  Block& add(Block inner);
  bool empty() const { return m_arguments.empty() && m_blocks.empty(); }
  std::string text(int depth = 0) const;

private:
  std::string m_header;
  std::vector<std::pair<std::string, std::string>> m_arguments;
  std::vector<Block> m_blocks;
};

}  // namespace ddbcap::hcl
