#include "model/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

namespace ddbcap {
namespace {

thread_local bool inside_job = false;

}  // namespace

void for_each_index(std::size_t count, const std::function<void(std::size_t)>& job) {
  static const std::size_t cores = std::thread::hardware_concurrency();
  const std::size_t threads = inside_job ? 1 : std::min(count, cores);
  if (threads <= 1) {
    for (std::size_t i = 0; i < count; ++i) job(i);
    return;
  }
  std::atomic<std::size_t> next{0};
  std::mutex mutex;
  std::exception_ptr failure;
  std::size_t failed_at = count;
  const auto work = [&] {
    inside_job = true;
    for (std::size_t i = next++; i < count; i = next++) {
      try {
        job(i);
      } catch (...) {
        const std::scoped_lock lock(mutex);
        if (i < failed_at) failure = std::current_exception();
        failed_at = std::min(failed_at, i);
        next = count;
      }
    }
    inside_job = false;
  };
  std::vector<std::thread> workers;
  try {
    while (workers.size() + 1 < threads) workers.emplace_back(work);
  } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch)
    // A container may refuse more threads. Those that started do the work.
  }
  work();
  for (std::thread& worker : workers) worker.join();
  if (failure) std::rethrow_exception(failure);
}

void for_each_index(std::size_t count, const Progress& progress, const char* what,
                    const std::function<void(std::size_t)>& job) {
  std::atomic<std::size_t> done{0};
  for_each_index(count, [&](std::size_t i) {
    job(i);
    if (progress) progress(what, ++done, count);
  });
}

}  // namespace ddbcap
