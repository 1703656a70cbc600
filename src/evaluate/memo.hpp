#pragma once

#include <memory>
#include <mutex>
#include <unordered_map>

namespace ddbcap {

// Results by their inputs, so that equal work is done once. Safe to use from any thread. A key has == and
// hash().
template <class Key, class Value>
class Memo {
public:
  // It also finds what `parent` has, and adds nothing to it.
  explicit Memo(const Memo* parent = nullptr) : m_parent(parent) {}

  template <class Make>
  std::shared_ptr<const Value> get(Key key, Make make) {
    const std::size_t hash = key.hash();
    for (const Memo* memo = this; memo != nullptr; memo = memo->m_parent) {
      const std::scoped_lock lock(memo->m_mutex);
      if (auto found = memo->find(hash, key)) return found;
    }
    auto value = std::make_shared<const Value>(make());
    const std::scoped_lock lock(m_mutex);
    // Another thread may have made the same meanwhile, and all must agree on one.
    if (auto found = find(hash, key)) return found;
    m_entries.emplace(hash, std::pair(std::move(key), value));
    return value;
  }

private:
  std::shared_ptr<const Value> find(std::size_t hash, const Key& key) const {
    for (auto [entry, end] = m_entries.equal_range(hash); entry != end; ++entry) {
      if (entry->second.first == key) return entry->second.second;
    }
    return nullptr;
  }

  const Memo* m_parent;
  mutable std::mutex m_mutex;
  std::unordered_multimap<std::size_t, std::pair<Key, std::shared_ptr<const Value>>> m_entries;
};

template <class T>
void mix_hash(std::size_t& hash, const T& value) {
  hash = hash * 1099511628211ULL + std::hash<T>()(value);
}

}  // namespace ddbcap
