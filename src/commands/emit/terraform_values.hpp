#pragma once

#include <string>
#include <vector>

#include "commands/emit/kept.hpp"
#include "render/hcl.hpp"

// Values and variables, in Terraform's language.
namespace ddbcap::emit {

std::string expression(const Value& value);
std::string interpolation(const Text& text);  // for use between quotes
std::string joined(const Text& text);
std::string whole_literal(double value);
std::string literals(std::vector<std::string> texts);
// Whether the provider can hold one dimension of this warm throughput.
bool provider_keeps(const ReadWrite<double>& warm, Dimension dimension);
void set_tags(hcl::Block& block, const Kept& kept);
hcl::Block variable_block(const Variable& variable);

}  // namespace ddbcap::emit
