#pragma once

#include <string>
#include <string_view>

namespace ddbcap::record {

struct Answer {
  int status = 0;         // zero where the emulator gave none
  std::string_view body;  // valid until the next call of the same function
};

// The emulator, as one call of the application reaches it.
class Emulator {
public:
  virtual ~Emulator() = default;

  // Passes the call on. Its reply goes back to the application as it is.
  virtual Answer forward() = 0;
  // A call of the recorder's own, with the application's credentials.
  virtual Answer ask(std::string_view operation, std::string body) = 0;
};

}  // namespace ddbcap::record
