#pragma once

#include <iosfwd>
#include <string>
#include <vector>

namespace ddbcap {

struct Console {
  std::ostream& out;
  std::ostream& err;
  bool colour = false;
  bool progress = false;
};

// Runs one command line, without the program's name. Returns the exit status.
int run(const std::vector<std::string>& arguments, const Console& console);

// The same, on the process's own streams.
int run(int argc, const char* const* argv);

}  // namespace ddbcap
