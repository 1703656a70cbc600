#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include "input/node.hpp"
#include "model/pattern.hpp"

// What a recording holds of one pattern's calls. docs/recording.md describes the file.
namespace ddbcap::recording {

// Of an item type's name, before the attribute that tells it from the others.
constexpr std::string_view k_type_prefix = "with-";

// What was done to one item, or read in one page. Those that take the same units are added up in one case.
struct Case {
  // A call may read more than it names: an LSI fetches whole items, and a repeated transaction reads its own.
  enum class Kind { own, fetch, replay };
  struct Entry {
    EntryChange change = EntryChange::none;
    double bytes_before = 0;
    double bytes = 0;
  };

  Verb verb = Verb::get;
  Kind kind = Kind::own;
  std::string table;
  std::string index;
  bool strong = false;
  bool missing = false;  // no item was stored
  bool failed = false;   // a condition failed, or the transaction was cancelled

  // The figures are sums over `count` times.
  double count = 1;
  std::map<std::string, double> items;   // by type
  std::map<std::string, double> having;  // written items, by each attribute that only some of their type have
  double bytes = 0;                      // read, or of the item after a write
  double bytes_before = 0;
  double filtered = 0;  // items that were read and not returned
  std::set<std::string> changes;
  std::set<std::string> adds;
  std::set<std::string> removes;
  std::map<std::string, Entry> entries;  // by index, where it is written

  void add(const Case& other);
};

// In one journey, or outside any.
struct Use {
  double calls = 0;
  double most_calls = 0;  // in one run
  double repeated_reads = 0;
  std::string after_query;
  std::vector<Case> cases;
};

// Each throws InputError.
Use read_use(const Node& node);
double read_figure(const Node& owner, std::string_view key, double least = 0);
[[noreturn]] void refuse_damaged(const Node& node, std::string_view what);

nlohmann::ordered_json json_of(const Use& use);

}  // namespace ddbcap::recording
