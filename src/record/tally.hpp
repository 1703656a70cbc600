#pragma once

#include <map>
#include <set>
#include <string>
#include <tuple>

#include "record/habits.hpp"
#include "record/item_types.hpp"
#include "record/recent.hpp"

namespace ddbcap::record {

struct RunName {
  std::string journey;  // empty outside any
  std::uint64_t id = 0;
};

struct MeteredCall {
  Shape shape;
  std::vector<Touch> touches;
  bool continues = false;  // it is a further page or segment of an earlier call
  bool lacks_limit = false;
  bool reads_whole_table = false;
};

// Adds calls up. It grows with the number of shapes and journeys, and not of calls.
class Tally {
public:
  void start(const RunName& run);
  void add(const RunName& run, const MeteredCall& call);
  void add_unmetered(const RunName& run, const std::string& op, const std::string& cause);

  struct Counts {
    double calls = 0;
    std::size_t patterns = 0;
    std::size_t journeys = 0;
    std::set<std::string> unmetered;  // each an operation and a cause
  };
  Counts counts() const;

  // The recording's file. The order in which calls came does not show in it.
  std::string text() const;

private:
  struct UseSum {
    double calls = 0;
    double most_calls = 0;
    double repeated_reads = 0;
    const Shape* after_query = nullptr;
    std::map<std::string, recording::Case> cases;  // by what decides their units
  };
  struct PatternSum {
    std::map<std::string, UseSum> uses;  // by journey
    bool lacks_limit = false;
    bool reads_whole_table = false;
  };
  struct TableSum {
    SchemaPtr schema;
    ItemTypes types;
  };
  class Writer;

  std::map<Shape, PatternSum> m_patterns;
  std::map<std::string, TableSum> m_tables;  // by label
  std::map<std::string, double> m_runs;      // by journey
  std::set<std::tuple<std::string, std::string, std::string>>
      m_unmetered;  // a journey, an operation, a cause
  Recent<bool> m_counted_runs{50'000};
  Recent<RunMemory> m_memories{128};
  ConstantKeys m_keys;
  std::uint64_t m_calls = 0;
};

}  // namespace ddbcap::record
