#pragma once

#include <string_view>

namespace ddbcap {

enum class FileKind {
  unknown,
  unknown_json,
  workload,  // or a saved report, which holds one
  terraform_code,
  zip_archive,         // as Terraform's binary plans are
  terraform_internal,  // its log or its raw state
  terraform_json,      // `terraform show -json`
  cloudformation,
  cdk_manifest,  // of a cloud assembly, such as cdk.out
  cdk_settings,  // cdk.json
  serverless,
  serverless_compose,
  serverless_code,  // the same in JavaScript or TypeScript
  lfs_pointer,      // what git leaves in place of a file that it has not fetched
  workbench,
  table_description,  // the AWS CLI's, of a table or of its settings
  csv,
  cloudwatch,
  consumed_capacity,
  insights_report,
  items,
  recording,
};

// Tells a file's kind from its name and its outermost keys. It builds no tree and throws nothing, so it
// is quick, and knows a damaged file too. Whether the file is a good one of its kind is for the reader.
FileKind kind_of(std::string_view path, std::string_view text);

}  // namespace ddbcap
