#include "cli/changes.hpp"

#include <algorithm>
#include <filesystem>
#include <ranges>

#include "input/checkout_files.hpp"
#include "input/git_files.hpp"
#include "model/text.hpp"

namespace ddbcap {
namespace {

constexpr const char* k_give_a_base =
    "add --base-ref REF, --base-dir DIR or --baseline FILE, or name a Terraform plan";

void refuse_two_bases(const Request& request) {
  std::vector<std::string> given;
  if (request.baseline) given.emplace_back("--baseline");
  if (!request.word.empty()) given.emplace_back("a second workload");
  if (request.base_ref) given.emplace_back("--base-ref");
  if (request.base_dir) given.emplace_back("--base-dir");
  if (given.size() > 1) throw InputError({}, show_list(given) + " are both given", "give one of them");
}

// With no table on either side, the path is more likely wrong than the change harmless. But a pattern such
// as */template.yaml may well match a service that has none.
void require_tables(std::vector<Change>& changes) {
  if (std::ranges::any_of(changes, &Change::has_some_table))
    std::erase_if(changes, [](const Change& one) { return one.after.stands_in && !one.has_some_table(); });
  for (const Change& change : changes) {
    if (!change.has_some_table()) throw has_no_tables(change.after);
  }
}

// The base that the request names, for each repository that holds one of its workloads.
class Bases {
public:
  Bases(const Request& request, const DiskFiles& files, const Progress& progress)
      : m_request(request), m_files(files), m_loader(files, request.overrides, progress) {}

  Change between(const std::string& old_path, const std::string& path) const {
    return m_loader.between(old_path, path);
  }

  Change change_of(const std::string& path) {
    if (!m_request.base_ref && !m_request.base_dir) return m_loader.alone(path, m_request.command == "diff");
    if (path == "-" && m_loader.is_plan(path)) return m_loader.alone(path, false);
    if (path == "-")
      throw InputError({}, "standard input has no earlier version", "name the workload's file");
    // A plan may well be written outside the repository.
    if (m_request.base_ref && !repository_around(whole_path(path)) && m_loader.is_plan(path))
      return m_loader.alone(path, false);
    return m_loader.since(earlier_files_of(path), path);
  }

  void follow_tables(std::vector<Change>& changes) const {
    std::vector<Change> neighbours;
    for (const auto& earlier : m_earlier | std::views::values)
      neighbours.append_range(m_loader.neighbours(earlier, changes) | std::views::as_rvalue);
    reconcile(changes, std::move(neighbours));
  }

private:
  std::shared_ptr<const EarlierFiles> earlier_files_of(const std::string& path) {
    const std::filesystem::path top = m_request.base_ref ? repository_of(path) : "";
    if (m_earlier.contains(top)) return m_earlier.at(top);
    if (m_request.base_ref) return m_earlier[top] = std::make_shared<GitFiles>(*m_request.base_ref, top);
    return m_earlier[top] = std::make_shared<CheckoutFiles>(*m_request.base_dir, m_files);
  }

  const Request& m_request;
  const DiskFiles& m_files;
  ChangeLoader m_loader;
  std::map<std::filesystem::path, std::shared_ptr<const EarlierFiles>> m_earlier;
};

}  // namespace

Change change_to_diff(const Request& request, const DiskFiles& files, const Progress& progress) {
  refuse_two_bases(request);
  Bases bases(request, files, progress);
  std::vector<Change> changes;
  changes.push_back(request.word.empty() ? bases.change_of(request.workload)
                                         : bases.between(request.workload, request.word));
  require_tables(changes);
  bases.follow_tables(changes);
  if (changes.front().is_compared) return std::move(changes.front());
  throw InputError(
      {}, "there is nothing to compare " + quote(request.workload) + " with",
      "name the NEW workload too, add --base-ref REF or --base-dir DIR, or name a Terraform plan");
}

std::vector<Change> changes_to_check(const Request& request, const DiskFiles& files,
                                     const Progress& progress) {
  refuse_two_bases(request);
  if (request.baseline && request.files.size() > 1)
    throw InputError({}, "one baseline cannot serve several workloads",
                     "use --base-ref, or check each by itself");
  if (request.baseline && !std::filesystem::exists(*request.baseline) && request.baseline != "-") {
    throw InputError({}, "there is no baseline " + quote(*request.baseline),
                     "save one with `ddbcap estimate W --format json --output FILE`, or use --base-ref");
  }
  Bases bases(request, files, progress);
  std::vector<Change> changes;
  Diagnostics diagnostics;
  for (const std::string& path : request.files) {
    diagnostics.attempt([&] {
      changes.push_back(request.baseline ? bases.between(*request.baseline, path) : bases.change_of(path));
    });
  }
  diagnostics.throw_if_any();
  require_tables(changes);
  if (!std::ranges::all_of(changes, &Change::is_compared)) {
    if (!request.max_increase.empty())
      throw InputError({}, "--max-increase needs something to compare with", k_give_a_base);
    if (request.max_unit_increase)
      throw InputError({}, "--max-unit-increase needs something to compare with", k_give_a_base);
  }
  bases.follow_tables(changes);
  return changes;
}

}  // namespace ddbcap
