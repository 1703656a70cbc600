#pragma once

#include "analysis/study.hpp"

namespace ddbcap {

enum class OptionKind {
  configured,
  on_demand,
  provisioned,
  reserved_1y,
  reserved_3y,
  savings_plan,
  recommended
};

inline constexpr std::array k_option_kinds{
    OptionKind::configured,  OptionKind::on_demand,    OptionKind::provisioned, OptionKind::reserved_1y,
    OptionKind::reserved_3y, OptionKind::savings_plan, OptionKind::recommended};

const char* name_of(OptionKind kind);

// A reservation that is not yet owned.
struct Purchase {
  ReservationUse use;
  Dollars saving;  // a month
  double payback_months = 0;
  Share may_fall;  // how far traffic may fall before it loses money
};

// One way to pay for the workload.
struct Option {
  std::vector<const ModeResult*> tables;
  Commitments commitments;
  Bill bill;
  Share throttled_share;
  std::vector<Purchase> purchases;

  Dollars upfront() const;
};

Option price_option(const Study& study, std::vector<const ModeResult*> tables,
                    const Commitments& commitments);

// Whether a throttles no more than b, or within the tolerance.
bool as_safe(const ModeResult& a, const ModeResult& b, const Planning& planning);

// Moves tables to their alternative wherever that is as safe and lowers the pooled cost.
std::vector<const ModeResult*> cheapest_mix(
    std::vector<const ModeResult*> modes, const std::vector<const ModeResult*>& alternatives,
    const Planning& planning, const std::function<Dollars(const std::vector<const ModeResult*>&)>& cost_of);

}  // namespace ddbcap
