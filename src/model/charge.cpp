#include "model/charge.hpp"

#include <algorithm>

namespace ddbcap {
namespace {

std::string_view prefix_of(Payment payment) {
  if (payment == Payment::list) return "";
  return payment == Payment::free_tier ? "free_tier_" : "savings_plan_1y_";
}

constexpr std::string_view k_node_prefix = "dax_";

}  // namespace

bool is_throughput(Charge charge) {
  const ChargeGroup group = info_of(charge).group;
  return group == ChargeGroup::throughput || group == ChargeGroup::reserved_hours ||
         group == ChargeGroup::reserved_upfront || group == ChargeGroup::savings_plan;
}

Charge throughput_charge(Mode mode, Dimension dimension, bool replicated) {
  const bool on_demand = mode == Mode::on_demand;
  if (dimension == Dimension::read) return on_demand ? Charge::ondemand_read : Charge::provisioned_read;
  if (!replicated) return on_demand ? Charge::ondemand_write : Charge::provisioned_write;
  return on_demand ? Charge::ondemand_replicated_write : Charge::provisioned_replicated_write;
}

Charge reserved_charge(int years, Dimension dimension, bool upfront) {
  using enum Charge;
  if (dimension == Dimension::read) {
    if (years == 1) return upfront ? reserved_1y_read_upfront : reserved_1y_read_hourly;
    return upfront ? reserved_3y_read_upfront : reserved_3y_read_hourly;
  }
  if (years == 1) return upfront ? reserved_1y_write_upfront : reserved_1y_write_hourly;
  return upfront ? reserved_3y_write_upfront : reserved_3y_write_hourly;
}

std::string name_of(const PriceItem& item) {
  std::string name(prefix_of(item.payment));
  if (item.charge == Charge::dax) return name.append(k_node_prefix).append(item.node);
  return name.append(info_of(item.charge).name);
}

std::optional<PriceItem> price_item_named(std::string_view name) {
  if (name.starts_with(k_node_prefix))
    return PriceItem{Charge::dax, Payment::list, std::string(name.substr(k_node_prefix.size()))};
  for (const Payment payment : {Payment::list, Payment::free_tier, Payment::savings_plan}) {
    const std::string_view prefix = prefix_of(payment);
    if (!name.starts_with(prefix)) continue;
    const auto* found = std::ranges::find(k_charges, name.substr(prefix.size()), &ChargeInfo::name);
    if (found != k_charges.end()) return PriceItem{found->id, payment};
  }
  return std::nullopt;
}

}  // namespace ddbcap
