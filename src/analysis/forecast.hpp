#pragma once

#include "analysis/estimate.hpp"

namespace ddbcap {

struct Forecast {
  struct Month {
    Dollars total;  // as configured
    Dollars throughput;
    Dollars on_demand;
    Dollars recommended;
    double storage_gb = 0;
    Share throttled_share;
  };
  // Something that is so from this month on, and was not before.
  struct Turn {
    int month = 1;
    std::string id;
    std::string target;
    std::string text;

    bool is_choice() const { return id == "mode" || id == "table-class"; }
  };

  std::string name;
  Currency currency;
  std::vector<Month> months;
  Dollars total;
  std::vector<Turn> turns;
  std::vector<std::string> assumptions;
  std::string price_date;
};

Forecast forecast(const Workload& workload, const PriceBook& book, int months, const Progress& progress = {});

}  // namespace ddbcap
