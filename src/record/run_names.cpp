#include "record/run_names.hpp"

#include <charconv>

#include "model/random.hpp"
#include "model/text.hpp"

namespace ddbcap::record {
namespace {

std::string_view trimmed(std::string_view text, std::string_view edges) {
  text.remove_prefix(std::min(text.find_first_not_of(edges), text.size()));
  return text.substr(0, text.find_last_not_of(edges) + 1);
}

std::string as_journey(std::string_view name) {
  constexpr int k_longest_name = 200;
  return std::string(fit_width(printable(trimmed(name, " ")), k_longest_name));
}

// NAME or NAME/RUN.
RunName named_run(std::string_view text, bool is_path) {
  const std::string_view name = text.substr(0, text.find('/'));
  RunName run{is_path ? journey_in_path(name) : as_journey(name)};
  run.id = mixed(stable_hash(run.journey), stable_hash(text.substr(name.size())));
  return run;
}

std::string_view application_id(std::string_view user_agent) {
  constexpr std::string_view k_label = " app/";
  const std::size_t label = user_agent.find(k_label);
  if (label == std::string_view::npos) return {};
  user_agent.remove_prefix(label + k_label.size());
  return user_agent.substr(0, user_agent.find(' '));
}

}  // namespace

std::string journey_in_path(std::string_view name) {
  std::string decoded;
  for (std::size_t i = 0; i < name.size(); ++i) {
    unsigned char byte = 0;
    const bool is_escape = name[i] == '%' && i + 2 < name.size() &&
                           std::from_chars(&name[i + 1], &name[i + 2] + 1, byte, 16).ptr == &name[i + 2] + 1;
    decoded += is_escape ? static_cast<char>(byte) : name[i];
    if (is_escape) i += 2;
  }
  return as_journey(decoded);
}

RunName run_of(const Incoming& call, const std::optional<RunName>& started) {
  if (const std::string_view header = trimmed(call.journey, " /"); !header.empty())
    return named_run(header, false);
  if (const std::string_view path = trimmed(call.path.substr(0, call.path.find('?')), "/"); !path.empty())
    return named_run(path, true);
  return started ? *started : named_run(application_id(call.user_agent), false);
}

}  // namespace ddbcap::record
