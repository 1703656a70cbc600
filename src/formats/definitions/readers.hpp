#pragma once

#include <map>
#include <string>
#include <vector>

#include "formats/definitions/catalog.hpp"
#include "input/files.hpp"

// One reader for each kind of source file. Each throws InputError, and none quotes the file's lines.
namespace ddbcap::import {

// A file of a workload's `sources`, with what its entry says of it.
struct Source {
  Node parameters;
  std::string region;
  std::string path;
  const Files* files = nullptr;  // for those that it refers to
  bool is_one_of_many = false;   // of a folder, a glob or an app, so a parameter may be meant for another
  // The parameters of each file that `sources` lists, by its path.
  const std::map<std::string, Node>* listed = nullptr;
  std::string workload_region;  // empty unless the workload gives one
};

void read_terraform(const Node& root, const Source& source, Catalog& catalog);
void read_cloudformation(const Node& root, const Source& source, Catalog& catalog);
void read_cdk_assembly(const Node& manifest, const Source& source, Catalog& catalog);
void read_serverless(const Node& root, const Source& source, Catalog& catalog);
// A template with the variables of the serverless.yml that includes it.
void read_serverless_part(const Node& root, const Source& source, Catalog& catalog);
void read_workbench(const Node& root, const Source& source, Catalog& catalog);

// The outputs of one or more AWS CLI calls. False if any is of a kind that says nothing about tables.
bool read_cli_output(const std::vector<Node>& outputs, const Source& source, Catalog& catalog);

}  // namespace ddbcap::import
