#include "findings/recording_wording.hpp"

#include <fmt/format.h>

#include "model/text.hpp"

namespace ddbcap {

Wording words_for(const facts::Unpriced& unpriced, const Finding& finding, const Workload& workload) {
  const std::string& name = finding.patterns.front();
  if (workload.journey_of(unpriced.caller)) {
    return {
        fmt::format("The tests make the journey {}, which has no rate, so its calls are in no month.", name),
        "Give it a rate under `journeys`. Write 0/s if only the tests make it."};
  }
  return {
      fmt::format(
          "The tests call {} outside any journey, and it has no rate, so those calls are in no month.", name),
      "Name its journey in the tests (`setup`, if it only prepares them), or give it a rate under "
      "`patterns`."};
}

Wording words_for(const facts::UnpricedScan& /*scan*/, const Finding& finding, const Workload& /*workload*/) {
  return {
      fmt::format("{} reads the whole table, whose size is not given. The month counts only what it read in "
                  "the tests.",
                  finding.patterns.front()),
      "Give the table's item types their `count`, or the pattern its `items`."};
}

Wording words_for(const facts::GetPerResult& gets, const Finding& finding, const Workload& /*workload*/) {
  return {
      fmt::format("{} is called for each result of {}{}, so the cost and the wait grow with the results.",
                  finding.patterns.front(), gets.query, gets.journey.empty() ? "" : " in " + gets.journey),
      "Have the Query return what is needed, by copying or projecting it. A BatchGetItem saves the wait, but "
      "no units."};
}

Wording words_for(const facts::UnlimitedQuery& query, const Finding& finding, const Workload& /*workload*/) {
  return {fmt::format("{} has no Limit. It read {} in the tests, and will read all that its key holds.",
                      finding.patterns.front(), show_plural(query.items, "item")),
          "Give the Query a Limit, or give the pattern the `items` that it reads in production."};
}

Wording words_for(const facts::ConstantKey& key, const Finding& finding, const Workload& /*workload*/) {
  return {fmt::format("{} used one value of {} throughout the tests, so all of its traffic is taken to fall "
                      "on one partition key.",
                      finding.patterns.front(), key.attribute),
          fmt::format("Shard that key. If it varies in production, give the table a `spread` for {}.",
                      key.attribute)};
}

Wording words_for(const facts::RepeatedRead& read, const Finding& finding, const Workload& /*workload*/) {
  return {
      fmt::format("In {}, {} reads an item that the run has already read and not written since: {} a run.",
                  read.journey, finding.patterns.front(), show_plural(read.times, "time")),
      "Keep the item for the rest of the run."};
}

}  // namespace ddbcap
