#pragma once

#include <iosfwd>
#include <string>

#include "commands/calibrate/calibrate.hpp"
#include "analysis/forecast.hpp"
#include "analysis/optimize.hpp"
#include "analysis/review.hpp"
#include "render/document.hpp"

// Each command's result, as a document for people and as data for programs.
namespace ddbcap {

doc::Document estimate_document(const Estimate& estimate);
// Of one pattern, or of all where `pattern` is empty. Throws InputError on an unknown one.
doc::Document explain_document(const Estimate& estimate, const std::string& pattern);
doc::Document diff_document(const Diff& diff);
doc::Document check_document(const std::vector<Check>& checks);
doc::Document review_document(const Review& review);
doc::Document optimize_document(const Optimization& result);
doc::Document forecast_document(const Forecast& forecast);
doc::Document calibration_document(const Calibration& calibration);

void write_json(std::ostream& out, const Loaded& loaded, const Estimate& estimate);
void write_json(std::ostream& out, const Loaded& loaded, const Review& review);
std::string explain_json(const Estimate& estimate, const std::string& pattern);
std::string to_json(const Diff& diff);
std::string to_json(const std::vector<Check>& checks);
std::string to_json(const Optimization& result);
std::string to_json(const Forecast& forecast);
std::string to_json(const Calibration& calibration);

std::string to_csv(const Estimate& estimate);
std::string to_csv(const Diff& diff);
std::string to_csv(const Forecast& forecast);

// `path_of` gives a file's path as the repository knows it.
std::string to_github(const std::vector<Check>& checks,
                      const std::function<std::string(const std::string&)>& path_of);
std::string to_junit(const std::vector<Check>& checks);

}  // namespace ddbcap
