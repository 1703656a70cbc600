#include "load/as_tested.hpp"

#include <algorithm>
#include <span>
#include <unordered_map>

#include "formats/recordings/cases.hpp"
#include "formats/recordings/recording.hpp"
#include "model/text.hpp"

namespace ddbcap {
namespace {

using recording::read_figure;
using CallsInRun = double (*)(const Node& use);

std::span<Node> entries_of(Node& owner, const char* key) {
  Node* map = owner.find(key);
  return map == nullptr ? std::span<Node>() : map->children;
}

double mean_calls(const Node& use) {
  return read_figure(use, "calls", 1) / read_figure(use, "runs", 1);
}

double most_calls(const Node& use) {
  return std::max(read_figure(use, "most_calls"), 1.0);
}

void restore_sizes(Node& document) {
  for (Node& table : entries_of(document, "tables")) {
    for (Node& item : entries_of(table, "items")) {
      if (item.find("recorded")) item.set("size", Node(item["recorded"]));
    }
  }
}

void restore_patterns(Node& document) {
  for (Node& pattern : entries_of(document, "patterns")) {
    const Node call = pattern["recorded"]["mean_call"];
    if (call.is_null() || same_content(recording::describing_keys(pattern), call)) continue;
    std::erase_if(pattern.children,
                  [](const Node& entry) { return recording::is_describing_key(entry.key); });
    pattern.children.append_range(call.children);
  }
}

// Calls to patterns that the workload itself describes stay.
void restore_calls(Node& document, CallsInRun calls_in_run) {
  std::unordered_map<std::string_view, const Node*> uses;
  for (const Node& pattern : document["patterns"].children) {
    if (pattern.find("recorded")) uses[pattern.key] = &pattern["recorded"]["uses"];
  }
  for (Node& journey : entries_of(document, "journeys")) {
    if (!journey.find("recorded")) continue;
    std::erase_if(journey.find("calls")->children, [&](const Node& call) {
      return uses.contains(call.key) && !uses.at(call.key)->find(journey.key);
    });
    for (Node& call : entries_of(journey, "calls")) {
      if (uses.contains(call.key)) call.text = show_exact(calls_in_run((*uses.at(call.key))[journey.key]));
    }
  }
}

Node tested_document(const Loaded& loaded, CallsInRun calls_in_run) {
  Node document = loaded.document;
  restore_sizes(document);
  restore_patterns(document);
  restore_calls(document, calls_in_run);
  return document;
}

// Only where each call is one case. The cases of a batch, or of several pages, cannot be told apart by call.
void keep_largest_case(Node& use) {
  const recording::Use read = recording::read_use(use);
  double count = 0;
  for (const recording::Case& one : read.cases) count += one.count;
  if (count != read.calls) return;
  const auto largest = std::ranges::max_element(read.cases, {}, [](const recording::Case& one) {
    return std::pair(std::max(one.bytes, one.bytes_before) / one.count, one.entries.size());
  });
  std::vector<Node>& cases = use.find("cases")->children;
  cases = {Node(cases[largest - read.cases.begin()])};
  use.find("calls")->text = show_exact(largest->count);
}

bool has_recording(const Loaded& loaded) {
  return std::ranges::any_of(loaded.workload.patterns,
                             [](const Pattern& pattern) { return pattern.recorded != nullptr; });
}

}  // namespace

std::optional<Loaded> as_tested(const Loaded& loaded) {
  if (!has_recording(loaded)) return std::nullopt;
  Node document = tested_document(loaded, mean_calls);
  if (same_content(document, loaded.document)) return std::nullopt;
  return reread(loaded, std::move(document));
}

Loaded at_size_of_tests(const Loaded& loaded) {
  Node document = tested_document(loaded, mean_calls);
  for (Node& pattern : entries_of(document, "patterns")) {
    if (Node* recorded = pattern.find("recorded")) recorded->erase("reads_whole_table");
  }
  return reread(loaded, std::move(document));
}

Loaded with_fullest_runs(const Loaded& loaded) {
  Node document = tested_document(loaded, most_calls);
  for (Node& pattern : entries_of(document, "patterns")) {
    if (Node* recorded = pattern.find("recorded"))
      std::ranges::for_each(entries_of(*recorded, "uses"), keep_largest_case);
  }
  return reread(loaded, std::move(document));
}

}  // namespace ddbcap
