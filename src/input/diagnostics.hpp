#pragma once

#include <exception>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/location.hpp"

namespace ddbcap {

struct Diagnostic {
  Location at;
  std::string cause;
  std::string remedy;
};

// Bad input or usage: exit status 2. what() is every message, laid out like a compiler's.
class InputError : public std::exception {
public:
  explicit InputError(std::vector<Diagnostic> diagnostics);
  InputError(Location at, std::string cause, std::string remedy);

  const std::vector<Diagnostic>& diagnostics() const { return m_diagnostics; }
  const char* what() const noexcept override { return m_text.c_str(); }

private:
  std::vector<Diagnostic> m_diagnostics;
  std::string m_text;
};

// Gathers errors, so that one run reports all of a file's mistakes.
class Diagnostics {
public:
  // Throws once there are more than a person would read.
  void add(Location at, std::string cause, std::string remedy);
  void add(const InputError& error);
  std::size_t count() const { return m_diagnostics.size(); }
  void throw_if_any() const;

  // Runs `step`, keeping any InputError that it throws. False if it threw.
  template <class Step>
  bool attempt(const Step& step) {
    try {
      step();
      return true;
    } catch (const InputError& error) {
      add(error);
      return false;
    }
  }

private:
  std::vector<Diagnostic> m_diagnostics;
};

// Runs `step`, and forgets any InputError that it throws. False if it threw.
template <class Step>
bool succeeds(const Step& step) {
  try {
    step();
    return true;
  } catch (const InputError&) {
    return false;
  }
}

// The valid word nearest to a misspelt one. Empty when none is near.
std::string nearest(std::string_view word, const std::vector<std::string>& valid,
                    std::optional<std::size_t> most_edits = std::nullopt);

// A remedy: "did you mean 'x'?", or else the valid words.
std::string suggest(std::string_view word, const std::vector<std::string>& valid);

// 'text', cut short if it is long.
std::string quote(std::string_view text);

}  // namespace ddbcap
