#pragma once

#include "formats/definitions/definition.hpp"

// Reads the settings that move no cost into a table's origin. None of them can make a file invalid, and the
// first file to give one holds.
namespace ddbcap::import {

void keep(Node& setting, const Node& value);

// Code takes the place of a description, since a change is made there.
void hold(std::optional<Holder>& slot, const Holder& holder);
void hold_table(TableDefinition& table, Dialect dialect, Holder holder);

// A table as CloudFormation and the API spell it: what all regions share, and what each has.
void keep_shared_settings(const Node& shape, TableOrigin& table);
void keep_regional_settings(const Node& shape, TableOrigin& table, RegionOrigin& region);
bool is_read_property(std::string_view name);  // of a table in a template
void note_unread_properties(const Node& properties, TableOrigin& table);

// An aws_dynamodb_table, one of its replica blocks, or an aws_dynamodb_table_replica.
void keep_terraform_settings(const Node& values, TableOrigin& table, RegionOrigin& region);

}  // namespace ddbcap::import
