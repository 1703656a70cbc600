#pragma once

#include "formats/definitions/template.hpp"

// What a template holds that may cost money in DynamoDB, and that no reader takes.
namespace ddbcap::import {

void note_unread_resources(const Node& root, Template& stack, Catalog& catalog);

// Of a table, whose properties are evaluated.
void note_unknown_properties(const Node& resource, const Node& properties, Catalog& catalog);

}  // namespace ddbcap::import
