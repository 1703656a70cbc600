#include "proxy/session.hpp"

#include <fmt/format.h>

#include "model/limits.hpp"

namespace ddbcap::proxy {
namespace {

constexpr std::string_view k_control_path = "/ddbcap/journey/";

std::string_view header_of(const HttpRequest& request, const char* name) {
  return request[name];
}

// In DynamoDB's form, so that an SDK shows the message. That holds nothing that JSON must escape.
HttpResponse error_reply(http::status status, std::string_view type, const std::string& message) {
  HttpResponse response(status, 11);
  response.set(http::field::content_type, "application/x-amz-json-1.0");
  response.body() = fmt::format(R"({{"__type":"ddbcap#{}","message":"ddbcap record: {}"}})", type, message);
  return response;
}

class Exchange : public record::Emulator {
public:
  // Changes the request to what is sent on.
  Exchange(HttpRequest& request, Upstream& upstream, const Endpoint& endpoint)
      : m_request(request), m_upstream(upstream) {
    if (record::is_dynamodb_call(header_of(request, "X-Amz-Target"))) request.target(endpoint.path);
    request.set(http::field::host, endpoint.authority());
    request.set(http::field::accept_encoding, "identity");
    prepare_to_pass_on(request);
  }

  record::Answer forward() override { return answer_in(m_reply = m_upstream.exchange(m_request)); }

  record::Answer ask(std::string_view operation, std::string body) override {
    HttpRequest own(m_request.base(), std::move(body));
    own.set("X-Amz-Target", fmt::format("DynamoDB_20120810.{}", operation));
    own.erase("amz-sdk-invocation-id");
    own.erase("amz-sdk-request");
    own.content_length(own.body().size());
    m_own_reply = m_upstream.exchange(own);
    // The emulator may have closed an idle connection just then. An SDK retries only its own calls.
    if (!m_own_reply) m_own_reply = m_upstream.exchange(own);
    return answer_in(m_own_reply);
  }

  std::optional<HttpResponse>& reply() { return m_reply; }

private:
  static record::Answer answer_in(const std::optional<HttpResponse>& response) {
    return response ? record::Answer{static_cast<int>(response->result_int()), response->body()}
                    : record::Answer{};
  }

  const HttpRequest& m_request;
  Upstream& m_upstream;
  std::optional<HttpResponse> m_reply;
  std::optional<HttpResponse> m_own_reply;
};

HttpResponse control(const HttpRequest& request, std::string_view path, const Route& route) {
  std::string_view name = path.starts_with(k_control_path) ? path.substr(k_control_path.size()) : "";
  name = name.substr(0, name.find_first_of("/?"));
  if (request.method() != http::verb::post || name.empty())
    return error_reply(http::status::not_found, "UnknownControlCall",
                       "start a run with POST /ddbcap/journey/NAME");
  route.recorder.start_run(name);
  HttpResponse response(http::status::ok, 11);
  response.set(http::field::content_type, "application/json");
  response.body() = "{}";
  return response;
}

HttpResponse reply_to(HttpRequest& request, Upstream& upstream, const Route& route) {
  const std::string path(request.target());
  const bool is_call = record::is_dynamodb_call(header_of(request, "X-Amz-Target"));
  if (!is_call && path.starts_with("/ddbcap/")) return control(request, path, route);
  Exchange exchange(request, upstream, route.upstream);
  if (is_call) {
    route.recorder.watch({header_of(request, "X-Amz-Target"), request.body(), path,
                          header_of(request, "X-Ddbcap-Journey"), header_of(request, "User-Agent"),
                          header_of(request, "amz-sdk-invocation-id"), header_of(request, "Authorization")},
                         exchange);
  } else {
    exchange.forward();
  }
  if (exchange.reply()) return std::move(*exchange.reply());
  const std::string message = fmt::format("the emulator at {} does not answer", route.upstream.url());
  route.warn(message);
  return error_reply(http::status::bad_gateway, "EmulatorUnreachable", message);
}

// A client that is still sending would lose the reply to a reset, so the rest of its request is read first.
void refuse(Tcp::socket& client, http::status status, const std::string& message, const Route& route) {
  route.warn(message);
  HttpResponse response = error_reply(status, "ValidationException", message);
  prepare_to_pass_on(response);
  response.keep_alive(false);
  boost::system::error_code error;
  http::write(client, response, error);
  error = client.shutdown(Tcp::socket::shutdown_send, error);
  std::vector<char> unread(std::size_t{1} << 16);
  while (!error) client.read_some(boost::asio::buffer(unread), error);
}

}  // namespace

void serve(Tcp::socket& client, Upstream& upstream, const Route& route) {
  constexpr std::uint32_t k_header_bytes = 65536;
  boost::beast::flat_buffer buffer;
  buffer.reserve(k_header_bytes);
  boost::system::error_code error;
  for (bool keeps_alive = true; keeps_alive && !error;) {
    http::request_parser<http::string_body> parser;
    parser.header_limit(k_header_bytes);
    parser.body_limit(limit::k_request_bytes);
    http::read_header(client, buffer, parser, error);
    if (!error && parser.get().count(http::field::expect) > 0)
      http::write(client, HttpResponse(http::status::continue_, 11), error);
    if (!error && !parser.is_done()) http::read(client, buffer, parser, error);
    if (error == http::error::body_limit)
      return refuse(client, http::status::payload_too_large,
                    "a request is larger than DynamoDB's limit of 16 MB, and was refused", route);
    const bool has_left = error == http::error::end_of_stream || error == http::error::partial_message ||
                          error.category() != make_error_code(http::error::bad_method).category();
    if (error && !has_left)
      return refuse(client, http::status::bad_request, "a request is not valid HTTP, and was refused", route);
    if (error) return;

    keeps_alive = parser.keep_alive();
    HttpResponse response = reply_to(parser.get(), upstream, route);
    prepare_to_pass_on(response);
    response.keep_alive(keeps_alive);
    http::write(client, response, error);
  }
}

}  // namespace ddbcap::proxy
