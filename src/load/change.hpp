#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "input/earlier_files.hpp"
#include "load/load.hpp"

namespace ddbcap {

// A workload before and after a change. Either may have no tables.
struct Change {
  std::optional<Loaded> before;  // none where it is new, or nothing is compared
  Loaded after;
  std::shared_ptr<const Files> files_before;
  std::shared_ptr<const Files> files_after;
  bool is_compared = true;
  std::vector<std::string> notes;
};

// Each throws InputError. The changes refer to the files.
class ChangeLoader {
public:
  ChangeLoader(const Files& disk, Overrides overrides, Progress progress);

  // Two workloads or saved reports.
  Change between(const std::string& old_path, const std::string& path) const;
  // A plan that `earlier` does not hold stands there for its own prior state.
  Change since(const std::shared_ptr<const EarlierFiles>& earlier, const std::string& path) const;
  // A Terraform plan is compared with its prior state, and so is a workload with plans among its sources
  // where `through_workload`. Anything else is compared with nothing.
  Change alone(const std::string& path, bool through_workload) const;

private:
  Loaded load(const std::string& path, const Files& files) const;
  void load_before(Change& change, const std::string& then, const std::string& when) const;

  std::shared_ptr<const Files> m_disk;
  Overrides m_overrides;
  Progress m_progress;
};

// Of workloads that are checked together: what one of them reads is no other's unread stack, and a table
// that has moved from one to another has its base there.
void reconcile(std::vector<Change>& changes);

}  // namespace ddbcap
