#include "ddbcap/analysis/review.hpp"

#include <algorithm>
#include <cmath>

#include "ddbcap/analysis/schedule.hpp"

namespace ddbcap {
namespace {

// Adds up, over all tables, what throttles during each surge.
class SurgeTally {
public:
  explicit SurgeTally(const Timeline& timeline) : m_timeline(timeline) {}

  void add(const Surge& surge, SurgeOutcome::InMode SurgeOutcome::*mode, std::size_t column,
           const std::vector<LaneRun>& runs) {
    Entry& entry = m_entries[{surge.start, surge.name}];
    SurgeOutcome::InMode& outcome = entry.outcome.*mode;
    for (const LaneRun& run : runs) {
      for (const double start : occurrences(surge.start, surge.every, m_timeline)) {
        const auto end = static_cast<int>(
            std::min<double>(std::ceil(start + surge.end - surge.start), m_timeline.minutes));
        for (auto t = static_cast<int>(start); t < end; ++t) {
          outcome.demanded += value_at(*run.demand, t);
          if (value_at(run.shortage, t) > 0)
            add_minute(run, t, outcome, entry.worst[column], entry.minutes[column]);
        }
      }
    }
  }

  std::vector<SurgeOutcome> finish() {
    std::vector<SurgeOutcome> outcomes;
    for (auto& [key, entry] : m_entries) {
      std::tie(entry.outcome.start, entry.outcome.name) = key;
      outcomes.push_back(std::move(entry.outcome));
    }
    return outcomes;
  }

private:
  struct Entry {
    SurgeOutcome outcome;
    std::array<std::vector<bool>, 3> minutes;
    std::array<float, 3> worst{};
  };

  void add_minute(const LaneRun& run, int t, SurgeOutcome::InMode& outcome, float& worst,
                  std::vector<bool>& counted) const {
    outcome.throttled += value_at(run.shortage, t);
    counted.resize(m_timeline.minutes);
    outcome.minutes += counted[t] ? 0 : 1;
    counted[t] = true;
    for (const Limit limit : k_limits) {
      if (limit == Limit::index || value_at(run.by(limit), t) <= worst) continue;
      worst = value_at(run.by(limit), t);
      outcome.reason = throttling_reason(limit, run.target > 0, run.dimension);
    }
  }

  const Timeline& m_timeline;
  std::map<std::pair<double, std::string>, Entry> m_entries;
};

std::vector<SurgeOutcome> surge_outcomes(const Study& study) {
  const Workload& workload = *study.workload;
  SurgeTally tally(workload.timeline);
  for (int t = 0; t < std::ssize(workload.tables); ++t) {
    Load all;
    for (const int p : study.demand.patterns_of[t]) all.add(*study.demand.patterns[p].shape, 1);
    const std::vector<Surge> surges = surges_of(all);
    if (surges.empty()) continue;
    const Table& table = workload.tables[t];
    const TableResult& result = study.tables[t];
    const TableLoad load = load_on_table(workload, study.demand, t);
    const std::array modes{std::pair(result.configured.get(), &SurgeOutcome::configured),
                           std::pair(result.on_demand.get(), &SurgeOutcome::on_demand),
                           std::pair(result.provisioned.get(), &SurgeOutcome::provisioned)};
    for (int r = 0; r < std::ssize(table.replicas); ++r) {
      ReplicaModel model(workload, table, r, load.replicas[r], {});
      for (std::size_t m = 0; m < modes.size(); ++m) {
        const std::vector<LaneRun> runs =
            model.run(modes[m].first->mode, modes[m].first->policies(r, table.targets()));
        for (const Surge& surge : surges) tally.add(surge, modes[m].second, m, runs);
      }
    }
  }
  return tally.finish();
}

std::vector<PartitionCount> count_partitions(const Study& study) {
  std::vector<PartitionCount> counts;
  for (std::size_t t = 0; t < study.tables.size(); ++t) {
    const Table& table = study.workload->tables[t];
    const ModeResult& configured = *study.tables[t].configured;
    for (std::size_t i = 0; i < configured.lanes.size() && configured.lanes[i].replica == 0; i += 2) {
      const ReadWrite<const LaneResult*> lanes{&configured.lanes[i], &configured.lanes[i + 1]};
      const int target = lanes.read->target;
      const Contents& contents = study.demand.contents[t];
      const Bytes size = target == 0 ? contents.backed_up(table) : contents.targets[target].size;
      ReadWrite<double> throughput = throughput_granted(table, 0, target, configured.mode);
      for (const Dimension d : k_dimensions)
        throughput[d] =
            std::max({throughput[d], lanes[d]->capacity_peak, lanes[d]->policy ? 0 : lanes[d]->peak});
      counts.push_back({table.target_name(target),
                        partitions_for(size, throughput),
                        {lanes.read->peak, lanes.write->peak},
                        size});
    }
  }
  std::ranges::stable_sort(counts, std::greater(), &PartitionCount::partitions);
  return counts;
}

}  // namespace

bool is_go(const Study& study, const Waivers& findings) {
  if (std::ranges::all_of(study.tables,
                          [](const TableResult& table) { return table.contributions.empty(); }) &&
      study.workload->patterns.empty())
    return false;
  if (std::ranges::find(findings.standing, Severity::error, &Finding::severity) != findings.standing.end())
    return false;
  // A key that DynamoDB can split is only a warning, but a launch still throttles while it waits for the
  // splits.
  std::set<std::string_view> hot;
  for (const Finding& finding : findings.standing) {
    if (finding.key) hot.insert(finding.target);
  }
  return std::ranges::none_of(study.tables, [&](const TableResult& table) {
    return std::ranges::any_of(table.configured->lanes, [&](const LaneResult& lane) {
      return lane.by(Limit::key).units > study.workload->planning.throttle_tolerance * lane.demanded &&
             hot.contains(lane.usage.target);
    });
  });
}

Review review_workload(const Loaded& loaded, const PriceBook& book, std::int64_t now,
                       const Progress& progress) {
  Review review{estimate(loaded.workload, book, progress)};
  const Study& study = review.estimate.study;
  std::ranges::move(find_bad_days(study), std::back_inserter(review.estimate.findings));
  sort_findings(review.estimate.findings);
  review.findings = apply_waivers(loaded.workload, review.estimate.findings, now);
  review.go = is_go(study, review.findings);
  review.headroom = find_headroom(study, false);
  if (review.headroom && review.headroom->multiple >= 1) review.sudden_headroom = find_headroom(study, true);
  if (review.sudden_headroom && review.sudden_headroom->multiple > review.headroom->multiple * 0.99)
    review.sudden_headroom.reset();
  review.surges = surge_outcomes(study);
  review.partitions = count_partitions(study);
  review.checklist = make_checklist(loaded, review.estimate, now);
  review.uncertainty = weigh_guesses(review.estimate);
  return review;
}

}  // namespace ddbcap
