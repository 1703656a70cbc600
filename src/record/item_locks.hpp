#pragma once

#include <array>
#include <mutex>
#include <set>
#include <vector>

#include "record/request.hpp"

namespace ddbcap::record {

// Takes calls on one item in turn, so that the recorder's reads before and after a write see that write
// alone.
class ItemLocks {
public:
  std::vector<std::unique_lock<std::mutex>> hold(const Request& request) {
    std::set<std::size_t> places;  // in order, so that two calls never wait for each other
    for (const Step& step : request.steps) {
      if (is_write(step.verb) || (step.verb == Verb::get && !step.shows_all()))
        places.insert(step.table->identity_of(step.key) % m_mutexes.size());
    }
    std::vector<std::unique_lock<std::mutex>> locks;
    locks.reserve(places.size());
    for (const std::size_t place : places) locks.emplace_back(m_mutexes[place]);
    return locks;
  }

private:
  std::array<std::mutex, 4093> m_mutexes;
};

}  // namespace ddbcap::record
