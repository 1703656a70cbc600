#include "fuzz/fuzzing.hpp"
#include "pricing/import.hpp"

namespace ddbcap::fuzz {
namespace {

void require_round_trip(const PriceBook& book) {
  const bool read = succeeds([&] {
    const PriceBook again = PriceBook::read(decode("again", book.to_csv(), Quoting::allowed));
    require(again.prices().size() == book.prices().size(), "a written book keeps every price");
  });
  require(read, "a written book can be read");
}

}  // namespace

void try_input(const std::string& bytes) {
  const SourcePtr file = decode("prices", bytes, Quoting::allowed);
  attempt([&] { require_round_trip(PriceBook::read(file)); });
  require_round_trip(import_prices({file}));
}

}  // namespace ddbcap::fuzz
