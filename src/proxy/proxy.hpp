#pragma once

#include <functional>
#include <memory>
#include <string>

#include "proxy/endpoint.hpp"
#include "record/recorder.hpp"

namespace ddbcap::proxy {

// Called from any thread.
using Warn = std::function<void(const std::string&)>;

// Stands between an application and its emulator, and shows each call to the recorder.
class Proxy {
public:
  // Listens at once. Port 0 takes any that is free. Throws InputError.
  Proxy(const Endpoint& listen, const Endpoint& upstream, record::Recorder& recorder, Warn warn);
  // Lets the calls that are under way end, for a few seconds at the most.
  ~Proxy();

  // Where a program on this machine reaches it.
  Endpoint endpoint() const;
  bool reaches_upstream() const;

private:
  class Server;
  std::unique_ptr<Server> m_server;
};

}  // namespace ddbcap::proxy
