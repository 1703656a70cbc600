#include "evaluate/simulation.hpp"

#include <algorithm>

#include "model/parallel.hpp"

namespace ddbcap {
namespace {

Throttling throttling_in(const Series& shortage, const Window& window) {
  const auto throttles = [](float units) { return units > 0; };
  const auto minutes = static_cast<double>(std::ranges::count_if(shortage, throttles));
  return {sum_of(shortage, window.minutes) * 60, shortage.size() == 1 ? minutes * window.minutes : minutes,
          window.start + (std::ranges::find_if(shortage, throttles) - shortage.begin())};
}

// The figures of one step of a scene. The throttling at each limit is followed by the lane's own, and by all.
struct StepFigures {
  static constexpr std::size_t k_own = k_limits.size();
  static constexpr std::size_t k_all = k_own + 1;

  std::array<Throttling, k_all + 1> throttling;
  double demanded = 0;
  Series billed;  // in each hour: capacity, or on-demand units
};

// Adds up one lane's scenes.
class LaneTally {
public:
  LaneTally(const Workload& workload, const LaneMinutes& lane, int replica, const Policy* policy)
      : m_workload(workload),
        m_month(workload.timeline.this_month()),
        m_policy(policy),
        m_run{replica, lane.target, lane.dimension} {}

  void add_step(const Scene& scene, std::size_t step, const LaneMinutes& lane) {
    StepFigures now = figures_of(lane, scene.counted());
    const Counted counted = scene.steps[step].counted;
    if (step == 0) m_added = {};
    if (scene.kind == Scene::Kind::cycle) {
      take_cycle(scene, lane, now);
    } else if (counted != Counted::nowhere) {
      add_cost(scene, counted, now.billed);
    }
    if (counted != Counted::nowhere) add_throttling(now, step == 0 ? StepFigures{} : m_before);
    if (step + 1 == scene.steps.size()) finish_scene(scene, lane, now);
    m_before = std::move(now);
  }

  LaneRun finish() {
    for (std::size_t i = 0; i < m_total.throttling.size(); ++i) {
      Throttling& total = m_total.throttling[i];
      total.units = std::max(total.units, m_least.throttling[i].units);
      total.minutes = std::max(total.minutes, m_least.throttling[i].minutes);
    }
    std::copy_n(m_total.throttling.begin(), k_limits.size(), m_run.by_limit.values.begin());
    m_run.own_throttled = m_total.throttling[StepFigures::k_own].units;
    m_run.throttling = m_total.throttling[StepFigures::k_all];
    m_run.demanded = std::max(m_total.demanded, m_least.demanded);
    m_run.hours = std::make_shared<const std::vector<SceneHours>>(std::move(m_hours));
    m_run.use = std::make_shared<const HourlyUse>(std::move(m_use));
    return m_run;
  }

private:
  StepFigures figures_of(const LaneMinutes& lane, const Window& window) const {
    StepFigures figures{.demanded = sum_of(lane.demand, window.minutes) * 60};
    for (std::size_t i = 0; i < k_limits.size(); ++i)
      figures.throttling[i] = throttling_in(lane.shortages.values[i], window);
    figures.throttling[StepFigures::k_own] = throttling_in(lane.own_shortage, window);
    figures.throttling[StepFigures::k_all] = throttling_in(lane.shortage, window);
    if (lane.capacity) {
      figures.billed = lane.capacity->hourly(m_workload.pricing.bill_peak);
    } else {
      add_scaled(figures.billed, hourly_means(lane.demand, window), k_hour.count());
    }
    return figures;
  }

  void take_cycle(const Scene& scene, const LaneMinutes& lane, const StepFigures& now) {
    m_use = {scene.counted().start / 60, now.billed};
    m_run.held_up_hours = lane.held_up * m_workload.timeline.month_hours();
    if (lane.capacity)
      m_run.capacity_hours.usual =
          lane.capacity->billed_mean(m_workload.pricing.bill_peak) * m_workload.timeline.month_hours();
  }

  // A fall is taken as a share of the usual hour, so that these days' weekdays cannot make it too deep.
  double scale_of_change(const Window& window, const Series& billed) const {
    const double before = mean_of(m_before.billed, window.hours());
    const bool falls = mean_of(billed, window.hours()) < before;
    return falls ? mean_of(m_use.cycle, static_cast<int>(m_use.cycle.size())) / before : 1;
  }

  void add_cost(const Scene& scene, Counted counted, const Series& billed) {
    if (billed == m_before.billed) return;
    const Window window = scene.counted();
    const double scale =
        counted == Counted::in_month ? std::min(scale_of_change(window, billed), k_most_scale) : 1;
    Monthly& hours = m_run.capacity_hours;
    double added = 0;
    for (int h = 0; h < window.hours(); ++h) {
      added = (static_cast<double>(value_at(billed, h)) - value_at(m_before.billed, h)) * scale;
      const std::int64_t instant = window.start + std::int64_t{h} * 60;
      const double times = scene.per_month * window.minutes_in_hour(h) / 60;
      const auto bill = [&](double& part, Span span) {
        part += added * times;
        if (added != 0)
          m_use.extras.push_back({instant / 60, static_cast<float>(added), static_cast<float>(times), span});
      };
      if (counted == Counted::usual) {
        bill(hours.usual, Span::usual);
      } else if (counted == Counted::rare) {
        bill(hours.rare, Span::with_rare);
      } else if (counted == Counted::one_time) {
        hours.one_time += added * times;
      } else if (instant < m_month.end()) {
        bill(hours.dated, Span::month);
      } else if (counted == Counted::single_events) {
        hours.later += added * times;
      }
    }
    // Capacity that cannot come down is paid for until the next time.
    if (counted == Counted::rare && m_policy != nullptr && m_policy->disable_scale_in)
      hours.rare += added * scene.minutes_to_next / 60 * scene.per_month;
  }

  void add_throttling(const StepFigures& now, const StepFigures& before) {
    m_added.demanded += now.demanded - before.demanded;
    for (std::size_t i = 0; i < now.throttling.size(); ++i) {
      m_added.throttling[i].units += now.throttling[i].units - before.throttling[i].units;
      m_added.throttling[i].minutes += now.throttling[i].minutes - before.throttling[i].minutes;
    }
  }

  // A scene adds what it throttles beyond its first step. Whatever that comes to, none of it may go unseen.
  void finish_scene(const Scene& scene, const LaneMinutes& lane, const StepFigures& whole) {
    const Window window = scene.counted();
    const double share_of_scene = std::min(1.0, m_workload.timeline.month_minutes / window.minutes);
    m_total.demanded += std::max(0.0, m_added.demanded) * scene.throttle_weight;
    m_least.demanded = std::max(m_least.demanded, whole.demanded * share_of_scene);
    for (std::size_t i = 0; i < whole.throttling.size(); ++i) {
      const Throttling& own = whole.throttling[i];
      if (own.units <= 0) continue;
      Throttling& total = m_total.throttling[i];
      Throttling& least = m_least.throttling[i];
      // The cycle stands for every week, so its time is given in the first.
      const std::int64_t first = scene.kind == Scene::Kind::cycle
                                     ? m_month.start + wrapped(own.first - m_month.start, window.minutes)
                                     : own.first;
      total.first = least.units > 0 ? std::min(total.first, first) : first;
      total.units += std::max(0.0, m_added.throttling[i].units) * scene.throttle_weight;
      total.minutes += std::max(0.0, m_added.throttling[i].minutes) * scene.throttle_weight;
      least = {std::max(least.units, own.units * share_of_scene),
               std::max(least.minutes, own.minutes * share_of_scene)};
    }
    m_hours.push_back({scene.kind, window, hourly_peaks(lane.demand, window),
                       lane.capacity ? lane.capacity->hourly(true) : Series{},
                       hourly_peaks(lane.shortage, window)});
    m_run.capacity_peak = std::max(m_run.capacity_peak, peak_of(m_hours.back().capacity));
  }

  static constexpr double k_most_scale = 7;  // a week against its emptiest day

  const Workload& m_workload;
  Window m_month;
  const Policy* m_policy;
  LaneRun m_run;
  HourlyUse m_use;
  std::vector<SceneHours> m_hours;
  StepFigures m_before;
  StepFigures m_added;  // by this scene so far
  StepFigures m_total;
  StepFigures m_least;  // that any one scene shows
};

}  // namespace

std::vector<LaneRun> simulate_table(const Workload& workload, const Table& table, const TableLoad& load,
                                    const TableSetup& setup, double served) {
  const Calendar calendar = calendar_for(table, load, setup, workload.timeline);
  std::vector<std::vector<LaneRun>> replicas(load.size());
  for_each_index(load.size(), [&](std::size_t place) {
    const auto replica = static_cast<int>(place);
    const ReplicaModel model(workload, table, replica, load, setup, calendar, served);
    std::vector<LaneTally> tallies;
    for (const Scene& scene : calendar.scenes()) {
      for (std::size_t step = 0; step < scene.steps.size(); ++step) {
        const std::vector<LaneMinutes> lanes = model.run(scene, scene.steps[step].selection);
        for (std::size_t i = 0; i < lanes.size(); ++i) {
          if (i == tallies.size())
            tallies.emplace_back(workload, lanes[i], replica,
                                 model.policy_of(lanes[i].target, lanes[i].dimension));
          tallies[i].add_step(scene, step, lanes[i]);
        }
      }
    }
    for (LaneTally& tally : tallies) {
      LaneRun& run = replicas[place].emplace_back(tally.finish());
      run.granted = model.warm(run.target, run.dimension, true);
      run.warm = model.warm(run.target, run.dimension,
                            table.target_is_new(run.target) && workload.timeline.month_index == 0);
    }
  });
  std::vector<LaneRun> runs;
  for (const std::vector<LaneRun>& lanes : replicas) runs.insert(runs.end(), lanes.begin(), lanes.end());
  return runs;
}

}  // namespace ddbcap
