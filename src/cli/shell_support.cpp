#include "ddbcap/cli/shell_support.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <CLI/CLI.hpp>

#include <stdexcept>
#include <vector>

#include "ddbcap/model/text.hpp"
#include "ddbcap/model/version.hpp"

namespace ddbcap {
namespace {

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

  std::string name(std::string_view between = " ") const { return fmt::to_string(fmt::join(path, between)); }
};

std::string spaced(const Words& words) {
  return fmt::to_string(fmt::join(words, " "));
}

Words lines_of(const std::string& text) {
  return absl::StrSplit(text, '\n', absl::SkipWhitespace());
}

std::string first_line(const std::string& text) {
  return text.substr(0, text.find('\n'));
}

// `text|json` lists words, while `10%|DOLLARS` shows forms.
Words choices_in(const std::string& type) {
  const bool listed = type.find('|') != std::string::npos &&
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

std::vector<Command> commands_of(const CLI::App& app) {
  std::vector<Command> commands;
  gather(app, {}, commands);
  return commands;
}

// The leading \& keeps a line that starts with a full stop from being read as a request.
std::string roff(const std::string& text) {
  return "\\&" +
         absl::StrReplaceAll(
             text,
             {{"\\", "\\e"}, {"-", "\\-"}, {"'", "\\(aq"}, {"`", "\\(ga"}, {"\"", "\\(dq"}, {"\n", "\n\\&"}});
}

std::string roff_usage(const Command& command) {
  std::string usage = fmt::format("\\fB{}\\fR [options]", roff(command.name()));
  if (!command.subcommands.empty()) usage += " \\fICOMMAND\\fR";
  for (const Argument& positional : command.positionals) {
    const std::string word =
        fmt::format("\\fI{}\\fR{}", roff(positional.value), positional.repeats ? "..." : "");
    usage += positional.required ? " " + word : " [" + word + "]";
  }
  return usage + "\n";
}

std::string roff_details(const Command& command) {
  std::string text = fmt::format(".PP\n{}\n", roff(command.description));
  for (const Argument& positional : command.positionals)
    text += fmt::format(".TP\n\\fI{}\\fR\n{}\n", roff(positional.value), roff(positional.description));
  for (const Argument& option : command.options) {
    if (command.path.size() > 1 && option.flags.back() == "--help") continue;
    text +=
        fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n", roff(fmt::to_string(fmt::join(option.flags, ", "))),
                    roff(option.value), roff(option.description));
  }
  for (const std::string& line : lines_of(command.footer)) {
    // An indented line is a command to type, and is kept as it is.
    text += line.starts_with(' ') ? ".EX\n" + roff(line) + "\n.EE\n" : ".PP\n" + roff(line) + "\n";
  }
  return text;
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
  return absl::StrReplaceAll(first_line(text), {{"\\", "\\\\"}, {"[", "\\["}, {"]", "\\]"}, {":", "\\:"}});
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
      text += "    " + shell_word(each.path.back() + ":" + first_line(each.description)) + "\n";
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
  return "'" + absl::StrReplaceAll(first_line(text), {{"\\", "\\\\"}, {"'", "\\'"}}) + "'";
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

std::string manual_page(const CLI::App& app) {
  const std::vector<Command> commands = commands_of(app);
  const Command& program = commands.front();
  // Undated, so that the page is the same on any day.
  std::string page = fmt::format(".TH {} 1 \"\" \"{} {}\" \"User Commands\"\n.nh\n.ad l\n",
                                 absl::AsciiStrToUpper(program.name()), program.name(), version());
  page += fmt::format(".SH NAME\n{} \\- {}\n", program.name(), roff(first_line(program.description)));
  page +=
      ".SH SYNOPSIS\n" + roff_usage(program) + ".SH DESCRIPTION\n" + roff_details(program) + ".SH COMMANDS\n";
  for (const Command& command : commands) {
    if (&command == &program) continue;
    page += ".SS " + roff(command.name()) + "\n" + roff_usage(command) + roff_details(command);
  }
  return page + R"(.SH EXIT STATUS
.TP
0
Done.
.TP
1
\fBcheck\fR or \fBreview\fR failed. The report is still written.
.TP
2
Bad input or usage.
.TP
3
Anything else, such as a full disk.
.SH ENVIRONMENT
.TP
\fBNO_COLOR\fR
Turns colour off.
)";
}

std::string completion_script(const CLI::App& app, const std::string& shell) {
  if (shell == "bash") return bash_script(commands_of(app));
  if (shell == "zsh") return zsh_script(commands_of(app));
  if (shell == "fish") return fish_script(commands_of(app));
  throw std::invalid_argument("no completion for " + shell);
}

}  // namespace ddbcap
