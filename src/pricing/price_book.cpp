#include "pricing/price_book.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <set>
#include <tuple>

#include "input/clock.hpp"
#include "input/csv.hpp"
#include "input/diagnostics.hpp"
#include "input/quantity.hpp"
#include "input/timestamp.hpp"
#include "model/limits.hpp"
#include "model/text.hpp"

namespace ddbcap {

std::string_view built_in_prices_csv();

namespace {

enum Column { k_region, k_class, k_charge, k_price, k_unit, k_date, k_source, k_column_count };
constexpr std::array<std::string_view, k_column_count> k_titles{
    "region", "table_class", "item", "price_usd", "unit", "as_of", "source_id"};

using Key = std::tuple<std::string_view, std::string_view, std::optional<TableClass>>;

Key key_of(const Price& price) {
  return {price.region, price.charge, price.table_class};
}

const char* class_cell(std::optional<TableClass> table_class) {
  if (!table_class) return "any";
  return *table_class == TableClass::standard ? "standard" : "standard_ia";
}

class BookReader {
public:
  explicit BookReader(const SourcePtr& file) : m_file(file), m_csv(file) {
    while (m_csv.next()) {
      if (find_columns()) return;
    }
    throw InputError({file}, "this is not a price book: no row names its columns",
                     fmt::format("start it with {}, or make one from AWS's price list with "
                                 "`ddbcap prices import`",
                                 fmt::join(k_titles, ",")));
  }

  std::vector<Price> read() {
    std::vector<Price> prices;
    std::set<std::tuple<std::string, std::string, std::optional<TableClass>>> seen;
    Diagnostics diagnostics;
    while (m_csv.next()) {
      if (is_remark()) continue;
      diagnostics.attempt([&] {
        const Price& price = prices.emplace_back(read_row());
        if (!seen.emplace(price.region, price.charge, price.table_class).second) {
          refuse(k_charge, "has a price already for this region and class", "keep one of the two rows");
        }
      });
    }
    diagnostics.throw_if_any();
    return prices;
  }

private:
  bool find_columns() {
    for (std::size_t column = 0; column < k_titles.size(); ++column) {
      const auto found = std::ranges::find(m_csv.row(), fold(k_titles[column]),
                                           [](const CsvReader::Cell& cell) { return fold(cell.text); });
      if (found == m_csv.row().end()) return false;
      m_columns[column] = found - m_csv.row().begin();
    }
    m_width = m_csv.row().size();
    return true;
  }

  std::string_view text(Column column) const { return m_csv.cell(m_columns[column]).text; }

  // A comment, a total, or the header again.
  bool is_remark() const {
    const bool names_nothing = text(k_charge).empty() && text(k_class).empty();
    return names_nothing || m_csv.row().front().text.starts_with('#') || fold(text(k_charge)) == "item";
  }

  [[noreturn]] void refuse(Column column, std::string_view fault, std::string remedy) const {
    throw InputError(m_csv.at(m_csv.cell(m_columns[column])),
                     fmt::format("{} {} {}", k_titles[column], quote(text(column)), fault),
                     std::move(remedy));
  }

  std::string name(Column column, const char* example) const {
    std::string_view word = text(column);
    if (word.starts_with("'-")) word.remove_prefix(1);  // as it is written, to keep it from being a formula
    if (word.empty() || !std::ranges::all_of(word, is_name_character)) {
      refuse(column, "is not a name", fmt::format("write it like {}", example));
    }
    return absl::AsciiStrToLower(std::string(word));
  }

  std::optional<TableClass> table_class() const {
    const std::string word = fold(text(k_class));
    if (word == "standard") return TableClass::standard;
    if (word == "standardia") return TableClass::standard_ia;
    if (word != "any") refuse(k_class, "is not a table class", "use standard, standard_ia or any");
    return std::nullopt;
  }

  // No unit costs a thousand dollars, so a comma is a decimal mark.
  Dollars price() const {
    const std::string digits =
        absl::StrReplaceAll(std::string(text(k_price)), {{"$", ""}, {" ", ""}, {",", "."}});
    const std::optional<double> value = to_cell_number(digits, '.');
    if (!value || *value < 0 || *value > limit::k_rate) {
      refuse(k_price, "is not a price", "write the dollars for one unit, like 0.000000625");
    }
    return {*value};
  }

  std::pair<std::optional<std::int64_t>, std::optional<std::int64_t>> both_readings(std::string_view date) {
    return {m_month_first.read(date), m_day_first.read(date)};
  }

  std::optional<DateOrder> evident_order() {
    for (CsvReader rows(m_file); rows.next();) {
      const auto [by_month, by_day] = both_readings(rows.cell(m_columns[k_date]).text);
      if (by_month.has_value() != by_day.has_value())
        return by_month ? DateOrder::month_first : DateOrder::day_first;
    }
    return std::nullopt;
  }

  std::string date() {
    const auto [by_month, by_day] = both_readings(text(k_date));
    if (!by_month && !by_day) refuse(k_date, "is not a date", "write it like 2026-11-04");
    if (!by_month || !by_day || by_month == by_day) return show_date((by_month ? *by_month : *by_day) / 60);
    if (!m_order) m_order = evident_order();
    if (!*m_order)
      refuse(k_date, "could have the day or the month first, and no other row tells",
             "write it like 2026-11-04");
    return show_date((**m_order == DateOrder::month_first ? *by_month : *by_day) / 60);
  }

  Price read_row() {
    if (m_csv.row().size() > m_width) {
      throw InputError(m_csv.at(m_csv.row()[m_width]), "this row has more cells than the header",
                       "put quotes around a cell that holds the separator");
    }
    return {name(k_region, "us-east-1"), table_class(), name(k_charge, "ondemand_read"), price(),
            std::string(text(k_unit)),   date(),        std::string(text(k_source))};
  }

  SourcePtr m_file;
  CsvReader m_csv;
  std::optional<std::optional<DateOrder>> m_order;  // looked for when a row first needs it
  std::array<std::size_t, k_column_count> m_columns{};
  std::size_t m_width = 0;
  TimestampReader m_month_first{"", DateOrder::month_first};
  TimestampReader m_day_first{"", DateOrder::day_first};
};

// The header and the rows of some regions.
std::string rows_of(std::string_view book, const std::vector<std::string>& regions) {
  std::string rows;
  while (!book.empty()) {
    const std::string_view line = book.substr(0, std::min(book.find('\n'), book.size() - 1) + 1);
    const std::string_view region = line.substr(0, line.find(','));
    if (rows.empty() || std::ranges::contains(regions, region)) rows += line;
    book.remove_prefix(line.size());
  }
  return rows;
}

std::vector<std::string> distinct(const std::vector<Price>& prices, std::string Price::* field) {
  std::set<std::string> values;
  for (const Price& price : prices) values.insert(price.*field);
  return {values.begin(), values.end()};
}

}  // namespace

PriceBook::PriceBook(std::vector<Price> prices, std::string name)
    : m_prices(std::move(prices)), m_name(std::move(name)) {
  if (!std::ranges::is_sorted(m_prices, {}, key_of)) std::ranges::stable_sort(m_prices, {}, key_of);
}

PriceBook PriceBook::built_in(const std::vector<std::string>& regions) {
  const std::string_view book = built_in_prices_csv();
  std::string text = regions.empty() ? std::string(book) : rows_of(book, regions);
  const auto file = std::make_shared<const SourceFile>("built-in", std::move(text), Quoting::allowed);
  return {BookReader(file).read(), file->path()};
}

PriceBook PriceBook::read(const SourcePtr& file) {
  std::vector<Price> prices = BookReader(file).read();
  if (prices.empty()) {
    throw InputError({file}, "this price book has no prices", "make one with `ddbcap prices import`");
  }
  return {std::move(prices), file->path().substr(file->path().rfind('/') + 1)};
}

std::string PriceBook::to_csv() const {
  std::string text = fmt::format("{}\n", fmt::join(k_titles, ","));
  for (const Price& price : m_prices) {
    text += fmt::format("{},{},{},{},{},{},{}\n", to_csv_cell(price.region), class_cell(price.table_class),
                        to_csv_cell(price.charge), show_exact(price.price.value), to_csv_cell(price.unit),
                        price.date, to_csv_cell(price.source));
  }
  return text;
}

const Price* PriceBook::find(std::string_view region, TableClass table_class, std::string_view charge) const {
  for (const Key& key : {Key{region, charge, table_class}, Key{region, charge, std::nullopt}}) {
    const auto found = std::ranges::lower_bound(m_prices, key, {}, key_of);
    if (found != m_prices.end() && key_of(*found) == key) return &*found;
  }
  return nullptr;
}

std::vector<std::string> PriceBook::regions() const {
  return distinct(m_prices, &Price::region);
}

std::vector<std::string> PriceBook::charges() const {
  return distinct(m_prices, &Price::charge);
}

}  // namespace ddbcap
