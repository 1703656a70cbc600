#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "input/files.hpp"
#include "input/node.hpp"
#include "model/units.hpp"

namespace ddbcap {

// What `ddbcap init` learns from the files that it is given.

constexpr const char* k_starter_unit_increase = "10%";

struct StarterTable {
  std::string item;  // a type that the sources define
  std::set<std::string> indexes;
  bool has_source = false;
  std::map<std::string, ReadWrite<std::string>> measured;  // paths, by index name; the table's is ""
};

struct Starter {
  std::vector<std::string> sources;
  std::string region;
  std::map<std::string, StarterTable> tables;
  std::vector<std::string> notes;
};

// Paths in the result are as seen from the folder of `output_path`. Throws InputError.
Starter gather_starter(const std::vector<std::string>& paths, const Files& files,
                       const std::string& output_path);

// The workload that `init` would write beside one file or folder. Throws InputError.
Node starter_document(const std::string& path, const Files& files);

}  // namespace ddbcap
