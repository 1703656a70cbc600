#include "commands/emit/terraform_values.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "model/limits.hpp"
#include "model/text.hpp"

namespace ddbcap::emit {

std::string expression(const Value& value) {
  return value.is_variable ? "var." + value.text : hcl::literal(value.text);
}

std::string interpolation(const Text& text) {
  std::string out;
  for (const Value& piece : text) {
    const std::string quoted = hcl::literal(piece.text);
    out += piece.is_variable ? "${var." + piece.text + "}" : quoted.substr(1, quoted.size() - 2);
  }
  return out;
}

std::string joined(const Text& text) {
  return '"' + interpolation(text) + '"';
}

std::string whole_literal(double value) {
  return show_exact(std::ceil(value));
}

std::string literals(std::vector<std::string> texts) {
  for (std::string& text : texts) text = hcl::literal(text);
  return hcl::list(texts);
}

bool provider_keeps(const ReadWrite<double>& warm, Dimension dimension) {
  constexpr ReadWrite<double> k_least = service::k_new_table_throughput;
  // The provider reads that much back as absent, and would plan to set it for ever.
  const bool is_default = warm.read <= k_least.read && warm.write <= k_least.write;
  return warm[dimension] >= k_least[dimension] && !is_default;
}

void set_tags(hcl::Block& block, const Kept& kept) {
  std::vector<std::string> tags;
  tags.reserve(kept.tags.size());
  for (const auto& [key, value] : kept.tags) tags.push_back(hcl::literal(key) + " = " + expression(value));
  if (!tags.empty()) block.set("tags", fmt::format("{{ {} }}", fmt::join(tags, ", ")));
}

hcl::Block variable_block(const Variable& variable) {
  hcl::Block block("variable " + hcl::literal(variable.id));
  block.set("description", hcl::literal(variable.description)).set("type", "string");
  if (variable.optional) block.set("default", hcl::literal(""));
  if (!variable.pattern.empty()) {
    block.add(hcl::Block("validation")
                  .set("condition",
                       fmt::format("can(regex({}, var.{}))", hcl::literal(variable.pattern), variable.id))
                  .set("error_message", hcl::literal("Write it as its description says.")));
  }
  if (variable.allowed.empty()) return block;
  return block.add(
      hcl::Block("validation")
          .set("condition", fmt::format("contains({}, var.{})", literals(variable.allowed), variable.id))
          .set("error_message",
               hcl::literal(fmt::format("Use one of {}.", fmt::join(variable.allowed, ", ")))));
}

}  // namespace ddbcap::emit
