#include "plan/aws_cli.hpp"

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "model/text.hpp"

namespace ddbcap {
namespace {

char in_variable(char c) {
  return absl::ascii_isalnum(c) ? absl::ascii_toupper(c) : '_';
}

}  // namespace

ShellWord ShellWord::expansion(std::string text) {
  ShellWord word;
  word.m_pieces.push_back({std::move(text), true});
  return word;
}

ShellWord ShellWord::variable(const std::string& name) {
  return expansion("${" + name + ":?}");
}

ShellWord ShellWord::output_of(const std::string& command) {
  return expansion("$(" + command + ")");
}

ShellWord& ShellWord::operator+=(const ShellWord& more) {
  for (const Piece& piece : more.m_pieces) {
    if (piece.expands || m_pieces.back().expands) {
      m_pieces.push_back(piece);
    } else {
      m_pieces.back().text += piece.text;
    }
  }
  return *this;
}

std::string ShellWord::quoted() const {
  std::string word;
  for (const Piece& piece : m_pieces) {
    if (!piece.text.empty()) word += piece.expands ? '"' + piece.text + '"' : shell_word(piece.text);
  }
  return word.empty() ? "''" : word;
}

TableCommands::TableCommands(const Workload& workload, int place)
    : m_table(workload.tables[place]), m_variable(m_table.name) {
  std::ranges::transform(m_variable, m_variable.begin(), in_variable);
  const auto is_alike = [&](const Table& other) {
    return std::ranges::equal(other.name, m_variable, {}, in_variable);
  };
  const bool has_variable =
      !m_table.name_is_known || !std::ranges::all_of(m_table.indexes, &Index::name_is_known);
  if (has_variable && std::ranges::count_if(workload.tables, is_alike) > 1)
    m_variable += fmt::format("__{}", place + 1);
}

std::string TableCommands::variable(int target) const {
  if (target == 0) return m_table.name_is_known ? "" : "TABLE_" + m_variable;
  return m_table.index(target)->name_is_known ? "" : fmt::format("INDEX_{}_{}", target, m_variable);
}

ShellWord TableCommands::name(int target) const {
  if (!variable(target).empty()) return ShellWord::variable(variable(target));
  return target == 0 ? m_table.deployed_name : m_table.index(target)->name;
}

std::string TableCommands::dynamodb(const char* verb, int replica) const {
  return fmt::format("aws dynamodb {} --region {} --table-name {}", verb,
                     shell_word(m_table.replicas[replica].region), name(0).quoted());
}

// An index's name has no character that JSON escapes.
ShellWord TableCommands::index_update(int target, const ShellWord& settings) const {
  return R"({"Update":{"IndexName":")" + name(target) + "\"," + settings + "}}";
}

std::string TableCommands::prewarm(int target, ReadWrite<double> units) const {
  const std::string read = show_exact(std::ceil(units.read));
  const std::string write = show_exact(std::ceil(units.write));
  if (target == 0) {
    return fmt::format("{} --warm-throughput ReadUnitsPerSecond={},WriteUnitsPerSecond={}",
                       dynamodb("update-table"), read, write);
  }
  const std::string settings =
      fmt::format(R"("WarmThroughput":{{"ReadUnitsPerSecond":{},"WriteUnitsPerSecond":{}}})", read, write);
  return dynamodb("update-table") + " --global-secondary-index-updates " +
         ("[" + index_update(target, settings) + "]").quoted();
}

}  // namespace ddbcap
