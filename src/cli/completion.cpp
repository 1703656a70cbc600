#include <absl/strings/str_replace.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <stdexcept>
#include <vector>

#include "cli/shell_support.hpp"
#include "model/text.hpp"

namespace ddbcap::shell {
namespace {

std::string spaced(const Words& words) {
  return fmt::to_string(fmt::join(words, " "));
}

std::string bash_script(const std::vector<Command>& commands) {
  std::string steps;
  std::string offers;
  const auto arm = [](const std::string& pattern, const std::string& action) {
    return fmt::format("    {}) {} ;;\n", shell_word(pattern), action);
  };
  const auto offer = [&](const std::string& pattern, const Words& words) {
    offers += arm(pattern, "words=" + shell_word(spaced(words)));
  };
  for (const Command& command : commands) {
    const std::string at = command.name() + " ";
    Words flags;
    for (const std::string& subcommand : command.subcommands)
      steps += "    " + arm(at + subcommand, "command+=\" $word\"");
    for (const Argument& option : command.options) {
      for (const std::string& flag : option.flags) {
        flags.push_back(flag);
        if (option.value.empty()) continue;
        steps += "    " + arm(at + flag, "option=$word");
        if (!option.takes_file) offer(at + flag, option.choices);
      }
    }
    offer(at + "-", flags);
    if (command.positionals.empty()) offer(at + "0", command.subcommands);
    for (std::size_t place = 0; place < command.positionals.size(); ++place) {
      const Argument& positional = command.positionals[place];
      if (!positional.takes_file) offer(at + std::to_string(place), positional.choices);
    }
  }
  return fmt::format(R"sh(_{0}() {{
  local current=${{COMP_WORDS[COMP_CWORD]}} command={0} option='' place=0 word words
  for word in "${{COMP_WORDS[@]:1:COMP_CWORD-1}}"; do
    if [[ $word == = ]]; then # bash splits --flag=value in three
      option=${{option:-=}}
    elif [[ $option ]]; then
      option=
    else
      case "$command $word" in
{1}        "$command -"?*) ;;
        *) place=$((place + 1)) ;;
      esac
    fi
  done
  if [[ $current == = ]]; then current=; fi
  if [[ $current == -* ]]; then option=${{option:--}}; fi

  COMPREPLY=()
  case "$command ${{option:-$place}}" in
{2}    *) return 0 ;; # bash offers files
  esac
  compopt +o default 2>/dev/null
  while read -r word; do COMPREPLY+=("$word"); done < <(compgen -W "$words" -- "$current")
}}
complete -o default -F _{0} {0}
)sh",
                     commands.front().name(), steps, offers);
}

std::string zsh_text(const std::string& text) {
  return absl::StrReplaceAll(text, {{"\\", "\\\\"}, {"[", "\\["}, {"]", "\\]"}, {":", "\\:"}});
}

std::string zsh_value(const Argument& argument) {
  const std::string action = argument.choices.empty() ? " " : "(" + spaced(argument.choices) + ")";
  return fmt::format(":{}:{}", zsh_text(argument.value), argument.takes_file ? "_files" : action);
}

std::string zsh_function(const Command& command, const std::vector<Command>& commands) {
  std::string text =
      fmt::format("_{}() {{\n  local context state state_descr line\n  local -A opt_args\n  _arguments",
                  command.name("_"));
  const auto add = [&](const std::string& specification) { text += " \\\n    " + shell_word(specification); };
  for (const Argument& option : command.options) {
    const bool valued = !option.value.empty();
    for (const std::string& flag : option.flags) {
      add(fmt::format("{}{}{}[{}]{}", option.repeats ? "*" : "", flag,
                      valued && flag.starts_with("--") ? "=" : "", zsh_text(option.description),
                      valued ? zsh_value(option) : ""));
    }
  }
  for (const Argument& positional : command.positionals)
    add((positional.repeats ? "*" : "") + zsh_value(positional));
  if (command.subcommands.empty()) return text + "\n}\n";

  add(":command:->command");
  add("*::argument:->argument");
  text += " && return\n  local -a subcommands=(\n";
  for (const Command& each : commands) {
    if (each.name() == command.name() + " " + each.path.back())
      text += "    " + shell_word(each.path.back() + ":" + each.description) + "\n";
  }
  return text + fmt::format(R"sh(  )
  case $state in
    command) _describe command subcommands ;;
    argument) (($+functions[_{0}_$words[1]])) && _{0}_$words[1] ;;
  esac
}}
)sh",
                            command.name("_"));
}

std::string zsh_script(const std::vector<Command>& commands) {
  const std::string program = commands.front().name();
  std::string text = "#compdef " + program + "\n";
  for (const Command& command : commands) text += "\n" + zsh_function(command, commands);
  // The file is the function's body when it is found on fpath, and may also be sourced.
  return text + fmt::format("\nif [[ $funcstack[1] == _{0} ]]; then _{0} \"$@\"; else compdef _{0} {0}; fi\n",
                            program);
}

std::string fish_text(const std::string& text) {
  return "'" + absl::StrReplaceAll(text, {{"\\", "\\\\"}, {"'", "\\'"}}) + "'";
}

std::string fish_script(const std::vector<Command>& commands) {
  const std::string complete = "complete -c " + commands.front().name();
  std::string text = complete + " -f\n";
  // `next` are the words of which one is still to come.
  const auto add = [&](const Words& path, const Words& next, const std::string& rest) {
    std::string condition = "true";
    for (std::size_t i = 1; i < path.size(); ++i) condition += "; and __fish_seen_subcommand_from " + path[i];
    if (!next.empty()) condition += "; and not __fish_seen_subcommand_from " + spaced(next);
    text += fmt::format("{} -n {} {}\n", complete, fish_text(condition), rest);
  };
  for (const Command& command : commands) {
    for (const Command& each : commands) {
      if (each.name() == command.name() + " " + each.path.back())
        add(command.path, command.subcommands,
            "-a " + each.path.back() + " -d " + fish_text(each.description));
    }
    for (const Argument& option : command.options) {
      std::string rest;
      for (const std::string& flag : option.flags)
        rest += flag.starts_with("--") ? "-l " + flag.substr(2) + " " : "-s " + flag.substr(1) + " ";
      if (!option.value.empty()) rest += option.takes_file ? "-r -F " : "-x ";
      if (!option.choices.empty()) rest += "-a " + fish_text(spaced(option.choices)) + " ";
      add(command.path, command.subcommands, rest + "-d " + fish_text(option.description));
    }
    Words path = command.path;
    for (const Argument& positional : command.positionals) {
      if (positional.takes_file) {
        add(path, {}, "-F");
      } else if (!positional.choices.empty()) {
        add(path, positional.choices, "-a " + fish_text(spaced(positional.choices)));
        path.push_back(spaced(positional.choices));
      }
    }
  }
  return text;
}

}  // namespace

std::string completion_script(const std::vector<Command>& commands, const std::string& shell) {
  if (shell == "bash") return bash_script(commands);
  if (shell == "zsh") return zsh_script(commands);
  if (shell == "fish") return fish_script(commands);
  throw std::invalid_argument("no completion for " + shell);
}

}  // namespace ddbcap::shell
