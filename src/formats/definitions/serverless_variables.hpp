#pragma once

#include <map>
#include <set>
#include <string>
#include <utility>

#include "formats/definitions/readers.hpp"

namespace ddbcap::import {

// The variables of a serverless.yml. Their values come from the file, the files that it names and the
// source's parameters. What has none, or has a fault, is unknown.
class ServerlessVariables {
public:
  // `source` names the serverless.yml.
  ServerlessVariables(const Node& root, const Source& source, Catalog& catalog);

  // With every variable in it replaced. Throws InputError past a limit.
  Node resolve(const Node& node);
  // The same for a setting such as "provider.region". Null where it is not given.
  Node setting(const std::string& address, const Location& at);

  Node stage(const Location& at);
  Node region(const Location& at);  // null where nothing names it

  // The options and environment variables that gave way to a fallback since the last call.
  std::set<std::string> take_unset() { return std::exchange(m_unset, {}); }

private:
  Node interpolate(const Node& scalar);
  Node variable(std::string_view inside, const Location& at);
  Node alternative(std::string_view written, const Location& at);
  Node from_source(const std::string& source, const Node& argument, const std::string& address,
                   const Location& at);
  Node supplied(const std::string& source, const std::string& name, const Location& at);
  Node stage_parameter(const std::string& name, const Location& at);
  Node from_file(const std::string& name, const std::string& address, const Location& at);
  Node look_up(const Node& top, const std::string& address, const Location& at);
  void spend(std::size_t bytes, const Location& at);

  const Node& m_root;
  const Source& m_source;
  Catalog& m_catalog;
  std::map<std::string, Node> m_files;
  std::set<const Node*> m_open;  // the values that are being resolved
  std::set<std::string> m_unset;
  int m_depth = 0;
  std::size_t m_spent = 0;
};

// Whether a template holds such variables, and so belongs to a serverless.yml.
bool has_serverless_variables(std::string_view text);

}  // namespace ddbcap::import
