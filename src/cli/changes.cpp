#include "cli/changes.hpp"

#include <algorithm>
#include <filesystem>

#include "input/checkout_files.hpp"
#include "input/git_files.hpp"
#include "load/base_files.hpp"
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

Change change_of(const std::string& path, const Request& request, const ChangeLoader& loader,
                 const DiskFiles& files) {
  if (!request.base_ref && !request.base_dir) return loader.alone(path, request.command == "diff");
  if (path == "-" && is_terraform_plan(path, files)) return loader.alone(path, false);
  if (path == "-") throw InputError({}, "standard input has no earlier version", "name the workload's file");
  if (request.base_dir) return loader.since(std::make_shared<CheckoutFiles>(*request.base_dir, files), path);
  // A plan may well be written outside the repository.
  const bool is_outside = !repository_around(std::filesystem::absolute(path).lexically_normal());
  if (is_outside && is_terraform_plan(path, files)) return loader.alone(path, false);
  return loader.since(std::make_shared<GitFiles>(*request.base_ref, path), path);
}

}  // namespace

Change change_to_diff(const Request& request, const DiskFiles& files, const Progress& progress) {
  refuse_two_bases(request);
  const ChangeLoader loader(files, request.overrides, progress);
  if (!request.word.empty()) return loader.between(request.workload, request.word);
  Change change = change_of(request.workload, request, loader, files);
  if (change.is_compared) return change;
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
  const ChangeLoader loader(files, request.overrides, progress);
  std::vector<Change> changes;
  Diagnostics diagnostics;
  for (const std::string& path : request.files) {
    diagnostics.attempt([&] {
      changes.push_back(request.baseline ? loader.between(*request.baseline, path)
                                         : change_of(path, request, loader, files));
    });
  }
  diagnostics.throw_if_any();
  if (!std::ranges::all_of(changes, &Change::is_compared)) {
    if (!request.max_increase.empty())
      throw InputError({}, "--max-increase needs something to compare with", k_give_a_base);
    if (request.max_unit_increase)
      throw InputError({}, "--max-unit-increase needs something to compare with", k_give_a_base);
  }
  reconcile(changes);
  return changes;
}

}  // namespace ddbcap
