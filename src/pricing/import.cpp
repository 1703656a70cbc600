#include "pricing/import.hpp"

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "input/clock.hpp"
#include "input/diagnostics.hpp"
#include "input/node.hpp"
#include "input/quantity.hpp"
#include "input/timestamp.hpp"
#include "model/limits.hpp"
#include "model/text.hpp"

namespace ddbcap {
namespace {

constexpr const char* k_download_again = "download the price list again, and save it unchanged";

bool is_listed_under_another_service(const Price& price) {
  const std::optional<PriceItem> item = price_item_named(price.charge);
  if (!item) return false;
  const ChargeInfo& charge = info_of(item->charge);
  return item->payment == Payment::savings_plan || (charge.usage_type.empty() && !is_throughput(charge.id));
}

// The dimension of the charges that can be reserved.
std::optional<Dimension> reserved_dimension(Charge charge) {
  for (const Dimension d : k_dimensions) {
    if (charge == throughput_charge(Mode::provisioned, d)) return d;
  }
  return std::nullopt;
}

struct Product {
  const ChargeInfo* type;
  std::optional<TableClass> table_class;
  std::string region;
};

// A usage type is [REGION-][IA-]Name, where the name may have hyphens of its own.
std::optional<Product> identify(const Node& attributes) {
  const Node& service = attributes["servicecode"];
  const Node& code = attributes["regionCode"];
  const std::string region = absl::AsciiStrToLower(code.text);
  if ((service.is_scalar() && service.text != "AmazonDynamoDB") || region.empty() ||
      attributes["location"].text == "TST") {
    return std::nullopt;
  }
  if (!std::ranges::all_of(region, is_name_character))
    throw InputError(code.at, quote(code.text) + " is not a region", k_download_again);
  const std::string_view usage = attributes["usagetype"].text;
  for (std::string_view name : {usage, usage.substr(usage.find('-') + 1)}) {
    const bool infrequent = name.starts_with("IA-");
    if (infrequent) name.remove_prefix(3);
    for (const ChargeInfo& type : k_charges) {
      if (type.usage_type.empty() || type.usage_type != name) continue;
      if (infrequent) return Product{&type, TableClass::standard_ia, region};
      return Product{&type, type.by_class ? std::optional(TableClass::standard) : std::nullopt, region};
    }
  }
  return std::nullopt;
}

Dollars price_of(const Node& dimension) {
  const Node* usd = dimension["pricePerUnit"].find("USD");
  if (!usd) throw InputError(dimension.at, "this price is not in US dollars", "use a price list in USD");
  const std::optional<double> value = to_number(usd->text);
  if (!value || *value < 0 || *value > limit::k_rate)
    throw InputError(usd->at, quote(usd->text) + " is not a price", k_download_again);
  return {*value};
}

std::string publication_date(const Node& list) {
  const Node& date = list["publicationDate"];
  const std::optional<std::int64_t> second = TimestampReader("", DateOrder::month_first).read(date.text);
  if (!second)
    throw InputError(date.is_null() ? list.at : date.at, "this price list has no publicationDate",
                     k_download_again);
  return show_date(*second / 60);
}

class Importer {
public:
  void read_file(const SourcePtr& file) {
    m_found = 0;
    const std::size_t pages_before = m_pages;
    for (const Node& value : parse_json_values(file)) read_value(value);
    // A page may hold only products that ddbcap has no use for, so pages are judged together.
    if (m_found == 0 && m_pages == pages_before) refuse_as_empty(file);
  }

  PriceBook finish(const SourcePtr& first_file) {
    if (m_prices.empty()) refuse_as_empty(first_file);
    if (m_next_token && !m_has_last_page) {
      throw InputError(
          *m_next_token, "more pages follow this one, so prices would be missing",
          "give every page, or let the AWS CLI fetch them all by leaving out --max-items and --max-results");
    }
    std::vector<Price> prices;
    std::vector<std::string> regions;
    for (const auto& [key, price] : m_prices) {
      prices.push_back(price);
      if (regions.empty() || regions.back() != price.region) regions.push_back(price.region);
    }
    const PriceBook built_in = PriceBook::built_in(regions);
    std::ranges::copy_if(built_in.prices(), std::back_inserter(prices), is_listed_under_another_service);
    return {std::move(prices), "imported"};
  }

private:
  [[noreturn]] static void refuse_as_empty(const SourcePtr& file) {
    throw InputError({file}, "this file has no DynamoDB prices",
                     "give the offer file of AmazonDynamoDB, or the output of `aws pricing get-products "
                     "--service-code AmazonDynamoDB`");
  }

  void read_value(const Node& value) {
    if (value.is_list()) {
      for (const Node& page : value.children) read_value(page);
    } else if (value["products"].is_map()) {
      read_offer(value);
    } else if (value["PriceList"].is_list()) {
      read_page(value);
    }
  }

  void read_offer(const Node& offer) {
    std::map<std::string_view, Product> products;
    for (const Node& entry : offer["products"].children) {
      if (const std::optional<Product> product = identify(entry["attributes"]))
        products.emplace(entry.key, *product);
    }
    if (products.empty()) return;
    const std::string date = publication_date(offer);
    for (const Node& kind : offer["terms"].children) {
      for (const Node& terms : kind.children) {
        const auto product = products.find(terms.key);
        if (product != products.end()) read_terms(product->second, kind.key, terms, date);
      }
    }
  }

  void read_page(const Node& page) {
    ++m_pages;
    if (page["NextToken"].text.empty()) {
      m_has_last_page = true;
    } else {
      m_next_token = page["NextToken"].at;
    }
    for (const Node& entry : page["PriceList"].children) {
      if (entry.is_map()) {
        read_listed_product(entry);
        continue;
      }
      // Each product is a JSON document inside a string, and only the string has a place in the file.
      try {
        read_listed_product(parse_json(std::make_shared<const SourceFile>("", entry.text, Quoting::hidden)));
      } catch (const InputError& error) {
        throw InputError(entry.at, error.diagnostics().front().cause, error.diagnostics().front().remedy);
      }
    }
  }

  void read_listed_product(const Node& listed) {
    const std::optional<Product> product = identify(listed["product"]["attributes"]);
    if (!product) return;
    const std::string date = publication_date(listed);
    for (const Node& terms : listed["terms"].children) read_terms(*product, terms.key, terms, date);
  }

  void read_terms(const Product& product, std::string_view kind, const Node& terms, const std::string& date) {
    const Charge charge = product.type->id;
    const std::optional<Dimension> reservable = reserved_dimension(charge);
    for (const Node& term : terms.children) {
      const std::string length = fold(term["termAttributes"]["LeaseContractLength"].text);
      const bool reserved = kind == "Reserved" && reservable && (length == "1yr" || length == "3yr");
      if (!reserved && kind != "OnDemand") continue;
      for (const Node& dimension : term["priceDimensions"].children) {
        PriceItem item{charge};
        const Dollars price = price_of(dimension);
        if (reserved) {
          item.charge =
              reserved_charge(length == "1yr" ? 1 : 3, *reservable, dimension["unit"].text == "Quantity");
        } else if (const Node& end = dimension["endRange"]; end.is_scalar() && end.text != "Inf") {
          if (price.value != 0) {
            throw InputError(dimension.at,
                             name_of(item) + " is priced in tiers, and a book has one price for each charge",
                             "remove this tier from the file, or write the book's row yourself");
          }
          item.payment = Payment::free_tier;
        }
        add({product.region, product.table_class, name_of(item), price,
             std::string(info_of(item.charge).unit), date, "OFFER-" + date.substr(0, 7)},
            dimension.at);
      }
    }
  }

  void add(const Price& price, const Location& at) {
    ++m_found;
    Price& kept = m_prices.try_emplace({price.region, price.charge, price.table_class}, price).first->second;
    if (price.date > kept.date) kept = price;
    if (price.date == kept.date && price.price != kept.price) {
      throw InputError(at,
                       fmt::format("{} in {} has two prices of the same date: {} and {}", price.charge,
                                   price.region, show_exact(kept.price.value), show_exact(price.price.value)),
                       "remove the product that does not apply from the file");
    }
  }

  std::map<std::tuple<std::string, std::string, std::optional<TableClass>>, Price> m_prices;
  std::size_t m_found = 0;  // in the file being read
  std::size_t m_pages = 0;
  std::optional<Location> m_next_token;
  bool m_has_last_page = false;
};

}  // namespace

PriceBook import_prices(const std::vector<SourcePtr>& files) {
  Importer importer;
  for (const SourcePtr& file : files) importer.read_file(file);
  return importer.finish(files.empty() ? nullptr : files.front());
}

}  // namespace ddbcap
