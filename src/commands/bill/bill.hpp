#pragma once

#include "commands/bill/advice.hpp"
#include "commands/shared/grouping.hpp"

namespace ddbcap {

// The name of a line's charge in reports: the price book's, or "other".
std::string charge_name(const BilledKey& key);

// What a bill comes to. Costs are amortized, and before tax and credits.
struct BillSummary {
  struct ChargeKey {
    std::string region;
    std::string charge;
    std::string usage_type;  // only where that says more than the charge
    TableClass table_class = TableClass::standard;

    auto operator<=>(const ChargeKey&) const = default;
  };
  // Of the capacity that can be reserved, in unit-hours.
  struct Coverage {
    double reserved = 0;
    double all = 0;
  };

  Billed billed;
  Grouping by;
  BilledAmount total;
  Dollars tax;
  Dollars credits;
  std::map<std::string, Dollars> related;  // by service; in no total
  std::map<TableId, BilledAmount> tables;  // with an empty name for the rows that give none
  std::map<std::string, int> namesakes;    // how many of them have each name
  std::map<ChargeKey, BilledAmount> charges;
  std::vector<std::pair<std::string, BilledAmount>> groups;  // the dearest first
  std::vector<OwnedReservation> owned;
  std::map<std::pair<std::string, Dimension>, Coverage> coverage;
  BillAdvice advice;

  // A name stands alone where no other account or region has it.
  std::string label_of(const TableId& table) const;
};

BillSummary summarize_bill(Billed billed, const Grouping& by);

}  // namespace ddbcap
