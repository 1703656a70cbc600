#pragma once

#include <set>
#include <string>
#include <vector>

#include "input/diagnostics.hpp"
#include "input/files.hpp"
#include "input/node.hpp"
#include "model/table_id.hpp"
#include "model/unread.hpp"

namespace ddbcap {

namespace import {
struct Origins;
}

// What other files may know a source's table by.
struct JoinedTable {
  std::string key;  // in the workload
  TableId id;
  std::string logical_id;  // where CloudFormation makes its name
  std::string stack;
  std::set<std::string> described_in;
};

struct Joined {
  std::vector<JoinedTable> tables;
  std::vector<std::string> assumptions;
  std::vector<Unread> unread;
  std::set<std::string> paths;  // of the files that were read
};

// Reads the files under the document's `sources`, joins their tables into `tables` and removes `sources`.
// They may define no table. Paths are relative to `workload_path`. Throws InputError.
Joined join_sources(Node& document, const Files& files, const std::string& workload_path,
                    import::Origins* origins = nullptr);

InputError defines_no_table(const Location& at);

}  // namespace ddbcap
