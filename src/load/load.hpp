#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "load/document.hpp"
#include "load/reader.hpp"

namespace ddbcap {

namespace import {
struct Origins;
}

// What a saved report holds beside its workload.
struct SavedReport {
  Node prices;
  Dollars configured_total;
};

// A valid workload, with the document that it was read from.
struct Loaded {
  Workload workload;
  std::string path;
  Node document;  // with `extends`, `sources` and the command line resolved
  std::shared_ptr<const Attachments> attachments;
  FixedTimeline timeline;
  std::vector<std::string> source_assumptions;
  std::vector<Unread> unread;
  std::optional<SavedReport> saved;
  bool overridden = false;  // by the command line
  bool stands_in = false;   // the path is a source, in place of a workload
  // `edited` and `slice` keep none of these.
  std::shared_ptr<const import::Origins> origins;  // none without `sources`
  std::set<std::string> source_paths;
  std::shared_ptr<const Node> tables_before_settings;  // none without `set` or --set
};

// Reads a workload, the one inside a saved report, or the one that `init` would write for a file or folder.
// Throws InputError with all of its mistakes.
Loaded load_workload(const std::string& path, const Files& files, const Overrides& overrides = {},
                     const Progress& progress = {});

// The same, but it may have no tables, as one side of a change may.
Loaded load_any_workload(const std::string& path, const Files& files, const Overrides& overrides = {},
                         const Progress& progress = {});

// The same, for the base of a change. A setting of a table or pattern that it lacks is passed over. With
// `later`, it also leaves out what only the sources of that workload define.
Loaded load_base_workload(const std::string& path, const Files& files, const Overrides& overrides,
                          const Progress& progress, const Loaded* later);

InputError has_no_tables(const Loaded& loaded);

// Another resolved document, with the files that `origin` has read. Throws InputError.
Loaded reread(const Loaded& origin, Node document, bool keeps_timeline = true);

// The workload with these edits made. Throws InputError.
Loaded edited(const Loaded& loaded, const std::vector<Edit>& edits);

// The workload with the capacity, class and warm throughput that its tables have before `set` and --set.
// Nothing where that is the same.
std::optional<Loaded> before_settings(const Loaded& loaded);

// The same workload, looking at another month.
Loaded looking_at(const Loaded& loaded, Purpose purpose, int month);

// Where the document holds a pattern or a journey, and the keys that lead there.
const Node& node_of_caller(const Loaded& loaded, int caller);
std::vector<std::string> keys_of_caller(const Workload& workload, int caller);

// Some tables, and the patterns that use them, by their places in the workload.
struct WorkloadPart {
  std::vector<int> tables;
  std::vector<int> patterns;
};

// The smallest parts that no pattern reaches across.
std::vector<WorkloadPart> independent_parts(const Workload& workload);

// A workload of that part alone, on the same timeline, so that trying a change costs only the part's size.
Loaded slice(const Loaded& loaded, const WorkloadPart& part);

}  // namespace ddbcap
