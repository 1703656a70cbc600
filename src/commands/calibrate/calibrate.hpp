#pragma once

#include <optional>
#include <string>
#include <vector>

#include "formats/metrics/series.hpp"
#include "model/workload.hpp"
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

  std::string name;
  std::vector<Row> targets;      // mean units a second
  std::vector<Row> patterns;     // mean units a request
  std::vector<Row> provisioned;  // mean capacity
  std::vector<std::string> notes;
};

// `target` is the table or TABLE/INDEX of metrics that do not say which they belong to.
Calibration calibrate(const Workload& workload, const PriceBook& book, const std::vector<SourcePtr>& files,
                      const SeriesOptions& options, const std::string& target);

}  // namespace ddbcap
