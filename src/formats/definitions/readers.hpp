#pragma once

#include <map>
#include <string>
#include <vector>

#include "formats/definitions/catalog.hpp"

// One reader for each kind of source file. Each throws InputError, and none quotes the file's lines.
namespace ddbcap::import {

// What an entry of a workload's `sources` says beside the file's name.
struct Source {
  Node parameters;
  std::string region;
  std::map<std::string, std::string> cdk_paths;  // by logical id, from the files beside a template
};

void read_terraform(const Node& root, const Source& source, Catalog& catalog);
void read_cloudformation(const Node& root, const Source& source, Catalog& catalog);
void read_workbench(const Node& root, const Source& source, Catalog& catalog);

// The outputs of one or more AWS CLI calls. False if any is of a kind that says nothing about tables.
bool read_cli_output(const std::vector<Node>& outputs, const Source& source, Catalog& catalog);

}  // namespace ddbcap::import
