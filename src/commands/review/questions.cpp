#include "commands/review/questions.hpp"

#include <fmt/format.h>

#include <set>

#include "findings/wording.hpp"
#include "model/text.hpp"
#include "plan/edits.hpp"

namespace ddbcap {
namespace {

Question asking(const Finding& finding, std::string subject, std::string text) {
  return {{.id = RemedyId::question,
           .table = finding.table,
           .target = finding.target,
           .at = finding.at,
           .text = std::move(text),
           .subject = std::move(subject),
           .lead = Lead::first}};
}

Question whether_new(const Finding& finding, const Table& table) {
  Question question = asking(finding, "new", fmt::format("Is {} new?", table.name));
  question.step.target = table.name;
  question.answers = {{"It has served no traffic yet", {{keys_of(table, 0, {"new"}), flag_value(true)}}},
                      {"It serves this traffic today", {{keys_of(table, 0, {"new"}), flag_value(false)}}}};
  return question;
}

Question how_spread(const Finding& finding, const Table& table, std::vector<std::string> entries) {
  std::vector<Edit> naming;
  std::string text = fmt::format("How does traffic fall on {}?", show_list(entries));
  if (entries.front().empty()) {
    int target = 0;
    while (table.target_name(target) != finding.target) ++target;
    entries = {target == 0 ? "id" : table.index(target)->name + "-key"};
    naming = {{keys_of(table, target, {"key", "partition"}), Node::string(entries.front())}};
    text = fmt::format("What is the partition key of {}, called {} below, and how does traffic fall on it?",
                       finding.target, entries.front());
  }
  const auto giving = [&](const char* key, const char* value) {
    std::vector<Edit> edits = naming;
    for (const std::string& entry : entries)
      edits.push_back({keys_of(table, 0, {"spread", entry, key}), Node::scalar(value)});
    return edits;
  };
  Question question = asking(finding, fmt::format("spread {}", fmt::join(entries, " ")), text);
  question.answers = {{"Each request has a value of its own", giving("unique", "true")},
                      {"So many values share it evenly in any minute", giving("distinct", "1000")},
                      {"The busiest value gets this share", giving("hottest", "5%")}};
  return question;
}

Question whether_one_item(const Finding& finding, const Table& table, const facts::ItemUnknown& item) {
  Question question = asking(finding, "spread " + item.sort_entry,
                             fmt::format("Is {} one item?", key_label(item.entry, item.value)));
  const Keys distinct = keys_of(table, 0, {"spread", item.sort_entry, "distinct"});
  question.answers = {{"It is one item", {{distinct, number_value(1)}}},
                      {"So many items share its traffic evenly", {{distinct, number_value(1000)}}}};
  return question;
}

Question how_often(const Finding& finding, Keys keys) {
  const std::string name = keys.back();
  Question question = asking(finding, "rate " + name, fmt::format("How often does {} run?", name));
  keys.emplace_back("rate");
  question.answers = {{"So often, on average", {{keys, Node::scalar("10/s")}}},
                      {"Only the tests make it", {{keys, Node::scalar("0/s")}}}};
  return question;
}

Question how_many_stored(const Finding& finding, const Table& table, const ItemType& item) {
  Question question = asking(finding, "count", fmt::format("How many items does {} hold?", table.name));
  const Keys count = keys_of(table, 0, {"items", item.name, "count"});
  question.answers = {{"So many of each type", {{count, number_value(1e6)}}}};
  return question;
}

Question question_for(const Finding& finding, const Workload& workload) {
  const Table& table = workload.tables[finding.table];
  if (const auto* unpriced = std::get_if<facts::Unpriced>(&finding.facts))
    return how_often(finding, keys_of_caller(workload, unpriced->caller));
  if (const auto* scan = std::get_if<facts::UnpricedScan>(&finding.facts))
    return how_many_stored(finding, table, table.items[scan->item]);
  if (const auto* spread = std::get_if<facts::SpreadUnknown>(&finding.facts))
    return how_spread(finding, table, spread->entries);
  if (const auto* collection = std::get_if<facts::ItemCollection>(&finding.facts))
    return how_spread(finding, table, collection->unknown);
  if (const auto* item = std::get_if<facts::ItemUnknown>(&finding.facts))
    return whether_one_item(finding, table, *item);
  return whether_new(finding, table);
}

}  // namespace

std::vector<Question> questions_of(const std::vector<Finding>& findings, const Workload& workload) {
  std::vector<Question> questions;
  std::set<std::pair<int, std::string>> asked;
  for (const Finding& finding : findings) {
    if (!finding.is_question()) continue;
    Question question = question_for(finding, workload);
    if (!asked.emplace(finding.table, question.step.subject).second) continue;
    question.step.text += " " + wording_of(finding, workload).message;
    questions.push_back(std::move(question));
  }
  return questions;
}

}  // namespace ddbcap
