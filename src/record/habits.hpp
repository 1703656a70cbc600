#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <unordered_set>
#include <vector>

#include "record/shape.hpp"
#include "record/touch.hpp"

// What shows only over several calls. Values are compared by their hashes, which stay in memory.
namespace ddbcap::record {

// What one run has read so far.
class RunMemory {
public:
  struct Noticed {
    int repeated_reads = 0;
    const Shape* after_query = nullptr;  // the call is one of a get for each of that Query's results
  };

  // `shape` must outlive this.
  Noticed see(const Shape& shape, const std::vector<Touch>& touches);
  // Gives how many of that shape the run has now made.
  double count_call(const Shape& shape) { return ++m_calls[&shape]; }

private:
  void remember_results(const Shape& shape, const Touch& page);
  bool is_for_each_result(const Shape& shape, const Touch& get);

  std::map<const Shape*, double> m_calls;
  std::unordered_set<std::uint64_t> m_read;
  const Shape* m_query = nullptr;
  std::size_t m_results = 0;
  std::unordered_set<std::uint64_t> m_result_ids;
  std::map<const Shape*, std::size_t> m_gets;  // of those results
};

// Whether the values seen so far differ.
class Variety {
public:
  void see(std::uint64_t value) {
    m_varies |= m_first.value_or(value) != value;
    m_first = m_first.value_or(value);
  }
  bool varies() const { return m_varies; }

private:
  std::optional<std::uint64_t> m_first;
  bool m_varies = false;
};

// Finds the partition keys to which a pattern always gives one value.
class ConstantKeys {
public:
  using Target = std::pair<std::string, std::string>;  // a table, and an index or ""

  void see(const Shape& shape, std::uint64_t run, const std::vector<Touch>& touches);
  std::vector<Target> of(const Shape& shape) const;

private:
  struct Keys {
    Variety partitions;
    Variety items;
    Variety runs;
    double calls = 0;
    bool is_written = false;
  };

  std::map<const Shape*, std::map<Target, Keys>> m_by_shape;
  std::map<Target, Keys> m_by_target;
};

}  // namespace ddbcap::record
