#pragma once

#include <string>
#include <vector>

#include "formats/definitions/catalog.hpp"
#include "input/files.hpp"

// One reader for each kind of source file. Each throws InputError, and none quotes the file's lines.
namespace ddbcap::import {

// An entry of a workload's `sources`.
struct Source {
  std::string path;
  Location at;
  Node parameters;
  std::string region;
};

// Tells the kind of file by its content.
void read_source(const Source& source, const Files& files, Catalog& catalog);

void read_terraform(const Node& root, const Source& source, Catalog& catalog);
void read_cloudformation(const Node& root, const Source& source, Catalog& catalog);
void read_workbench(const Node& root, const Source& source, Catalog& catalog);

// The outputs of one or more AWS CLI calls. False if any is of a kind that says nothing about tables.
bool read_cli_output(const std::vector<Node>& outputs, const Source& source, Catalog& catalog);

}  // namespace ddbcap::import
