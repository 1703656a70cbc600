#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "input/node.hpp"
#include "model/units.hpp"

// One parser for each kind of quantity. Case and spaces are free. Each throws InputError, with the spelling
// to use, on anything else and on numbers that are negative, not finite or absurd.
namespace ddbcap {

// A whole text as one finite number, with no separators or suffix.
std::optional<double> to_number(std::string_view text);

double parse_count(const Node& node);               // 12, 2.5k, 40M, 45B, 1_000, 1,000
Bytes parse_size(const Node& node);                 // 900B, 2.5 KB, 1GiB; binary multiples
Duration parse_duration(const Node& node);          // 30s, 5m, 1h30m, 90d, 2w, 1 month, 1y; 0 needs no unit
Share parse_share(const Node& node);                // 70% or 0.7; at most one
double parse_ratio(const Node& node);               // as a share, but 150% is allowed
double parse_factor(const Node& node);              // 1.5, 8x or 130%
Dollars parse_dollars(const Node& node);            // 9000, $9,000 or 9k
bool parse_flag(const Node& node);                  // true, false, yes, no, on, off
Rate parse_rate(const Node& node, Duration month);  // 500/s, 3/min, 1M/day, 45B/month, 10/5m
double parse_growth(const Node& node);              // 5%/month, -2%/month or 60%/year, as a factor per month

// Lower case without spaces, hyphens and underscores: how words from a fixed list are compared.
std::string fold(std::string_view word);

}  // namespace ddbcap
