#pragma once

#include <cstdint>
#include <unordered_map>
#include <utility>

namespace ddbcap::record {

// A map that forgets what has long been unused, so that memory does not grow with the number of calls. It
// keeps at least the last `kept` entries, and at most twice as many.
template <class Value>
class Recent {
public:
  explicit Recent(std::size_t kept) : m_kept(kept) {}

  bool contains(std::uint64_t key) const { return m_newer.contains(key) || m_older.contains(key); }

  // The entry, which is made if there is none.
  Value& operator[](std::uint64_t key) {
    if (const auto found = m_newer.find(key); found != m_newer.end()) return found->second;
    auto old = m_older.extract(key);
    if (m_newer.size() >= m_kept) m_older = std::exchange(m_newer, {});
    return old.empty() ? m_newer[key] : m_newer.insert(std::move(old)).position->second;
  }

private:
  std::size_t m_kept;
  std::unordered_map<std::uint64_t, Value> m_newer;
  std::unordered_map<std::uint64_t, Value> m_older;
};

}  // namespace ddbcap::record
