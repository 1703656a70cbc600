#include "pricing/prices.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "input/diagnostics.hpp"

namespace ddbcap {

Prices::Prices(const PriceBook& book, const PricingSettings& settings)
    : m_book(&book), m_settings(&settings) {
  Diagnostics diagnostics;
  for (const auto& [name, entry] : settings.overrides) {
    if (price_item_named(name) || holds(book.charges(), name)) continue;
    std::vector<std::string> names = PriceBook::built_in().charges();
    for (const ChargeInfo& charge : k_charges) names.push_back(name_of({charge.id}));
    diagnostics.add(entry.at, "there is no charge " + quote(name), suggest(name, names));
  }
  diagnostics.throw_if_any();
}

std::optional<Dollars> Prices::find(const std::string& region, TableClass table_class,
                                    const PriceItem& item) const {
  const std::string name = name_of(item);
  const auto own = m_settings->overrides.find(name);
  if (own != m_settings->overrides.end()) return own->second.price * m_settings->discount.rest();
  const Price* listed = m_book->find(region, table_class, name);
  if (listed != nullptr) return listed->price * m_settings->discount.rest();
  // The alarms are CloudWatch's, so no price list of DynamoDB has them.
  if (item.charge != Charge::autoscaling_alarms || item.payment == Payment::savings_plan) return std::nullopt;
  constexpr Dollars k_alarm{0.10};
  return item.payment == Payment::list ? k_alarm * m_settings->discount.rest() : Dollars{};
}

Dollars Prices::of(const std::string& region, TableClass table_class, const PriceItem& item,
                   const Location& at) const {
  if (const std::optional<Dollars> price = find(region, table_class, item)) return *price;
  std::vector<std::string> nodes;
  for (const Price& price : m_book->prices()) {
    const std::optional<PriceItem> other = price_item_named(price.charge);
    if (price.region == region && other && other->charge == Charge::dax) nodes.push_back(other->node);
  }
  const std::string remedy = fmt::format("give it as pricing.overrides.{}", name_of(item));
  throw InputError(
      at, fmt::format("the price book has no price for {} in {}", quote(name_of(item)), region),
      item.charge == Charge::dax && !nodes.empty() ? suggest(item.node, nodes) + " Or " + remedy : remedy);
}

Line Prices::line(const Usage& usage, double quantity) const {
  const Dollars price = of(usage);
  return {usage.target, usage.region,    usage.item, quantity, std::string(info_of(usage.item.charge).unit),
          price,        price * quantity};
}

Dollars Prices::of_warming(const std::string& region, Dimension dimension, const Location& at) const {
  const Charge warming = dimension == Dimension::read ? Charge::warm_read : Charge::warm_write;
  const std::optional<Dollars> own = find(region, TableClass::standard, {warming});
  return own ? *own : of(region, TableClass::standard, {throughput_charge(Mode::provisioned, dimension)}, at);
}

Share break_even(const Prices& prices, const Replica& site, Dimension dimension) {
  const Dollars on_demand = prices.of_throughput(site, Mode::on_demand, dimension);
  if (on_demand.value <= 0) return Share(1);
  return Share(prices.of_throughput(site, Mode::provisioned, dimension) / (on_demand * k_hour.count()));
}

}  // namespace ddbcap
