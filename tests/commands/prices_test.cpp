#include "commands/prices/report.hpp"

#include <nlohmann/json.hpp>

#include "support/catch.hpp"
#include "support/memory_files.hpp"

namespace ddbcap {

TEST_CASE("a region's prices are each shown once") {
  const PriceBook book = PriceBook::built_in();
  const std::size_t expected = PriceBook::built_in({"eu-west-1"}).prices().size();
  std::size_t rows = 0;
  const doc::Document document = prices_document(book, "eu-west-1");
  for (const doc::Block& block : document.blocks) {
    if (const auto* table = std::get_if<doc::Table>(&block)) rows += table->rows.size();
  }
  CHECK(rows == expected);
  CHECK(nlohmann::json::parse(prices_json(book, "eu-west-1"))["prices"].size() == expected);
  CHECK_HAS(test::refusal([&] { prices_json(book, "eu-wets-1"); }), "did you mean 'eu-west-1'");
}

}  // namespace ddbcap
