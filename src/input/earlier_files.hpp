#pragma once

#include <map>
#include <string>
#include <vector>

#include "input/diagnostics.hpp"
#include "input/files.hpp"

namespace ddbcap {

// The files as they were before a change. Paths are given as for today's files, and none is read from those.
class EarlierFiles : public Files {
public:
  // The files that are no longer there, each with the path that it is known to have now, or else "".
  virtual std::map<std::string, std::string> gone() const = 0;

  // The files that were added, edited or removed since, among those with a name that `is_wanted`.
  virtual std::vector<std::string> touched(bool (*is_wanted)(const std::string& name)) const = 0;

  // Whether a file that is missing here may only have never been committed.
  virtual bool lacks_generated_files() const = 0;

  // Throws InputError unless a file or folder that is missing here can be taken as new.
  virtual void require_may_be_new(const std::string& path) const = 0;

  // For a file that may_read() refuses.
  virtual InputError out_of_reach(const std::string& path) const = 0;

  // "at 'main'", or "in 'base'".
  virtual std::string when() const = 0;
};

}  // namespace ddbcap
