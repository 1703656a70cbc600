#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "record/emulator.hpp"
#include "record/touch.hpp"

// Works out what a call did, from its request, its reply and the recorder's own reads.
namespace ddbcap::record {

enum class Outcome {
  done,
  condition_failed,  // which is billed too
  refused,           // as DynamoDB would refuse it, for nothing
  unsupported,       // by the emulator alone
  unanswered,        // the emulator failed, or is not there
};

Outcome outcome_of(const Answer& answer);

// The item under each write of the request, to be read just before it is sent. Throws Unmetered.
std::vector<std::optional<Item>> items_before(const Request& request, Emulator& emulator);

struct Watched {
  std::vector<Touch> touches;
  std::size_t evaluated = 0;  // by a Query or a Scan
};

// `skipped` is the number of items that the earlier pages of a PartiQL statement evaluated. Throws Unmetered.
Watched watch_call(const Request& request, std::vector<std::optional<Item>> before, const Wire& reply,
                   bool failed, std::size_t skipped, Emulator& emulator);

}  // namespace ddbcap::record
