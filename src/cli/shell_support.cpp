#include "cli/shell_support.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <CLI/CLI.hpp>

#include <vector>

namespace ddbcap::shell {
namespace {

// `text|json` lists words, while `10%|DOLLARS` shows forms.
Words choices_in(const std::string& type) {
  const bool listed = type.contains('|') &&
                      type.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_|") == std::string::npos;
  return listed ? Words(absl::StrSplit(type, '|')) : Words();
}

Argument describe(const CLI::Option& option) {
  std::string type = option.get_type_name();
  type = type.substr(0, type.find(':'));  // CLI11 appends its validators' names

  Argument argument{.description = option.get_description(),
                    .choices = choices_in(type),
                    .takes_file = type == "FILE",
                    .required = option.get_required(),
                    .repeats = option.get_expected_max() > 1};
  for (const std::string& name : option.get_snames()) argument.flags.push_back("-" + name);
  for (const std::string& name : option.get_lnames()) argument.flags.push_back("--" + name);
  if (argument.flags.empty() && argument.choices.empty()) {
    argument.value = absl::AsciiStrToUpper(option.get_name(true));
  } else if (option.get_items_expected_max() > 0) {
    argument.value = type.empty() ? "VALUE" : type;
  }
  return argument;
}

// Appends the command, then those under it.
void gather(const CLI::App& app, Words path, std::vector<Command>& commands) {
  path.push_back(app.get_name());
  Command command{.path = path, .description = app.get_description(), .footer = app.get_footer()};
  for (const CLI::Option* option : app.get_options()) {
    if (option->get_group().empty()) continue;
    (option->nonpositional() ? command.options : command.positionals).push_back(describe(*option));
  }
  const auto shown = app.get_subcommands([](const CLI::App* each) { return !each->get_group().empty(); });
  for (const CLI::App* each : shown) command.subcommands.push_back(each->get_name());
  commands.push_back(std::move(command));
  for (const CLI::App* each : shown) gather(*each, path, commands);
}

}  // namespace

std::string Command::name(std::string_view between) const {
  return fmt::to_string(fmt::join(path, between));
}

std::vector<Command> commands_of(const CLI::App& app) {
  std::vector<Command> commands;
  gather(app, {}, commands);
  return commands;
}

}  // namespace ddbcap::shell
