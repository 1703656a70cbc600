#include "input/git_process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <mutex>
#include <system_error>
#include <utility>

#include "input/diagnostics.hpp"

extern char** environ;  // NOLINT(readability-redundant-declaration): macOS declares it in no header

namespace ddbcap {
namespace {

std::vector<char*> environment_outside_hooks() {
  constexpr auto k_set_for_hooks =
      std::to_array<std::string_view>({"GIT_DIR=", "GIT_WORK_TREE=", "GIT_COMMON_DIR=", "GIT_INDEX_FILE=",
                                       "GIT_PREFIX=", "GIT_IMPLICIT_WORK_TREE=", "GIT_FLUSH="});
  std::vector<char*> kept;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view setting = *entry;
    if (std::ranges::none_of(k_set_for_hooks, [&](auto name) { return setting.starts_with(name); }))
      kept.push_back(*entry);
  }
  kept.push_back(nullptr);
  return kept;
}

std::system_error cannot_run() {
  return {errno, std::generic_category(), "cannot run git"};
}

std::FILE* not_inherited(std::FILE* file) {
  if (!file) throw cannot_run();
  fcntl(fileno(file), F_SETFD, FD_CLOEXEC);
  return file;
}

template <class File>
void open_pipe(File& reader, File& writer) {
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) throw cannot_run();
  reader.reset(not_inherited(fdopen(ends[0], "rb")));
  writer.reset(not_inherited(fdopen(ends[1], "wb")));
}

std::optional<std::string> read_line(std::FILE* file) {
  std::string line;
  for (int c = std::getc(file); c != '\n'; c = std::getc(file)) {
    if (c == EOF) return std::nullopt;
    line += static_cast<char>(c);
  }
  return line;
}

}  // namespace

GitProcess::GitProcess(const std::string& folder, const std::vector<std::string>& arguments) {
  // One at a time, or a child could inherit another's pipe before it is marked, and hold it open.
  static std::mutex starting;
  const std::scoped_lock lock(starting);
  File output_writer{nullptr, std::fclose};
  open_pipe(m_input_reader, m_input);
  open_pipe(m_output, output_writer);
  m_errors.reset(not_inherited(std::tmpfile()));  // a pipe that nobody reads would fill

  std::vector<std::string> words{"git", "-C", folder};
  words.insert(words.end(), arguments.begin(), arguments.end());
  std::vector<char*> argv(words.size() + 1);
  std::ranges::transform(words, argv.begin(), [](std::string& word) { return word.data(); });

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, fileno(m_input_reader.get()), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, fileno(output_writer.get()), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, fileno(m_errors.get()), STDERR_FILENO);
  const int error =
      posix_spawnp(&m_id, "git", &actions, nullptr, argv.data(), environment_outside_hooks().data());
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) {
    throw InputError({}, std::string("cannot run git: ") + std::strerror(error),
                     "install git, or compare with a file: --baseline FILE");
  }
}

GitProcess::~GitProcess() {
  m_input.reset();
  m_output.reset();
  wait();
}

std::optional<std::string> GitProcess::ask(const std::string& line) {
  if (!m_input || std::fprintf(m_input.get(), "%s\n", line.c_str()) < 0 || std::fflush(m_input.get()) != 0)
    return std::nullopt;
  return read_line(m_output.get());
}

std::string GitProcess::read(std::size_t bytes) {
  std::string content(bytes, '\0');
  content.resize(std::fread(content.data(), 1, bytes, m_output.get()));
  return content;
}

std::optional<std::string> GitProcess::finish() {
  m_input.reset();
  std::string output;
  for (std::string block; !(block = read(65536)).empty();) output += block;
  return wait() ? std::optional(std::move(output)) : std::nullopt;
}

std::string GitProcess::complaint() {
  if (std::fseek(m_errors.get(), 0, SEEK_SET) != 0) return "";
  return read_line(m_errors.get()).value_or("");
}

bool GitProcess::wait() {
  const pid_t id = std::exchange(m_id, 0);
  if (id == 0) return false;
  int status = 0;
  while (waitpid(id, &status, 0) < 0) {
    if (errno != EINTR) return false;
  }
  return status == 0;
}

}  // namespace ddbcap
