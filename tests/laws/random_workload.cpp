#include "laws/random_workload.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdlib>
#include <numeric>

#include "model/random.hpp"

namespace ddbcap::test {
namespace {

// Each draw is a statement of its own or stands in braces, since C++ leaves the order of arguments open.
class Generator {
public:
  Generator(int seed, const Traits& traits) : m_random("laws", seed), m_traits(traits) {}

  Json workload() {
    m_workload = {{"name", "random"}, {"planning", {{"start", "2027-01-04"}}}};
    m_curves = 1 + m_random.below(2);
    for (int c = 0; c < m_curves; ++c) m_workload["traffic"][name("curve", c)] = curve();
    const int tables = chance(0.3) ? 2 : 1;
    for (int t = 0; t < tables; ++t) add_table(t);
    if (m_traits.commitments && chance(0.25)) m_workload["commitments"] = commitments();
    if (m_traits.commitments && chance(0.1)) m_workload["pricing"]["free_tier"] = true;
    if (chance(0.1)) m_workload["planning"]["throttle_tolerance"] = "0.1%";
    return m_workload;
  }

private:
  // What the patterns of one table can use.
  struct Parts {
    std::string table;
    std::string item;
    std::vector<std::string> indexes;
    bool is_global = false;
    bool is_guessed = false;
  };

  bool chance(double share) { return m_random.uniform() < share; }
  // As likely in each power of ten.
  int about(double low, double high) {
    return static_cast<int>(std::lround(low * std::pow(high / low, m_random.uniform())));
  }
  template <class Value>
  Value one_of(std::initializer_list<Value> values) {
    return values.begin()[m_random.below(static_cast<int>(values.size()))];
  }

  std::string name(const char* kind, int number) const {
    return m_traits.other_names ? fmt::format("x{}-{}", 99 - number, kind)
                                : fmt::format("{}{}", kind, 10 + number);
  }

  std::string some_date() {
    const int day = 11 + m_random.below(20);
    return date_in_2027(day, m_random.below(24));
  }

  std::string some_day() {
    const int day = 1 + m_random.below(45);
    return fmt::format("day {} {:02}:00", day, m_random.below(24));
  }

  Json event(bool repeats) {
    Json event{{"start", repeats ? some_date() : some_day()},
               {"duration", one_of({"10m", "30m", "2h", "6h"})},
               {"multiplier", about(2, 12)}};
    if (repeats) event["every"] = one_of({"1d", "7d", "14d", "1mo", "3mo", "1y"});
    if (chance(0.4)) event["ramp"] = one_of({"5m", "1h"});
    if (chance(0.3)) event["half_life"] = one_of({"10m", "1h"});
    return event;
  }

  Json curve() {
    Json curve = Json::object();
    if (m_traits.rhythms) {
      if (chance(0.7))
        curve["daily"] = {{"04:00", about(1, 9) / 10.0},
                          {one_of({"09:00", "14:00", "20:00"}), about(10, 30) / 10.0}};
      if (chance(0.35)) curve["weekly"] = {{"sat", about(2, 20) / 10.0}, {"sun", about(2, 20) / 10.0}};
      if (chance(0.15)) curve["noise"] = one_of({"3%", "10%"});
      if (chance(0.3)) curve["events"].push_back(event(true));
    }
    if (m_traits.episodes && chance(0.35)) curve["events"].push_back(event(false));
    if (m_traits.episodes && !curve.contains("daily") && chance(0.4)) {
      const int day = 2 + m_random.below(60);
      curve["points"] = {{fmt::format("day {} 08:00", day), 1},
                         {fmt::format("day {} 12:00", day + one_of({0, 3, 40})), about(2, 60) / 10.0}};
    }
    if (chance(0.2)) curve["timezone"] = one_of({"Europe/Berlin", "America/New_York", "Asia/Kolkata"});
    if (chance(0.3)) curve["growth"] = one_of({"3%/month", "-2%/month", "-8%/month"});
    return curve;
  }

  Json policy() {
    if (chance(0.3)) return about(50, 10000);
    const int least = about(5, 500);
    return {{"min", least}, {"max", least * about(2, 70)}, {"target", one_of({"50%", "70%", "85%"})}};
  }

  Json capacity() {
    if (chance(0.45)) return chance(0.15) ? Json{{"max_write", about(200, 8000)}} : Json("on-demand");
    if (chance(0.25)) return "proposed";
    return {{"read", policy()}, {"write", policy()}};
  }

  Json item() {
    Json item{{"count", about(1e4, 1e9)}};
    if (chance(0.3)) {
      item["attributes"] = {{"pk", "20B"},     {"sk", "12B"},
                            {"group0", "10B"}, {"group1", "8B"},
                            {"status", "6B"},  {"description", fmt::format("{}B", about(100, 9000))}};
    } else if (chance(0.2)) {
      item["size"] = {{"p50", "600B"}, {"p99", "5KB"}};
    } else {
      item["size"] = one_of({"200B", "900B", "1100B", "3KB", "20KB"});
    }
    if (chance(0.15)) item["ttl"] = "30d";
    return item;
  }

  void add_services(Json& table) {
    if (chance(0.25)) table["pitr"] = true;
    if (chance(0.15)) table["backups"] = {{"every", "1d"}, {"keep", "14d"}};
    if (chance(0.15)) table["kinesis"] = true;
    if (chance(0.15)) table["stream"] = {{"pollers", 1}};
    if (chance(0.1)) table["contributor_insights"] = true;
    if (chance(0.1)) table["class"] = "standard-ia";
  }

  void add_table(int number) {
    Parts parts{name("table", number), name("item", number)};
    Json table{{"key", {{"partition", "pk"}, {"sort", "sk"}}},
               {"capacity", capacity()},
               {"items", {{parts.item, item()}}}};
    table["spread"]["pk"] = {{"distinct", "1M"}};
    if (m_traits.hot_keys && chance(0.25)) table["spread"]["pk"] = {{"hottest", one_of({"5%", "40%"})}};
    for (int i = 0, count = one_of({0, 0, 1, 2}); i < count; ++i) {
      const std::string key = fmt::format("group{}", i);
      parts.indexes.push_back(name("index", i));
      Json& index = table["indexes"][parts.indexes.back()];
      index = {{"key", {{"partition", key}, {"sort", "sk"}}}, {"projection", one_of({"all", "keys-only"})}};
      if (m_traits.new_tables && chance(0.1)) index["new"] = true;
      table["spread"][key] = {{"distinct", m_traits.hot_keys && chance(0.25) ? 3 : 100000}};
    }
    parts.is_global = chance(0.2);
    if (parts.is_global) table["replicas"] = Json::array({"eu-west-1"});
    table["new"] = m_traits.new_tables && chance(0.25);
    parts.is_guessed = chance(table["new"] ? 0.7 : 0.1);
    add_services(table);
    m_workload["tables"][parts.table] = table;
    add_pattern(parts, write(parts));
    add_pattern(parts, read(parts));
    if (chance(0.5)) add_pattern(parts, chance(0.5) ? write(parts) : read(parts));
    if (m_traits.rhythms && chance(0.35)) add_job(parts, true);
    if (m_traits.episodes && chance(0.15)) add_job(parts, false);
  }

  Json write(const Parts& parts) {
    switch (m_random.below(7)) {
      case 0:
      case 1:
        return {{"op", "UpdateItem"}, {"changes", Json::array({one_of({"status", "group0"})})}};
      case 2:
        return {{"op", "BatchWriteItem"}, {"items", {{parts.item, 3}}}};
      case 3:
        return {{"op", "TransactWriteItems"},
                {"actions", Json::array({{{"op", "PutItem"}, {"item", parts.item}}})}};
      case 4:
        return {{"op", "DeleteItem"}};
      default:
        return {{"op", "PutItem"}};
    }
  }

  Json read(const Parts& parts) {
    if (chance(0.5)) return {{"op", "GetItem"}, {"consistency", one_of({"eventual", "strong"})}};
    Json query{{"op", "Query"}, {"items", {{parts.item, about(2, 20)}}}};
    if (!parts.indexes.empty() && chance(0.7)) query["index"] = parts.indexes.front();
    if (chance(0.3)) query["returned"] = "20%";
    return query;
  }

  void add_pattern(const Parts& parts, Json pattern) {
    const int rate = about(3, 1500);
    const auto per_second = [](double requests) { return fmt::format("{}/s", requests); };
    pattern["rate"] = per_second(rate);
    if (parts.is_guessed)
      pattern["rate"] = {
          {"low", per_second(rate / 2.0)}, {"likely", per_second(rate)}, {"high", per_second(rate * 3)}};
    if (chance(0.85)) pattern["traffic"] = name("curve", m_random.below(m_curves));
    if (parts.is_global && chance(0.3)) pattern["region"] = "eu-west-1";
    add(parts, std::move(pattern));
  }

  void add_job(const Parts& parts, bool repeats) {
    const int minutes = one_of({5, 30, 120});
    Json run{{"start", repeats ? some_date() : some_day()},
             {"duration", fmt::format("{}m", minutes)},
             {"requests", about(50, 5000) * minutes * 60}};
    if (repeats) run["every"] = one_of({"6h", "1d", "1d", "7d", "10d", "1mo", "3mo"});
    Json job{{"op", one_of({"PutItem", "PutItem", "GetItem", "Scan"})}, {"run", run}};
    if (job["op"] == "Scan") {
      job["run"]["requests"] = 1;
      job["run"]["duration"] = "4h";
      if (chance(0.5)) job["returned"] = "5%";
    }
    add(parts, std::move(job));
  }

  void add(const Parts& parts, Json pattern) {
    pattern["table"] = parts.table;
    m_workload["patterns"][name("pattern", m_patterns++)] = std::move(pattern);
  }

  Json commitments() {
    if (chance(0.3)) return {{"savings_plan", {{"per_hour", about(5, 200) / 100.0}}}};
    Json reserved{{"term", one_of({"1y", "3y"})}, {one_of({"read", "write"}), 100 * about(1, 20)}};
    if (chance(0.3)) reserved["until"] = "2027-07-01";
    return {{"reserved", reserved}};
  }

  Random m_random;
  Traits m_traits;
  Json m_workload;
  int m_curves = 0;
  int m_patterns = 0;
};

}  // namespace

Json random_workload(int seed, const Traits& traits) {
  return Generator(seed, traits).workload();
}

std::vector<int> seeds(std::size_t count) {
  if (const char* given = std::getenv("DDBCAP_SEEDS")) {
    const std::string range = given;
    const int first = std::stoi(range);
    std::vector<int> all(std::max(1, std::stoi(range.substr(range.find('-') + 1)) - first + 1));
    std::ranges::iota(all, first);
    return all;
  }
  // Some workloads take a hundred times as long as others. These are quick ones.
  std::vector<int> quick{1, 3, 5, 7, 8, 9, 10, 13, 14, 15, 19, 25, 28, 29, 30, 35};
  quick.resize(std::min(count, quick.size()));
  return quick;
}

std::string date_in_2027(int day, int hour) {
  using namespace std::chrono;
  const year_month_day date{sys_days(2027y / January / 1) + days(day - 1)};
  return fmt::format("2027-{:02}-{:02}T{:02}:00:00", static_cast<unsigned>(date.month()),
                     static_cast<unsigned>(date.day()), hour);
}

std::string saved(const Json& workload) {
  return workload_file(workload.dump());
}

}  // namespace ddbcap::test
