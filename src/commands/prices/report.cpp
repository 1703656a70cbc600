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

enum class PriceSection { throughput, reserved, savings_plans, features, dax, free_tier };

constexpr std::array<std::pair<PriceSection, const char*>, 6> k_price_sections{
    {{PriceSection::throughput, "Reads and writes"},
     {PriceSection::reserved, "Reserved capacity"},
     {PriceSection::savings_plans, "Savings Plans"},
     {PriceSection::features, "Storage and features"},
     {PriceSection::dax, "DAX"},
     {PriceSection::free_tier, "Free tier"}}};

PriceSection section_of(const Price& price) {
  const std::optional<PriceItem> item = price_item_named(price.charge);
  if (!item) return PriceSection::features;
  if (item->payment == Payment::free_tier) return PriceSection::free_tier;
  if (item->payment == Payment::savings_plan) return PriceSection::savings_plans;
  if (info_of(item->charge).group == ChargeGroup::throughput) return PriceSection::throughput;
  if (is_throughput(item->charge)) return PriceSection::reserved;
  return item->charge == Charge::dax ? PriceSection::dax : PriceSection::features;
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
  for (const auto& [section, title] : k_price_sections) {
    doc::Table table{{{"Charge"}, {"Class"}, {"Price"}, {"Per"}, {"As of"}}};
    for (const Price& price : prices) {
      if (section_of(price) != section) continue;
      table.rows.push_back(
          {price.charge, class_name(price), "$" + show_exact(price.price.value), price.unit, price.date});
    }
    if (table.rows.empty()) continue;
    document.add(doc::Heading{title});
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
