#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "input/diagnostics.hpp"
#include "input/node.hpp"
#include "input/quantity.hpp"

namespace ddbcap {

// Reads one map of the workload against its section of the format. Mistakes go to the diagnostics, and
// reading carries on. A key that the format lacks is an error, and so is one that nothing has read by
// finish().
class Fields {
public:
  Fields(const Node& node, std::string_view section, Diagnostics& diagnostics, std::string_view also = {});

  const Node& node() const { return m_node; }
  const Location& at() const { return m_node.key_at.file ? m_node.key_at : m_node.at; }

  // Whether the key is given, or was meant: a misspelt key is not reported again as missing.
  bool has(std::string_view name) const;
  // The value, which now counts as read. Nullptr when it is absent or null.
  const Node* get(std::string_view name);
  void require(std::string_view name, std::string_view example);
  // An error at the key's value, or at the map when the key is absent.
  void error(std::string_view name, std::string cause, std::string remedy);
  // `owner` completes "... does not apply to".
  void finish(std::string_view owner);

  template <class Parser>
  auto read(std::string_view name, Parser parser) {
    std::optional<decltype(parser(m_node))> value;
    if (const Node* found = get(name)) m_diagnostics.attempt([&] { value = parser(*found); });
    return value;
  }

  // One of the key's fixed words, spelt as the format spells it.
  std::optional<std::string_view> word(std::string_view name);
  // A list's entries, or the one value that stands for a list.
  std::span<const Node> list(std::string_view name);
  // A map's entries.
  std::span<const Node> entries(std::string_view name);
  std::vector<std::string> names(std::string_view name);

private:
  std::vector<std::string> key_names() const;
  std::string_view type_of(std::string_view name) const;

  const Node& m_node;
  std::string_view m_section;
  std::string_view m_also;
  Diagnostics& m_diagnostics;
  std::vector<bool> m_read;
  std::vector<std::string> m_misspelt;
};

// More parsers for Fields::read. Each throws InputError.
std::string parse_text(const Node& node);
std::string parse_zone(const Node& node);
std::string parse_region(const Node& node);
Duration parse_period(const Node& node);  // a duration above zero
Share parse_target(const Node& node);     // a target utilization that auto scaling accepts

struct WholeNumber {
  double least = 0;
  double most = 1e9;
  int operator()(const Node& node) const;
};

}  // namespace ddbcap
