#pragma once

#include <functional>
#include <vector>

#include "load/load.hpp"

namespace ddbcap {

// Whether an action's items of one type are meant.
using ItemTest = std::function<bool(const Action&, const ItemCount&)>;

// Makes a pattern get or write some of its items `times` as often, and the others as before.
std::vector<Edit> repeating_items(const Loaded& loaded, int pattern, const ItemTest& is_meant, double times);

}  // namespace ddbcap
