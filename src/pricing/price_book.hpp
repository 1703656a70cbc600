#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/location.hpp"
#include "model/table.hpp"
#include "model/units.hpp"

namespace ddbcap {

// The list price of one unit of one charge.
struct Price {
  std::string region;
  std::optional<TableClass> table_class;  // absent where it is the same for both
  std::string charge;
  Dollars price;
  std::string unit;
  std::string date;  // 2026-11-04
  std::string source;

  bool operator==(const Price&) const = default;
};

class PriceBook {
public:
  PriceBook(std::vector<Price> prices, std::string name);

  // The book in pricing/. Given regions, only their part of it, which is quicker to read.
  static PriceBook built_in(const std::vector<std::string>& regions = {});
  // Throws InputError.
  static PriceBook read(const SourcePtr& file);
  // What read() reads.
  std::string to_csv() const;

  const Price* find(std::string_view region, TableClass table_class, std::string_view charge) const;
  const std::vector<Price>& prices() const { return m_prices; }  // by region, charge and class
  std::vector<std::string> regions() const;
  std::vector<std::string> charges() const;
  const std::string& name() const { return m_name; }  // "built-in", or the file's name

private:
  std::vector<Price> m_prices;
  std::string m_name;
};

}  // namespace ddbcap
