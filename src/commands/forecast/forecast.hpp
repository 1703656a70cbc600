#pragma once

#include <string>
#include <vector>

#include "commands/shared/journeys.hpp"
#include "load/load.hpp"
#include "pricing/price_book.hpp"

namespace ddbcap {

struct Forecast {
  struct Month {
    Dollars total;  // as configured
    Dollars throughput;
    Dollars on_demand;
    Dollars recommended;
    double storage_gb = 0;
    Share throttled_share;
    Dollars one_time;  // beside the total
  };
  // Something that is so from this month on, and was not before.
  struct Turn {
    int month = 1;
    std::string id;
    std::string target;
    std::string text;

    bool is_choice = false;  // of mode or class, and not a limit or a budget
  };

  std::string name;
  Currency currency;
  std::vector<Month> months;
  std::vector<Unread> unread;
  std::vector<std::string> without_rates;  // journeys and patterns
  Dollars total;
  std::vector<Turn> turns;
  std::vector<RunFigures> journeys;  // in the first month
  std::vector<std::string> assumptions;
  std::string price_date;
};

// `now` is an instant, which decides the waivers in force.
Forecast forecast(const Loaded& loaded, const PriceBook& book, int months, std::int64_t now,
                  const Progress& progress = {});

}  // namespace ddbcap
