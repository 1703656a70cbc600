#include "proxy/endpoint.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "input/diagnostics.hpp"

namespace ddbcap::proxy {
namespace {

bool is_aws(std::string host) {
  // The domains of every AWS partition.
  constexpr std::array k_domains{".amazonaws.com",
                                 ".amazonaws.com.cn",
                                 ".amazonaws.eu",
                                 ".aws",
                                 ".amazon.com",
                                 ".amazonwebservices.com.cn",
                                 ".amazonwebservices.eu",
                                 ".ic.gov",
                                 ".sgov.gov",
                                 ".aws.scloud",
                                 ".adc-e.uk"};
  host = "." + host.substr(0, host.find_last_not_of('.') + 1);
  return std::ranges::any_of(k_domains, [&](const char* domain) { return host.ends_with(domain); });
}

// The URL is not shown, since it may hold a password.
[[noreturn]] void refuse_upstream(const char* cause) {
  throw InputError({}, fmt::format("--upstream {}", cause),
                   "give the address of a local emulator, such as http://127.0.0.1:8000");
}

}  // namespace

std::string Endpoint::authority() const {
  return fmt::format("{}:{}", host.contains(':') ? "[" + host + "]" : host, port);
}

std::string Endpoint::url() const {
  return "http://" + authority();
}

Endpoint parse_upstream(const std::string& url) {
  constexpr int k_last_port = 65535;
  const std::size_t scheme_end = url.find("://");
  const std::string scheme =
      scheme_end == std::string::npos ? "http" : absl::AsciiStrToLower(url.substr(0, scheme_end));
  const std::string rest = url.substr(scheme_end == std::string::npos ? 0 : scheme_end + 3);
  const std::string authority = absl::AsciiStrToLower(rest.substr(0, rest.find('/')));
  const std::size_t colon = authority.ends_with(']') ? std::string::npos : authority.rfind(':');
  Endpoint endpoint{authority.substr(0, colon)};
  if (endpoint.host.starts_with('[') && endpoint.host.ends_with(']'))
    endpoint.host = endpoint.host.substr(1, endpoint.host.size() - 2);
  if (rest.size() > authority.size()) endpoint.path = rest.substr(authority.size());

  if (is_aws(endpoint.host))
    refuse_upstream("is one of AWS's endpoints, and tests must not reach real tables");
  if (scheme != "http") refuse_upstream("must be plain HTTP");
  const auto is_host_character = [](char c) {
    return absl::ascii_isalnum(c) || std::string_view("-_.:").contains(c);
  };
  const bool has_port =
      colon == std::string::npos || absl::SimpleAtoi(authority.substr(colon + 1), &endpoint.port);
  if (endpoint.host.empty() || !std::ranges::all_of(endpoint.host, is_host_character) ||
      !std::ranges::all_of(endpoint.path, absl::ascii_isgraph) || !has_port || endpoint.port < 1 ||
      endpoint.port > k_last_port)
    refuse_upstream("is not a host and a port");
  return endpoint;
}

}  // namespace ddbcap::proxy
