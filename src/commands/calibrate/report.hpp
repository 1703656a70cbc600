#pragma once

#include <string>

#include "commands/calibrate/calibrate.hpp"
#include "render/document.hpp"

namespace ddbcap {

doc::Document calibration_document(const Calibration& calibration);
std::string to_json(const Calibration& calibration);

}  // namespace ddbcap
