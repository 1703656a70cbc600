#include <poll.h>

#include "proxy/http.hpp"

namespace ddbcap::proxy {
namespace {

bool has_input(Tcp::socket& socket, int milliseconds) {
  pollfd watched{socket.native_handle(), POLLIN, 0};
  return ::poll(&watched, 1, milliseconds) > 0;
}

// A stream for Beast that gives up on an emulator that falls silent, before its reply or within it.
struct TimedReader {
  Tcp::socket* socket;

  template <class Buffers>
  std::size_t read_some(const Buffers& buffers, boost::system::error_code& error) {
    constexpr int k_patience = 60'000;
    if (has_input(*socket, k_patience)) return socket->read_some(buffers, error);
    error = boost::asio::error::timed_out;
    return 0;
  }

  // Beast asks for this form too, and does not call it.
  template <class Buffers>
  std::size_t read_some(const Buffers& buffers);
};

}  // namespace

void OpenSockets::add(Tcp::socket& socket) {
  const std::scoped_lock lock(m_mutex);
  m_sockets.insert(socket.native_handle());
  if (m_is_over) ::shutdown(socket.native_handle(), SHUT_RDWR);
}

void OpenSockets::close(Tcp::socket& socket) {
  const std::scoped_lock lock(m_mutex);
  m_sockets.erase(socket.native_handle());
  boost::system::error_code error;
  error = socket.close(error);
}

void OpenSockets::shut_down_all() {
  const std::scoped_lock lock(m_mutex);
  m_is_over = true;
  for (const int socket : m_sockets) ::shutdown(socket, SHUT_RDWR);
}

bool Upstream::connect() {
  constexpr std::size_t k_read_at_once = 65536;
  for (const Tcp::endpoint& address : m_addresses) {
    m_sockets.close(m_socket);
    boost::system::error_code error;
    if (m_socket.open(address.protocol(), error)) continue;
    m_sockets.add(m_socket);
    if (m_socket.connect(address, error) || m_socket.set_option(Tcp::no_delay(true), error)) continue;
    m_sockets.add(m_socket);  // again, since a socket that is not yet connected cannot be shut down
    m_buffer.clear();
    m_buffer.reserve(k_read_at_once);
    return true;
  }
  m_sockets.close(m_socket);
  return false;
}

std::optional<HttpResponse> Upstream::exchange(const HttpRequest& request) {
  constexpr std::size_t k_largest_reply = std::size_t{256} << 20;
  // An idle connection has input only when the emulator has closed it.
  if ((!m_socket.is_open() || has_input(m_socket, 0)) && !connect()) return std::nullopt;
  boost::system::error_code error;
  http::write(m_socket, request, error);
  http::response_parser<http::string_body> parser;
  parser.body_limit(k_largest_reply);
  parser.skip(request.method() == http::verb::head);
  TimedReader reader{&m_socket};
  http::read(reader, m_buffer, parser, error);
  if (!parser.is_done() || !parser.keep_alive()) m_sockets.close(m_socket);
  return parser.is_done() ? std::optional(parser.release()) : std::nullopt;
}

}  // namespace ddbcap::proxy
