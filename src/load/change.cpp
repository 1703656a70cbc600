#include "load/change.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <ranges>

#include "formats/kind.hpp"
#include "load/moved_files.hpp"
#include "load/unlisted_files.hpp"

namespace ddbcap {
namespace {

void add_unread(Loaded& loaded, const std::vector<Unread>& more) {
  loaded.unread.insert(loaded.unread.end(), more.begin(), more.end());
  loaded.workload.unread = loaded.unread;
}

std::size_t plans_among(const std::set<std::string>& paths, const TodaysFiles& files) {
  return std::ranges::count_if(paths, [&](const std::string& path) { return files.is_plan(path); });
}

bool is_only_plans(const Loaded& loaded, const TodaysFiles& files) {
  return loaded.stands_in && plans_among(loaded.source_paths, files) == loaded.source_paths.size();
}

bool has_same_tables(const Change& change) {
  const auto names = [](const Loaded& loaded) {
    return loaded.workload.tables | std::views::transform(&Table::name) | std::ranges::to<std::set>();
  };
  return change.before && !change.is_new && names(*change.before) == names(change.after);
}

bool may_be_workload(const std::string& name) {
  return name.ends_with(".yaml") || name.ends_with(".yml") || name.ends_with(".json");
}

bool is_workload(const std::string& path, const Files& files) {
  const std::optional<std::string> bytes = files.read(path);
  return bytes && kind_of(path, to_utf8(*bytes).text) == FileKind::workload;
}

}  // namespace

bool Change::has_some_table() const {
  return !after.workload.tables.empty() || (before && !before->workload.tables.empty()) ||
         (is_compared && !after.unread.empty());
}

ChangeLoader::ChangeLoader(const Files& disk, Overrides overrides, Progress progress)
    : m_disk(std::make_shared<TodaysFiles>(disk)),
      m_overrides(std::move(overrides)),
      m_progress(std::move(progress)) {}

Loaded ChangeLoader::load(const std::string& path, const Files& files) const {
  return load_any_workload(path, files, m_overrides, m_progress);
}

void ChangeLoader::load_before(Change& change, const std::string& then, const std::string& when) const {
  const bool is_ahead = change.is_new || plans_among(change.after.source_paths, *m_disk) > 0;
  try {
    change.before = load_base_workload(then, *change.files_before, m_overrides, m_progress,
                                       is_ahead ? &change.after : nullptr);
  } catch (const InputError& error) {
    std::vector<Diagnostic> diagnostics = error.diagnostics();
    diagnostics.push_back(
        {{},
         fmt::format("that is in {} as it was {}", quote(then), when),
         "if this change mends that, check it once without a base; if a generated file is missing, "
         "make it in a checkout of the base, and name that with --base-dir"});
    throw InputError(std::move(diagnostics));
  }
}

// Loads the file that the workload was moved from, if there is one, and gives its path.
std::optional<std::string> ChangeLoader::follow_move(Change& change, const EarlierFiles& earlier) const {
  const std::optional<EarlierPath> then =
      moved_from(change.after.path, change.after.source_paths, earlier, *m_disk);
  if (!then) return std::nullopt;
  const auto load_it = [&] { load_before(change, then->path, earlier.when()); };
  if (then->is_much_alike) {
    load_it();
  } else if (!succeeds(load_it) || !share_a_name(change.before->workload, change.after.workload)) {
    change.before.reset();
    return std::nullopt;
  }
  return then->path;
}

// The workload is new, but the tables of its sources may not be.
void ChangeLoader::load_around_new(Change& change, const std::shared_ptr<const EarlierFiles>& earlier) const {
  const Loaded& after = change.after;
  change.files_before = files_around_new(earlier, m_disk);
  change.is_new = true;
  load_before(change, after.path, earlier->when());
  const auto was_there = [&](const std::string& part) {
    return m_disk->is_plan(part) || (earlier->may_read(part) && earlier->read(part));
  };
  if (std::ranges::none_of(after.source_paths, was_there) &&
      same_content(change.before->document, after.document)) {
    change.before.reset();
    return;
  }
  change.notes.push_back(
      after.path +
      " is new since the base, so only the files that it names are compared with their earlier state.");
}

Change ChangeLoader::between(const std::string& old_path, const std::string& path) const {
  if (old_path == "-" && path == "-")
    throw InputError({}, "standard input can be only one of the two", "name a file for the other");
  Change change{.files_before = m_disk, .files_after = m_disk};
  for_each_index(2, [&](std::size_t side) {
    if (side == 0) change.after = load(path, *m_disk);
    if (side == 1) change.before = load(old_path, *m_disk);
  });
  return change;
}

Change ChangeLoader::since(const std::shared_ptr<const EarlierFiles>& earlier,
                           const std::string& path) const {
  Change change{.files_after = files_after(earlier, m_disk)};
  Loaded& after = change.after = load(path, *change.files_after);
  std::vector<std::string> plans;
  std::ranges::copy_if(after.source_paths, std::back_inserter(plans),
                       [&](const std::string& part) { return m_disk->is_plan(part); });
  change.files_before = files_before(earlier, m_disk, std::move(plans));
  add_unread(after, stacks_added_beside(after.source_paths, *m_disk, *earlier));
  const bool was_there = earlier->may_read(path) && (earlier->list(path) || earlier->read(path));
  if (was_there || is_only_plans(after, *m_disk)) {
    load_before(change, path, earlier->when());
    // What a folder or a glob finds may be generated, and then only seems new.
    for (const std::string& part : after.source_paths) {
      if (earlier->lacks_generated_files() && !change.before->source_paths.contains(part) &&
          m_disk->read(part) && !change.files_before->read(part))
        earlier->require_may_be_new(part);
    }
  } else if (const std::optional<std::string> then = follow_move(change, *earlier)) {
    change.notes.push_back(fmt::format("{} is taken to be {}, moved.", path, *then));
  } else {
    earlier->require_may_be_new(path);
    load_around_new(change, earlier);
  }
  if (change.before && !change.is_new)
    add_unread(after, sources_dropped(change.before->source_paths, after.source_paths, *m_disk,
                                      *change.files_before));
  return change;
}

std::vector<Change> ChangeLoader::neighbours(const std::shared_ptr<const EarlierFiles>& earlier,
                                             const std::vector<Change>& checked) const {
  if (std::ranges::all_of(checked, has_same_tables)) return {};
  std::set<std::string> known;
  const auto note = [&](const Change& change) {
    known.insert(whole_path(change.after.path));
    if (change.before) known.insert(whole_path(change.before->path));
  };
  std::ranges::for_each(checked, note);
  const std::vector<std::string> paths = earlier->touched(may_be_workload);
  std::vector<Change> found;
  // A neighbour's fault is for its own check to report.
  for (const std::string& path : paths) {
    succeeds([&] {
      if (!known.contains(whole_path(path)) && is_workload(path, *m_disk))
        note(found.emplace_back(since(earlier, path)));
    });
  }
  for (const std::string& path : paths) {
    succeeds([&] {
      if (known.contains(whole_path(path)) || m_disk->read(path) || !is_workload(path, *earlier)) return;
      Change removed{.files_before = files_before(earlier, m_disk), .files_after = m_disk};
      load_before(removed, path, earlier->when());
      found.push_back(std::move(removed));
    });
  }
  return found;
}

Change ChangeLoader::alone(const std::string& path, bool through_workload) const {
  Change change{
      .after = load(path, *m_disk), .files_before = files_before(nullptr, m_disk), .files_after = m_disk};
  const Loaded& after = change.after;
  change.is_compared = through_workload ? plans_among(after.source_paths, *m_disk) > 0
                                        : !after.source_paths.empty() && is_only_plans(after, *m_disk);
  if (change.is_compared) load_before(change, path, "before its plan");
  return change;
}

}  // namespace ddbcap
