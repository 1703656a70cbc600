#pragma once

#include <string>

#include "commands/forecast/forecast.hpp"
#include "render/document.hpp"

namespace ddbcap {

doc::Document forecast_document(const Forecast& forecast);
std::string to_json(const Forecast& forecast);
std::string to_csv(const Forecast& forecast);

}  // namespace ddbcap
