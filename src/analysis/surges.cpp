#include "analysis/review.hpp"
#include "analysis/schedule.hpp"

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
    const auto spans = surge.spans(m_timeline);
    for (const LaneRun& run : runs) {
      for (const auto& [first, end] : spans) {
        for (int t = first; t < end; ++t) {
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

}  // namespace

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

}  // namespace ddbcap
