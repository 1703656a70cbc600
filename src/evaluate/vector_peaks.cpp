#include "evaluate/vector_peaks.hpp"

#include <map>
#include <tuple>

#include "capacity/peaks.hpp"

namespace ddbcap {

std::vector<VectorPeak> vector_peaks(const Evaluation& evaluation, int place) {
  const Workload& workload = *evaluation.workload;
  const Table& table = workload.tables[place];
  if (!table.has_index(IndexType::vector)) return {};
  std::map<std::tuple<int, Dimension, int>, Load> loads;  // by target, dimension and replica
  each_draw(evaluation.demand, place, [&](const Stream& stream, const Draw& draw) {
    const int origin = replica_of(*stream.request, table);
    const auto add = [&](Dimension d, int replica, Bytes bytes) {
      if (bytes.value > 0) loads[{draw.target, d, replica}].add(*stream.shape, stream.level * bytes.value);
    };
    add(Dimension::read, origin, draw.vector_bytes.read);
    for (int replica = 0; replica < std::ssize(table.replicas); ++replica)
      add(Dimension::write, replica,
          replica == origin ? draw.vector_bytes.write : draw.replicated_vector_bytes);
  });
  std::vector<VectorPeak> all;
  for (const auto& [where, load] : loads) {
    const auto& [target, dimension, replica] = where;
    const VectorPeak peak{
        replica, target, dimension, {Peaks({&load}, workload.timeline).by_second(load).ever}};
    if (all.empty() || all.back().target != target || all.back().dimension != dimension) {
      all.push_back(peak);
    } else if (peak.bytes > all.back().bytes) {
      all.back() = peak;
    }
  }
  return all;
}

}  // namespace ddbcap
