#pragma once

#include <string>
#include <vector>

#include "metering/contents.hpp"
#include "model/workload.hpp"

namespace ddbcap {

// What one request of a pattern takes, on average, from one table or index for one item type.
struct Draw {
  int table = 0;
  int target = 0;
  int item = -1;  // none for a Scan of everything
  ReadWrite<Units> units;
  Units replicated;  // write units in each other region
  // Reads are means over the month. While the cluster is off, the table takes units.read + cache_saved.
  Units cache_saved;  // read units that DAX keeps from the table
  Units cacheable;    // read units that DAX could keep from it
  bool keyed = true;  // it reaches particular keys, where a Scan passes over all of them
  ItemFlow flow;
  double changes = 0;   // stream records
  Units captured;       // Kinesis capture units
  Bytes changed;        // what an incremental export reads
  double accesses = 0;  // items, or queries, that Contributor Insights counts
  ReadWrite<Bytes> vector_bytes;
  // In each other region, which sees no reads, retries or refused writes.
  double replicated_accesses = 0;
  Bytes replicated_vector_bytes;
  int action = 0;  // among the pattern's metered actions

  void scale(double factor);
};

struct Metered {
  std::vector<Draw> draws;
  std::vector<std::string> steps;  // the arithmetic, where it was asked for
  bool index_writes_assumed = false;
};

// Where an action's draws and steps go.
class Meter {
public:
  Meter(const Pattern& pattern, const Table& table, Duration month, Metered& result, bool explain);

  // `contents` is needed only by a Scan of everything.
  void read(const Action& action, const Contents* contents);
  void write(const Action& action);

private:
  template <class Text>
  void step(Text text) {
    if (m_explain) m_result.steps.push_back(text());
  }

  void get(const Action& action);
  void query(const Action& action);
  void scan_everything(const Action& action, const Contents& contents);
  void finish_read(const Action& action, std::size_t first_draw);
  struct Write;
  void write_table(const Write& write);
  void write_index(const Write& write, int target);

  const Pattern& m_pattern;
  const Table& m_table;
  const std::optional<Dax>& m_dax;  // where the request is made
  Share m_dax_runs;                 // the share of the month; all of it unless a cluster says otherwise
  Metered& m_result;
  bool m_explain;
};

bool scans_everything(const Pattern& pattern);

// `contents` has one entry for each table, and may be empty unless the pattern scans everything.
Metered meter(const Pattern& pattern, const Workload& workload, const std::vector<Contents>& contents,
              bool explain = false);

// "900 B (70%) or 2,560 B (30%)"
std::string show_sizes(const Distribution& sizes);

}  // namespace ddbcap
