#include "load/base_files.hpp"

#include <algorithm>
#include <filesystem>
#include <set>

#include "formats/kind.hpp"
#include "input/folders.hpp"
#include "input/outer_keys.hpp"

namespace ddbcap {
namespace {

class FilesBefore : public Files {
public:
  FilesBefore(std::shared_ptr<const EarlierFiles> earlier, std::shared_ptr<const TodaysFiles> today,
              std::vector<std::string> plans)
      : m_earlier(std::move(earlier)), m_today(std::move(today)), m_plans(std::move(plans)) {}

  std::optional<std::string> read_named(const std::string& path) const override {
    const std::string* plan = moved_plan(path);
    return plan ? m_today->read(*plan) : read(path);
  }

  std::optional<std::string> read(const std::string& path) const override {
    if (!m_earlier) return m_today->read(path);
    if (std::optional<std::string> bytes = earlier_version(path)) return bytes;
    return m_today->is_plan(path) ? m_today->read(path) : m_earlier->read(path);
  }

  std::optional<std::vector<std::string>> list(const std::string& path) const override {
    std::optional<std::vector<std::string>> now = m_today->list(path);
    if (!m_earlier) return now;
    std::optional<std::vector<std::string>> then = m_earlier->list(path);
    if (!now) return then;
    std::set<std::string> names;
    if (then) names.insert(then->begin(), then->end());
    for (const std::string& name : *now) {
      if (names.contains(name)) continue;
      if (name.ends_with('/') || (name.ends_with(".json") && m_today->is_plan(path_in(path, name))))
        names.insert(name);
    }
    return std::vector(names.begin(), names.end());
  }

  bool may_read(const std::string& path) const override { return !m_earlier || m_earlier->may_read(path); }

  bool is_plan_to_undo(const std::string& path) const override {
    return moved_plan(path) != nullptr || (!(m_earlier && earlier_version(path)) && m_today->is_plan(path));
  }

private:
  // The only plan, or else the only one of the same name.
  const std::string* moved_plan(const std::string& path) const {
    if (m_plans.empty() || !path.ends_with(".json") || m_today->read(path) || earlier_version(path))
      return nullptr;
    if (m_plans.size() == 1) return &m_plans.front();
    const auto name_of = [](const std::string& one) { return std::filesystem::path(one).filename(); };
    return std::ranges::count(m_plans, name_of(path), name_of) == 1
               ? &*std::ranges::find(m_plans, name_of(path), name_of)
               : nullptr;
  }

  std::optional<std::string> earlier_version(const std::string& path) const {
    return m_earlier->may_read(path) ? m_earlier->read(path) : std::nullopt;
  }

  std::shared_ptr<const EarlierFiles> m_earlier;
  std::shared_ptr<const TodaysFiles> m_today;
  std::vector<std::string> m_plans;
};

class FilesAfter : public Files {
public:
  FilesAfter(std::shared_ptr<const EarlierFiles> earlier, std::shared_ptr<const TodaysFiles> today)
      : m_earlier(std::move(earlier)), m_today(std::move(today)) {}

  std::optional<std::string> read(const std::string& path) const override {
    std::optional<std::string> bytes = m_today->read(path);
    if (bytes && !may_read(path) && !m_today->is_plan(path)) throw m_earlier->out_of_reach(path);
    return bytes;
  }
  std::optional<std::vector<std::string>> list(const std::string& path) const override {
    return m_today->list(path);
  }
  bool may_read(const std::string& path) const override { return m_earlier->may_read(path); }

private:
  std::shared_ptr<const EarlierFiles> m_earlier;
  std::shared_ptr<const TodaysFiles> m_today;
};

// A workload that is new, over the earlier versions of the files that it names.
class FilesAroundNew : public Files {
public:
  FilesAroundNew(std::shared_ptr<const Files> before, std::shared_ptr<const Files> today)
      : m_before(std::move(before)), m_today(std::move(today)) {}

  std::optional<std::string> read(const std::string& path) const override {
    return m_before->read(path).or_else([&] { return m_today->read(path); });
  }
  std::optional<std::vector<std::string>> list(const std::string& path) const override {
    return m_today->list(path);
  }
  bool may_read(const std::string& path) const override { return m_before->may_read(path); }
  bool is_plan_to_undo(const std::string& path) const override { return m_before->is_plan_to_undo(path); }

private:
  std::shared_ptr<const Files> m_before;
  std::shared_ptr<const Files> m_today;
};

bool is_terraform_plan(const std::string& path, const Files& files) {
  std::optional<std::string> bytes = files.list(path) ? std::nullopt : files.read(path);
  if (!bytes) return false;
  const std::string text = to_utf8(std::move(*bytes)).text;
  const std::size_t start = content_start(text);
  if (kind_of(path, text) != FileKind::terraform_json || text[start] != '{') return false;
  bool has_plan = false;
  each_flow_key(text, start, [&](std::string_view key) {
    has_plan = key == "planned_values";
    return !has_plan;
  });
  return has_plan;
}

}  // namespace

bool TodaysFiles::is_plan(const std::string& path) const {
  const std::scoped_lock lock(m_mutex);
  if (!m_plans.contains(path)) m_plans.emplace(path, is_terraform_plan(path, m_disk));
  return m_plans.at(path);
}

std::shared_ptr<const Files> files_before(std::shared_ptr<const EarlierFiles> earlier,
                                          std::shared_ptr<const TodaysFiles> today,
                                          std::vector<std::string> plans) {
  return std::make_shared<FilesBefore>(std::move(earlier), std::move(today), std::move(plans));
}

std::shared_ptr<const Files> files_after(std::shared_ptr<const EarlierFiles> earlier,
                                         std::shared_ptr<const TodaysFiles> today) {
  return std::make_shared<FilesAfter>(std::move(earlier), std::move(today));
}

std::shared_ptr<const Files> files_around_new(std::shared_ptr<const EarlierFiles> earlier,
                                              const std::shared_ptr<const TodaysFiles>& today) {
  return std::make_shared<FilesAroundNew>(files_before(std::move(earlier), today), today);
}

}  // namespace ddbcap
