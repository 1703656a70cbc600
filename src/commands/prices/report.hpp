#pragma once

#include <string>

#include "pricing/price_book.hpp"
#include "render/document.hpp"

// One region's part of a book. Each throws InputError when the book has no such region.
namespace ddbcap {

doc::Document prices_document(const PriceBook& book, const std::string& region);
std::string prices_json(const PriceBook& book, const std::string& region);

}  // namespace ddbcap
