#pragma once

#include <string>
#include <vector>

#include "model/workload.hpp"

// Commands of the AWS CLI, for a POSIX shell.
namespace ddbcap {

// One argument. Its text stays text, and only a variable or a command's output is left to the shell.
class ShellWord {
public:
  ShellWord(std::string text = "") : m_pieces{{std::move(text)}} {}
  ShellWord(const char* text) : ShellWord(std::string(text)) {}
  // The shell stops where it is not set.
  static ShellWord variable(const std::string& name);
  static ShellWord output_of(const std::string& command);

  ShellWord& operator+=(const ShellWord& more);
  friend ShellWord operator+(ShellWord first, const ShellWord& second) { return first += second; }
  std::string quoted() const;

private:
  struct Piece {
    std::string text;
    bool expands = false;
  };
  static ShellWord expansion(std::string text);

  std::vector<Piece> m_pieces;
};

// Starts the commands for one table. A name that is not known is a shell variable. It refers to the table.
class TableCommands {
public:
  TableCommands(const Workload& workload, int place);

  // Empty where the name is known.
  std::string variable(int target) const;
  ShellWord name(int target) const;
  // aws dynamodb VERB --region REGION --table-name NAME
  std::string dynamodb(const char* verb, int replica = 0) const;
  // An entry of --global-secondary-index-updates. `settings` are members of a JSON object.
  ShellWord index_update(int target, const ShellWord& settings) const;
  std::string prewarm(int target, ReadWrite<double> units) const;

private:
  const Table& m_table;
  std::string m_variable;
};

}  // namespace ddbcap
