#include "cli/cli.hpp"

#include <unistd.h>
#include <CLI/CLI.hpp>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <iostream>

#include "cli/commands.hpp"
#include "cli/shell_support.hpp"
#include "input/diagnostics.hpp"
#include "input/quantity.hpp"
#include "model/text.hpp"
#include "model/version.hpp"

namespace ddbcap {
namespace {

constexpr const char* k_output_help = "Write the result here, in place of standard output";

// Declares one subcommand's arguments.
class Command {
public:
  Command(CLI::App& parent, Request& request, const std::string& name, const std::string& description,
          const std::string& example, const char* output_help = k_output_help)
      : m_app(*parent.add_subcommand(name, description)), m_request(request) {
    m_app.footer("Example:\n  ddbcap " + example);
    m_app.callback([&request, full = parent.get_parent() ? parent.get_name() + " " + name : name] {
      request.command = full;
    });
    m_app.add_option("-o,--output", request.output, output_help)->type_name("FILE");
  }

  Command& workload(
      const char* name = "WORKLOAD",
      const char* help = "A workload, a saved report, or what init takes; - is standard input") {
    m_app.add_option(name, m_request.workload, help)->required()->type_name("FILE");
    return *this;
  }

  Command& files(const char* name, const char* help, bool required = true) {
    m_app.add_option(name, m_request.files, help)->required(required)->type_name("FILE");
    return *this;
  }

  Command& words(const char* name, const char* help) {
    m_app.add_option(name, m_request.files, help)->type_name("WORD");
    return *this;
  }

  Command& required(const char* name, std::string& value, const char* type, const char* help) {
    m_app.add_option(name, value, help)->type_name(type)->required();
    return *this;
  }

  Command& flag(const char* name, bool& value, const char* help) {
    m_app.add_flag(name, value, help);
    return *this;
  }

  Command& overrides() {
    option("--region", m_request.overrides.region, "REGION", "The home region");
    option("--scale", m_request.overrides.scale, "FACTOR", "Multiply every rate and measured load");
    m_app.add_option("--set", m_request.overrides.settings, "Set any key, over everything else; repeatable")
        ->type_name("KEY=VALUE")
        ->allow_extra_args(false);
    return *this;
  }

  Command& bases() {
    option("--base-ref", m_request.base_ref, "REF", "Compare with the files as they were at this git commit");
    return option("--base-dir", m_request.base_dir, "DIR",
                  "Compare with the same paths in this checkout, generated files included");
  }

  Command& formats(const std::vector<std::string>& words) {
    return choice("-f,--format", m_request.format, words, "The output format");
  }

  template <class Value>
  Command& option(const char* name, Value& value, const char* type, const char* help) {
    m_app.add_option(name, value, help)->type_name(type)->allow_extra_args(false);
    return *this;
  }

  template <class Value>
  Command& choice(const char* name, Value& value, const std::vector<std::string>& words, const char* help) {
    const auto check = [words](std::string& given) -> std::string {
      const auto found =
          std::ranges::find(words, fold(given), [](const std::string& word) { return fold(word); });
      if (found == words.end()) return quote(given) + " is not valid here: " + suggest(given, words);
      given = *found;
      return "";
    };
    m_app.add_option(name, value, help)
        ->type_name(CLI::detail::join(words, "|"))
        ->transform(CLI::Validator(check, ""))
        ->required(name[0] != '-');
    return *this;
  }

private:
  CLI::App& m_app;
  Request& m_request;
};

void declare_commands(CLI::App& app, Request& request) {
  const auto command = [&](const char* name, const char* description, const char* example,
                           const char* output_help = k_output_help) {
    return Command(app, request, name, description, example, output_help);
  };
  const std::vector<std::string> reports{"text", "json", "markdown", "html"};
  const std::vector<std::string> with_csv{"text", "json", "markdown", "html", "csv"};
  command("estimate", "Price the month on-demand, provisioned and reserved, and find hot keys",
          "estimate examples/shop.yaml --scale 2")
      .workload()
      .overrides()
      .formats(with_csv);
  command("explain", "Show the arithmetic, from bytes to dollars", "explain examples/shop.yaml place-order")
      .workload()
      .option("PATTERN", request.word, "NAME", "One pattern or journey; all of them without it")
      .overrides()
      .formats(reports);
  command("diff", "Say what changed in the bill and in each request's units, and why",
          "diff examples/shop.yaml examples/shop-change.yaml")
      .workload("OLD", "The workload or saved report before; or a Terraform plan, which holds its own before")
      .option("NEW", request.word, "FILE", "The workload or saved report after")
      .bases()
      .overrides()
      .formats(with_csv);
  command("check", "Decide whether a change may merge; exit status 1 if not",
          "check examples/shop.yaml --max-monthly 5000")
      .files("WORKLOAD", "Workloads, or plans, templates and folders in their place; several give one report")
      .option("--baseline", request.baseline, "FILE", "Compare with this workload or saved report")
      .bases()
      .option("--max-monthly", request.max_monthly, "DOLLARS", "In place of budget.monthly")
      .option("--max-increase", request.max_increase, "LIMIT",
              "10% or dollars, in place of the budget's; given both, a rise fails only past both")
      .option("--max-unit-increase", request.max_unit_increase, "SHARE", "In place of budget.unit_increase")
      .choice("--fail-on", request.fail_on, {"error", "warning", "note", "never"},
              "The mildest finding that fails")
      .overrides()
      .formats({"text", "json", "markdown", "html", "github", "junit"});
  command("review", "Decide whether it can launch, and list what to do first; exit status 1 for a no-go",
          "review examples/steady.yaml --format html --output review.html")
      .workload()
      .overrides()
      .formats(reports);
  command("optimize", "Rank the changes that cut the bill", "optimize examples/shop.yaml")
      .workload()
      .option("--by", request.by, "GROUP", "Add the waste up by account, region or tag:KEY")
      .overrides()
      .formats(reports);
  command("forecast", "Price the months ahead, under growth", "forecast examples/growth.yaml --months 24")
      .workload()
      .option("--months", request.months, "N", "How many (12)")
      .overrides()
      .formats(with_csv);
  command("bill", "Say where DynamoDB's part of an AWS bill goes, and what to reserve",
          "bill examples/data/bill.csv.gz --by charge")
      .files("FILE", "Cost and Usage Reports, FOCUS or Cost Explorer's files, or a folder of them")
      .option("--by", request.by, "GROUP", "table (the default), charge, account, region or tag:KEY")
      .formats(with_csv);
  command("calibrate", "Set the model beside what AWS measured",
          "calibrate examples/shop.yaml examples/data/consumed.jsonl")
      .workload()
      .files("FILE",
             "CloudWatch metrics, a bill, a recording, or JSON Lines of ReturnConsumedCapacity results")
      .flag("--fail-on-drift", request.fail_on_drift,
            "Exit with status 1 if a figure is off, or a pattern is unseen or unknown")
      .option("--target", request.target, "TABLE[/INDEX]",
              "What metrics belong to, where their file does not say")
      .choice("--values", request.values, {"sum", "per-second"},
              "What a value is, where its file does not say")
      .overrides()
      .formats(reports);
  command("emit", "Write the plan as changes to your tables, as a workload, or as infrastructure code",
          "emit terraform examples/shop.yaml --option on-demand")
      .choice("WHAT", request.word, {"changes", "workload", "terraform", "cloudformation"}, "What to write")
      .workload()
      .choice("--option", request.option,
              {"recommended", "configured", "on-demand", "provisioned", "reserved-1y", "reserved-3y",
               "savings-plan", "plan", "committed-plan"},
              "Which settings; the plans are those of optimize")
      .overrides()
      .choice("-f,--format", request.format, reports, "The output format of changes");
  command("record", "Learn the workload from the calls that your tests make to an emulator",
          "record --upstream http://127.0.0.1:8000 --output recording.json -- npm test",
          "Write the recording here (recording.json)")
      .required("--upstream", request.upstream, "URL",
                "The emulator: DynamoDB Local, LocalStack, moto or dynalite")
      .option("--port", request.port, "PORT", "The proxy's port (any that is free)")
      .option("--host", request.host, "ADDRESS", "The address that the proxy listens on (127.0.0.1)")
      .words("COMMAND", "After --, the tests to run; without it, record until Ctrl-C");
  command("size", "Measure real items to the byte", "size examples/data/orders.jsonl")
      .files("FILE", "JSON, DynamoDB JSON, JSON Lines, scan output or an S3 export")
      .formats(reports);
  command("init", "Write a workload to start from", "init --output workload.yaml")
      .files("FILE",
             "Files or folders: Terraform JSON, cdk.out, templates, serverless.yml, table descriptions, "
             "metrics, a bill or a recording",
             false);
  command("schema", "Write the workload's JSON Schema", "schema --output ddbcap.schema.json")
      .formats({"json", "markdown"});

  CLI::App& prices = *app.add_subcommand("prices", "Show or import a price book")
                          ->require_subcommand(1)
                          ->footer("Example:\n  ddbcap prices show --region eu-west-1");
  Command(prices, request, "show", "Show one region's prices", "prices show --region eu-west-1")
      .option("BOOK", request.workload, "FILE", "A price book; the built-in one without it")
      .option("--region", request.overrides.region, "REGION", "The region (us-east-1)")
      .formats(with_csv);
  Command(prices, request, "import", "Make a price book from AWS's price list",
          "prices import index.json --output book.csv")
      .files("FILE", "An offer file, or get-products output");
}

void refuse_unknown_command(const CLI::App& app, const std::string& word) {
  std::vector<std::string> names;
  for (const CLI::App* command : app.get_subcommands({})) {
    if (command->get_name() == word) return;
    if (!command->get_group().empty()) names.push_back(command->get_name());
  }
  if (!word.starts_with('-'))
    throw InputError({}, "there is no command " + quote(word), suggest(word, names));
}

int parse_and_execute(std::vector<std::string> arguments, const Console& console) {
  CLI::App app("Plans the capacity and cost of Amazon DynamoDB from one workload file, offline.", "ddbcap");
  app.set_version_flag("--version", std::string("ddbcap ") + version());
  app.require_subcommand(1);
  Request request;
  declare_commands(app, request);
  app.footer("Example:\n  ddbcap init --output workload.yaml\n  ddbcap estimate workload.yaml");
  const CLI::App* manual = app.add_subcommand("manual")->group("");
  CLI::App* completion = app.add_subcommand("completion")->group("");
  completion->add_option("SHELL", request.word)->required()->check(CLI::IsMember({"bash", "zsh", "fish"}));
  if (arguments.empty()) {
    console.err << app.help();
    return k_exit_bad_input;
  }
  if (arguments.front() == "help")
    arguments = arguments.size() > 1 ? std::vector<std::string>{arguments[1], "--help"}
                                     : std::vector<std::string>{"--help"};
  refuse_unknown_command(app, arguments.front());
  const std::string hint =
      "see ddbcap " + (arguments.front().starts_with('-') ? "" : arguments.front() + " ") + "--help";
  // CLI11 would split a word in brackets, and take one that is a command's name.
  std::vector<std::string> test_command;
  if (const auto dashes = std::ranges::find(arguments, "--");
      arguments.front() == "record" && dashes != arguments.end()) {
    test_command.assign(dashes + 1, arguments.end());
    arguments.erase(dashes, arguments.end());
  }
  try {
    std::ranges::reverse(arguments);
    app.parse(std::move(arguments));
    request.files.append_range(test_command);
  } catch (const CLI::ParseError& error) {
    if (error.get_exit_code() == 0) return app.exit(error, console.out, console.err);
    throw InputError({}, error.what(), hint);
  }
  if (!manual->parsed() && !completion->parsed()) return execute(request, console);
  const std::string name = request.word;
  app.clear();
  const std::vector<shell::Command> commands = shell::commands_of(app);
  console.out << (name.empty() ? shell::manual_page(commands) : shell::completion_script(commands, name));
  return 0;
}

bool is_set(const char* variable) {
  const char* value = std::getenv(variable);
  return value != nullptr && *value != '\0';
}

}  // namespace

int run(const std::vector<std::string>& arguments, const Console& console) {
  try {
    return parse_and_execute(arguments, console);
  } catch (const InputError& error) {
    console.err << error.what();
    return k_exit_bad_input;
  } catch (const std::bad_alloc&) {
    console.err << "ddbcap: error: out of memory\n";
  } catch (const std::system_error& error) {
    const bool is_full = error.code() == std::errc::no_space_on_device;
    console.err << "ddbcap: error: " << printable(error.what())
                << (is_full ? "; free some space, or give --output another place\n" : "\n");
  } catch (const std::exception& error) {
    console.err << "ddbcap: error: " << printable(error.what()) << "\n";
  }
  return k_exit_other;
}

int run(int argc, const char* const* argv) {
  // Past a limit on file size, a write then fails with a message, and the half file is removed.
  std::signal(SIGXFSZ, SIG_IGN);
  std::ios::sync_with_stdio(false);
  const bool capable = !is_set("TERM") || std::string_view(std::getenv("TERM")) != "dumb";
  return run({argv + std::min(argc, 1), argv + argc},
             {std::cout, std::cerr, capable && isatty(STDOUT_FILENO) != 0 && !is_set("NO_COLOR"),
              capable && isatty(STDERR_FILENO) != 0});
}

}  // namespace ddbcap
