#pragma once

#include <cstdint>
#include <string>

#include "evaluate/evaluator.hpp"
#include "load/load.hpp"
#include "pricing/choose_book.hpp"
#include "support/memory_files.hpp"
#include "support/program.hpp"

// For tests of the layers beneath the commands.
namespace ddbcap::test {

// In us-east-1.
constexpr double k_write_request_price = 0.625e-6;
constexpr double k_write_hour_price = 0.00065;

// Monday 4 January 2027, on which a workload starts by default.
constexpr std::int64_t k_first_monday = std::int64_t{20822} * k_minutes_per_day;

// The instant of "day 3 10:00".
constexpr std::int64_t on_day(int day, int hour = 0) {
  return k_first_monday + std::int64_t{day - 1} * k_minutes_per_day + std::int64_t{hour} * 60;
}

inline Loaded loaded_from(const std::string& yaml) {
  return load_workload("w.yaml", MemoryFiles{{"w.yaml", yaml}});
}

// One table, whose puts take one unit each on an even key. `table` and `top` are further keys.
inline std::string writing(const std::string& patterns, const std::string& table = "",
                           const std::string& top = "") {
  return one_table("size: 1KB, count: 0", patterns,
                   "key: {partition: pk}, spread: {pk: {unique: true}}" + (table.empty() ? "" : ", " + table),
                   top);
}

// A workload with its evaluation, and all that the evaluation refers to.
struct Evaluated {
  explicit Evaluated(const std::string& yaml, Purpose purpose = Purpose::estimate, int month = 0)
      : loaded(looking_at(loaded_from(yaml), purpose, month)),
        book(book_for(loaded, DiskFiles())),
        evaluator(book),
        evaluation(evaluator.evaluate(loaded.workload)) {}

  const Workload& workload() const { return loaded.workload; }
  // Of the first table at home, as it is configured.
  const LaneResult& writes() const { return evaluation.tables[0].configured->lane(0, 0, Dimension::write); }

  Loaded loaded;
  PriceBook book;
  Evaluator evaluator;
  Evaluation evaluation;
};

}  // namespace ddbcap::test
