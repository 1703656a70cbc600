#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <vector>

#include "cli/shell_support.hpp"
#include "model/version.hpp"

namespace ddbcap::shell {
namespace {

Words lines_of(const std::string& text) {
  return absl::StrSplit(text, '\n', absl::SkipWhitespace());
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

}  // namespace

std::string manual_page(const std::vector<Command>& commands) {
  const Command& program = commands.front();
  // Undated, so that the page is the same on any day.
  std::string page = fmt::format(".TH {} 1 \"\" \"{} {}\" \"User Commands\"\n.nh\n.ad l\n",
                                 absl::AsciiStrToUpper(program.name()), program.name(), version());
  page += fmt::format(".SH NAME\n{} \\- {}\n", program.name(), roff(program.description));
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

}  // namespace ddbcap::shell
