#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "analysis/review.hpp"
#include "analysis/schedule.hpp"
#include "analysis/settings.hpp"
#include "model/text.hpp"

namespace ddbcap {
namespace {

std::string prewarm_command(const Table& table, int target, ReadWrite<double> units) {
  const std::string start = fmt::format("aws dynamodb update-table --region {} --table-name {}",
                                        shell_word(table.home().region), shell_word(table.deployed_name));
  const std::string read = show_exact(units.read);
  const std::string write = show_exact(units.write);
  if (target == 0)
    return fmt::format("{} --warm-throughput ReadUnitsPerSecond={},WriteUnitsPerSecond={}", start, read,
                       write);
  return start + " --global-secondary-index-updates " +
         shell_word(fmt::format(
             R"([{{"Update":{{"IndexName":"{}","WarmThroughput":{{"ReadUnitsPerSecond":{},"WriteUnitsPerSecond":{}}}}}}}])",
             table.indexes[target - 1].name, read, write));
}

// The tables whose results these settings cannot change.
std::vector<bool> untouched_by(const std::vector<Setting>& settings, const Workload& workload) {
  std::map<std::string_view, std::set<std::string_view>> named;  // under each top-level key
  for (const Setting& setting : settings) {
    if (setting.keys[0] == "planning" && !setting.keys.back().starts_with("account_")) return {};
    named[setting.keys[0]].insert(setting.keys[1]);
  }
  std::vector<bool> untouched;
  untouched.reserve(workload.tables.size());
  for (const Table& table : workload.tables) untouched.push_back(!named["tables"].contains(table.name));
  for (const Pattern& pattern : workload.patterns) {
    if (!named["patterns"].contains(pattern.name)) continue;
    for (const Action& action : pattern.actions) untouched[action.table] = false;
  }
  return untouched;
}

// Each round mends what the last evaluation shows, and evaluates again: a cure can uncover the next limit.
class Planner {
public:
  Planner(const Loaded& loaded, const Estimate& estimate, std::int64_t now)
      : m_estimate(estimate), m_loaded(&loaded), m_study(&estimate.study), m_now(now) {}

  Checklist run() {
    constexpr int k_most_rounds = 4;
    cure_findings({"hot-key", "item-collection", "short-job"});
    apply();
    for (int round = 0; round < k_most_rounds; ++round) {
      for (int t = 0; t < std::ssize(workload().tables); ++t) mend_capacity(t, round);
      raise_quotas();
      cure_findings({"quota"});
      if (!apply()) break;
    }
    m_list.leads_to_go = is_go(*m_study, apply_waivers(workload(), m_study->findings(), m_now));
    m_list.total_after = m_study->configured_bill().total;
    std::optional<Workload> at_high;
    if (workload().has_guesses()) m_high = restudy(at_high.emplace(at_position(workload(), 1)), *m_study);
    for (int t = 0; t < std::ssize(workload().tables); ++t) advise(t);
    m_high.reset();
    m_list.settings.insert(m_list.settings.end(), m_pending.begin(), m_pending.end());
    std::ranges::stable_sort(m_list.steps, {}, &ChecklistStep::lead);
    return std::move(m_list);
  }

private:
  const Workload& workload() const { return m_loaded->workload; }

  // A later step with the same key replaces the earlier one, and is required if that was.
  void add(const std::string& key, ChecklistStep step) {
    m_pending.insert(m_pending.end(), step.settings.begin(), step.settings.end());
    const auto [place, is_new] = m_places.try_emplace(step.id + step.target + key, m_list.steps.size());
    if (is_new) m_list.steps.emplace_back();
    step.required |= !is_new && m_list.steps[place->second].required;
    m_list.steps[place->second] = std::move(step);
  }

  bool apply() {
    if (m_pending.empty()) return false;
    auto next = std::make_unique<Loaded>(vary(*m_loaded, m_pending));
    m_own_study = restudy(next->workload, *m_study, Scope::configured, untouched_by(m_pending, workload()));
    m_own_loaded = std::move(next);
    m_loaded = m_own_loaded.get();
    m_study = &*m_own_study;
    m_list.settings.insert(m_list.settings.end(), m_pending.begin(), m_pending.end());
    m_pending.clear();
    return true;
  }

  void cure_findings(std::initializer_list<std::string_view> ids) {
    std::vector<Finding> findings = apply_waivers(workload(), m_study->findings(), m_now).standing;
    // Where several findings set one key's shards, the largest number must come last.
    std::ranges::stable_sort(findings, {},
                             [](const Finding& finding) { return finding.key ? finding.key->shards : 0; });
    for (Finding& finding : findings) {
      if (finding.cure.empty() || std::ranges::find(ids, finding.id) == ids.end()) continue;
      const bool required =
          finding.severity == Severity::error || (finding.key && finding.key->load > finding.key->limit);
      if (!required && !finding.key) continue;
      const std::string key = Setting{finding.cure.front().keys}.text();
      add(key, {finding.id, Lead::weeks, finding.target, required, finding.fix, {}, std::move(finding.cure)});
    }
  }

  void raise_quotas() {
    for (const Dimension d : k_dimensions) {
      double need = 0;
      for (const TableResult& table : m_study->tables) {
        for (const LaneResult& lane : table.configured->lanes)
          need = std::max(need, lane.dimension == d ? std::max(lane.peak, lane.capacity_peak) : 0);
      }
      if (need <= workload().planning.table_quota[d] * (1 + k_float_slack) || quota_for(need) > limit::k_rate)
        continue;
      add(name_of(d),
          {"quota",
           Lead::weeks,
           workload().tables.front().home().region,
           true,
           fmt::format("Ask Service Quotas to raise the table-level {} throughput limit to {}.", name_of(d),
                       show_number(quota_for(need))),
           {},
           {{{"planning", "quotas", fmt::format("table_{}", name_of(d))}, show_exact(quota_for(need))}}});
    }
  }

  // A value that covers the peak with room, but does not itself call for a higher quota.
  double covering(double peak, double wanted, Dimension d) const {
    const double quota = workload().planning.table_quota[d];
    return std::min(peak <= quota ? std::min(wanted, quota) : quota_for(peak), limit::k_rate);
  }

  bool has_finding(int place, const char* id, const std::string& target) const {
    return std::ranges::any_of(m_study->tables[place].findings,
                               [&](const Finding& one) { return one.id == id && one.target == target; });
  }

  void prewarm(int place, int target) {
    const Table& table = workload().tables[place];
    Prewarm entry{table.target_name(target), throughput_granted(table, 0, target, Mode::on_demand)};
    if (!has_finding(place, "needs-prewarm", entry.target)) return;
    const ReadWrite<double> granted = entry.units;
    bool required = false;
    for (const LaneResult& lane : m_study->tables[place].configured->lanes) {
      if (lane.target == target) required |= lane.by(Limit::growth).units > 0;
    }
    ReadWrite<double> current = granted;
    for (const LaneResult& lane : m_study->tables[place].configured->lanes) {
      if (lane.target != target) continue;
      const Dimension d = lane.dimension;
      // Warm throughput cannot be set below what the table has grown to.
      if (required) current[d] = std::max(current[d], covering(0, std::ceil(lane.warm), d));
      entry.units[d] = std::max({entry.units[d], current[d],
                                 lane.peak > current[d] ? covering(lane.peak, quota_for(lane.peak), d) : 0});
    }
    if (entry.units == granted) return;
    for (const Replica& site : table.replicas) {
      for (const Dimension d : k_dimensions)
        entry.cost += m_study->prices.of_warming(site.region, d, site.at) * (entry.units[d] - current[d]);
    }
    add("", {"needs-prewarm",
             Lead::days,
             entry.target,
             required,
             fmt::format("{} to {} read and {} write units a second. It costs about {} once (an assumed "
                         "rate), takes minutes, and cannot be undone.",
                         required ? "Pre-warm it" : "If the table is new, pre-warm it",
                         show_number(entry.units.read), show_number(entry.units.write),
                         show(entry.cost, workload().pricing.currency)),
             {prewarm_command(table, target, entry.units)},
             {{keys_of(table, target, {"warm_throughput"}),
               fmt::format("{{read: {}, write: {}}}", show_exact(entry.units.read),
                           show_exact(entry.units.write))}}});
    m_list.prewarm.push_back(std::move(entry));
  }

  void set_maximum(int place, const LaneResult& lane, bool required) {
    const Table& table = workload().tables[place];
    double peak = 0;
    Dollars price;  // a write is paid for in every region
    for (const LaneResult& other : (m_high ? *m_high : *m_study).tables[place].configured->lanes) {
      if (other.target != lane.target || other.dimension != lane.dimension) continue;
      peak = std::max(peak, other.peak);
      if (lane.dimension == Dimension::write || other.replica == lane.replica)
        price += m_study->prices.of(other.usage);
    }
    // A high guess does not by itself call for a higher quota.
    peak = std::min(peak, std::max(lane.peak, workload().planning.table_quota[lane.dimension]));
    const double step = std::pow(10, std::floor(std::log10(std::max(peak, 10.0))));
    const double most = covering(peak, std::ceil(2 * peak / step) * step, lane.dimension);
    const std::string key = fmt::format("max_{}", name_of(lane.dimension));
    std::vector<Setting> settings =
        lane.replica > 0 ? replicas_as_map(*m_loaded, place) : std::vector<Setting>{};
    settings.push_back({keys_in_replica(table, lane.replica, lane.target, "capacity"), show_exact(most)});
    settings.back().keys.push_back(key);
    const Dollars per_hour = price * (most * 3600);
    const std::string text =
        fmt::format("{} {} to {}: a runaway then costs at most {} an hour.", required ? "Raise" : "Set", key,
                    show_number(most), show(per_hour, workload().pricing.currency));
    if (required)
      return add(key + lane.usage.region,
                 {"throttling", Lead::days, lane.usage.target, true, text, {}, std::move(settings)});
    m_pending.insert(m_pending.end(), settings.begin(), settings.end());
    const auto [found, is_new] = m_places.try_emplace("guard" + lane.usage.target, m_list.steps.size());
    if (is_new)
      m_list.steps.push_back({"guard", Lead::night_before, lane.usage.target, false, "Guard the bill."});
    m_list.steps[found->second].text += " " + text;
    std::ranges::copy(settings, std::back_inserter(m_list.steps[found->second].settings));
  }

  // First the user's own policy, with room and scheduled minimums; if that still throttles, the proposed one.
  void mend_provisioned(int place, int round) {
    const Table& table = workload().tables[place];
    const ModeResult& configured = *m_study->tables[place].configured;
    const auto is_short = [&](const LaneResult& lane) {
      return lane.by(Limit::provisioned).units > workload().planning.throttle_tolerance * lane.demanded;
    };
    const auto starves = [&](const LaneResult& lane) {
      return lane.target > 0 && lane.dimension == Dimension::write && table.index(lane.target)->is_new &&
             lane.policy->first() < lane.regular_peak;
    };
    if (std::ranges::none_of(configured.lanes,
                             [&](const LaneResult& lane) { return is_short(lane) || starves(lane); }))
      return;
    const TableLoad load = load_on_table(workload(), m_study->demand, place);
    const Share most = workload().planning.utilization();
    std::vector<Policies> replicas;
    replicas.reserve(table.replicas.size());
    for (int r = 0; r < std::ssize(table.replicas); ++r) {
      replicas.push_back(round == 0
                             ? configured.policies(r, table.targets())
                             : ReplicaModel(workload(), table, r, load.replicas[r], {}).policies(false));
    }
    if (round > 0) share_write_policies(replicas);
    std::string text = round == 0 ? "Give provisioned capacity room, and raise minimums ahead of each surge."
                                  : "Move to policies that keep up.";
    for (const LaneResult& lane : configured.lanes) {
      Policy& policy = replicas[lane.replica][lane.target][lane.dimension];
      if (round == 0 && is_short(lane)) {
        const Load& demand = load.replicas[lane.replica][lane.target].load[lane.dimension];
        policy.target = policy.target.value_or(most);
        policy.max = std::max(policy.max, capacity_for(lane.peak, std::min(*policy.target, most)));
        merge_schedule(policy, schedule_for(surges_of(demand), demand.expand(View::checked), policy.min, most,
                                            workload().timeline));
      }
      if (lane.target > 0 && lane.dimension == Dimension::write && table.index(lane.target)->is_new) {
        policy.initial = capacity_for(lane.regular_peak, most);
        policy.max = std::max(policy.max, *policy.initial);
      }
      if (policy == *lane.policy) continue;
      text += fmt::format(" {} {}s{}: {}.", lane.usage.target, name_of(lane.dimension),
                          table.where(lane.replica), describe(policy));
    }
    add("", {"throttling",
             Lead::night_before,
             table.name,
             true,
             text,
             {},
             provision(*m_loaded, place, replicas)});
  }

  void mend_capacity(int place, int round) {
    const ModeResult& configured = *m_study->tables[place].configured;
    if (configured.mode == Mode::provisioned) return mend_provisioned(place, round);
    for (int target = 0; target < workload().tables[place].targets(); ++target) prewarm(place, target);
    for (const LaneResult& lane : configured.lanes) {
      if (lane.by(Limit::maximum).units > 0) set_maximum(place, lane, true);
    }
  }

  void advise(int place) {
    const Table& table = workload().tables[place];
    const ModeResult& configured = *m_study->tables[place].configured;
    if (configured.demanded <= 0) return;
    for (const LaneResult& lane : configured.lanes) {
      const bool unguarded =
          !lane.policy && lane.replica == 0 && !table.home().capacity[lane.target].max_units[lane.dimension];
      if (unguarded && lane.peak > 0) set_maximum(place, lane, false);
    }
    const bool at_risk = std::ranges::any_of(m_estimate.study.tables[place].findings, [](const Finding& one) {
      return one.id == "hot-key" || one.id == "key-spread-unknown";
    });
    add("", {"alarms", Lead::launch_day, table.name, false,
             fmt::format("Alarm on ReadThrottleEvents and WriteThrottleEvents, for the table and each GSI{}. "
                         "`ddbcap emit` writes the alarms.",
                         at_risk ? ", and turn on Contributor Insights to see the hot keys" : "")});
    const Mode better = m_estimate.choices[place].mode;
    if (better == configured.mode || !m_list.prewarm.empty()) return;
    const TableResult& first = m_estimate.study.tables[place];
    if (better == Mode::on_demand) {
      return add("",
                 {"mode", Lead::days, table.name, false,
                  fmt::format("In place of tuning its capacity, consider on-demand, which `estimate` "
                              "recommends. The switch takes minutes, and is allowed {} times in 24 hours.",
                              service::k_switches_to_on_demand)});
    }
    const auto start = [&](Dimension d) {
      double units = 1;
      for (const LaneResult& lane : first.provisioned->lanes) {
        if (lane.target == 0 && lane.dimension == d)
          units = std::max(units, capacity_for(lane.regular_peak, *lane.policy->target));
      }
      return show_number(units);
    };
    add("", {"mode", Lead::launch_day, table.name, false,
             fmt::format("Once real traffic confirms the curve, provisioned is cheaper. Start it at {} read "
                         "and {} write units, to cover the recent peak; "
                         "the way back is allowed {} times in 24 hours.",
                         start(Dimension::read), start(Dimension::write), service::k_switches_to_on_demand)});
  }

  const Estimate& m_estimate;
  const Loaded* m_loaded;
  const Study* m_study;
  std::unique_ptr<Loaded> m_own_loaded;
  std::optional<Study> m_own_study;
  std::optional<Study> m_high;  // with every guess at its high, which a guard must allow
  std::int64_t m_now;
  Checklist m_list;
  std::map<std::string, std::size_t> m_places;
  std::vector<Setting> m_pending;
};

}  // namespace

const char* describe(Lead lead) {
  constexpr std::array k_names{"weeks ahead", "days ahead", "the night before", "from launch on"};
  return k_names[static_cast<int>(lead)];
}

Checklist make_checklist(const Loaded& loaded, const Estimate& estimate, std::int64_t now) {
  return Planner(loaded, estimate, now).run();
}

}  // namespace ddbcap
