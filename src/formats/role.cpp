#include "formats/role.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "input/diagnostics.hpp"

namespace ddbcap {
namespace {

struct KindFacts {
  const char* what;
  std::vector<Role> roles;  // that it suits
  const char* remedy;       // in any other
};

KindFacts facts_of(FileKind kind) {
  constexpr const char* k_show_json =
      "run `terraform plan -out=plan.out && terraform show -json plan.out > plan.json`, or for what is "
      "deployed `terraform show -json > state.json`, and name that file under `sources` (with OpenTofu, run "
      "tofu)";
  const auto definitions = [](const char* what) {
    return KindFacts{what,
                     {Role::source, Role::starter},
                     "name it under `sources`; `ddbcap init` on it writes a workload that does"};
  };
  const auto series = [](const char* what) {
    return KindFacts{what,
                     {Role::series, Role::calibration, Role::starter},
                     "name a series under a table's `measured` or as a curve's `file`, or give it to "
                     "`ddbcap calibrate` after the workload"};
  };
  switch (kind) {
    case FileKind::workload:
      return {"a workload", {Role::workload}, "give it as a command's workload, or name it under `extends`"};
    case FileKind::terraform_code:
      return {"Terraform code, which only Terraform can evaluate", {}, k_show_json};
    case FileKind::zip_archive:
      return {"a zip archive, as Terraform's binary plans are", {}, k_show_json};
    case FileKind::terraform_internal:
      return {"Terraform's log or its raw state, not the output of `terraform show -json`", {}, k_show_json};
    case FileKind::terraform_json:
      return definitions("a Terraform plan or state");
    case FileKind::cloudformation:
      return definitions("a CloudFormation template");
    case FileKind::cdk_manifest:
      return definitions("the manifest of a CDK app");
    case FileKind::serverless:
      return definitions("a Serverless service");
    case FileKind::cdk_settings:
      return {"the settings of a CDK app", {}, "run `cdk synth`, and name the folder cdk.out"};
    case FileKind::serverless_compose:
      return {"a list of Serverless services", {}, "name the folder that holds them"};
    case FileKind::serverless_code:
      return {"a Serverless service as code, which only Serverless can run",
              {},
              "run `serverless print > printed.yml`, and name that file"};
    case FileKind::lfs_pointer:
      return {"a pointer of Git LFS, and not the file itself",
              {},
              "run `git lfs pull`; on GitHub, give the checkout `lfs: true`"};
    case FileKind::workbench:
      return definitions("a NoSQL Workbench model");
    case FileKind::table_description:
      return definitions("the AWS CLI's description of a table or its settings");
    case FileKind::recording:
      return {"a recording",
              {Role::source, Role::starter, Role::calibration},
              "name it under `sources`; `ddbcap init` on it writes a workload that does"};
    case FileKind::csv:
      return series("a CSV file");
    case FileKind::cloudwatch:
      return series("CloudWatch's metrics");
    case FileKind::consumed_capacity:
      return {"a log of consumed capacity",
              {Role::calibration},
              "give it to `ddbcap calibrate` after the workload"};
    case FileKind::insights_report:
      return {
          "a Contributor Insights report", {Role::key_popularity}, "name it as `file` in a key's `spread`"};
    case FileKind::items:
      return {"a file of items", {}, "name it as an item type's `sample_file`, or give it to `ddbcap size`"};
    case FileKind::unknown:
    case FileKind::unknown_json:
      break;
  }
  return {"of no known kind", {}, ""};
}

struct RoleFacts {
  const char* wanted;
  FileKind usual;
  FileKind usual_in_json;
};

RoleFacts facts_of(Role role) {
  switch (role) {
    case Role::source:
      return {"a definition of tables", FileKind::table_description, FileKind::table_description};
    case Role::series:
      return {"a series", FileKind::csv, FileKind::cloudwatch};
    case Role::key_popularity:
      return {"a Contributor Insights report", FileKind::insights_report, FileKind::insights_report};
    case Role::calibration:
      return {"a series or a log of consumed capacity", FileKind::csv, FileKind::cloudwatch};
    case Role::starter:
      return {"a definition of tables or a series", FileKind::table_description, FileKind::table_description};
    case Role::workload:
      break;
  }
  return {"a workload", FileKind::workload, FileKind::workload};
}

FileKind kind_in_role(FileKind kind, Role role, const std::string& path, const Location& named_at) {
  if (kind == FileKind::unknown) return facts_of(role).usual;
  if (kind == FileKind::unknown_json) return facts_of(role).usual_in_json;
  if (suits(kind, role) || (role == Role::workload && suits(kind, Role::starter))) return kind;
  const KindFacts facts = facts_of(kind);
  const std::string instead = facts.roles.empty() ? "" : fmt::format(", not {}", facts_of(role).wanted);
  throw InputError(named_at, fmt::format("{} is {}{}", quote(path), facts.what, instead), facts.remedy);
}

}  // namespace

bool suits(FileKind kind, Role role) {
  return std::ranges::contains(facts_of(kind).roles, role);
}

KnownFile open_as(Role role, const Files& files, const std::string& path, const Location& named_at) {
  const std::string name = path == "-" ? "<stdin>" : path;
  Decoded decoded = to_utf8(files.bytes(path, named_at));
  const FileKind found = kind_of(path, decoded.text);
  const FileKind kind = kind_in_role(found, role, name, named_at);
  // A file that only stands where a workload should may be anything, and hold secrets.
  const bool quotable = found == FileKind::workload || kind == FileKind::csv || found == FileKind::cloudwatch;
  return {kind, to_source_file(name, std::move(decoded), quotable ? Quoting::allowed : Quoting::hidden)};
}

KnownFile accept_as(Role role, const SourcePtr& file) {
  return {kind_in_role(kind_of(file->path(), file->text()), role, file->path(), {}), file};
}

}  // namespace ddbcap
