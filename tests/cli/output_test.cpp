#include "cli/output.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include <csignal>

#include "input/diagnostics.hpp"
#include "support/catch.hpp"
#include "support/scratch_folder.hpp"

namespace ddbcap {
namespace {

namespace fs = std::filesystem;

struct Output : test::ScratchFolder {
  DiskFiles inputs;
  std::ostringstream terminal;

  void report_to(const std::string& name) {
    write_output(name, inputs, terminal, [](std::ostream& out) { out << "report"; });
  }

  std::string failure_of(const std::string& name) {
    try {
      report_to(name);
    } catch (const std::runtime_error& error) {
      return error.what();
    }
    return "";
  }

  std::ptrdiff_t file_count() const { return std::distance(fs::directory_iterator(path("")), {}); }
};

TEST_CASE_METHOD(Output, "output: no path, or a dash, is standard output") {
  report_to("");
  report_to("-");
  CHECK(terminal.str() == "reportreport");
  CHECK(file_count() == 0);
  terminal.setstate(std::ios::badbit);
  CHECK_HAS(failure_of("-"), "standard output");
}

TEST_CASE_METHOD(Output, "output: a file is replaced through its link and keeps its permissions") {
  write("real.txt", "an older and longer report");
  fs::permissions("real.txt", fs::perms(0640));
  fs::create_symlink("real.txt", "link");
  fs::create_symlink("new.txt", "dangling");
  report_to("link");
  report_to("dangling");
  CHECK(read("real.txt") == "report");
  CHECK(read("new.txt") == "report");
  CHECK(fs::is_symlink("link"));
  CHECK(fs::status("real.txt").permissions() == fs::perms(0640));
  CHECK(file_count() == 4);
}

TEST_CASE_METHOD(Output, "output: a failure on the way leaves the old file and nothing else") {
  write("out.txt", "old");
  SECTION("in the report") {
    const auto half = [](std::ostream& out) {
      out << "half" << std::flush;
      throw std::logic_error("stopped");
    };
    CHECK_THROWS_AS(write_output("out.txt", inputs, terminal, half), std::logic_error);
  }
  SECTION("on the disk") {
    rlimit usual{};
    getrlimit(RLIMIT_FSIZE, &usual);
    const rlimit four_bytes{4, usual.rlim_max};
    const auto handler = std::signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &four_bytes);
    const std::string failure = failure_of("out.txt");
    setrlimit(RLIMIT_FSIZE, &usual);
    std::signal(SIGXFSZ, handler);
    CHECK(test::has(failure, "'out.txt': " + std::generic_category().message(EFBIG)));
  }
  CHECK(read("out.txt") == "old");
  CHECK(file_count() == 1);
}

TEST_CASE_METHOD(Output, "output: an input under any name, a folder and a missing folder are refused") {
  write("w.yaml", "workload");
  inputs.read("w.yaml");
  fs::create_symlink("w.yaml", "soft");
  fs::create_hard_link("w.yaml", "hard");
  for (const char* name :
       {"w.yaml", "./w.yaml", "soft", "hard", ".", "missing/out.txt", "missing/", "w.yaml/out.txt"}) {
    INFO(name);
    CHECK_THROWS_AS(report_to(name), InputError);
  }
  CHECK(read("w.yaml") == "workload");
}

TEST_CASE_METHOD(Output, "output: a pipe is written, not replaced") {
  REQUIRE(mkfifo("pipe", 0600) == 0);
  const int reader = open("pipe", O_RDONLY | O_NONBLOCK);
  report_to("pipe");
  std::string received(6, ' ');
  CHECK(::read(reader, received.data(), received.size()) == 6);
  close(reader);
  CHECK(received == "report");
  CHECK(fs::is_fifo("pipe"));
}

TEST_CASE_METHOD(Output, "output: an open descriptor is added to, as a shell's >> expects") {
  write("log", "earlier ");
  const int log = open("log", O_WRONLY | O_APPEND);
  report_to("/dev/fd/" + std::to_string(log));
  close(log);
  CHECK(read("log") == "earlier report");
}

}  // namespace
}  // namespace ddbcap
