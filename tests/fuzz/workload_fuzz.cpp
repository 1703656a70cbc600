#include <cmath>

#include "evaluate/evaluator.hpp"
#include "findings/rules.hpp"
#include "findings/wording.hpp"
#include "fuzz/fuzzing.hpp"
#include "pricing/choose_book.hpp"

void ddbcap::fuzz::try_input(const std::string& bytes) {
  const OnlyFiles files({{"workload", bytes},
                         {"base.yaml", "tables: {orders: {key: {partition: id}, items: {a: {size: 1KB}}}}"},
                         {"load.csv", "time,writes per second\n2027-01-04 00:00,5\n2027-01-04 01:00,900\n"},
                         {"items.json", R"({"id": "a", "total": 12.5})"}});
  const Loaded loaded = load_workload("workload", files);
  const PriceBook book = book_for(loaded, files);
  Evaluator evaluator(book);
  const Evaluation evaluation = evaluator.evaluate(loaded.workload);
  require(std::isfinite(evaluation.total().value), "the month has a finite cost");
  for (const Finding& finding : findings_of(evaluation))
    require(!wording_of(finding, loaded.workload).message.empty(), "every finding has words");
  for (int table = 0; table < std::ssize(evaluation.tables); ++table) {
    for (const auto& mode : {evaluator.on_demand(evaluation, table), evaluator.proposed(evaluation, table)})
      require(std::isfinite(mode->cost.value), "every mode has a finite cost");
  }
}
