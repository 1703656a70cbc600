#pragma once

#include <sys/types.h>

#include <cstdio>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace ddbcap {

// A running `git`, started without a shell. It finds its repository from `folder` alone, even inside a hook,
// whose environment describes the hook's own.
class GitProcess {
public:
  // Throws InputError when git cannot be started.
  GitProcess(const std::string& folder, const std::vector<std::string>& arguments);
  GitProcess(const GitProcess&) = delete;
  GitProcess& operator=(const GitProcess&) = delete;
  ~GitProcess();

  // Sends a short line, and gives the line that answers it, or nothing if git has ended.
  std::optional<std::string> ask(const std::string& line);

  // Shorter only if git has ended.
  std::string read(std::size_t bytes);

  // Ends the input, and gives the rest of the output, or nothing if git failed.
  std::optional<std::string> finish();

  // The first line of its error output, after finish().
  std::string complaint();

private:
  using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

  bool wait();

  File m_input{nullptr, std::fclose};
  File m_input_reader{nullptr, std::fclose};  // held open, so that writing to a dead git raises no SIGPIPE
  File m_output{nullptr, std::fclose};
  File m_errors{nullptr, std::fclose};
  pid_t m_id = 0;
};

}  // namespace ddbcap
