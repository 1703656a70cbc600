#pragma once

#include <string>
#include <vector>

#include "support/program.hpp"

namespace ddbcap::test {

// What a random workload may hold.
struct Traits {
  bool rhythms = true;   // daily and weekly curves, noise, and events and jobs that repeat
  bool episodes = true;  // single events, one-time jobs and `points`
  bool new_tables = true;
  bool hot_keys = true;
  bool commitments = true;
  bool other_names = false;  // the same workload, with every name different and in the opposite order
};

// A valid workload that starts on Monday 2027-01-04, the same for one seed on every platform. What repeats
// has a date, and what happens once has a `day`.
Json random_workload(int seed, const Traits& traits = {});

// So many seeds, up to 16, or all that DDBCAP_SEEDS gives as FIRST-LAST.
std::vector<int> seeds(std::size_t count);

// Such as 2027-01-15T03:00:00. Day 1 is the first of January 2027.
std::string date_in_2027(int day, int hour);

// The path of a new file that holds it.
std::string saved(const Json& workload);

// Two totals are the same if they agree to the cent.
inline Approx dollars(const Json& amount) {
  return Approx(amount.get<double>()).epsilon(1e-6).margin(0.005);
}

}  // namespace ddbcap::test
