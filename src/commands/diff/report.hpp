#pragma once

#include <string>

#include "commands/diff/diff.hpp"
#include "render/document.hpp"
#include "render/json.hpp"

namespace ddbcap {

doc::Document diff_document(const Diff& diff);
std::string to_json(const Diff& diff);
std::string to_csv(const Diff& diff);

// The parts that a check shows too.
std::string diff_headline(const Diff& diff);
void add_limit_edits(doc::Document& document, const Diff& diff);
void add_diff_causes(doc::Document& document, const Diff& diff);
void add_diff_detail(doc::Document& document, const Diff& diff);
Json json_of_month(const Diff& diff, Dollars amount);  // null where the month is not known
Json json_of(const Diff& diff);

}  // namespace ddbcap
