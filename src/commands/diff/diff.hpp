#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "evaluate/evaluation.hpp"
#include "findings/wording.hpp"
#include "load/load.hpp"

namespace ddbcap {

enum class CauseKind { design, traffic, price };
const char* name_of(CauseKind kind);

struct Cause {
  CauseKind kind = CauseKind::design;
  std::string subject;  // a pattern, a table or an index
  std::string why;
  Dollars change;
  Location at;
};

struct FindingChange {
  enum class State { added, worse, gone };
  State state = State::added;
  WordedFinding finding;
};
const char* name_of(FindingChange::State state);

// How the configured month differs between two workloads.
struct Diff {
  struct TableCost {
    std::optional<Dollars> before;  // at the prices of the new workload
    std::optional<Dollars> after;

    Dollars change() const { return after.value_or(Dollars{}) - before.value_or(Dollars{}); }
  };

  std::string name;
  Currency currency;
  bool has_base = true;
  Dollars before;
  Dollars after;
  std::vector<Cause> causes;  // the largest first; they sum to the change
  std::map<std::string, Dollars> by_pattern;
  std::map<std::string, Dollars> by_target;
  std::map<std::string, TableCost> tables;
  std::vector<FindingChange> finding_changes;
  std::vector<WordedFinding> findings;  // all of the new workload's
  std::vector<OneTime> one_time;
  std::vector<std::string> notes;
  std::string price_date;

  Dollars change() const { return after - before; }
  Dollars change_of(CauseKind kind) const;
  bool changed() const { return !causes.empty() || !finding_changes.empty() || !one_time.empty(); }
};

// Without `before`, the workload is compared with nothing. Throws InputError.
Diff diff_workloads(const Loaded* before, const Loaded& after, const Files& files);

}  // namespace ddbcap
