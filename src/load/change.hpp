#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "input/earlier_files.hpp"
#include "load/base_files.hpp"
#include "load/load.hpp"

namespace ddbcap {

// A workload before and after a change. Either may have no tables.
struct Change {
  std::optional<Loaded> before;  // none where it is new, or nothing is compared
  Loaded after;
  std::shared_ptr<const Files> files_before;
  std::shared_ptr<const Files> files_after;
  bool is_compared = true;
  bool is_new = false;       // the workload is, and `before` has it over the earlier files
  bool took_tables = false;  // from another workload
  std::vector<std::string> notes;

  bool has_some_table() const;  // on either side, or perhaps in what is not read
};

// Each throws InputError. The changes refer to the files.
class ChangeLoader {
public:
  ChangeLoader(const Files& disk, Overrides overrides, Progress progress);

  bool is_plan(const std::string& path) const { return m_disk->is_plan(path); }
  // Two workloads or saved reports.
  Change between(const std::string& old_path, const std::string& path) const;
  // A plan that `earlier` does not hold stands there for its own prior state.
  Change since(const std::shared_ptr<const EarlierFiles>& earlier, const std::string& path) const;
  // A Terraform plan is compared with its prior state, and so is a workload with plans among its sources
  // where `through_workload`. Anything else is compared with nothing.
  Change alone(const std::string& path, bool through_workload) const;

  // The other workloads that were added, edited or removed. One of them may have given a table to those
  // that are checked, or taken one. Empty where those have the same tables as before.
  std::vector<Change> neighbours(const std::shared_ptr<const EarlierFiles>& earlier,
                                 const std::vector<Change>& checked) const;

private:
  Loaded load(const std::string& path, const Files& files) const;
  std::optional<std::string> follow_move(Change& change, const EarlierFiles& earlier) const;
  void load_around_new(Change& change, const std::shared_ptr<const EarlierFiles>& earlier) const;
  void load_before(Change& change, const std::string& then, const std::string& when) const;

  std::shared_ptr<const TodaysFiles> m_disk;
  Overrides m_overrides;
  Progress m_progress;
};

// Of workloads that are checked together: what one of them reads is no other's unread stack, and a table
// that has moved from one to another, or to or from a neighbour, has its base where it is now.
void reconcile(std::vector<Change>& changes, std::vector<Change> neighbours);

// The tables' own names and those in AWS, and the names of the patterns.
bool share_a_name(const Workload& a, const Workload& b);

}  // namespace ddbcap
