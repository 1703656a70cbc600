#include "model/text.hpp"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace ddbcap {
namespace {

std::string without_trailing_zeros(std::string text) {
  if (!text.contains('.')) return text;
  text.erase(text.find_last_not_of('0') + 1);
  if (text.back() == '.') text.pop_back();
  return text;
}

int decimals_for(double value, int significant) {
  if (value == 0 || !std::isfinite(value)) return 0;
  return std::clamp(significant - 1 - static_cast<int>(std::floor(std::log10(std::abs(value)))), 0, 20);
}

struct Character {
  std::size_t bytes;
  utf8proc_int32_t code;  // negative for a byte that is not UTF-8
};

Character first_character(std::string_view text) {
  utf8proc_int32_t code = 0;
  const auto length = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                       static_cast<utf8proc_ssize_t>(text.size()), &code);
  return length < 1 ? Character{1, -1} : Character{static_cast<std::size_t>(length), code};
}

int width_of(Character c) {
  return c.code < 0x80 ? 1 : utf8proc_charwidth(c.code);
}

bool is_control(utf8proc_int32_t code) {
  const bool reorders_or_breaks = (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
  return code < 0x20 || (code >= 0x7f && code < 0xa0) || reorders_or_breaks;
}

}  // namespace

double round_half_up(double value, int decimals) {
  const double scale = std::pow(10.0, decimals);
  // The nudge is far above a double's error in a sum of prices, and far below a digit that is shown.
  const double scaled = std::abs(value) * scale;
  return std::copysign(std::floor(scaled + 0.5 + std::min(scaled * 1e-12, 1e-3)) / scale, value);
}

std::string show_fixed(double value, int decimals) {
  const double rounded = round_half_up(value, decimals);
  std::string text = fmt::format("{:.{}f}", std::abs(rounded), decimals);
  for (std::size_t end = std::min(text.find('.'), text.size()); end > 3; end -= 3) text.insert(end - 3, ",");
  return rounded < 0 ? "-" + text : text;
}

std::string show_number(double value) {
  const int decimals = std::max(decimals_for(value, 3), std::abs(value) < 1000 ? 1 : 0);
  return without_trailing_zeros(show_fixed(value, decimals));
}

std::string show_count(double value) {
  constexpr std::array<std::pair<double, const char*>, 3> k_suffixes{{{1e12, "T"}, {1e9, "B"}, {1e6, "M"}}};
  for (const auto& [size, suffix] : k_suffixes) {
    if (std::abs(value) >= size) return show_number(value / size) + suffix;
  }
  return show_number(value);
}

std::string show_exact(double value) {
  return without_trailing_zeros(fmt::format("{:.{}f}", value, decimals_for(value, 12)));
}

std::string show_percent(double share) {
  const double percent = share * 100;
  if (percent > 0 && percent < 0.001) return "<0.001%";
  const int decimals = std::clamp(decimals_for(percent, 2), 1, 4);
  return without_trailing_zeros(show_fixed(percent, decimals)) + "%";
}

std::string show(Bytes bytes) {
  if (bytes >= k_gigabyte * 1024) return show_number(bytes / k_gigabyte / 1024) + " TB";
  if (bytes >= k_gigabyte) return show_number(bytes / k_gigabyte) + " GB";
  if (bytes >= k_megabyte) return show_number(bytes / k_megabyte) + " MB";
  return show_number(bytes.value) + " B";
}

std::string show(Dollars dollars, const Currency& currency) {
  if (currency.code != "USD") {
    return show_fixed(currency.amount(dollars), currency.per_usd >= 100 ? 0 : 2) + " " + currency.code;
  }
  const std::string digits = show_fixed(dollars.value, 2);
  return digits.front() == '-' ? "-$" + digits.substr(1) : "$" + digits;
}

std::string show(Duration duration) {
  constexpr std::array<std::pair<Duration, const char*>, 3> k_units{
      {{k_day, "d"}, {k_hour, "h"}, {k_minute, "m"}}};
  for (const auto& [unit, suffix] : k_units) {
    const double count = duration / unit;
    if (count >= 1 && count == std::floor(count)) return show_exact(count) + suffix;
  }
  return show_exact(duration.count()) + "s";
}

std::string show_roughly(Duration duration) {
  constexpr Duration k_year = k_day * 365.25;
  if (duration >= 2 * k_year) return show_plural(std::round(duration / k_year), "year");
  if (duration >= 14 * k_day) return show_plural(std::round(duration / k_day), "day");
  return show_plural(duration / k_hour, "hour");
}

std::string show_plural(double count, std::string_view noun) {
  const std::string number = show_number(count);
  return fmt::format("{} {}{}", number, noun, number == "1" ? "" : "s");
}

std::string show_list(const std::vector<std::string>& names, std::size_t most) {
  std::string text;
  const std::size_t shown = names.size() > most + 1 ? most : names.size();
  for (std::size_t i = 0; i < shown; ++i) {
    if (i > 0) text += i + 1 == names.size() ? " and " : ", ";
    text += names[i];
  }
  return shown < names.size() ? fmt::format("{} and {} more", text, names.size() - shown) : text;
}

std::string printable(std::string_view text) {
  if (std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; })) return std::string(text);
  std::string result;
  while (!text.empty()) {
    const Character c = first_character(text);
    if (c.code == '\n' || c.code == '\t' || c.code == '\r') {
      result += ' ';
    } else {
      result += is_control(c.code) ? "?" : text.substr(0, c.bytes);
    }
    text.remove_prefix(c.bytes);
  }
  return result;
}

int display_width(std::string_view text) {
  int width = 0;
  while (!text.empty()) {
    const Character c = first_character(text);
    width += width_of(c);
    text.remove_prefix(c.bytes);
  }
  return width;
}

std::string_view fit_width(std::string_view text, int width) {
  std::size_t end = 0;
  while (end < text.size()) {
    const Character c = first_character(text.substr(end));
    width -= width_of(c);
    if (width < 0) break;
    end += c.bytes;
  }
  return text.substr(0, end);
}

std::string shell_word(std::string_view text) {
  constexpr std::string_view k_safe =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./=:,%+";
  if (!text.empty() && text.find_first_not_of(k_safe) == std::string_view::npos) return std::string(text);
  std::string word = "'";
  for (const char c : text) word += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return word + "'";
}

}  // namespace ddbcap
