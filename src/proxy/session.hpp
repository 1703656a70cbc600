#pragma once

#include "proxy/http.hpp"
#include "proxy/proxy.hpp"

namespace ddbcap::proxy {

// What all connections share.
struct Route {
  Endpoint upstream;
  record::Recorder& recorder;
  Warn warn;
};

// Serves one connection of the application until it ends.
void serve(Tcp::socket& client, Upstream& upstream, const Route& route);

}  // namespace ddbcap::proxy
