#pragma once

// Beast 1.81 uses std::aligned_storage, which C++23 deprecates. Clang reports that even from a system header.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
#include <boost/asio/ip/tcp.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/message.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>
#pragma GCC diagnostic pop

#include <mutex>
#include <optional>
#include <set>

#include "proxy/endpoint.hpp"

namespace ddbcap::proxy {

namespace http = boost::beast::http;
using Tcp = boost::asio::ip::tcp;
using HttpRequest = http::request<http::string_body>;
using HttpResponse = http::response<http::string_body>;

// Each connection has a thread that blocks on it. Shutting its socket down is what wakes that thread.
class OpenSockets {
public:
  void add(Tcp::socket& socket);
  void close(Tcp::socket& socket);
  void shut_down_all();

private:
  std::mutex m_mutex;
  std::set<int> m_sockets;
  bool m_is_over = false;
};

// One connection to the emulator, which is opened again when it has been closed.
class Upstream {
public:
  Upstream(boost::asio::io_context& context, const std::vector<Tcp::endpoint>& addresses,
           OpenSockets& sockets)
      : m_addresses(addresses), m_sockets(sockets), m_socket(context) {}
  ~Upstream() { m_sockets.close(m_socket); }
  Upstream(const Upstream&) = delete;
  Upstream& operator=(const Upstream&) = delete;

  bool connect();
  // Nothing where the emulator cannot be reached, or does not answer in time.
  std::optional<HttpResponse> exchange(const HttpRequest& request);

private:
  const std::vector<Tcp::endpoint>& m_addresses;
  OpenSockets& m_sockets;
  Tcp::socket m_socket;
  boost::beast::flat_buffer m_buffer;
};

// Removes the headers that describe one connection, and gives the body's length in their place.
template <class Message>
void prepare_to_pass_on(Message& message) {
  for (const http::field name : {http::field::connection, http::field::keep_alive,
                                 http::field::transfer_encoding, http::field::expect})
    message.erase(name);
  message.version(11);
  message.content_length(message.body().size());
}

}  // namespace ddbcap::proxy
