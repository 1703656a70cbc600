#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/units.hpp"

// How figures are spelt wherever a person reads them. None depends on the locale.
namespace ddbcap {

// Rounds half up on the decimal value, so 2.085 gives 2.09. All money shown is rounded here.
double round_half_up(double value, int decimals);

std::string show_fixed(double value, int decimals);  // 1,234.50
std::string show_number(double value);               // 1,235 or 12.3 or 0.0123
std::string show_count(double value);                // 1.23M
std::string show_exact(double value);                // 0.000000625: no exponent, no separators
std::string show_percent(double share);              // 28.9%; a share above zero never shows as 0%
std::string show(Bytes bytes);                       // 1,100 B or 2.5 MB
std::string show(Dollars dollars, const Currency& currency = {});                    // $1,234.50
std::string show(Duration duration);                                                 // 90m or 2h or 30d
std::string show_roughly(Duration duration);                                         // 5.2 hours or 34 years
std::string show_plural(double count, std::string_view noun);                        // 1 unit, 2 units
std::string show_list(const std::vector<std::string>& names, std::size_t most = 4);  // a, b and 3 more

// Replaces control characters, so that users' text cannot steer a terminal or break a line.
std::string printable(std::string_view text);

// Columns that the text takes on a terminal.
int display_width(std::string_view text);

// The longest start of the text that fits in `width` columns.
std::string_view fit_width(std::string_view text, int width);

// One word of a POSIX shell command.
std::string shell_word(std::string_view text);

}  // namespace ddbcap
