#pragma once

#include <string>

#include "formats/kind.hpp"
#include "input/files.hpp"

namespace ddbcap {

// What a file is named for.
enum class Role {
  workload,        // or, in its place, a file that `init` takes
  source,          // under `sources`
  series,          // under `measured`, or a curve's `file`
  key_popularity,  // a spread's `file`
  calibration,     // given to `calibrate`
  starter,         // given to `init`
};

bool suits(FileKind kind, Role role);

// A file whose kind suits its role. One of no known kind has the role's usual kind, whose reader says
// what is wrong with it.
struct KnownFile {
  FileKind kind;
  SourcePtr source;
};

// Throws InputError for a file of the wrong kind, which says what it is and where it belongs, and shows none
// of its lines. Later messages show lines only of workloads and series: the rest may hold secrets.
KnownFile open_as(Role role, const Files& files, const std::string& path, const Location& named_at = {});

// The same for a file that is already decoded.
KnownFile accept_as(Role role, const SourcePtr& file);

}  // namespace ddbcap
