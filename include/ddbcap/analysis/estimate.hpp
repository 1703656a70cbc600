#pragma once

#include <array>
#include <optional>

#include "ddbcap/analysis/study.hpp"
#include "ddbcap/load/load.hpp"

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
};

Option price_option(const Study& study, std::vector<const ModeResult*> tables,
                    const Commitments& commitments);

// Whether a throttles no more than b, or within the tolerance.
bool as_safe(const ModeResult& a, const ModeResult& b, const Planning& planning);

// Moves tables to their alternative wherever that is as safe and lowers the pooled cost.
std::vector<const ModeResult*> cheapest_mix(
    std::vector<const ModeResult*> modes, const std::vector<const ModeResult*>& alternatives,
    const Planning& planning, const std::function<Dollars(const std::vector<const ModeResult*>&)>& cost_of);

struct TableChoice {
  Mode mode = Mode::on_demand;
  Share utilization;  // of the proposed capacity, reads and writes weighted by price
  Share break_even;
  std::string reason;
};

struct NamedCost {
  std::string name;
  Dollars cost;
  ReadWrite<double> units;  // a month
};

struct Estimate {
  Study study;
  std::array<std::optional<Option>, k_option_kinds.size()> options;
  ReadWrite<Share> break_even;
  std::vector<TableChoice> choices;
  std::vector<NamedCost> by_pattern;  // of the configured option at list prices, the dearest first
  std::vector<NamedCost> by_target;
  std::vector<NamedCost> by_charge;
  std::vector<Finding> findings;
  std::vector<OneTime> one_time;
  std::vector<std::string> assumptions;
  std::string price_date;

  const std::optional<Option>& option(OptionKind kind) const { return options[static_cast<int>(kind)]; }
  const Workload& workload() const { return *study.workload; }
};

// The result refers to the workload and the book, which must outlive it. Throws InputError on a missing
// price.
Estimate estimate(const Workload& workload, const PriceBook& book, const Progress& progress = {});

// `policies` says how policies were chosen, where that is not as `estimate` does it.
std::vector<std::string> assumptions_of(const Study& study, const std::string& policies = "");
std::vector<std::string> regions_of(const Workload& workload);

// The book that the workload names, the one in a saved report, or the built-in one. It covers the regions
// of `also` too.
PriceBook book_for(const Loaded& loaded, const Files& files, const Workload* also = nullptr);

// The newest date among the prices of these regions.
std::string price_date(const PriceBook& book, const std::vector<std::string>& regions);

}  // namespace ddbcap
