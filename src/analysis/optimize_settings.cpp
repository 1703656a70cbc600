#include <fmt/format.h>

#include <algorithm>

#include "ddbcap/analysis/optimize.hpp"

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
        const std::string name = fmt::format("{} {}s{}", table.target_name(target), name_of(d),
                                             table.is_global() ? " in " + site.region : "");
        months[d] = stress_months(lane, workload, name);
        const RiskCurve curve = search_with_risk(lane, months[d], each, workload);
        replicas[r][target][d] = curve.chosen().policy;
        if (!months[d].random) continue;
        const Dollars price = study.prices.of(site.region, site.table_class,
                                              throughput_charge(Mode::provisioned, d, false), site.at);
        TableRisk::Lane& shown = risk.lanes.emplace_back(TableRisk::Lane{name, curve.months});
        for (const RiskPoint& point : curve.points)
          shown.points.push_back({point, price * (point.capacity * (workload.timeline.month() / k_hour))});
      }
      clean *= hold_together(months, each, workload, replicas[r][target]).rest();
    }
  }
  risk.risk = Share(1 - clean);
  share_write_policies(replicas);
  return replicas;
}

double throttled_units(const Study& study) {
  double units = 0;
  for (const TableResult& table : study.tables) {
    units += table.configured->throttled_share() > study.workload->planning.throttle_tolerance
                 ? table.configured->throttled
                 : 0;
  }
  return units;
}

}  // namespace

Dollars Trial::list_cost() const {
  Dollars cost;
  for (const TableResult& table : study->tables) cost += table.list_cost();
  return cost;
}

std::optional<Trial> try_settings(const Loaded& part, const PriceBook& book,
                                  std::vector<Setting> settings) try {
  auto loaded = std::make_shared<const Loaded>(vary(part, settings));
  auto study = std::make_shared<const Study>(study_workload(loaded->workload, book, Scope::configured));
  return Trial{std::move(settings), std::move(loaded), std::move(study)};
} catch (const InputError&) {
  return std::nullopt;
}

bool adds_no_risk(const Study& before, const Study& after) {
  if (throttled_units(after) > throttled_units(before) * (1 + 1e-6)) return false;
  const std::vector<Finding> known = before.findings();
  return std::ranges::all_of(after.findings(), [&](const Finding& finding) {
    return (finding.severity != Severity::error && !finding.key) ||
           std::ranges::any_of(known, [&](const Finding& old) {
             return std::tie(old.id, old.target, old.subject) ==
                        std::tie(finding.id, finding.target, finding.subject) &&
                    old.severity >= finding.severity && old.magnitude * (1 + 1e-6) >= finding.magnitude;
           });
  });
}

TableSettings choose_settings(const Trial& part, int place, const PriceBook& book) {
  const Loaded& loaded = *part.loaded;
  const Table& table = loaded.workload.tables[place];
  TableSettings choice{.risk = {table.name}};
  // With no traffic given, on-demand would only look free.
  if (part.study->tables[place].configured->demanded <= 0) return choice;

  std::vector<std::vector<Setting>> modes{{}, to_on_demand(loaded, place)};
  if (!table.has_index(IndexType::vector)) {
    modes.push_back(provision(loaded, place, policies_with_risk(*part.study, place, choice.risk)));
  }
  const auto rank = [](const Trial& trial) {
    return std::pair(std::round(throttled_units(*trial.study)),
                     trial.list_cost() + Dollars{trial.settings.empty() ? -0.005 : 0});
  };
  for (std::size_t m = 0; m < modes.size(); ++m) {
    for (const TableClass table_class : {TableClass::standard, TableClass::standard_ia}) {
      std::vector<Setting> settings = in_class(modes[m], loaded, place, table_class);
      if (settings.empty() || (m == 1 && modes[m].empty())) continue;
      std::optional<Trial> trial = try_settings(loaded, book, std::move(settings));
      if (!trial || !adds_no_risk(*part.study, *trial->study)) continue;
      if (m == 2 && table_class == TableClass::standard) choice.reservable = trial;
      if (rank(*trial) >= rank(choice.cheapest ? *choice.cheapest : part)) continue;
      choice.cheapest = std::move(trial);
      choice.risk.in_plan = m == 2;
    }
  }
  return choice;
}

}  // namespace ddbcap
