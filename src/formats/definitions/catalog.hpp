#pragma once

#include <array>
#include <deque>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "formats/definitions/backup_selection.hpp"
#include "formats/definitions/definition.hpp"
#include "model/unread.hpp"

namespace ddbcap::import {

// How a resource, such as a scaling policy, names the table that it belongs to.
struct TableReference {
  TableDefinition* table = nullptr;  // where the same file defines it
  std::string name;                  // otherwise
  std::string region;
  Location at;
  std::string account;
};

// The id, in the characters and the length that a table's name may have.
std::string to_table_name(const std::string& id);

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
                          const std::vector<std::string>& ids = {}, const StackId& stack = {});

  // A description of STACK-ID-LETTERS is of the table that a template leaves unnamed. To join the two, read
  // the files again into a catalog that takes those names.
  using GeneratedNames = std::map<std::array<std::string, 3>, std::string>;  // by path, stack and logical id
  GeneratedNames find_generated_names() const;
  void take_generated_names(GeneratedNames names) { m_generated = std::move(names); }

  // Changes wait for finish(), since a later file may define their table.
  void attach(TableReference reference, Change change);
  // For output that does not name its table: the file's name must, unless there is only one table.
  void attach_by_file_name(const Location& at, const std::string& region, bool affects_cost, Change change);
  void add_selection(BackupSelection selection) { m_selections.push_back(std::move(selection)); }
  void finish();

  void add_cluster(ClusterDefinition cluster) { m_clusters.push_back(std::move(cluster)); }
  const std::vector<ClusterDefinition>& clusters() const { return m_clusters; }

  // What stacks pass to one another.
  struct Shared {
    int stacks = 0;
    std::unordered_map<std::string, TableDefinition*> tables;  // by the text that a Ref to each gives
    std::unordered_map<std::string, Node> backup_rules;        // likewise, by their plan
    std::map<std::string, Node> exports;                       // by region, account and name
    std::set<std::string> parameters;                          // the names that some file takes
    std::map<std::string, Node> manifests;                     // of CDK, by path
  };
  Shared& shared() { return m_shared; }

  // What had to be assumed. Subjects of one text share a line.
  void note(const std::string& text, const std::string& subject);
  std::vector<std::string> notes() const;

  // What a file holds that bears on cost, and its reader leaves out.
  void note_unread(Unread unread) { m_unread.push_back(std::move(unread)); }
  const std::vector<Unread>& unread() const { return m_unread; }

  // The files that were read as parts of others, and so are no sources of their own.
  void note_included(const std::string& path) { m_included.insert(path); }
  const std::set<std::string>& included() const { return m_included; }

private:
  struct Attachment {
    TableReference reference;
    Change change;
    bool affects_cost = true;
  };

  TableDefinition* find(const std::string& name, const std::vector<std::string>& regions,
                        const StackId& stack);
  std::string name_in_path(const std::string& path) const;
  void apply(Attachment& attachment);

  std::string m_home_region;
  std::map<std::string, std::string> m_workload_names;
  GeneratedNames m_generated;
  std::set<std::string> m_wanted;
  std::deque<TableDefinition> m_tables;
  std::unordered_map<std::string, std::vector<TableDefinition*>> m_by_name;
  std::vector<Attachment> m_attachments;
  std::vector<BackupSelection> m_selections;
  std::vector<ClusterDefinition> m_clusters;
  Shared m_shared;
  std::map<std::string, std::set<std::string>> m_notes;
  std::vector<Unread> m_unread;
  std::set<std::string> m_included;
};

}  // namespace ddbcap::import
