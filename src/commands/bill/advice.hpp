#pragma once

#include "formats/bills/billed.hpp"
#include "model/workload.hpp"
#include "plan/remedy.hpp"

// What a bill alone shows would cut it. Savings are for a month, at the prices of the built-in book.
namespace ddbcap {

struct BillPurchase {
  Reservation reservation;  // on top of those that are owned
  Dollars upfront;
  Dollars saving;
};

struct BillAction {
  RemedyId id;
  TableId table;
  Dollars saving;
  std::string text;
  std::string caveat;
};

struct BillAdvice {
  std::vector<BillPurchase> purchases;  // the two terms are alternatives
  std::vector<BillAction> actions;      // the largest saving first
  std::vector<std::string> limits;      // what it could not tell, and what to collect for that
};

BillAdvice advise_on(const Billed& billed);

}  // namespace ddbcap
