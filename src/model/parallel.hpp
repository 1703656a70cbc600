#pragma once

#include <cstddef>
#include <functional>

namespace ddbcap {

// Runs job(0) to job(count - 1) on all cores. A call from inside a job runs on that job's thread.
// If jobs throw, the exception of the lowest index is rethrown, whatever the number of threads.
void for_each_index(std::size_t count, const std::function<void(std::size_t)>& job);

// Told of long work as it goes, from any thread: what is being done, how many are done, of how many.
using Progress = std::function<void(const char*, std::size_t, std::size_t)>;

// The same, telling `progress` (which may be empty) of each finished job.
void for_each_index(std::size_t count, const Progress& progress, const char* what,
                    const std::function<void(std::size_t)>& job);

}  // namespace ddbcap
