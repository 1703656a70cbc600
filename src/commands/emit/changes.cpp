#include "commands/emit/changes.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <span>

#include "commands/emit/code_changes.hpp"
#include "commands/emit/command_steps.hpp"
#include "commands/emit/deploy.hpp"
#include "evaluate/services.hpp"
#include "findings/sizing.hpp"
#include "model/text.hpp"

namespace ddbcap {
namespace {

std::vector<CommandStep> quota_steps(const Chosen& chosen) {
  static const std::map<std::string, const char*> codes{{"table_read", "L-CF0CBE56"},
                                                        {"table_write", "L-AB614373"},
                                                        {"account_read", "L-34F6A552"},
                                                        {"account_write", "L-34F8CCC8"}};
  // A later stage may ask for more of one quota, which takes the place of the earlier request.
  std::map<std::string, std::pair<const Remedy*, std::set<std::string>>> requests;
  for (const Remedy& step : chosen.steps) {
    if (step.id != RemedyId::quota) continue;
    auto& [last, regions] = requests[step.subject];
    last = &step;
    regions.merge(std::set<std::string>(absl::StrSplit(step.target, ", ")));
  }
  std::vector<CommandStep> steps;
  for (const auto& [quota, request] : requests) {
    const auto& [remedy, regions] = request;
    CommandStep& step = steps.emplace_back(CommandStep{remedy->text + " Go on once it is granted."});
    if (!codes.contains(quota)) continue;
    for (const std::string& region : regions) {
      step.commands.push_back(
          fmt::format("aws service-quotas request-service-quota-increase --region {} --service-code dynamodb "
                      "--quota-code {} "
                      "--desired-value {}",
                      shell_word(region), codes.at(quota), remedy->edits.front().value.text));
    }
  }
  return steps;
}

std::vector<std::string> purchases_of(const Chosen& chosen) {
  const Commitments owned = chosen.written->workload().owned();
  const Commitments& wanted = chosen.option.commitments;
  std::vector<std::string> all;
  for (const Reservation& one : std::span(wanted.reserved).subspan(owned.reserved.size())) {
    all.push_back(fmt::format("{} reserved {} units in {} for {}", show_number(one.units),
                              name_of(one.dimension), one.region, show_plural(one.years, "year")));
  }
  if (wanted.savings_plan_per_hour != owned.savings_plan_per_hour)
    all.push_back("a Savings Plan of " + show(wanted.savings_plan_per_hour) + " an hour in all");
  return all;
}

Dollars upfront_of(const Chosen& chosen) {
  const std::size_t owned = chosen.written->workload().owned().reserved.size();
  Dollars sum;
  for (const ReservationUse& use : std::span(chosen.option.bill.reservations).subspan(owned))
    sum += use.upfront;
  return sum;
}

Share throttled_in(const ScenarioPtr& scenario) {
  return price_option(scenario, configured_modes(*scenario)).throttled_share;
}

const char* held_in(const import::TableOrigin& origin) {
  if (origin.is_template()) return "cloudformation";
  if (origin.is_code()) return "terraform";
  return origin.dialect == import::Dialect::description ? "description" : "workload";
}

// The keys of a table that a setting has changed, and that no command here follows.
std::vector<std::string> other_settings(const Node& before, const Node& after) {
  const auto names = [](const Node& parts) {
    std::set<std::string> all;
    for (const Node& part : parts.children) all.insert(parts.is_map() ? part.key : part.text);
    if (parts.is_scalar()) all.insert(parts.text);
    return all;
  };
  std::vector<std::string> keys;
  for (const char* key :
       {"key", "pitr", "stream", "kinesis", "contributor_insights", "ttl_attribute", "dax", "backups"}) {
    if (!same_content(before[key], after[key])) keys.emplace_back(key);
  }
  for (const char* key : {"indexes", "replicas"}) {
    if (names(before[key]) != names(after[key])) keys.emplace_back(key);
  }
  return keys;
}

class ChangeFinder {
public:
  ChangeFinder(const Chosen& chosen, std::int64_t now)
      : m_chosen(chosen), m_loaded(*chosen.written->loaded), m_deployment(deployment_of(chosen, now)) {
    m_sheet.dates = m_deployment.dates;
    m_today = chosen.today == chosen.written->loaded ? chosen.written
                                                     : scenario_of(chosen.today, *chosen.evaluator);
  }

  Changes run() && {
    const Workload& workload = m_loaded.workload;
    m_changes = {workload.name,
                 m_chosen.name,
                 workload.pricing.currency,
                 m_today->evaluation.total(),
                 m_chosen.planned->evaluation.total(),
                 needs_of(m_chosen)};
    m_changes.throttled = {throttled_in(m_today), throttled_in(m_chosen.planned)};
    m_changes.upfront = upfront_of(m_chosen);
    m_changes.quotas = quota_steps(m_chosen);
    if (const std::vector<std::string> purchases = purchases_of(m_chosen); !purchases.empty()) {
      m_changes.notes.push_back(fmt::format("The total counts on buying {}, once the new settings have run.",
                                            show_list(purchases, purchases.size())));
    }
    if (m_today != m_chosen.written) {
      m_changes.notes.emplace_back(
          "Today's capacity, class and warm throughput are those that the tables have before `set` and "
          "--set.");
    }
    for (int place = 0; place < std::ssize(workload.tables); ++place) add_table(place);
    for (const emit::Variable& variable : m_sheet.variables)
      m_changes.variables.push_back({absl::AsciiStrToUpper(variable.id), variable.description});
    m_changes.notes.insert(m_changes.notes.end(), m_sheet.warnings.begin(), m_sheet.warnings.end());
    return std::move(m_changes);
  }

private:
  void add_table(int place) {
    const Table& today = m_today->workload().tables[place];
    const DeployedTable& deployed = m_deployment.tables[place];
    const Table& table = deployed.table;
    TableChanges out{table.name, table.name_is_known ? std::optional(table.deployed_name) : std::nullopt,
                     held_in(deployed.origin)};
    const Evaluation& before = m_today->evaluation;
    const Evaluation& after = m_chosen.planned->evaluation;
    out.saving = before.tables[place].list_cost() - after.tables[place].list_cost();
    out.throttled = {before.tables[place].configured->throttled_share(),
                     after.tables[place].configured->throttled_share()};
    note_what_is_new(place, out);
    if (!std::ranges::equal(today.indexes, table.indexes, {}, &Index::type, &Index::type)) {
      out.notes.emplace_back(
          "It must be rebuilt, since an LSI cannot be changed. `ddbcap emit terraform` and `ddbcap emit "
          "cloudformation` write the new table.");
    } else {
      const emit::Difference difference = emit::difference_of(today, deployed, warmed(place), m_sheet);
      const emit::LeftToCommands left = emit::add_code_changes(difference, out);
      if (!difference.is_empty()) add_commands(difference, left, place, out);
      for (const int target : difference.warmed) out.prewarming += prewarming_cost(place, target);
      m_changes.prewarming += out.prewarming;
      for (int target = 1; target < table.targets(); ++target) {
        if (difference.lacks_index(target)) out.new_indexes.push_back(table.index(target)->name);
      }
    }
    if (!out.has_changes() && out.notes.empty() && out.new_indexes.empty()) {
      m_changes.unchanged.push_back(table.name);
    } else {
      m_changes.tables.push_back(std::move(out));
    }
  }

  std::vector<int> warmed(int place) const {
    const Table& today = m_today->workload().tables[place];
    const Table& table = m_deployment.tables[place].table;
    std::vector<int> targets;
    for (int target = 0; target < table.targets(); ++target) {
      const ReadWrite<double> asked = m_chosen.warm(place, target);
      const ReadWrite<double>& has = today.target_warm(target);
      if (table.target_warm(target).read > 0 && (asked.read > has.read || asked.write > has.write))
        targets.push_back(target);
    }
    return targets;
  }

  // Only the units above those that it is warm for already are charged.
  Dollars prewarming_cost(int place, int target) const {
    const Table& table = m_deployment.tables[place].table;
    const ModeResult& today = *m_today->evaluation.tables[place].configured;
    ReadWrite<double> now = today.mode() == Mode::on_demand
                                ? warmth_of(today, target, m_today->workload().planning).now
                                : m_today->workload().tables[place].target_warm(target);
    for (const LaneResult& lane : today.lanes) {
      if (lane.target == target && lane.policy != nullptr)
        now[lane.dimension] = std::max(now[lane.dimension], lane.capacity_peak);
    }
    return warming_cost(m_chosen.planned->evaluation.prices, table, now, table.target_warm(target));
  }

  void note_what_is_new(int place, TableChanges& out) const {
    const DeployedTable& deployed = m_deployment.tables[place];
    const Node& written = m_loaded.document["tables"].children[place];
    const Node* before =
        m_loaded.tables_before_settings ? m_loaded.tables_before_settings->find(written.key) : &written;
    out.is_new = deployed.table.target_is_new(0) || deployed.origin.is_to_be_created || before == nullptr;
    if (out.is_new && !deployed.origin.is_described) {
      out.notes.emplace_back(deployed.origin.is_code() ? "It is new. Make any changes in its code before it "
                                                         "is deployed. Commands work only once it exists."
                                                       : "It is new. `ddbcap emit terraform` and `ddbcap "
                                                         "emit cloudformation` write all of it. Commands "
                                                         "work only once it exists.");
    }
    if (before == nullptr) return;
    if (const std::vector<std::string> keys = other_settings(*before, written); !keys.empty()) {
      out.notes.push_back(
          fmt::format("`set` or --set changes its {}, which is taken as done and is not listed.",
                      show_list(keys, keys.size())));
    }
  }

  void add_commands(const emit::Difference& difference, const emit::LeftToCommands& left, int place,
                    TableChanges& out) {
    const Table& table = difference.table();
    emit::check_names(table);
    const TableCommands commands(m_chosen.workload(), place);
    emit::add_command_steps(difference, left, commands, out);
    if (difference.origin().is_to_be_updated)
      out.notes.emplace_back(
          "The Terraform plan updates it. The commands start from the table as it is after that apply.");
    for (int target = 0; target < table.targets(); ++target) {
      if (commands.variable(target).empty() || !table.has_capacity(target)) continue;
      m_changes.variables.push_back(
          {commands.variable(target),
           target == 0 ? "The name in AWS of the table " + table.name + "."
                       : fmt::format("The name in AWS of index {} of {}.", target, table.name)});
    }
  }

  const Chosen& m_chosen;
  const Loaded& m_loaded;
  Deployment m_deployment;
  ScenarioPtr m_today;
  emit::Sheet m_sheet{emit::Identifiers(emit::Identifiers::Style::snake)};
  Changes m_changes;
};

}  // namespace

bool Changes::is_empty() const {
  return quotas.empty() && std::ranges::none_of(tables, &TableChanges::has_changes);
}

Changes changes_of(const Chosen& chosen, std::int64_t now) {
  return ChangeFinder(chosen, now).run();
}

}  // namespace ddbcap
