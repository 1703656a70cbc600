#include <algorithm>

#include "formats/definitions/readers.hpp"

namespace ddbcap::import {
namespace {

constexpr const char* k_show_json =
    "run `terraform plan -out=plan.out && terraform show -json plan.out > plan.json`, or for what is "
    "deployed "
    "`terraform show -json > state.json`, and name that file (with OpenTofu, run tofu)";

void refuse_terraform_code(const Source& source) {
  for (const char* ending : {".tf", ".tofu", ".tf.json", ".tofu.json", ".hcl", ".tfvars"}) {
    if (!source.path.ends_with(ending)) continue;
    throw InputError(source.at, quote(source.path) + " is Terraform code, which only Terraform can evaluate",
                     k_show_json);
  }
}

// The CLI writes one JSON value for each call, and people append them to one file.
std::vector<Node> parse_values(const SourcePtr& file) {
  try {
    return parse_json_values(file);
  } catch (const InputError&) {
    std::vector<Node> values;
    values.push_back(parse_document(file));
    return values;
  }
}

}  // namespace

void read_source(const Source& source, const Files& files, Catalog& catalog) {
  refuse_terraform_code(source);
  std::string bytes = files.bytes(source.path, source.at);
  if (bytes.starts_with("PK\x03\x04")) {
    throw InputError(source.at, quote(source.path) + " is a zip archive, as Terraform's binary plans are",
                     k_show_json);
  }
  const SourcePtr file =
      decode(source.path == "-" ? "<stdin>" : source.path, std::move(bytes), Quoting::hidden);
  const std::vector<Node> values = parse_values(file);
  const Node& root = values.front();
  const bool is_template = root.find("Resources") != nullptr;
  if (!is_template && !source.parameters.children.empty()) {
    throw InputError(source.parameters.at, "only a CloudFormation template takes parameters", "remove them");
  }
  if (root.find("@level") || root.find("lineage")) {
    throw InputError(root.at,
                     "this is Terraform's log or its raw state, not the output of `terraform show -json`",
                     k_show_json);
  }
  if (values.size() > 1 && (is_template || root.find("format_version") || root.find("DataModel"))) {
    throw InputError(values[1].at, "more text follows the JSON value", "keep one value in each file");
  }
  if (is_template) {
    read_cloudformation(root, source, catalog);
  } else if (root.find("format_version")) {
    read_terraform(root, source, catalog);
  } else if (root.find("DataModel")) {
    read_workbench(root, source, catalog);
  } else if (!read_cli_output(values, source, catalog)) {
    throw InputError(
        {file, 0}, "this file defines no tables in a form that ddbcap reads",
        "name the output of `terraform show -json`, a CloudFormation template, the JSON output of "
        "`aws dynamodb describe-table`, or a NoSQL Workbench model");
  }
}

}  // namespace ddbcap::import
