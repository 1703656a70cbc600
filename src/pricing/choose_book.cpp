#include "pricing/choose_book.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace ddbcap {
namespace {

PriceBook saved_book(const Node& prices) {
  std::vector<Price> rows;
  for (const Node& row : prices["used"].children) {
    std::optional<TableClass> table_class;
    if (row["class"].is_scalar())
      table_class = row["class"].text == "standard" ? TableClass::standard : TableClass::standard_ia;
    rows.push_back({row["region"].text, table_class, row["charge"].text, parse_dollars(row["price"]),
                    row["unit"].text, row["date"].text, row["source"].text});
  }
  if (rows.empty())
    throw InputError(prices.at, "this report holds no prices", "save it again with estimate --format json");
  return {std::move(rows), prices["book"].text};
}

// A spreadsheet that shows two decimals saves a price of one unit as zero.
void refuse_free_throughput(const PriceBook& book, const std::vector<std::string>& regions,
                            const PricingSettings& pricing) {
  for (const Price& price : book.prices()) {
    const std::optional<PriceItem> item = price_item_named(price.charge);
    const bool sold_by_unit = item && is_throughput(item->charge) && item->payment != Payment::free_tier &&
                              info_of(item->charge).group != ChargeGroup::reserved_upfront;
    if (price.price.value > 0 || !sold_by_unit || !holds(regions, price.region) ||
        pricing.overrides.contains(price.charge))
      continue;
    throw InputError(
        pricing.book_at,
        fmt::format("this book has a price of zero for {} in {}", price.charge, price.region),
        fmt::format("save the book with all of its decimals; if it is free, set pricing.overrides.{}: 0",
                    price.charge));
  }
}

void check_regions(const Workload& workload, const PriceBook& book, bool built_in) {
  const std::vector<std::string> known = book.regions();
  Diagnostics diagnostics;
  std::set<std::string> reported;
  const auto check = [&](const std::string& region, const Location& at) {
    if (std::ranges::contains(known, region) || !reported.insert(region).second) return;
    diagnostics.add(at, "the price book has no region " + quote(region),
                    suggest(region, built_in ? PriceBook::built_in().regions() : known));
  };
  for (const Table& table : workload.tables) {
    for (const Replica& replica : table.replicas) check(replica.region, replica.at);
  }
  for (const Reservation& reservation : workload.commitments.reserved) check(reservation.region, workload.at);
  diagnostics.throw_if_any();
}

}  // namespace

std::vector<std::string> regions_of(const Workload& workload) {
  std::set<std::string> regions;
  for (const Table& table : workload.tables) {
    for (const Replica& replica : table.replicas) regions.insert(replica.region);
  }
  for (const Reservation& reservation : workload.commitments.reserved) regions.insert(reservation.region);
  return {regions.begin(), regions.end()};
}

PriceBook book_for(const Loaded& loaded, const Files& files, const Workload* also) {
  const Workload& workload = loaded.workload;
  std::vector<std::string> regions = regions_of(workload);
  if (also) {
    std::ranges::copy(regions_of(*also), std::back_inserter(regions));
    std::ranges::sort(regions);
    regions.erase(std::ranges::unique(regions).begin(), regions.end());
  }
  std::optional<PriceBook> book;
  if (loaded.saved) {
    book = saved_book(loaded.saved->prices);
    // A report has the prices of its own regions only.
    if (!std::ranges::includes(book->regions(), regions)) book.reset();
  } else if (!workload.pricing.book.empty()) {
    book = PriceBook::read(files.text(relative_to(loaded.path, workload.pricing.book), Quoting::allowed,
                                      workload.pricing.book_at));
    refuse_free_throughput(*book, regions, workload.pricing);
  }
  const bool built_in = !book;
  if (built_in) book = PriceBook::built_in(regions);
  check_regions(workload, *book, built_in);
  return std::move(*book);
}

std::string price_date(const PriceBook& book, const std::vector<std::string>& regions) {
  std::string date;
  for (const Price& price : book.prices()) {
    if (std::ranges::contains(regions, price.region)) date = std::max(date, price.date);
  }
  return date;
}

}  // namespace ddbcap
