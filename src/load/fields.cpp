#include "load/fields.hpp"

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "input/clock.hpp"
#include "load/format.hpp"
#include "model/limits.hpp"
#include "model/text.hpp"

namespace ddbcap {

Fields::Fields(const Node& node, std::string_view section, Diagnostics& diagnostics, std::string_view also)
    : m_node(node),
      m_section(section),
      m_also(also),
      m_diagnostics(diagnostics),
      m_read(node.children.size()) {
  if (!node.is_map() && !node.is_null()) {
    m_misspelt = key_names();
    m_diagnostics.add(node.at, "expected keys and values here", "the keys are " + show_list(m_misspelt, 8));
    m_read.assign(m_read.size(), true);
    return;
  }
  for (std::size_t i = 0; i < node.children.size(); ++i) {
    const Node& entry = node.children[i];
    if (!type_of(entry.key).empty()) continue;
    const std::vector<std::string> valid = key_names();
    const bool lacks_space = entry.is_null() && entry.key.contains(':');
    m_diagnostics.add(entry.key_at, "unknown key " + quote(entry.key),
                      lacks_space ? "put a space after the colon" : suggest(entry.key, valid));
    m_misspelt.push_back(nearest(entry.key, valid));
    m_read[i] = true;
  }
}

std::vector<std::string> Fields::key_names() const {
  std::vector<std::string> valid;
  for (const std::string_view section : {m_section, m_also}) {
    if (section.empty()) continue;
    for (const FormatKey& key : format_keys(section)) valid.emplace_back(key.name);
  }
  return valid;
}

std::string_view Fields::type_of(std::string_view name) const {
  for (const std::string_view section : {m_section, m_also}) {
    if (section.empty()) continue;
    const auto keys = format_keys(section);
    if (const auto key = std::ranges::find(keys, name, &FormatKey::name); key != keys.end()) return key->type;
  }
  return {};
}

bool Fields::has(std::string_view name) const {
  return !m_node[name].is_null() || std::ranges::contains(m_misspelt, name);
}

const Node* Fields::get(std::string_view name) {
  const Node* found = m_node.find(name);
  if (found == nullptr || type_of(name).empty()) return nullptr;
  m_read[found - m_node.children.data()] = true;
  return found->is_null() ? nullptr : found;
}

void Fields::require(std::string_view name, std::string_view example) {
  if (has(name)) return;
  m_diagnostics.add(at(), fmt::format("{} is missing", quote(name)),
                    fmt::format("add {}: {}", name, example));
}

void Fields::error(std::string_view name, std::string cause, std::string remedy) {
  const Node* found = get(name);
  m_diagnostics.add(found ? found->at : at(), std::move(cause), std::move(remedy));
}

void Fields::finish(std::string_view owner) {
  for (std::size_t i = 0; i < m_read.size(); ++i) {
    const Node& entry = m_node.children[i];
    if (m_read[i] || entry.is_null()) continue;
    m_diagnostics.add(entry.key_at, fmt::format("{} does not apply to {}", quote(entry.key), owner),
                      "remove it");
  }
}

std::optional<std::string_view> Fields::word(std::string_view name) {
  return read(name, [&](const Node& value) {
    std::vector<std::string> valid;
    const std::string folded = fold(parse_text(value));
    for (std::string_view rest = type_of(name); !rest.empty();) {
      const std::string_view choice = rest.substr(0, rest.find('|'));
      rest.remove_prefix(std::min(choice.size() + 1, rest.size()));
      if (!choice.starts_with('=')) continue;
      if (fold(choice.substr(1)) == folded) return choice.substr(1);
      valid.emplace_back(choice.substr(1));
    }
    throw InputError(value.at, fmt::format("{} is not a valid {}", quote(value.text), name),
                     suggest(value.text, valid));
  });
}

std::span<const Node> Fields::list(std::string_view name) {
  const Node* found = get(name);
  if (!found) return {};
  return found->is_list() ? std::span(found->children) : std::span(found, 1);
}

std::span<const Node> Fields::entries(std::string_view name) {
  const Node* found = get(name);
  if (!found) return {};
  if (found->is_map()) return found->children;
  error(name, fmt::format("{} takes names, each with its value", quote(name)),
        "write `NAME: ...` under it, with no dash");
  return {};
}

std::vector<std::string> Fields::names(std::string_view name) {
  std::vector<std::string> texts;
  for (const Node& entry : list(name)) m_diagnostics.attempt([&] { texts.push_back(parse_text(entry)); });
  return texts;
}

std::string parse_text(const Node& node) {
  if (!node.is_scalar() || node.text.empty())
    throw InputError(node.at, "expected a word or a name here", "write one");
  return node.text;
}

std::string parse_zone(const Node& node) {
  std::string zone = fold(parse_text(node)) == "utc" ? "UTC" : node.text;
  if (!is_time_zone(zone)) {
    throw InputError(
        node.at, quote(zone) + " is not a known time zone",
        "use an IANA name such as America/New_York, and check that the tzdata package is installed");
  }
  return zone;
}

std::string parse_region(const Node& node) {
  return absl::AsciiStrToLower(parse_text(node));
}

Duration parse_period(const Node& node) {
  const Duration period = parse_duration(node);
  if (period.count() < 0.001)
    throw InputError(node.at, "this must be longer than zero", "write it like 30m or 1d");
  return period;
}

Share parse_target(const Node& node) {
  const Share target = parse_share(node);
  if (target < service::k_min_target || target > service::k_max_target) {
    throw InputError(node.at, "auto scaling takes a target from 20% to 90%, not " + show_percent(target),
                     "write it like 70%");
  }
  return target;
}

int WholeNumber::operator()(const Node& node) const {
  const double value = parse_count(node);
  if (std::abs(value - std::round(value)) > 1e-6 || value < least || value > most) {
    throw InputError(
        node.at, quote(node.text) + " is out of range",
        fmt::format("write a whole number from {} to {}", show_number(least), show_number(most)));
  }
  return static_cast<int>(std::round(value));
}

}  // namespace ddbcap
