#pragma once

#include "formats/definitions/template.hpp"

// What a template holds that may cost money in DynamoDB, and that no reader takes.
namespace ddbcap::import {

void note_unread_resources(const Node& root, Template& stack, Catalog& catalog);

// `sam deploy` takes values from a samconfig file beside the template, in place of these defaults.
void note_values_in_samconfig(const std::set<std::string>& defaults, const Source& source, Catalog& catalog);

// Whether a text, such as a state machine or a command, calls on the API to make or change a table.
bool calls_to_change_tables(const std::string& text);

// Of a table, whose properties are evaluated.
void note_unknown_properties(const Node& resource, const Node& properties, Catalog& catalog);

}  // namespace ddbcap::import
