#include "formats/items/items.hpp"
#include "fuzz/fuzzing.hpp"

void ddbcap::fuzz::try_input(const std::string& bytes) {
  const OnlyFiles files({{"items", bytes}});
  attempt([&] { profile_file(files, "items", {}); });
  profile_sample(parse_json(files.text("items", Quoting::allowed)));
}
