#include "load/change.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "load/base_files.hpp"
#include "load/unlisted_files.hpp"

namespace ddbcap {
namespace {

// With no table on either side, the path is more likely wrong than the change harmless.
Change with_some_table(Change change) {
  const bool had_tables = change.before && !change.before->workload.tables.empty();
  const bool may_hold_some = change.is_compared && !change.after.unread.empty();
  if (change.after.workload.tables.empty() && !had_tables && !may_hold_some)
    throw has_no_tables(change.after);
  return change;
}

void add_unread(Loaded& loaded, const std::vector<Unread>& more) {
  loaded.unread.insert(loaded.unread.end(), more.begin(), more.end());
  loaded.workload.unread = loaded.unread;
}

std::size_t plans_among(const std::set<std::string>& paths, const Files& files) {
  return std::ranges::count_if(paths,
                               [&](const std::string& path) { return is_terraform_plan(path, files); });
}

bool is_only_plans(const Loaded& loaded, const Files& files) {
  return loaded.stands_in && plans_among(loaded.source_paths, files) == loaded.source_paths.size();
}

}  // namespace

ChangeLoader::ChangeLoader(const Files& disk, Overrides overrides, Progress progress)
    : m_disk(std::shared_ptr<void>(), &disk),
      m_overrides(std::move(overrides)),
      m_progress(std::move(progress)) {}

Loaded ChangeLoader::load(const std::string& path, const Files& files) const {
  return load_any_workload(path, files, m_overrides, m_progress);
}

void ChangeLoader::load_before(Change& change, const std::string& then, const std::string& when) const {
  try {
    change.before = load(then, *change.files_before);
  } catch (const InputError& error) {
    std::vector<Diagnostic> diagnostics = error.diagnostics();
    diagnostics.push_back(
        {{},
         fmt::format("that is in {} as it was {}", quote(then), when),
         "for files that are generated, make them in a checkout of the base too, and use --base-dir"});
    throw InputError(std::move(diagnostics));
  }
}

Change ChangeLoader::between(const std::string& old_path, const std::string& path) const {
  if (old_path == "-" && path == "-")
    throw InputError({}, "standard input can be only one of the two", "name a file for the other");
  Change change{.files_before = m_disk, .files_after = m_disk};
  for_each_index(2, [&](std::size_t side) {
    if (side == 0) change.after = load(path, *m_disk);
    if (side == 1) change.before = load(old_path, *m_disk);
  });
  return with_some_table(std::move(change));
}

Change ChangeLoader::since(const std::shared_ptr<const EarlierFiles>& earlier,
                           const std::string& path) const {
  Change change{.files_before = files_before(earlier, m_disk), .files_after = files_after(earlier, m_disk)};
  Loaded& after = change.after = load(path, *change.files_after);
  add_unread(after, stacks_added_beside(after.source_paths, *m_disk, *earlier));
  const bool was_there = earlier->may_read(path) && (earlier->list(path) || earlier->read(path));
  const std::optional<std::string> then = was_there || is_only_plans(after, *m_disk)
                                              ? path
                                              : moved_from(path, after.source_paths, *earlier, *m_disk);
  if (!then) earlier->require_may_be_new(path);
  if (then) {
    if (*then != path) change.notes.push_back(fmt::format("{} is taken to be {}, moved.", path, *then));
    load_before(change, *then, earlier->when());
    add_unread(after, sources_dropped(change.before->source_paths, after.source_paths, *m_disk,
                                      *change.files_before));
  } else if (plans_among(after.source_paths, *m_disk) > 0) {
    // The workload is new, but its tables may not be.
    change.files_before = files_before(nullptr, m_disk);
    if (Diagnostics().attempt([&] { change.before = load(path, *change.files_before); }))
      change.notes.push_back(
          path + " is new since the base, so only its plans are compared, with their prior state.");
  }
  return with_some_table(std::move(change));
}

Change ChangeLoader::alone(const std::string& path, bool through_workload) const {
  Change change{
      .after = load(path, *m_disk), .files_before = files_before(nullptr, m_disk), .files_after = m_disk};
  const Loaded& after = change.after;
  change.is_compared = through_workload ? plans_among(after.source_paths, *m_disk) > 0
                                        : !after.source_paths.empty() && is_only_plans(after, *m_disk);
  if (change.is_compared) load_before(change, path, "before its plan");
  return with_some_table(std::move(change));
}

}  // namespace ddbcap
