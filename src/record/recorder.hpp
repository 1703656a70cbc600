#pragma once

#include <memory>
#include <set>
#include <string>
#include <string_view>

#include "record/emulator.hpp"

namespace ddbcap::record {

// One HTTP request of the application.
struct Incoming {
  std::string_view target;  // X-Amz-Target
  std::string_view body;
  std::string_view path;
  std::string_view journey;  // X-Ddbcap-Journey
  std::string_view user_agent;
  std::string_view invocation_id;
  std::string_view authorization;
};

// Whether a request with this X-Amz-Target is one of DynamoDB's.
bool is_dynamodb_call(std::string_view target);

// Meters the calls that pass through it. Safe to call from any thread.
class Recorder {
public:
  Recorder();
  ~Recorder();

  // Forwards the call once, and reads what else it needs.
  void watch(const Incoming& call, Emulator& emulator);
  // Calls that name no journey themselves belong to a new run of this one. `name` is as in a URL.
  void start_run(std::string_view name);

  struct Result {
    std::string text;  // the recording's file
    double calls = 0;
    std::size_t patterns = 0;
    std::size_t journeys = 0;
    double setup_calls = 0;
    double refused_calls = 0;
    std::set<std::string> unmetered;  // each an operation and a cause
    bool lost_calls = false;          // the emulator gave no answer to some, or to the reads for them
  };
  Result finish();

private:
  class State;
  std::unique_ptr<State> m_state;
};

}  // namespace ddbcap::record
