#include "proxy/command.hpp"

#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <map>
#include <system_error>

#include "input/diagnostics.hpp"

namespace ddbcap::proxy {
namespace {

constexpr int k_ended_by_signal = 128;

// By how their names start.
bool leads_to_credentials(std::string_view name) {
  constexpr std::array k_starts{
      "AWS_ACCESS_KEY",    "AWS_SECRET_",         "AWS_SESSION_TOKEN",    "AWS_SECURITY_TOKEN",
      "AWS_PROFILE",       "AWS_DEFAULT_PROFILE", "AWS_CONTAINER_",       "AWS_WEB_IDENTITY",
      "AWS_ROLE_",         "AWS_CREDENTIAL_",     "AWS_BEARER_TOKEN",     "AWS_ACCOUNT_ID_ENDPOINT",
      "AMAZON_ACCESS_KEY", "AMAZON_SECRET_",      "AMAZON_SESSION_TOKEN", "AWS_IGNORE_CONFIGURED_ENDPOINT"};
  return std::ranges::any_of(k_starts, [&](const char* start) { return name.starts_with(start); });
}

std::vector<char*> as_arguments(std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

pid_t spawn(std::vector<std::string> command, const std::string& endpoint, const sigset_t& mask) {
  std::vector<std::string> own;
  for (char** entry = environ; *entry != nullptr; ++entry) own.emplace_back(*entry);
  std::vector<std::string> environment = test_environment(own, endpoint);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &mask);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
  pid_t child = 0;
  const int error = posix_spawnp(&child, command.front().c_str(), nullptr, &attributes,
                                 as_arguments(command).data(), as_arguments(environment).data());
  posix_spawnattr_destroy(&attributes);
  if (error == 0) return child;
  throw InputError(
      {}, fmt::format("cannot run {}: {}", quote(command.front()), std::generic_category().message(error)),
      "give a program and its arguments after --, each as a word of its own");
}

}  // namespace

std::vector<std::string> test_environment(const std::vector<std::string>& own, const std::string& endpoint) {
  std::map<std::string, std::string> variables;
  for (const std::string& entry : own) {
    const std::string name = entry.substr(0, entry.find('='));
    if (name != entry && !leads_to_credentials(name)) variables[name] = entry.substr(name.size() + 1);
  }
  variables["AWS_ENDPOINT_URL_DYNAMODB"] = endpoint;
  // DynamoDB Local takes only letters and digits.
  variables["AWS_ACCESS_KEY_ID"] = variables["AWS_SECRET_ACCESS_KEY"] = "dummy";
  variables["AWS_EC2_METADATA_DISABLED"] = "true";
  for (const char* name :
       {"AWS_SHARED_CREDENTIALS_FILE", "AWS_CREDENTIAL_PROFILES_FILE", "AWS_CONFIG_FILE", "BOTO_CONFIG"})
    variables[name] = "/dev/null";
  // The region may have stood in the configuration that is now hidden.
  std::string& region = variables["AWS_REGION"];
  std::string& default_region = variables["AWS_DEFAULT_REGION"];
  if (region.empty()) region = default_region.empty() ? "us-east-1" : default_region;
  if (default_region.empty()) default_region = region;
  // A company's HTTP proxy cannot reach this machine's loopback.
  const std::string direct = variables[variables["no_proxy"].empty() ? "NO_PROXY" : "no_proxy"];
  variables["no_proxy"] = variables["NO_PROXY"] =
      direct == "*" ? direct : (direct.empty() ? "" : direct + ",") + "127.0.0.1";

  std::vector<std::string> environment;
  environment.reserve(variables.size());
  for (const auto& [name, value] : variables) environment.push_back(fmt::format("{}={}", name, value));
  return environment;
}

Interrupts::Interrupts() {
  sigemptyset(&m_held);
  for (const int signal : {SIGINT, SIGTERM, SIGCHLD}) sigaddset(&m_held, signal);
  pthread_sigmask(SIG_BLOCK, &m_held, &m_before);
}

Interrupts::~Interrupts() {
  pthread_sigmask(SIG_SETMASK, &m_before, nullptr);
}

void Interrupts::wait_for_one() const {
  for (int signal = SIGCHLD; signal == SIGCHLD;) sigwait(&m_held, &signal);
}

Interrupts::Ending Interrupts::run(std::vector<std::string> command, const std::string& endpoint) const {
  std::signal(SIGCHLD, SIG_DFL);  // where it is ignored, a child leaves no status
  const pid_t child = spawn(std::move(command), endpoint, m_before);
  int interrupt = 0;
  int status = 0;
  // Another thread may be given the child's signal, so that is not all that is waited for.
  constexpr timespec k_look_again{0, 200'000'000};
  do {
    siginfo_t info{};
    const int signal = sigtimedwait(&m_held, &info, &k_look_again);
    if (signal != SIGINT && signal != SIGTERM) continue;
    // A terminal has sent its Ctrl-C to the command too. A second interrupt does not wait for it.
    if (interrupt != 0 || info.si_code != SI_KERNEL) ::kill(child, interrupt != 0 ? SIGKILL : signal);
    interrupt = signal;
  } while (::waitpid(child, &status, WNOHANG) == 0);
  if (interrupt != 0) return {k_ended_by_signal + interrupt, true};
  return {WIFSIGNALED(status) ? k_ended_by_signal + WTERMSIG(status) : WEXITSTATUS(status)};
}

}  // namespace ddbcap::proxy
