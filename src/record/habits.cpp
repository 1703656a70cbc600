#include "record/habits.hpp"

#include <algorithm>
#include <set>

namespace ddbcap::record {
namespace {

constexpr std::size_t k_most_remembered = 2048;

}  // namespace

RunMemory::Noticed RunMemory::see(const Shape& shape, const std::vector<Touch>& touches) {
  Noticed noticed;
  for (const Touch& touch : touches) {
    if (touch.one.kind != recording::Case::Kind::own) continue;
    if (touch.one.verb == Verb::query) remember_results(shape, touch);
    if (is_write(touch.one.verb)) m_read.erase(touch.identity);
    if (touch.one.verb != Verb::get) continue;
    if (m_read.size() == k_most_remembered) m_read.clear();
    if (!m_read.insert(touch.identity).second) ++noticed.repeated_reads;
    if (shape.op == "GetItem" && is_for_each_result(shape, touch)) noticed.after_query = m_query;
  }
  return noticed;
}

void RunMemory::remember_results(const Shape& shape, const Touch& page) {
  m_query = &shape;
  m_results = page.items.size();
  m_result_ids.clear();
  m_gets.clear();
  for (const Item& item : page.items) {
    for (const Item::Attribute& attribute : item.attributes) {
      if (m_result_ids.size() < k_most_remembered) m_result_ids.insert(attribute.id);
    }
  }
}

// Each value counts once, so that what all results share, as their partition key, is no sign.
bool RunMemory::is_for_each_result(const Shape& shape, const Touch& get) {
  constexpr std::size_t k_enough = 3;
  std::size_t matched = 0;
  for (const std::uint64_t id : get.key_ids) matched += m_result_ids.erase(id);
  return matched > 0 && m_results > 1 && ++m_gets[&shape] >= std::min(k_enough, m_results);
}

void ConstantKeys::see(const Shape& shape, std::uint64_t run, const std::vector<Touch>& touches) {
  std::set<Keys*> reached;
  for (const Touch& touch : touches) {
    if (touch.one.kind != recording::Case::Kind::own) continue;
    for (const auto& [index, partition] : touch.partitions) {
      const Target target{touch.one.table, index};
      Keys& own = m_by_shape[&shape][target];
      own.runs.see(run);
      reached.insert(&own);
      for (Keys* keys : {&own, &m_by_target[target]}) {
        keys->is_written |= is_write(touch.one.verb);
        keys->partitions.see(partition);
        if (touch.identity != 0) keys->items.see(touch.identity);
      }
    }
  }
  for (Keys* keys : reached) ++keys->calls;
}

// Tests often use one customer throughout, so a key is called constant only on more evidence than that.
std::vector<ConstantKeys::Target> ConstantKeys::of(const Shape& shape) const {
  constexpr double k_calls_in_several_runs = 3;
  constexpr double k_calls_in_one_run = 5;
  if (!m_by_shape.contains(&shape)) return {};
  const bool others_vary =
      std::ranges::any_of(m_by_target, [](const auto& target) { return target.second.partitions.varies(); });
  std::vector<Target> constant;
  for (const auto& [target, keys] : m_by_shape.at(&shape)) {
    if (keys.partitions.varies() ||
        keys.calls < (keys.runs.varies() ? k_calls_in_several_runs : k_calls_in_one_run))
      continue;
    const Keys& all = m_by_target.at(target);
    const bool is_sure = keys.is_written ? keys.items.varies() || (keys.runs.varies() && others_vary)
                                         : all.is_written && !all.partitions.varies() && all.items.varies();
    if (is_sure) constant.push_back(target);
  }
  return constant;
}

}  // namespace ddbcap::record
