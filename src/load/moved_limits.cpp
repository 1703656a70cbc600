#include "load/moved_limits.hpp"

#include <algorithm>

namespace ddbcap {
namespace {

template <class Limit>
bool is_looser(const std::optional<Limit>& now, const std::optional<Limit>& before) {
  return before && (!now || *now > *before);
}

// A workload may give one waiver without a list around it.
std::vector<Node> waivers_in(const Node& document) {
  const Node& waivers = document["budget"]["waivers"];
  return waivers.is_map() ? std::vector{waivers} : waivers.children;
}

void set_waivers(Node& document, std::vector<Node> waivers) {
  if (waivers.empty() && document["budget"].is_null()) return;
  document.ensure_map("budget").set("waivers", Node::list(document.at)).children = std::move(waivers);
}

bool is_on_part(const Node& waiver, const Workload& workload, const WorkloadPart& part) {
  return std::ranges::any_of(
      part.tables, [&](int place) { return workload.tables[place].name == table_in(waiver["target"].text); });
}

}  // namespace

void carry_limits(const Loaded& from, const Table& table, const Workload& now, Node& copy) {
  const Budget& old = from.workload.budget;
  const Budget& held = now.budget;
  const auto carry = [&](const char* key, bool is_lost) {
    const Node& limit = from.document["budget"][key];
    if (is_lost && !limit.is_null() && copy["budget"][key].is_null())
      copy.ensure_map("budget").set(key, limit);
  };
  carry("monthly", old.monthly && !held.monthly);
  carry("increase", is_looser(held.increase, old.increase));
  carry("increase_amount", is_looser(held.increase_amount, old.increase_amount));
  carry("unit_increase", is_looser(held.unit_increase, old.unit_increase));
  const Severity mildest = old.fail_on.value_or(Severity::error);
  if (!old.never_fails_on_findings &&
      (held.never_fails_on_findings || held.fail_on.value_or(Severity::error) > mildest) &&
      copy["budget"]["fail_on"].is_null())
    copy.ensure_map("budget").set("fail_on", Node::scalar(name_of(mildest), table.at));
}

void carry_waivers(const Loaded& from, const WorkloadPart& part, Node& document) {
  std::vector<Node> waivers = waivers_in(document);
  for (const Node& waiver : waivers_in(from.document)) {
    const bool is_there =
        std::ranges::any_of(waivers, [&](const Node& other) { return same_content(other, waiver); });
    if (!is_there && (waiver["target"].is_null() || is_on_part(waiver, from.workload, part)))
      waivers.push_back(waiver);
  }
  set_waivers(document, std::move(waivers));
}

void drop_carried_waivers(Loaded& from, const WorkloadPart& part, const Workload& now) {
  std::vector<Node> waivers = waivers_in(from.document);
  std::erase_if(waivers, [&](const Node& waiver) {
    return is_on_part(waiver, from.workload, part) &&
           !std::ranges::contains(now.budget.waivers, waiver["target"].text, &Waiver::target);
  });
  set_waivers(from.document, std::move(waivers));
}

}  // namespace ddbcap
