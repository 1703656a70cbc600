#pragma once

#include <deque>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "formats/definitions/definition.hpp"

namespace ddbcap::import {

// How a resource, such as a scaling policy, names the table that it belongs to.
struct TableReference {
  TableDefinition* table = nullptr;  // where the same file defines it
  std::string name;                  // otherwise
  std::string region;
  Location at;
};

// The tables of all source files. Files that give one name in one region describe one table.
class Catalog {
public:
  using Change = std::function<void(TableDefinition&, RegionDefinition&)>;

  // `workload_names` maps the workload's tables to their names in the sources.
  explicit Catalog(std::string home_region, std::map<std::string, std::string> workload_names = {});

  const std::string& home_region() const { return m_home_region; }
  std::deque<TableDefinition>& tables() { return m_tables; }

  // The table of this name in any of these regions. Where `name` is not known, a new one named after the
  // first of `ids`.
  TableDefinition& define(const Node& name, const std::vector<std::string>& regions, const Location& at,
                          const std::vector<std::string>& ids = {});

  // Changes wait for finish(), since a later file may define their table.
  void attach(TableReference reference, Change change);
  // For output that does not name its table: the file's name must, unless there is only one table.
  void attach_by_file_name(const Location& at, const std::string& region, bool affects_cost, Change change);
  void finish();

  // What had to be assumed. Subjects of one text share a line.
  void note(const std::string& text, const std::string& subject);
  std::vector<std::string> notes() const;

  // The same for what a file holds and its reader leaves out.
  void note_unread(const std::string& text, const std::string& subject);
  std::vector<std::string> unread() const;

private:
  struct Attachment {
    TableReference reference;
    Change change;
    bool affects_cost = true;
  };

  TableDefinition* find(const std::string& name, const std::vector<std::string>& regions);
  std::string name_in_path(const std::string& path) const;
  void apply(Attachment& attachment);

  std::string m_home_region;
  std::map<std::string, std::string> m_workload_names;
  std::set<std::string> m_wanted;
  std::deque<TableDefinition> m_tables;
  std::unordered_map<std::string, std::vector<TableDefinition*>> m_by_name;
  std::vector<Attachment> m_attachments;
  std::map<std::string, std::set<std::string>> m_notes;
  std::map<std::string, std::set<std::string>> m_unread;
};

}  // namespace ddbcap::import
