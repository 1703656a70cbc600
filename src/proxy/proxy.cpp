#include "proxy/proxy.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <atomic>
#include <condition_variable>
#include <list>
#include <thread>

#include "input/diagnostics.hpp"
#include "proxy/session.hpp"

namespace ddbcap::proxy {

class Proxy::Server {
public:
  Server(const Endpoint& listen, const Endpoint& upstream, record::Recorder& recorder, Warn warn)
      : m_route{upstream, recorder, std::move(warn)},
        m_addresses(addresses_of(upstream)),
        m_acceptor(m_context) {
    const Tcp::endpoint own = addresses_of(listen).front();
    const auto is_own = [&](const Tcp::endpoint& other) {
      return other.port() == own.port() &&
             (other.address() == own.address() || other.address().is_unspecified() ||
              (own.address().is_unspecified() && other.address().is_loopback()));
    };
    if (std::ranges::any_of(m_addresses, is_own))
      throw InputError({}, "--port is the emulator's own port",
                       "move the emulator to another, and give that as --upstream");
    try {
      m_acceptor = Tcp::acceptor(m_context, own);
    } catch (const boost::system::system_error& error) {
      throw InputError({}, fmt::format("cannot listen on {}: {}", listen.authority(), error.code().message()),
                       "give --port another, or leave it out");
    }
    ::fcntl(m_acceptor.native_handle(), F_SETFD, FD_CLOEXEC);
    m_accepting = std::jthread([this] { accept_all(); });
  }

  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;

  ~Server() {
    constexpr std::chrono::seconds k_grace{3};
    m_is_stopping = true;
    ::shutdown(m_acceptor.native_handle(), SHUT_RDWR);
    m_accepting.join();
    std::unique_lock lock(m_mutex);
    for (Connection& connection : m_connections) {
      if (!connection.has_ended) ::shutdown(connection.socket.native_handle(), SHUT_RD);
    }
    m_one_ended.wait_for(lock, k_grace,
                         [&] { return std::ranges::all_of(m_connections, &Connection::has_ended); });
    lock.unlock();
    m_sockets.shut_down_all();
    m_connections.clear();
  }

  Endpoint endpoint() const {
    const Tcp::endpoint own = m_acceptor.local_endpoint();
    return {own.address().is_unspecified() ? "127.0.0.1" : own.address().to_string(), own.port()};
  }

  bool reaches_upstream() { return Upstream(m_context, m_addresses, m_sockets).connect(); }

private:
  struct Connection {
    Tcp::socket socket;
    bool has_ended = false;
    std::jthread thread;  // last, so that it is joined first
  };

  std::vector<Tcp::endpoint> addresses_of(const Endpoint& endpoint) {
    boost::system::error_code error;
    const auto found = Tcp::resolver(m_context).resolve(endpoint.host, std::to_string(endpoint.port),
                                                        Tcp::resolver::numeric_service, error);
    if (error)
      throw InputError({}, "there is no host " + quote(endpoint.host),
                       "check its spelling, or give its address");
    std::vector<Tcp::endpoint> addresses(found.begin(), found.end());
    std::ranges::stable_partition(addresses, [](const Tcp::endpoint& one) { return one.address().is_v4(); });
    return addresses;
  }

  void accept_all() {
    while (!m_is_stopping) {
      boost::system::error_code error;
      Tcp::socket socket = m_acceptor.accept(error);
      if (error || socket.set_option(Tcp::no_delay(true), error)) {
        // Most likely no descriptor is free, until a connection ends.
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
        continue;
      }
      const std::scoped_lock lock(m_mutex);
      std::erase_if(m_connections, [](const Connection& one) { return one.has_ended; });
      Connection& connection = m_connections.emplace_back(std::move(socket));
      m_sockets.add(connection.socket);
      connection.thread = std::jthread([this, &connection] { serve_to_end(connection); });
    }
  }

  void serve_to_end(Connection& connection) {
    {
      Upstream upstream(m_context, m_addresses, m_sockets);
      serve(connection.socket, upstream, m_route);
    }
    const std::scoped_lock lock(m_mutex);
    m_sockets.close(connection.socket);
    connection.has_ended = true;
    m_one_ended.notify_all();
  }

  boost::asio::io_context m_context;
  Route m_route;
  std::vector<Tcp::endpoint> m_addresses;
  Tcp::acceptor m_acceptor;
  OpenSockets m_sockets;
  std::atomic<bool> m_is_stopping = false;
  std::mutex m_mutex;
  std::condition_variable m_one_ended;
  std::list<Connection> m_connections;
  std::jthread m_accepting;
};

Proxy::Proxy(const Endpoint& listen, const Endpoint& upstream, record::Recorder& recorder, Warn warn)
    : m_server(std::make_unique<Server>(listen, upstream, recorder, std::move(warn))) {}

Proxy::~Proxy() = default;

Endpoint Proxy::endpoint() const {
  return m_server->endpoint();
}

bool Proxy::reaches_upstream() const {
  return m_server->reaches_upstream();
}

}  // namespace ddbcap::proxy
