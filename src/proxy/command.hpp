#pragma once

#include <csignal>
#include <string>
#include <vector>

// The test command that runs in front of the proxy.
namespace ddbcap::proxy {

// `own` as NAME=VALUE, with the proxy as DynamoDB's endpoint and with no way to real credentials.
std::vector<std::string> test_environment(const std::vector<std::string>& own, const std::string& endpoint);

// Holds interrupts back while it lives, in threads that start after it too, so that they can be waited for.
class Interrupts {
public:
  Interrupts();
  ~Interrupts();
  Interrupts(const Interrupts&) = delete;
  Interrupts& operator=(const Interrupts&) = delete;

  void wait_for_one() const;

  struct Ending {
    int status = 0;  // as a shell gives it
    bool was_interrupted = false;
  };
  // Runs the command to its end, and passes interrupts on to it. Throws InputError if it cannot be started.
  Ending run(std::vector<std::string> command, const std::string& endpoint) const;

private:
  sigset_t m_held{};
  sigset_t m_before{};
};

}  // namespace ddbcap::proxy
