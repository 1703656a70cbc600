#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "commands/diff/finding_changes.hpp"
#include "commands/diff/limit_edits.hpp"
#include "commands/diff/requests.hpp"
#include "commands/diff/unpriced.hpp"
#include "commands/shared/journeys.hpp"
#include "load/change.hpp"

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

// How the configured month differs between two workloads.
struct Diff {
  struct TableCost {
    std::optional<Dollars> before;
    std::optional<Dollars> after;

    Dollars change() const { return after.value_or(Dollars{}) - before.value_or(Dollars{}); }
  };

  // The costs that limits are held against. There are several where the change edits how it is priced.
  struct View {
    const char* under = "";  // starts a sentence
    TableCost total;
    std::map<std::string, TableCost> tables;
    bool is_of_tests = false;  // only its rise means anything, and not its month
  };

  std::string name;
  Currency currency;
  bool has_base = true;
  bool has_month = true;     // otherwise it is of recordings with no rates, and only units are known
  bool took_tables = false;  // from another workload, so `before` is more than it had itself
  Dollars before;
  Dollars after;
  std::vector<Cause> causes;  // the largest first; they sum to the change
  std::map<std::string, Dollars> by_pattern;
  std::map<std::string, Dollars> by_target;
  std::map<std::string, TableCost> tables;  // both at the prices of the new workload
  std::vector<View> views;
  std::vector<RequestChange> requests;
  // Changes in other readings of a recording, each after the words that name its reading.
  std::vector<std::pair<const char*, RequestChange>> tested_requests;
  std::vector<RunFigures> journeys;  // of the new workload
  std::vector<LimitEdit> limit_edits;
  std::vector<UnpricedChange> unpriced;
  std::vector<FindingChange> finding_changes;
  std::vector<WordedFinding> findings;  // all of the new workload's
  std::vector<OneTime> one_time;
  std::vector<Unread> unread;
  std::vector<std::string> without_traffic;  // tables
  std::vector<std::string> without_rates;    // journeys and patterns
  std::vector<std::string> notes;
  std::string price_date;
  std::shared_ptr<const Loaded> base;  // under the names that its parts have now

  Dollars change() const { return after - before; }
  Dollars change_of(CauseKind kind) const;
  bool changed() const;
};

Diff::View view_of(const char* under, const Evaluation* before, const Evaluation& after);

// Without a workload before it, it is compared with nothing. Throws InputError.
Diff diff_of(const Change& change);

}  // namespace ddbcap
