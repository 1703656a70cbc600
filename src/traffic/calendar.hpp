#pragma once

#include <set>
#include <string>
#include <vector>

#include "traffic/load.hpp"

// What is simulated of a table, and when. docs/model.md describes it for users.
namespace ddbcap {

// Where the cost of one step of a scene goes.
enum class Counted { usual, rare, in_month, single_events, one_time, nowhere };

// Real minutes of the calendar, simulated once for each step. The first step is what the table serves anyway,
// each further one adds to it and costs what it adds, and the last must not throttle.
struct Scene {
  enum class Kind {
    cycle,        // whole weeks, or what was measured: the base of the usual month
    off_cycle,    // what is usual, but repeats with another period
    rare,         // one time of what repeats less often than monthly
    dated,        // what happens once
    coincidence,  // the worst meeting of what repeats, or of what may come at any time
  };
  struct Step {
    Selection selection;
    Counted counted;
  };

  Kind kind = Kind::cycle;
  Window window;
  int lead = 0;  // the first minutes, which only let capacity settle
  std::vector<Step> steps;
  double per_month = 1;        // how many such scenes a month pays for
  double throttle_weight = 1;  // how many count in the month that has them
  double minutes_to_next = 0;  // from the end of a rare one
  bool opens = false;          // what is new begins when the lead ends

  Window counted() const { return {window.start + lead, window.minutes - lead}; }
  const Selection& whole() const { return steps.back().selection; }
  bool is_usual() const { return kind == Kind::cycle || kind == Kind::off_cycle; }
};

// What a table's settings bring to its calendar.
struct SettingTimes {
  int rhythm = 0;  // a day or a week, where scheduled actions repeat so
  bool monthly = false;
  bool months_differ = false;  // in how often the monthly actions fire
  std::vector<std::int64_t> dated;
  std::set<std::string> zones;
  bool opens = false;  // something is new, or has a first capacity
};

// The highest minute of a load.
struct Peak {
  double ever = 0;
  double usual = 0;  // in the usual month, which is all that a table has served before
};

class Clocks;

class Calendar {
public:
  // For these loads of one table. It refers to their shapes.
  Calendar(const std::vector<const Load*>& loads, const SettingTimes& settings, const Timeline& timeline);

  // The cycle first.
  const std::vector<Scene>& scenes() const { return m_scenes; }
  const Scene& cycle() const { return m_scenes.front(); }
  // By their first start.
  const std::vector<const Surge*>& surges() const { return m_surges; }
  const Timeline& timeline() const { return m_timeline; }
  // Dated settings up to this instant are usual. It is the month's start, unless an episode is then under
  // way.
  std::int64_t usual_since() const { return m_usual_since; }

  // Not safe to call from several threads, since it remembers what it has found.
  Peak peak(const Load& load) const;

private:
  void choose_cycle(const std::vector<const Shape*>& shapes, const SettingTimes& settings);
  void add_off_cycle(double every, const std::vector<const Surge*>& surges);
  void add_monthly(const std::vector<const Surge*>& surges, bool months_differ);
  void add_rare(const std::vector<const Surge*>& surges);
  void add_dated(const std::vector<const Shape*>& shapes, const SettingTimes& settings);
  void add_dated_scene(const Window& counted, bool changes, bool opens);
  void add_coincidences(const std::vector<const Load*>& loads, const std::vector<const Surge*>& off_cycle,
                        const Clocks& clocks, bool has_points);
  void add_clock_changes(const std::vector<const Shape*>& shapes, const Clocks& clocks);

  void add_first_runs();
  void add_any_time(const Surge& surge, const std::vector<const Load*>& loads, bool has_points,
                    bool weekly_schedule);
  std::vector<std::int64_t> sample_times(const Surge& surge) const;
  Selection selection(Depth depth, std::vector<const Surge*> also = {}) const;
  Scene& add_scene(Scene::Kind kind, const Window& counted, std::vector<Scene::Step> steps,
                   int lead = k_minutes_per_day);

  Timeline m_timeline;
  Window m_month;
  Window m_cycle;
  int m_rhythm = 0;  // after which all in the cycle repeats; zero where it is flat
  bool m_measured = false;
  std::int64_t m_usual_since = 0;
  std::optional<double> m_served_until;  // where something usual first runs after it
  std::vector<const Surge*> m_surges;
  std::vector<Scene> m_scenes;
  mutable std::vector<std::pair<Load, Peak>> m_peaks;
};

// The highest minute of one shape by itself.
double peak_of(const Shape& shape, const Timeline& timeline);

// A scheduled action this near to an episode is there for that episode.
constexpr int k_near_episode = 60;

}  // namespace ddbcap
