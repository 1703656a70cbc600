#pragma once

#include <optional>

#include "load/load.hpp"
#include "pricing/price_book.hpp"

// The workloads that lie between an old one and a new one, so that each kind of change is priced alone.
namespace ddbcap {

// The old workload at the new one's pricing settings. Nothing where they are the same.
std::optional<Workload> with_new_pricing(const Workload& before, const Workload& after);

// The book of the old workload, with the new book's prices for what it lacks. Nothing where that comes to the
// new book.
std::optional<PriceBook> base_book(const Loaded& before, const Files& files, const Loaded& after,
                                   const PriceBook& new_book);

// Whether the prices changed only in that ddbcap brings newer ones, which is nobody's pull request.
bool is_newer_built_in(const Loaded& after, const PriceBook& new_book, const Loaded& before,
                       const PriceBook& old_book);

// The new workload under the old one's `pricing` and `planning`. It keeps its own price for what `old_book`
// lacks.
Loaded with_old_settings(const Loaded& after, const Loaded& before, const PriceBook& old_book);

// The old design, which is written in `document`, under the new traffic. Nothing where the traffic is the
// same.
std::optional<Workload> with_new_traffic(const Workload& before, const Node& document, const Loaded& after);

}  // namespace ddbcap
