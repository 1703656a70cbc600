#include "cli/record.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <mutex>
#include <ostream>
#include <set>

#include "cli/output.hpp"
#include "formats/kind.hpp"
#include "input/diagnostics.hpp"
#include "load/fields.hpp"
#include "model/text.hpp"
#include "proxy/command.hpp"
#include "proxy/proxy.hpp"

namespace ddbcap {
namespace {

void refuse_to_replace_other(const std::string& path) {
  const DiskFiles files;
  check_output(path, files);
  if (!std::filesystem::is_regular_file(path)) return;
  const std::string text = to_utf8(files.bytes(path)).text;
  if (!text.empty() && kind_of(path, text) != FileKind::recording)
    throw InputError({}, quote(path) + " exists, and is not a recording", "give --output another name");
}

InputError no_emulator(const proxy::Endpoint& upstream) {
  return {{},
          fmt::format("the emulator at {} does not answer, so no recording was written", upstream.url()),
          "start it first, or correct --upstream"};
}

InputError nothing_recorded(const record::Recorder::Result& result) {
  if (result.setup_calls > 0)
    return {{},
            "nothing was recorded: every call was made under the name `setup`",
            "start a journey before the calls that count"};
  if (result.refused_calls > 0)
    return {{},
            "nothing was recorded: the emulator refused every call as malformed, or lacks its table",
            "see the errors that the tests were given"};
  return {{},
          "nothing was recorded: no call on an item came through the proxy",
          "let the tests take their endpoint from AWS_ENDPOINT_URL_DYNAMODB; where their code names a port, "
          "move the emulator and give that port as --port"};
}

// Says each thing once, from any thread.
class Remarks {
public:
  explicit Remarks(std::ostream& out) : m_out(out) {}

  void say(const std::string& text) {
    const std::scoped_lock lock(m_mutex);
    if (m_said.insert(text).second) m_out << "ddbcap: " + printable(text) + "\n" << std::flush;
  }

private:
  std::ostream& m_out;
  std::mutex m_mutex;
  std::set<std::string> m_said;
};

}  // namespace

int record_calls(const Request& request, const Console& console) {
  constexpr double k_last_port = 65535;
  const proxy::Endpoint upstream = proxy::parse_upstream(request.upstream);
  const proxy::Endpoint listen{request.host, WholeNumber{0, k_last_port}(Node::scalar(
                                                 request.port, flag_location("--port", request.port)))};
  const std::string output = request.output.empty() ? k_default_recording : request.output;
  refuse_to_replace_other(output);

  Remarks remarks(console.err);
  record::Recorder recorder;
  const proxy::Interrupts interrupts;
  proxy::Interrupts::Ending ending;
  bool is_reached = true;
  {
    const proxy::Proxy proxy(listen, upstream, recorder,
                             [&](const std::string& text) { remarks.say("warning: " + text); });
    const std::string endpoint = proxy.endpoint().url();
    // A command may start the emulator itself, so that need not answer yet.
    is_reached = proxy.reaches_upstream();
    if (!request.files.empty()) {
      ending = interrupts.run(request.files, endpoint);
    } else if (is_reached) {
      remarks.say(fmt::format("recording until Ctrl-C, at AWS_ENDPOINT_URL_DYNAMODB={}", endpoint));
      interrupts.wait_for_one();
    }
  }
  const record::Recorder::Result result = recorder.finish();
  if (ending.status != 0) {
    remarks.say(
        ending.was_interrupted
            ? "interrupted, so no recording was written"
            : fmt::format("the command failed with status {}, so no recording was written", ending.status));
    return ending.status;
  }
  const bool is_empty = result.calls == 0 && result.unmetered.empty();
  if (result.lost_calls || (is_empty && !is_reached)) throw no_emulator(upstream);
  if (is_empty) throw nothing_recorded(result);
  for (const std::string& call : result.unmetered) remarks.say("warning: not read: " + call);
  if (result.calls == 0)
    throw InputError({}, "nothing was recorded: no call could be metered", "mend the causes above");
  write_output(output, DiskFiles(), console.out, [&](std::ostream& out) { out << result.text; });
  if (result.refused_calls > 0)
    remarks.say(fmt::format("the emulator refused {}, which DynamoDB would not bill",
                            show_plural(result.refused_calls, "call")));
  remarks.say(fmt::format("recorded {} as {} and {}, in {}", show_plural(result.calls, "call"),
                          show_plural(static_cast<double>(result.patterns), "pattern"),
                          show_plural(static_cast<double>(result.journeys), "journey"), output));
  return 0;
}

}  // namespace ddbcap
