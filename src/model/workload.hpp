#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "model/limits.hpp"
#include "model/pattern.hpp"
#include "model/table.hpp"
#include "model/timeline.hpp"
#include "model/unread.hpp"

namespace ddbcap {

constexpr const char* k_default_region = "us-east-1";
constexpr Share k_default_utilization{0.7};

// The start is an instant, and the rest are minutes.
struct Event {
  std::string name;
  double start = 0;
  double ramp = 0;
  double duration = 0;
  double multiplier = 1;
  double half_life = 0;
  std::optional<double> every;
  bool any_time = false;  // it may come at any time, and is only priced at its start

  bool operator==(const Event&) const = default;
};

struct Curve {
  struct Point {
    double minute;
    double level;
    bool operator==(const Point&) const = default;
  };

  std::string name;
  std::string timezone = "UTC";
  std::vector<Point> daily;  // minutes of the day
  bool daily_steps = false;  // each level holds until the next, in place of a straight line
  std::array<double, 7> weekly{1, 1, 1, 1, 1, 1, 1};  // from Monday
  std::vector<Point> points;                          // instants
  std::shared_ptr<const Measurement> file;
  std::vector<Event> events;
  Share noise;
  double growth = 1;  // factor per month

  // Whether both give the same traffic in each minute of a month.
  bool same_shape(const Curve& other) const;
};

struct PricingSettings {
  bool free_tier = false;
  Share discount;
  std::string book;  // a path; the built-in book when empty
  Location book_at;
  struct Override {
    Dollars price;
    Location at;
  };
  std::map<std::string, Override> overrides;
  bool bill_peak = false;
  Currency currency;
};

struct Planning {
  std::optional<Share> target_utilization;
  double surge_margin = 0.2;
  Share throttle_tolerance;
  Share throttle_risk{0.07};
  Duration ttl_lag = 2 * k_day;
  int scaling_delay = 2;  // minutes
  double burst = 5;       // minutes of unused capacity
  int split_time = 10;    // minutes
  Duration transaction_time{0.01};
  ReadWrite<double> table_quota{service::k_table_quota, service::k_table_quota};
  ReadWrite<double> account_quota{service::k_account_quota, service::k_account_quota};

  // The one test of whether some units that throttle are too many.
  double tolerated(double demanded) const { return throttle_tolerance * demanded; }
  bool throttles_too_much(double throttled, double demanded) const { return throttled > tolerated(demanded); }

  Share utilization() const { return target_utilization.value_or(k_default_utilization); }
  bool operator==(const Planning&) const = default;
};

struct Reservation {
  std::string region;
  int years = 1;
  Dimension dimension = Dimension::read;
  double units = 0;
  std::optional<std::int64_t> until;  // the day on which it expires

  double months() const { return 12.0 * years; }
  bool operator==(const Reservation&) const = default;
};

struct Commitments {
  std::vector<Reservation> reserved;
  Dollars savings_plan_per_hour;
  std::optional<std::int64_t> savings_plan_until;

  // Those that have not expired by the middle of the month.
  Commitments held_in(const Window& month) const;
  bool empty() const { return reserved.empty() && savings_plan_per_hour == Dollars{}; }
  bool operator==(const Commitments&) const = default;
};

// A workload that is known to be valid.
struct Workload {
  std::string name;
  std::string region;
  Location at;
  Timeline timeline;
  double traffic_scale = 1;
  double storage_scale = 1;
  PricingSettings pricing;
  Planning planning;
  Commitments commitments;
  Budget budget;
  std::vector<Curve> curves;
  std::vector<Table> tables;
  std::vector<Pattern> patterns;
  std::vector<Journey> journeys;
  std::set<std::string> assumptions;  // defaults taken while reading
  std::vector<Unread> unread;

  Commitments owned() const { return commitments.held_in(timeline.this_month()); }
  // The curve that measured load follows, and patterns that name none.
  const Curve* default_curve() const;
  bool has_guesses() const;

  // A caller is a pattern, by its place, or a journey, by its place after the patterns.
  int callers() const { return static_cast<int>(patterns.size() + journeys.size()); }
  const Journey* journey_of(int caller) const;  // nullptr for a pattern
  const Caller& caller(int place) const;
  Caller& caller(int place);
  // The pattern as the journey makes it.
  Pattern as_called(const Journey& journey, const Call& call) const;
  // Whether commitments or the free tier tie the tables' costs together.
  bool is_pooled() const { return !commitments.empty() || pricing.free_tier; }
};

}  // namespace ddbcap
