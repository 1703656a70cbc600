#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "formats/bills/billed.hpp"
#include "load/sources.hpp"
#include "model/units.hpp"

namespace ddbcap {

// What `ddbcap init` learns from the files that it is given.

constexpr const char* k_starter_unit_increase = "10%";

struct StarterTable {
  std::string item;     // a type that the sources define
  Node recorded_items;  // the types of a recording
  std::set<std::string> indexes;
  std::set<std::string> replicas;
  bool has_source = false;
  JoinedTable known;                                       // what other files may call it
  Node settings = Node::map();                             // that only a series or a bill gives
  std::map<std::string, ReadWrite<std::string>> measured;  // paths, by index name; the table's is ""
};

struct Starter {
  std::vector<std::string> sources;
  std::string region;
  Node settings = Node::map();  // of the account, from a bill
  std::map<std::string, StarterTable> tables;
  std::multimap<std::string, std::string> keys;  // of the tables, by their names in AWS or their logical ids
  Node patterns;                                 // these two as a recording gives them
  Node journeys;
  std::vector<std::string> notes;
  std::vector<Unread> unused;  // series with traffic that no table takes

  // The table that a series or a bill means, which is added if there is none. `path` is the file's, as it
  // was given. Nothing for a replica. Throws InputError where it cannot be told.
  StarterTable* table_for(const TableId& id, const std::string& path);
};

// Adds the bill's tables, discount and commitments. The workload names the bill as `path`.
void add_bill(const Billed& billed, const std::string& path, Starter& starter);

// All but its sources.
void write_starter(const Starter& starter, Node& document);

// Paths in the result are as seen from the folder of `output_path`. Throws InputError.
Starter gather_starter(const std::vector<std::string>& paths, const Files& files,
                       const std::string& output_path);

// The workload that `init` would write beside one file or folder. Throws InputError.
Node starter_document(const std::string& path, const Files& files);

}  // namespace ddbcap
