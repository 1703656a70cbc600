#include "load/journey_calls.hpp"

#include <algorithm>
#include <unordered_set>

namespace ddbcap {

std::vector<int> journeys_calling(const Workload& workload, const std::vector<int>& patterns) {
  const auto is_wanted = [&](const Call& call) { return std::ranges::binary_search(patterns, call.pattern); };
  std::vector<int> journeys;
  for (int place = 0; place < std::ssize(workload.journeys); ++place) {
    if (std::ranges::any_of(workload.journeys[place].calls, is_wanted)) journeys.push_back(place);
  }
  return journeys;
}

void drop_calls_to_missing_patterns(Node& document) {
  Node* journeys = document.find("journeys");
  if (journeys == nullptr) return;
  std::unordered_set<std::string_view> patterns;
  for (const Node& pattern : document["patterns"].children) patterns.insert(pattern.key);
  for (Node& journey : journeys->children) {
    if (Node* calls = journey.find("calls"))
      std::erase_if(calls->children, [&](const Node& call) { return !patterns.contains(call.key); });
  }
}

}  // namespace ddbcap
