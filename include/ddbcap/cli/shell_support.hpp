#pragma once

#include <string>

namespace CLI {
class App;
}

// What a shell needs to know of the commands, made from their definition so that it cannot drift.
// Commands and options with an empty group are left out. A type name such as `text|json` lists fixed words,
// and `FILE` completes to files.
namespace ddbcap {

// The manual page, in roff.
std::string manual_page(const CLI::App& app);

// Throws std::invalid_argument unless `shell` is bash, zsh or fish.
std::string completion_script(const CLI::App& app, const std::string& shell);

}  // namespace ddbcap
