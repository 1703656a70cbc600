#pragma once

#include <string>

namespace ddbcap::proxy {

struct Endpoint {
  std::string host;  // an IPv6 address has no brackets
  int port = 80;
  std::string path = "/";

  std::string authority() const;  // HOST:PORT
  std::string url() const;
};

// An emulator's URL. Throws InputError on one of AWS's own, and on any that is not plain HTTP.
Endpoint parse_upstream(const std::string& url);

}  // namespace ddbcap::proxy
