#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "input/earlier_files.hpp"

// What each side of a change may read.
namespace ddbcap {

// The files of the change. It remembers which are plans, since telling that takes a pass over a large file.
class TodaysFiles : public Files {
public:
  explicit TodaysFiles(const Files& disk) : m_disk(disk) {}

  std::optional<std::string> read(const std::string& path) const override { return m_disk.read(path); }
  std::optional<std::vector<std::string>> list(const std::string& path) const override {
    return m_disk.list(path);
  }
  ByteSource stream(const std::string& path, const Location& named_at) const override {
    return m_disk.stream(path, named_at);
  }

  // Whether it is a Terraform plan, which holds the state before it too, and not just a state.
  bool is_plan(const std::string& path) const;

private:
  const Files& m_disk;
  mutable std::mutex m_mutex;
  mutable std::map<std::string, bool> m_plans;
};

// The earlier files, and today's plans where those lack them. Without `earlier`, today's files with each plan
// undone. One of `plans` also stands for a file that neither version has, since git sees no plan move.
std::shared_ptr<const Files> files_before(std::shared_ptr<const EarlierFiles> earlier,
                                          std::shared_ptr<const TodaysFiles> today,
                                          std::vector<std::string> plans = {});

// Today's files, but for those whose earlier version cannot be had.
std::shared_ptr<const Files> files_after(std::shared_ptr<const EarlierFiles> earlier,
                                         std::shared_ptr<const TodaysFiles> today);

// As files_before, with today's version of any file that is new.
std::shared_ptr<const Files> files_around_new(std::shared_ptr<const EarlierFiles> earlier,
                                              const std::shared_ptr<const TodaysFiles>& today);

}  // namespace ddbcap
