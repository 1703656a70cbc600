#pragma once

#include <optional>
#include <string>
#include <vector>

#include "formats/bills/billed.hpp"
#include "formats/metrics/series.hpp"
#include "load/load.hpp"
#include "pricing/price_book.hpp"

namespace ddbcap {

struct Calibration {
  static constexpr Share k_close{0.05};

  struct Row {
    std::string subject;  // a target, or a pattern
    std::string target;
    Dimension dimension = Dimension::read;
    double predicted = 0;
    double observed = 0;
    double samples = 0;  // minutes, or requests
    std::string cause;
    std::string fix;

    // Of the prediction, against what was observed. Nothing where nothing was observed.
    std::optional<double> error() const;
    bool matches() const;
  };

  // One charge of one table, or of a region where the bill names no tables, over the bill's period.
  struct BillRow {
    struct Side {
      double quantity = 0;
      Dollars cost;

      double rate() const { return quantity > 0 ? cost.value / quantity : 0; }
    };
    std::string target;
    Charge charge = Charge::storage;
    Side predicted;
    Side observed;
    std::string cause;

    std::optional<double> error() const;
    bool matches() const;
  };

  // Of the hours in which capacity changed: how many were billed at its peak, and at its mean.
  struct CapacityBilling {
    int hours = 0;
    int at_peak = 0;
    int at_mean = 0;

    std::optional<std::string> verdict() const;  // a word of pricing.capacity_billing
  };

  std::string name;
  std::vector<BillRow> bill;
  CapacityBilling capacity_billing;
  std::vector<Row> targets;      // mean units a second
  std::vector<Row> patterns;     // mean units a request
  std::vector<Row> provisioned;  // mean capacity
  std::vector<Row> journeys;     // mean units a run
  // Of patterns and journeys. Both are empty unless calls were given.
  std::vector<std::string> never_seen;
  std::vector<std::string> unknown;  // to the workload
  std::vector<std::string> notes;

  bool has_drifted() const;
};

// `target` is the table or TABLE/INDEX of metrics that do not say which they belong to.
Calibration calibrate(const Loaded& loaded, const PriceBook& book, const std::vector<SourcePtr>& files,
                      const std::optional<Billed>& billed, const std::optional<Workload>& recorded,
                      const SeriesOptions& options, const std::string& target);

}  // namespace ddbcap
