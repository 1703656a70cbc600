#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "analysis/optimize.hpp"
#include "analysis/trial.hpp"
#include "input/diagnostics.hpp"
#include "model/text.hpp"

namespace ddbcap {
namespace {

std::vector<Setting> to_on_demand(const Loaded& loaded, int place) {
  const Table& table = loaded.workload.tables[place];
  if (table.home().mode == Mode::on_demand) return {};
  return {{keys_of(table, 0, {"capacity"}), "on-demand"}};
}

std::vector<Setting> in_class(std::vector<Setting> settings, const Loaded& loaded, int place,
                              TableClass table_class) {
  const Table& table = loaded.workload.tables[place];
  for (int replica = 0; replica < std::ssize(table.replicas); ++replica) {
    const bool follows_home =
        replica > 0 && loaded.document["tables"]
                           .children[place]["replicas"][table.replicas[replica].region]["class"]
                           .is_null();
    if (!follows_home && table.replicas[replica].table_class != table_class)
      settings.push_back({keys_in_replica(table, replica, 0, "class"), name_of(table_class)});
  }
  return settings;
}

// Each dimension was searched alone. Together they share the decreases, which may call for a little more.
// Returns the risk that is left.
Share hold_together(const ReadWrite<StressMonths>& months, Share each, const Workload& workload,
                    ReadWrite<Policy>& policies) {
  constexpr int k_most_rounds = 40;
  constexpr double k_raise = 1.03;
  const double may = each * ((months.read.random ? 1 : 0) + (months.write.random ? 1 : 0));
  Share found = joint_risk({&months.read, &months.write}, policies, workload);
  for (int round = 0; round < k_most_rounds && found > may + 1e-9; ++round) {
    for (Policy* policy : {&policies.read, &policies.write}) {
      policy->min = std::min(policy->max, std::ceil(policy->min * k_raise));
      policy->target = Share(std::max(service::k_min_target, std::round(*policy->target * 100 - 1) / 100));
      for (ScheduledAction& action : policy->schedule)
        action.min = std::min(policy->max, std::ceil(*action.min * k_raise));
    }
    found = joint_risk({&months.read, &months.write}, policies, workload);
  }
  return found;
}

double uncertain_lanes(const TableLoad& load) {
  double count = 0;
  for (const auto& replica : load.replicas) {
    for (const TargetLoad& target : replica)
      count += (is_uncertain(target.load.read) ? 1 : 0) + (is_uncertain(target.load.write) ? 1 : 0);
  }
  return count;
}

// A table's policies, each lane taking an even part of the risk that the table may run.
std::vector<Policies> policies_with_risk(const Study& study, int place, TableRisk& risk) {
  const Workload& workload = *study.workload;
  const Table& table = workload.tables[place];
  const TableLoad load = load_on_table(workload, study.demand, place);
  const Share each(workload.planning.throttle_risk / std::max(uncertain_lanes(load), 1.0));
  std::vector<Policies> replicas(table.replicas.size(), Policies(table.targets()));
  double clean = 1;
  for (int r = 0; r < std::ssize(replicas); ++r) {
    const Replica& site = table.replicas[r];
    for (int target = 0; target < table.targets(); ++target) {
      if (!table.has_capacity(target)) continue;
      ReadWrite<StressMonths> months;
      for (const Dimension d : k_dimensions) {
        const Load& lane = load.replicas[r][target].load[d];
        const std::string name =
            fmt::format("{} {}s{}", table.target_name(target), name_of(d), table.where(r));
        months[d] = stress_months(lane, workload, name);
        const RiskCurve curve = search_with_risk(lane, months[d], each, workload);
        replicas[r][target][d] = curve.chosen().policy;
        if (!months[d].random) continue;
        const Dollars price = study.prices.of_throughput(site, Mode::provisioned, d);
        TableRisk::Lane& shown = risk.lanes.emplace_back(TableRisk::Lane{name, curve.months});
        for (const RiskPoint& point : curve.points)
          shown.points.push_back({point, price * (point.capacity * workload.timeline.month_hours())});
      }
      clean *= hold_together(months, each, workload, replicas[r][target]).rest();
    }
  }
  risk.risk = Share(1 - clean);
  share_write_policies(replicas);
  return replicas;
}

std::vector<std::string> actions_outside_timeline(const ModeResult& mode) {
  std::vector<std::string> actions;
  for (const LaneResult& lane : mode.lanes) {
    if (!lane.policy) continue;
    for (const ScheduledAction& action : lane.policy->schedule) {
      const bool is_seasonal = !action.cron.empty() && !action.minutes.empty() && action.minutes.back() < 0 &&
                               action.until.empty();
      if (action.minutes.empty() || is_seasonal) actions.push_back(quote(action.cron + action.at));
    }
  }
  return actions;
}

}  // namespace

TableSettings choose_settings(const Trial& part, int place, const SavingOf& saving_of) {
  const Loaded& loaded = *part.loaded;
  const Table& table = loaded.workload.tables[place];
  const auto keep = [&](const Trial& trial, bool searched) {
    return Candidate{trial.settings,
                     trial.study->tables[place],
                     trial.loaded->workload.tables[place].home().table_class,
                     trial.study->list_cost(),
                     trial.settings.empty() ? Dollars{} : saving_of(trial),
                     searched};
  };
  TableSettings choice{.today = keep(part, false), .risk = {table.name}};
  choice.cheapest = choice.today;
  // With no traffic given, on-demand would only look free.
  if (part.study->tables[place].configured->demanded <= 0) return choice;

  std::vector<std::vector<Setting>> modes{{}, to_on_demand(loaded, place)};
  if (!table.has_index(IndexType::vector)) {
    modes.push_back(provision(loaded, place, policies_with_risk(*part.study, place, choice.risk)));
  }
  const auto rank = [](const Trial& trial) {
    return std::pair(std::round(throttled_units(*trial.study)),
                     trial.study->list_cost() - (trial.settings.empty() ? k_half_cent : Dollars{}));
  };
  auto best = rank(part);
  for (std::size_t m = 0; m < modes.size(); ++m) {
    for (const TableClass table_class : {TableClass::standard, TableClass::standard_ia}) {
      std::vector<Setting> settings = in_class(modes[m], loaded, place, table_class);
      if (settings.empty() || (m == 1 && modes[m].empty())) continue;
      const std::optional<Trial> trial = try_settings(part, std::move(settings));
      if (!trial || !adds_no_risk(*part.study, *trial->study)) continue;
      if (m == 2 && table_class == TableClass::standard) choice.reservable = keep(*trial, true);
      if (rank(*trial) >= best) continue;
      best = rank(*trial);
      choice.cheapest = keep(*trial, m == 2);
    }
  }
  return choice;
}

Advice describe_settings(const Table& table, const TableSettings& settings, const Candidate& chosen,
                         const Planning& planning) {
  const ModeResult& result = *chosen.result.configured;
  const bool new_mode = settings.today.result.configured->mode != result.mode;
  const bool new_class = settings.today.table_class != chosen.table_class;
  Advice advice{new_mode ? "mode" : "auto-scaling",
                table.name,
                "",
                "",
                table.at,
                chosen.settings,
                Advice::Kind::setting,
                chosen.saving};
  if (new_class && !new_mode) advice.id = "table-class";
  if (!as_safe(*settings.today.result.configured, result, planning)) {
    const bool was_cold = std::ranges::any_of(settings.today.result.findings, [](const Finding& one) {
      return one.id == "needs-prewarm" && one.severity == Severity::error;
    });
    advice.id = was_cold ? "needs-prewarm" : "throttling";
  }
  advice.text = fmt::format("Run {} {}, in the {} class.", table.name, name_of(result.mode),
                            name_of(chosen.table_class));
  for (const LaneResult& lane : result.lanes) {
    if (!lane.policy || lane.replica > 0 || lane.demanded == 0) continue;
    advice.text +=
        fmt::format(" {} {}s: {}.", lane.usage.target, name_of(lane.dimension), describe(*lane.policy));
  }

  std::vector<std::string> catches;
  if (result.mode == Mode::on_demand && new_mode)
    catches.emplace_back("Nothing caps the bill unless you set a maximum.");
  if (result.throttled_share() > planning.throttle_tolerance) {
    catches.push_back(fmt::format(
        "It still throttles {} of its units, at a limit that capacity does not move: see `ddbcap review`.",
        show_percent(result.throttled_share())));
  } else if (chosen.searched && settings.risk.risk == 0) {
    catches.emplace_back(
        "It holds for the month as written; other surges, or ones that meet in another month, may throttle.");
  } else if (chosen.searched) {
    catches.push_back(
        fmt::format("It throttles in about {} of months like these.", show_percent(settings.risk.risk)));
  }
  if (const std::vector<std::string> later = actions_outside_timeline(*settings.today.result.configured);
      chosen.searched && !later.empty()) {
    catches.push_back(fmt::format(
        "It replaces your schedule. Carry over {}, which the timeline does not reach.", show_list(later)));
  }
  if (chosen.searched && table.is_global())
    catches.emplace_back("Each region has capacity for its own reads, and none for a failover.");
  if (new_class)
    catches.emplace_back("The class may change twice in 30 days, and Standard-IA cannot be reserved.");
  advice.caveat = fmt::to_string(fmt::join(catches, " "));
  return advice;
}

}  // namespace ddbcap
