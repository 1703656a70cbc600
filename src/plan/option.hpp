#pragma once

#include <array>
#include <memory>
#include <vector>

#include "plan/scenario.hpp"
#include "pricing/term.hpp"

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

// How each table of a scenario is run.
using Modes = std::vector<std::shared_ptr<const ModeResult>>;

Modes configured_modes(const Scenario& scenario);
// A table without a mode is left out.
std::vector<const Usage*> usage_of(const Evaluation& evaluation, const Modes& modes);

// A reservation that is not yet owned, valued over its term.
struct Purchase {
  ReservationUse use;
  Dollars saving;  // in its mean month
  double payback_months = 0;
  Share may_fall;  // how far traffic may fall before it loses money
};

// One way to pay for a scenario.
struct Option {
  ScenarioPtr scenario;
  Modes tables;
  Commitments commitments;
  Bill bill;
  Dollars usual_total;  // without what single events and `points` change in this month
  Share throttled_share;
  std::vector<Purchase> purchases;

  Dollars upfront() const;
};

// With what is owned.
Option price_option(const ScenarioPtr& scenario, Modes modes);
// With `commitments`, which begin with what is owned.
Option price_option(const ScenarioPtr& scenario, Modes modes, const Commitments& commitments,
                    const Term& term);

}  // namespace ddbcap
