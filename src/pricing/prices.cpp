#include <fmt/format.h>

#include <algorithm>

#include "input/diagnostics.hpp"
#include "pricing/bill.hpp"

namespace ddbcap {
namespace {

std::string warming_charge(Dimension dimension) {
  return fmt::format("warm_{}", name_of(dimension));
}

}  // namespace

bool is_throughput(std::string_view charge) {
  if (charge.starts_with("free_tier_")) charge.remove_prefix(std::string_view("free_tier_").size());
  return charge.starts_with("ondemand_") || charge.starts_with("provisioned_") ||
         charge.starts_with("reserved_") || charge.starts_with("savings_plan_");
}

std::string throughput_charge(Mode mode, Dimension dimension, bool replicated) {
  std::string charge = mode == Mode::on_demand ? "ondemand_" : "provisioned_";
  if (replicated && dimension == Dimension::write) charge += "replicated_";
  return charge + name_of(dimension);
}

Prices::Prices(const PriceBook& book, const PricingSettings& settings)
    : m_book(&book), m_settings(&settings) {
  if (settings.overrides.empty()) return;
  std::vector<std::string> charges = PriceBook::built_in().charges();
  for (std::string& charge : book.charges()) charges.push_back(std::move(charge));
  for (const Dimension d : k_dimensions) charges.push_back(warming_charge(d));
  Diagnostics diagnostics;
  for (const auto& [charge, entry] : settings.overrides) {
    if (std::ranges::find(charges, charge) != charges.end() || charge.starts_with("dax_")) continue;
    diagnostics.add(entry.at, "there is no charge " + quote(charge), suggest(charge, charges));
  }
  diagnostics.throw_if_any();
}

std::optional<Dollars> Prices::find(const std::string& region, TableClass table_class,
                                    const std::string& charge) const {
  const auto own = m_settings->overrides.find(charge);
  if (own != m_settings->overrides.end()) return own->second.price * m_settings->discount.rest();
  const Price* listed = m_book->find(region, table_class, charge);
  return listed ? std::optional(listed->price * m_settings->discount.rest()) : std::nullopt;
}

Dollars Prices::of(const std::string& region, TableClass table_class, const std::string& charge,
                   const Location& at) const {
  if (const std::optional<Dollars> price = find(region, table_class, charge)) return *price;
  std::vector<std::string> nodes;
  for (const Price& price : m_book->prices()) {
    if (price.region == region && price.charge.starts_with("dax_")) nodes.push_back(price.charge.substr(4));
  }
  const std::string remedy = fmt::format("give it as pricing.overrides.{}", charge);
  throw InputError(at, fmt::format("the price book has no price for {} in {}", quote(charge), region),
                   charge.starts_with("dax_") && !nodes.empty()
                       ? suggest(charge.substr(4), nodes) + " Or " + remedy
                       : remedy);
}

Line Prices::line(const Usage& usage) const {
  const Dollars price = of(usage);
  const Price* listed = m_book->find(usage.region, usage.table_class, usage.charge);
  return {usage.target, usage.region,          usage.charge, usage.quantity, listed ? listed->unit : "unit",
          price,        price * usage.quantity};
}

Dollars Prices::of_warming(const std::string& region, Dimension dimension, const Location& at) const {
  const std::optional<Dollars> own = find(region, TableClass::standard, warming_charge(dimension));
  return own ? *own
             : of(region, TableClass::standard, throughput_charge(Mode::provisioned, dimension, false), at);
}

}  // namespace ddbcap
