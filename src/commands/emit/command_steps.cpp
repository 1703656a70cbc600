#include "commands/emit/command_steps.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <limits>
#include <map>
#include <utility>

#include "commands/emit/scaling_commands.hpp"
#include "model/text.hpp"

namespace ddbcap::emit {
namespace {

using Lanes = std::vector<const LaneChange*>;
using Units = std::map<int, ReadWrite<ShellWord>>;  // by target

// An update that is still under way makes DynamoDB refuse the next.
enum class Wait { table, parts };

bool is_fixed_today(const LaneChange& lane) {
  return lane.from && lane.from->is_fixed();
}

// Whether the change may take capacity away.
bool falls(const LaneChange& lane) {
  if (!lane.to) {
    constexpr double k_none = std::numeric_limits<double>::infinity();
    return lane.most_to.value_or(k_none) < lane.most_from.value_or(k_none);
  }
  if (!lane.from) return false;
  if (is_fixed_today(lane)) return lane.to->first() < lane.from->first();
  if (!lane.to->is_fixed()) return lane.to->max < lane.from->max;
  // Auto scaling holds what the files show, or at worst its maximum.
  return lane.to->first() <
         std::clamp(lane.origin->units.value_or(lane.from->max), lane.from->min, lane.from->max);
}

// Whether auto scaling may have gone past the fixed capacity since the files were made.
bool may_be_passed(const LaneChange* lane) {
  return lane->from && !lane->from->is_fixed() && lane->to->is_fixed() && lane->to->first() < lane->from->max;
}

class StepWriter {
public:
  StepWriter(const Difference& difference, const TableCommands& commands, TableChanges& out)
      : m_difference(difference), m_table(difference.table()), m_commands(commands), m_out(out) {}

  void run() {
    for (const int target : m_difference.warmed) {
      if (!m_difference.lacks_index(target)) prewarm(target);
    }
    if (m_difference.switches())
      m_difference.is_on_demand() ? switch_to_on_demand() : switch_to_provisioned();
    for (const bool falling : {false, true}) {
      const Lanes lanes = lanes_where([&](const LaneChange& lane) { return falls(lane) == falling; });
      if (m_difference.is_on_demand()) {
        set_maximums(lanes, falling ? "Set or lower" : "Raise or remove");
        continue;
      }
      if (!m_difference.switches() && !m_table.is_global()) set_units(lanes, falling);
      set_scaling(lanes, falling);
      if (!falling && !m_table.is_global()) raise_minimums();
    }
    set_class(m_difference.reclassed);
    for (int target = 1; target < m_table.targets(); ++target) {
      if (m_difference.lacks_index(target)) set_up_index(target);
    }
    note_unseen_scaling();
  }

  void run_only(const LeftToCommands& left) {
    for (const int target : left.warmed) prewarm(target);
    Lanes released;
    CommandStep step{"Set the capacity settings that the code does not hold."};
    for (const LaneChange& lane : left.lanes) {
      if (!m_table.is_global() && lane.scaled_before() && !lane.scales_after()) released.push_back(&lane);
      if (lane.scales_after()) add_scaling(step, lane);
      if (!lane.to && lane.replica > 0) add_maximum(step, lane);
    }
    deregister(released, "Remove the auto scaling that was set up outside the code.");
    add(std::move(step));
    set_class(left.reclassed);
  }

private:
  // Those that differ and exist. GSIs come first, since one that falls behind throttles its table's writes.
  Lanes lanes_where(const std::function<bool(const LaneChange&)>& is_wanted) const {
    Lanes lanes;
    for (const LaneChange& lane : m_difference.lanes) {
      if (lane.differs && !m_difference.lacks_index(lane.target) && is_wanted(lane)) lanes.push_back(&lane);
    }
    std::ranges::stable_partition(lanes, [](const LaneChange* lane) { return lane->target > 0; });
    return lanes;
  }

  void add(CommandStep step) {
    if (!step.commands.empty()) m_out.steps.push_back(std::move(step));
  }

  // The CLI's waiter looks only at the table's own status.
  void add_wait(CommandStep& step, Wait wait, int replica = 0) const {
    step.commands.push_back(m_commands.dynamodb("wait table-exists", replica));
    if (wait == Wait::table && !m_table.is_global()) return;
    step.commands.push_back(fmt::format(
        "while {} --query 'Table.[TableStatus,WarmThroughput.Status,Replicas[].ReplicaStatus,"
        "GlobalSecondaryIndexes[].[IndexStatus,WarmThroughput.Status]]' --output text | grep -q UPDATING; "
        "do sleep 20; done",
        m_commands.dynamodb("describe-table", replica)));
  }

  Wait wait_for_indexes() const { return m_table.has_index(IndexType::global) ? Wait::parts : Wait::table; }

  void prewarm(int target) {
    const ReadWrite<double>& units = m_table.target_warm(target);
    CommandStep step{
        fmt::format(
            "Pre-warm {} to {} read and {} write units a second. It is charged once, and cannot be undone.",
            m_table.target_name(target), show_number(units.read), show_number(units.write)),
        {m_commands.prewarm(target, units)}};
    add_wait(step, Wait::parts);
    add(std::move(step));
  }

  void switch_to_on_demand() {
    CommandStep step{fmt::format("Switch to on-demand. AWS allows that {} times in 24 hours. The old "
                                 "capacity serves until it ends.",
                                 service::k_switches_to_on_demand),
                     {m_commands.dynamodb("update-table") + " --billing-mode PAY_PER_REQUEST"}};
    add_wait(step, wait_for_indexes());
    const Lanes scaled = lanes_where(&LaneChange::scaled_before);
    if (m_table.is_global() && !scaled.empty())
      step.text += " DynamoDB removes a global table's auto scaling itself.";
    add(std::move(step));
    if (!m_table.is_global())
      deregister(
          scaled,
          "Remove its auto scaling, with the policies and scheduled actions. AWS would keep them otherwise.");
  }

  void deregister(const Lanes& lanes, std::string text) {
    CommandStep step{std::move(text)};
    for (const LaneChange* lane : lanes)
      step.commands.push_back(ScalingCommands(m_difference, m_commands, *lane).deregister());
    add(std::move(step));
  }

  void switch_to_provisioned() {
    Units units;
    for (const LaneChange* lane : lanes_where([](const LaneChange& one) { return one.replica == 0; }))
      units[lane->target][lane->dimension] =
          show_exact(m_difference.first_units(lane->target, lane->dimension));
    CommandStep step{
        fmt::format("Switch to provisioned{}. Auto scaling is too slow to start lower than the usual peak. "
                    "AWS allows a switch back to on-demand {} times in 24 hours.",
                    units.size() > 1 ? ", with the capacity of the table and every GSI in one call" : "",
                    service::k_switches_to_on_demand),
        {m_commands.dynamodb("update-table") + " --billing-mode PROVISIONED" + throughput_options(units)}};
    add_wait(step, wait_for_indexes());
    add(std::move(step));
  }

  std::string throughput_options(const Units& units) const {
    std::string options;
    ShellWord updates;
    const char* between = "[";
    for (const auto& [target, own] : units) {
      if (target == 0) {
        options = " --provisioned-throughput " +
                  ("ReadCapacityUnits=" + own.read + ",WriteCapacityUnits=" + own.write).quoted();
        continue;
      }
      updates += std::exchange(between, ",");
      updates +=
          m_commands.index_update(target, R"("ProvisionedThroughput":{"ReadCapacityUnits":)" + own.read +
                                              R"(,"WriteCapacityUnits":)" + own.write + "}");
    }
    return units.rbegin()->first == 0
               ? options
               : options + " --global-secondary-index-updates " + (updates + "]").quoted();
  }

  // A call gives reads and writes together, so one that is not to move is given what it has by then.
  ShellWord units_now(const LaneChange& lane, bool after_raises) const {
    const bool is_changed = after_raises && lane.differs && !falls(lane);
    const std::optional<Policy>& policy = is_changed ? lane.to : lane.from;
    if (policy && policy->is_fixed()) return show_exact(policy->first());
    const ShellWord owner =
        lane.target == 0 ? ShellWord("Table")
                         : "Table.GlobalSecondaryIndexes[?IndexName=='" + m_commands.name(lane.target) + "']";
    const ShellWord query =
        owner + fmt::format(".ProvisionedThroughput.{}CapacityUnits", aws_name(lane.dimension));
    return ShellWord::output_of(m_commands.dynamodb("describe-table") + " --query " + query.quoted() +
                                " --output text");
  }

  // Left to new bounds, reads and writes would each spend a decrease.
  void set_units(const Lanes& lanes, bool falling) {
    Lanes released;
    Units units;
    for (const LaneChange* lane : lanes) {
      if (lane->scaled_before() && !lane->scales_after()) released.push_back(lane);
      const bool moves =
          is_fixed_today(*lane) ? lane->from->first() != lane->to->first() : !lane->scales_after();
      if (!moves) continue;
      const auto [own, is_first] = units.try_emplace(lane->target);
      for (const Dimension d : k_dimensions) {
        if (is_first) own->second[d] = units_now(m_difference.lane(0, lane->target, d), falling);
      }
      own->second[lane->dimension] = show_exact(lane->to->first());
    }
    deregister(released, "Remove the auto scaling of capacity that is to be fixed.");
    if (units.empty()) return;
    CommandStep step{
        falling ? "Lower the capacity. Reads and writes that fall in one call count as one decrease. " +
                      decrease_limit(lanes)
                : "Raise the capacity.",
        {m_commands.dynamodb("update-table") + throughput_options(units)}};
    if (!falling && std::ranges::any_of(lanes, may_be_passed))
      step.text += " If auto scaling has gone higher by then, this counts as a decrease.";
    add_wait(step, units.rbegin()->first == 0 ? Wait::table : Wait::parts);
    add(std::move(step));
  }

  std::string decrease_limit(const Lanes& lanes) {
    if (std::exchange(m_limit_is_said, true)) return "";
    std::string text =
        fmt::format("AWS allows a table or GSI {} decreases in a UTC day, and then one an hour.",
                    service::k_free_decreases);
    for (const LaneChange* lane : lanes) {
      const std::string index = lane->target == 0 ? "" : m_table.index(lane->target)->name;
      const std::optional<double> used =
          m_difference.origin()
              .target(lane->replica, m_table.replicas[lane->replica].region, index)
              .decreases_today;
      if (used.value_or(0) == 0) continue;
      const std::string sentence = fmt::format(
          " {}{} had made {} on the day it was described{}.", m_table.target_name(lane->target),
          m_table.where(lane->replica), show_number(*used),
          *used >= service::k_free_decreases ? ", so wait until an hour after the last, or until 00:00 UTC"
                                             : "");
      if (!text.contains(sentence)) text += sentence;
    }
    return text;
  }

  void add_scaling(CommandStep& step, const LaneChange& lane) const {
    const ScalingCommands scaling(m_difference, m_commands, lane);
    bool waits = scaling.updates_table();
    for (std::string& command : scaling.set()) {
      step.commands.push_back(std::move(command));
      if (std::exchange(waits, false)) add_wait(step, Wait::parts);
    }
  }

  void set_scaling(Lanes lanes, bool falling) {
    // Only bounds that meet hold fixed capacity in one region of a global table.
    if (!m_table.is_global())
      std::erase_if(lanes, [](const LaneChange* lane) { return !lane->scales_after(); });
    if (lanes.empty()) return;
    const bool narrows = falling && std::ranges::all_of(lanes, &LaneChange::scaled_before);
    CommandStep step{narrows ? "Set the auto scaling that allows less than today." : "Set the auto scaling."};
    const auto is_forced = [&](const LaneChange* lane) {
      return m_table.is_global() || !is_fixed_today(*lane);
    };
    if (falling && std::ranges::any_of(lanes, is_forced)) {
      step.text += " Capacity above a new maximum falls to it at once, which is a decrease.";
      if (const std::string limit = decrease_limit(lanes); !limit.empty()) step.text += " " + limit;
    }
    if (m_table.is_global())
      step.text += " Writes are set once for all regions, and reads and schedules in each.";
    for (const LaneChange* lane : lanes) add_scaling(step, *lane);
    add(std::move(step));
    if (!m_out.steps.empty() && !m_table.is_global() && std::ranges::any_of(lanes, &LaneChange::moves_bounds))
      add_wait(m_out.steps.back(), wait_for_indexes());
  }

  // A minimum that rises does not wait for a maximum that falls.
  void raise_minimums() {
    const auto narrows = [](const LaneChange& lane) {
      return falls(lane) && lane.scales_after() && !is_fixed_today(lane) && lane.to->min > lane.from->min;
    };
    CommandStep step{"Raise the minimums of auto scaling."};
    for (const LaneChange* lane : lanes_where(narrows))
      step.commands.push_back(
          ScalingCommands(m_difference, m_commands, *lane).set_bounds(lane->to->min, lane->from->max));
    if (!step.commands.empty()) add_wait(step, wait_for_indexes());
    add(std::move(step));
  }

  std::string maximum_command(const LaneChange& lane) const {
    // -1 takes the maximum away.
    const std::string member = fmt::format(R"({{"Max{}RequestUnits":{}}})", aws_name(lane.dimension),
                                           show_exact(lane.most_to.value_or(-1)));
    const std::string start = m_commands.dynamodb("update-table");
    if (lane.replica == 0 && lane.target == 0) return start + " --on-demand-throughput " + shell_word(member);
    if (lane.replica == 0) {
      return start + " --global-secondary-index-updates " +
             ("[" + m_commands.index_update(lane.target, R"("OnDemandThroughput":)" + member) + "]").quoted();
    }
    ShellWord setting = R"("OnDemandThroughputOverride":)" + member;
    if (lane.target > 0)
      setting = R"("GlobalSecondaryIndexes":[{"IndexName":")" + m_commands.name(lane.target) + "\"," +
                setting + "}]";
    return replica_update(lane.replica, setting);
  }

  std::string replica_update(int replica, const ShellWord& setting) const {
    return m_commands.dynamodb("update-table") + " --replica-updates " +
           (R"([{"Update":{"RegionName":")" + m_table.replicas[replica].region + "\"," + setting + "}}]")
               .quoted();
  }

  void add_maximum(CommandStep& step, const LaneChange& lane) const {
    const bool is_copy = lane.replica > 0 && lane.dimension == Dimension::write;
    if (is_copy || lane.most_from == lane.most_to) return;
    step.commands.push_back(maximum_command(lane));
    add_wait(step, lane.target == 0 ? Wait::table : Wait::parts);
    // The home region's maximum is copied to the others, so one that is to keep its own is given it again.
    for (int replica = 1; lane.replica == 0 && replica < std::ssize(m_table.replicas); ++replica) {
      const LaneChange& other = m_difference.lane(replica, lane.target, lane.dimension);
      const bool is_set_later = other.most_from != other.most_to && (falls(other) || !falls(lane));
      if (other.most_to == lane.most_to || is_set_later) continue;
      step.commands.push_back(maximum_command(other));
      add_wait(step, Wait::parts);
    }
  }

  void set_maximums(const Lanes& lanes, const char* verb) {
    CommandStep step{fmt::format("{} the on-demand maximums.", verb)};
    for (const LaneChange* lane : lanes) add_maximum(step, *lane);
    add(std::move(step));
  }

  void set_class(const std::vector<int>& replicas) {
    CommandStep step{"Change the table class. AWS allows that twice in 30 days."};
    for (const int replica : replicas) {
      const char* name = aws_name(m_table.replicas[replica].table_class);
      step.commands.push_back(
          replica == 0 ? m_commands.dynamodb("update-table") + " --table-class " + name
                       : replica_update(replica, fmt::format(R"("TableClassOverride":"{}")", name)));
      add_wait(step, Wait::table);
    }
    add(std::move(step));
  }

  void set_up_index(int target) {
    CommandStep step{fmt::format("Add the new index {}", m_table.index(target)->name)};
    if (!m_difference.is_on_demand()) {
      step.text += fmt::format(" with {} read and {} write units",
                               show_number(m_difference.first_units(target, Dimension::read)),
                               show_number(m_difference.first_units(target, Dimension::write)));
    }
    step.text += ". No step above names it, and these commands follow once it exists.";
    if (std::ranges::contains(m_difference.warmed, target)) {
      step.commands.push_back(m_commands.prewarm(target, m_table.target_warm(target)));
      add_wait(step, Wait::parts);
    }
    for (LaneChange lane : m_difference.lanes) {
      if (lane.target != target || !lane.differs) continue;
      // Nothing of what the workload gives for it is in AWS yet.
      static const import::LaneOrigin absent;
      lane.origin = &absent;
      lane.from.reset();
      lane.stale.clear();
      lane.added.insert(lane.added.end(), lane.kept.begin(), lane.kept.end());
      lane.kept.clear();
      if (lane.scales_after()) add_scaling(step, lane);
      if (!lane.to) add_maximum(step, lane);
    }
    m_out.steps.push_back(std::move(step));
  }

  void note_unseen_scaling() {
    if (m_difference.was_on_demand() || m_difference.origin().is_code() ||
        std::ranges::any_of(m_difference.lanes, &LaneChange::scaled_before))
      return;
    m_out.notes.emplace_back(
        "No file shows auto scaling on it, so the commands take it to have none. If it has any, add the "
        "output of "
        "`aws application-autoscaling describe-scalable-targets`, `describe-scaling-policies` and "
        "`describe-scheduled-actions` to `sources`.");
  }

  const Difference& m_difference;
  const Table& m_table;
  const TableCommands& m_commands;
  TableChanges& m_out;
  bool m_limit_is_said = false;
};

}  // namespace

void add_command_steps(const Difference& difference, const LeftToCommands& left,
                       const TableCommands& commands, TableChanges& out) {
  StepWriter(difference, commands, out).run();
  TableChanges rest;
  StepWriter(difference, commands, rest).run_only(left);
  out.after_deploy = std::move(rest.steps);
}

}  // namespace ddbcap::emit
