#include "commands/prices/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "input/diagnostics.hpp"
#include "model/text.hpp"
#include "model/version.hpp"
#include "render/json.hpp"

namespace ddbcap {
namespace {

struct Section {
  const char* title;
  std::array<std::string_view, 2> prefixes;
};

// A charge goes to the first section that has its prefix, and else to the one that has none.
constexpr std::array<Section, 6> k_sections{{{"Reads and writes", {"ondemand_", "provisioned_"}},
                                             {"Reserved capacity", {"reserved_"}},
                                             {"Savings Plans", {"savings_plan_"}},
                                             {"Storage and features", {}},
                                             {"DAX", {"dax_"}},
                                             {"Free tier", {"free_tier_"}}}};

bool claims(const Section& section, const Price& price) {
  return std::ranges::any_of(
      section.prefixes, [&](auto prefix) { return !prefix.empty() && price.charge.starts_with(prefix); });
}

bool belongs_in(const Section& section, const Price& price) {
  if (!section.prefixes.front().empty()) return claims(section, price);
  return std::ranges::none_of(k_sections, [&](const Section& other) { return claims(other, price); });
}

std::vector<Price> prices_in(const PriceBook& book, const std::string& region) {
  std::vector<Price> prices;
  std::ranges::copy_if(book.prices(), std::back_inserter(prices),
                       [&](const Price& price) { return price.region == region; });
  if (!prices.empty()) return prices;
  throw InputError({}, fmt::format("the price book ({}) has no region {}", book.name(), quote(region)),
                   suggest(region, book.regions()));
}

const char* class_name(const Price& price) {
  return price.table_class ? name_of(*price.table_class) : "any";
}

}  // namespace

doc::Document prices_document(const PriceBook& book, const std::string& region) {
  const std::vector<Price> prices = prices_in(book, region);
  doc::Document document{.title = "Prices in " + region};
  document.add(
      doc::Paragraph{fmt::format("List prices in US dollars for a single unit, from the price book ({}). A "
                                 "charge that is not listed has no known price.",
                                 book.name())});
  for (const Section& section : k_sections) {
    doc::Table table{{{"Charge"}, {"Class"}, {"Price"}, {"Per"}, {"As of"}}};
    for (const Price& price : prices) {
      if (!belongs_in(section, price)) continue;
      table.rows.push_back(
          {price.charge, class_name(price), "$" + show_exact(price.price.value), price.unit, price.date});
    }
    if (table.rows.empty()) continue;
    document.add(doc::Heading{section.title});
    document.add(std::move(table));
  }
  return document;
}

std::string prices_json(const PriceBook& book, const std::string& region) {
  Json json{{"schema_version", k_report_schema_version}, {"book", book.name()}, {"region", region}};
  for (const Price& price : prices_in(book, region)) {
    json["prices"].push_back({{"charge", price.charge},
                              {"class", class_name(price)},
                              {"price", price.price.value},
                              {"unit", price.unit},
                              {"date", price.date},
                              {"source", price.source}});
  }
  return dumped(json);
}

}  // namespace ddbcap
