#include "input/quantity.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/charconv.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>

#include "input/diagnostics.hpp"
#include "model/limits.hpp"
#include "model/text.hpp"

namespace ddbcap {
namespace {

struct Unit {
  std::string_view name;
  double factor;
};

constexpr double k_kb = k_kilobyte.value;
constexpr double k_month = k_default_hours_per_month * 3600;
constexpr auto k_count_units =
    std::to_array<Unit>({{"", 1}, {"k", 1e3}, {"m", 1e6}, {"b", 1e9}, {"bn", 1e9}, {"t", 1e12}});
constexpr auto k_size_units = std::to_array<Unit>({{"b", 1},
                                                   {"byte", 1},
                                                   {"bytes", 1},
                                                   {"kb", k_kb},
                                                   {"kib", k_kb},
                                                   {"mb", k_kb * k_kb},
                                                   {"mib", k_kb * k_kb},
                                                   {"gb", k_gigabyte.value},
                                                   {"gib", k_gigabyte.value},
                                                   {"tb", k_gigabyte.value * k_kb},
                                                   {"tib", k_gigabyte.value * k_kb}});
constexpr auto k_time_units = std::to_array<Unit>({{"ms", 0.001},
                                                   {"s", 1},
                                                   {"sec", 1},
                                                   {"second", 1},
                                                   {"m", 60},
                                                   {"min", 60},
                                                   {"minute", 60},
                                                   {"h", 3600},
                                                   {"hr", 3600},
                                                   {"hour", 3600},
                                                   {"d", 86400},
                                                   {"day", 86400},
                                                   {"w", 604800},
                                                   {"week", 604800},
                                                   {"mo", k_month},
                                                   {"month", k_month},
                                                   {"y", 12 * k_month},
                                                   {"yr", 12 * k_month},
                                                   {"year", 12 * k_month}});
constexpr auto k_share_units = std::to_array<Unit>({{"", 1}, {"%", 0.01}});
constexpr auto k_factor_units = std::to_array<Unit>({{"", 1}, {"x", 1}, {"%", 0.01}});

template <std::size_t N>
std::optional<double> factor_of(std::string_view name, const std::array<Unit, N>& units) {
  const auto found = std::ranges::find(units, name, &Unit::name);
  return found == units.end() ? std::nullopt : std::optional(found->factor);
}

std::optional<double> seconds_in(std::string_view name) {
  const auto seconds = factor_of(name, k_time_units);
  return seconds || !name.ends_with('s') ? seconds : factor_of(name.substr(0, name.size() - 1), k_time_units);
}

// Reads one scalar from left to right.
class Scanner {
public:
  Scanner(const Node& node, const char* kind, const char* example)
      : m_node(node), m_kind(kind), m_example(example) {
    if (!node.is_scalar()) throw InputError(node.at, fmt::format("expected {} here", kind), remedy());
    for (const char c : node.text) {
      if (c != ' ' && c != '\t' && c != '_') m_text += absl::ascii_tolower(static_cast<unsigned char>(c));
    }
    m_rest = m_text;
  }

  bool done() const { return m_rest.empty(); }
  bool at_digit() const { return !done() && (absl::ascii_isdigit(m_rest.front()) || m_rest.front() == '.'); }

  bool skip(std::string_view text) {
    if (!m_rest.starts_with(text)) return false;
    m_rest.remove_prefix(text.size());
    return true;
  }

  double number() {
    if (m_rest.starts_with('-')) refuse("is negative");
    skip("+");
    std::size_t end = std::min(m_rest.find_first_not_of("0123456789.,"), m_rest.size());
    if (m_rest.substr(end).starts_with('e'))
      end = std::min(m_rest.find_first_not_of("e+-0123456789", end), m_rest.size());
    const std::optional<double> value = to_number(without_separators(m_rest.substr(0, end)));
    if (!value) refuse();
    m_rest.remove_prefix(end);
    return *value;
  }

  std::string_view word() {
    const std::string_view result = m_rest.substr(0, m_rest.find_first_of("0123456789./"));
    m_rest.remove_prefix(result.size());
    return result;
  }

  template <std::size_t N>
  double amount(const std::array<Unit, N>& units) {
    const double value = number();
    const std::optional<double> factor = factor_of(word(), units);
    if (!factor) refuse();
    // Dividing keeps 70% the same double as 0.7.
    return *factor == 0.01 ? value / 100 : value * *factor;
  }

  double finish(double value, double most = limit::k_number) const {
    if (!done()) refuse();
    if (!(value <= most)) refuse("is too large: the limit is " + show_number(most));
    return value;
  }

  void refuse_bare(const char* unit, const char* other) const {
    if (m_text.empty() || m_text.find_first_not_of("0123456789.,") != std::string::npos) return;
    throw InputError(m_node.at, quote(m_node.text) + " has no unit",
                     fmt::format("write {0}{1} or {0}{2}, whichever you mean", m_node.text, unit, other));
  }

  [[noreturn]] void refuse(const std::string& why = "") const {
    throw InputError(
        m_node.at,
        fmt::format("{} {}", quote(m_node.text), why.empty() ? std::string("is not ") + m_kind : why),
        remedy());
  }

private:
  std::string remedy() const { return std::string("write it like ") + m_example; }

  std::string without_separators(std::string_view digits) const {
    std::string plain(digits);
    for (auto comma = plain.find(','); comma != std::string::npos; comma = plain.find(',')) {
      const std::size_t group =
          std::min(plain.find_first_not_of("0123456789", comma + 1), plain.size()) - comma - 1;
      if (group != 3 || plain.front() == '0' || comma == 0 || plain.find('.') < comma) {
        throw InputError(m_node.at, quote(m_node.text) + " has a comma that does not separate thousands",
                         "use a point for decimals");
      }
      plain.erase(comma, 1);
    }
    return plain;
  }

  const Node& m_node;
  const char* m_kind;
  const char* m_example;
  std::string m_text;
  std::string_view m_rest;
};

}  // namespace

std::optional<double> to_number(std::string_view text) {
  double value = 0;
  const char* end = std::to_address(text.end());
  const auto result = absl::from_chars(std::to_address(text.begin()), end, value);
  if (result.ec != std::errc() || result.ptr != end || !std::isfinite(value)) return std::nullopt;
  return value;
}

double parse_count(const Node& node) {
  Scanner in(node, "a number", "250, 2.5k or 40M");
  return in.finish(in.amount(k_count_units));
}

Bytes parse_size(const Node& node) {
  Scanner in(node, "a size", "900B or 2.5KB");
  in.refuse_bare("B", "KB");
  return {in.finish(in.amount(k_size_units), limit::k_number * 10)};
}

Duration parse_duration(const Node& node) {
  Scanner in(node, "a duration", "30m, 2h or 90d");
  if (node.text == "0") return {};
  in.refuse_bare("m", "d");
  double seconds = 0;
  do {
    const double count = in.number();
    const std::optional<double> unit = seconds_in(in.word());
    if (!unit) in.refuse();
    seconds += count * *unit;
  } while (!in.done());
  if (!(seconds <= 1200 * k_month)) in.refuse("is longer than 100 years");
  return Duration(seconds);
}

double parse_ratio(const Node& node) {
  Scanner in(node, "a share", "70% or 0.7");
  const double value = in.finish(in.amount(k_share_units), 1e6);
  if (value > 1 && !node.text.contains('%')) {
    throw InputError(node.at, quote(node.text) + " is above 1 and has no % sign", "write " + node.text + "%");
  }
  return value;
}

Share parse_share(const Node& node) {
  const double value = parse_ratio(node);
  if (value > 1)
    throw InputError(node.at, quote(node.text) + " is more than 100%", "write a share from 0% to 100%");
  return Share(value);
}

double parse_factor(const Node& node) {
  Scanner in(node, "a factor", "1.5");
  return in.finish(in.amount(k_factor_units), limit::k_rate);
}

Dollars parse_dollars(const Node& node) {
  Scanner in(node, "an amount of dollars", "9000 or $9k");
  in.skip("$");
  return {in.finish(in.amount(k_count_units))};
}

bool parse_flag(const Node& node) {
  const std::string word = fold(node.text);
  if (word == "true" || word == "yes" || word == "on") return true;
  if (word == "false" || word == "no" || word == "off") return false;
  throw InputError(node.at, "expected true or false here", "write true or false");
}

Rate parse_rate(const Node& node, Duration month) {
  Scanner in(node, "a rate", "500/s, 3/min or 1M/day");
  in.refuse_bare("/s", "/day");
  const double count = in.amount(k_count_units);
  if (!in.skip("/")) in.refuse();
  const double periods = in.at_digit() ? in.number() : 1;
  std::optional<double> seconds = seconds_in(in.word());
  if (!seconds || periods == 0) in.refuse();
  if (*seconds >= k_month) *seconds *= month.count() / k_month;
  return {in.finish(count / periods / *seconds, limit::k_rate)};
}

double parse_growth(const Node& node) {
  Scanner in(node, "a growth rate", "5%/month");
  const double sign = in.skip("-") ? -1 : 1;
  const double percent = in.number();
  if (!in.skip("%/")) in.refuse();
  const std::optional<double> seconds = seconds_in(in.word());
  if (!seconds || sign * percent <= -100) in.refuse();
  return in.finish(std::pow(1 + sign * percent / 100, k_month / *seconds), 1000);
}

std::string fold(std::string_view word) {
  std::string folded;
  for (const char c : word) {
    if (c != ' ' && c != '-' && c != '_') folded += absl::ascii_tolower(static_cast<unsigned char>(c));
  }
  return folded;
}

}  // namespace ddbcap
