#include "fuzz/fuzzing.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    ddbcap::fuzz::try_input(std::string(data, data + size));
  } catch (const ddbcap::InputError& error) {
    ddbcap::fuzz::require(!error.diagnostics().empty(), "a refusal gives its cause");
  }
  return 0;
}
