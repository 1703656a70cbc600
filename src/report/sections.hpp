#pragma once

#include "report/reports.hpp"

// Sections that several reports share.
namespace ddbcap {

// How many rows a report shows before it says how many more there are. JSON has them all.
constexpr std::size_t k_rows_shown = 12;

const char* title_of(OptionKind kind);
doc::Tone tone_of(Severity severity);
std::string show_change(Dollars change, const Currency& currency);
std::string show_throttling(Share share);
std::string show_settings(const std::vector<Setting>& settings);

// Adds the table's first rows, and a line that says how many were left out.
void add_table(doc::Document& document, doc::Table table, std::string_view noun,
               std::size_t most = k_rows_shown);
void add_list(doc::Document& document, doc::List list, std::string_view noun, std::size_t most);

doc::Entry finding_entry(const Finding& finding);
void add_findings(doc::Document& document, const std::vector<Finding>& findings);
void add_one_time(doc::Document& document, const std::vector<OneTime>& costs, const Currency& currency);
void add_notes(doc::Document& document, const char* heading, const std::vector<std::string>& notes);
void add_assumptions(doc::Document& document, const std::vector<std::string>& assumptions,
                     const std::string& price_date);
void add_uncertainty(doc::Document& document, const std::optional<Uncertainty>& uncertainty,
                     const Currency& currency);

void add_options(doc::Document& document, const Estimate& estimate);
void add_costs(doc::Document& document, const Estimate& estimate);
void add_demand_charts(doc::Document& document, const Estimate& estimate, bool prefer_configured);
void add_break_even_chart(doc::Document& document, const Estimate& estimate);
void add_key_chart(doc::Document& document, const Estimate& estimate);

}  // namespace ddbcap
