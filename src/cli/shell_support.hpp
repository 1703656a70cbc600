#pragma once

#include <string>
#include <vector>

namespace CLI {
class App;
}

// What a shell needs to know of the commands, made from their definition so that it cannot drift.
namespace ddbcap::shell {

using Words = std::vector<std::string>;

struct Argument {
  Words flags;        // none for a positional
  std::string value;  // as a usage line shows it; empty for a switch
  std::string description;
  Words choices;
  bool takes_file = false;
  bool required = false;
  bool repeats = false;
};

struct Command {
  Words path;  // ddbcap, prices, show
  std::string description;
  std::string footer;
  std::vector<Argument> options;
  std::vector<Argument> positionals;
  Words subcommands;

  std::string name(std::string_view between = " ") const;
};

// The program, then its commands. Those with an empty group are left out, and so are such options. A type
// name such as `text|json` lists fixed words, and `FILE` completes to files.
std::vector<Command> commands_of(const CLI::App& app);

// The manual page, in roff.
std::string manual_page(const std::vector<Command>& commands);

// Throws std::invalid_argument unless `shell` is bash, zsh or fish.
std::string completion_script(const std::vector<Command>& commands, const std::string& shell);

}  // namespace ddbcap::shell
