#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "evaluate/evaluation.hpp"
#include "findings/wording.hpp"
#include "load/document.hpp"
#include "render/document.hpp"

// Sections that several reports share.
namespace ddbcap {

// How many rows a report shows before it says how many more there are. JSON has them all.
constexpr std::size_t k_rows_shown = 12;

doc::Tone tone_of(Severity severity);
std::string show_change(Dollars change, const Currency& currency);
std::string show_throttling(Share share);
// A space and a sentence on what no figure holds. Empty where all was read.
std::string unread_sentence(const std::vector<Unread>& unread);
std::string unrated_sentence(const std::vector<std::string>& callers);
std::string show_settings(const std::vector<Edit>& edits);

// Adds the table's first rows, and a line that says how many were left out.
void add_table(doc::Document& document, doc::Table table, std::string_view noun,
               std::size_t most = k_rows_shown);
void add_list(doc::Document& document, doc::List list, std::string_view noun, std::size_t most);
// That line by itself. Nothing where none was left out.
void add_left_out(doc::Document& document, std::size_t count, std::string_view noun);
doc::Table without_empty_columns(doc::Table table);

doc::Entry finding_entry(const WordedFinding& finding);
void add_findings(doc::Document& document, const std::vector<WordedFinding>& findings);
void add_one_time(doc::Document& document, const std::vector<OneTime>& costs, const Currency& currency);
void add_notes(doc::Document& document, const char* heading, const std::vector<std::string>& notes);
void add_assumptions(doc::Document& document, const std::vector<std::string>& assumptions,
                     const std::string& price_date);

}  // namespace ddbcap
