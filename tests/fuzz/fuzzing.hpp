#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <map>
#include <string>

#include "input/diagnostics.hpp"
#include "input/files.hpp"

// Bad input may only end in an InputError. Any other exception leaves the target, and libFuzzer reports it.
namespace ddbcap::fuzz {

// What each target defines.
void try_input(const std::string& bytes);

// These files and no others, so that a path in the input never reaches the disk.
class OnlyFiles : public Files {
public:
  explicit OnlyFiles(std::map<std::string, std::string> files) : m_files(std::move(files)) {}

  std::optional<std::string> read(const std::string& path) const override {
    const auto found = m_files.find(path);
    return found == m_files.end() ? std::nullopt : std::optional(found->second);
  }
  std::optional<std::vector<std::string>> list(const std::string& /*path*/) const override {
    return std::nullopt;
  }

private:
  std::map<std::string, std::string> m_files;
};

// Runs one of several readers of the same input, which may refuse it.
template <class Step>
void attempt(Step step) {
  succeeds(step);
}

inline void require(bool holds, const char* law) {
  if (holds) return;
  std::cerr << "broken law: " << law << '\n';
  std::abort();
}

}  // namespace ddbcap::fuzz
