#include "record/watch.hpp"

#include <algorithm>
#include <ranges>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "model/limits.hpp"
#include "record/side_reads.hpp"

namespace ddbcap::record {
namespace {

bool is_failed_condition(std::string_view error) {
  return error.starts_with("ConditionalCheckFailed") || error.starts_with("DuplicateItem") ||
         error.starts_with("TransactionCanceled");
}

// An LSI gets from the table what it does not hold.
bool fetches_items(const Step& step) {
  if (step.index == nullptr || step.index->type != IndexType::local) return false;
  const auto is_left_out = [&](const std::string& name) { return !step.table->projects(*step.index, name); };
  return step.wants_all || std::ranges::any_of(step.projection, is_left_out) ||
         std::ranges::any_of(step.filter, is_left_out);
}

class Watcher {
public:
  Watcher(const Request& request, const Wire& reply, bool failed, Emulator& emulator)
      : m_request(request), m_reply(reply), m_failed(failed), m_emulator(emulator) {
    if (request.op == "BatchGetItem" || request.op == "BatchWriteItem") read_batch_reply();
  }

  Watched watch(std::vector<std::optional<Item>> before, std::size_t skipped) {
    for (std::size_t place = 0; place < m_request.steps.size(); ++place) {
      const Step& step = m_request.steps[place];
      const std::string_view error = m_request.op == "BatchExecuteStatement"
                                         ? text_of(field(field(response(place), "Error"), "Code"))
                                         : "";
      if (!error.empty() && !is_failed_condition(error)) continue;
      if (!m_unprocessed.empty() && m_unprocessed.contains(step.table->identity_of(step.key))) continue;
      if (is_write(step.verb)) {
        write(step, std::move(before[place]), m_failed || !error.empty());
      } else if (step.verb == Verb::get) {
        m_result.touches.push_back(touch_of_get(step, item_read(step, place)));
      } else {
        read_ranges(step, skipped);
      }
    }
    return std::move(m_result);
  }

private:
  const Wire& response(std::size_t place) const {
    const Wire& all = field(m_reply, "Responses");
    if (!all.is_array() || place >= all.size()) throw Unmetered{"the emulator's reply lacks a response"};
    return all[place];
  }

  void read_batch_reply() {
    // Calls visit(identity, value) for what the reply lists under each table's name or ARN.
    const auto each_listed = [&](const char* name, auto list_of, auto item_of_entry, auto visit) {
      for (const auto& [table, part] : field(m_reply, name).items()) {
        const auto step = std::ranges::find(m_request.steps, table_name_in(table),
                                            [](const Step& one) { return one.table->name; });
        if (step == m_request.steps.end()) continue;
        for (const Wire& entry : list_of(part)) visit(step->table->identity_of(item_of_entry(entry)), entry);
      }
    };
    const auto keys_of = [](const Wire& part) -> const Wire& { return field(part, "Keys"); };
    const auto written = [](const Wire& write) -> const Wire& {
      return write.contains("PutRequest") ? field(field(write, "PutRequest"), "Item")
                                          : field(field(write, "DeleteRequest"), "Key");
    };
    const auto leave_out = [&](std::uint64_t identity, const Wire& /*entry*/) {
      m_unprocessed.insert(identity);
    };
    each_listed("UnprocessedKeys", keys_of, std::identity(), leave_out);
    each_listed("UnprocessedItems", std::identity(), written, leave_out);
    each_listed("Responses", std::identity(), std::identity(),
                [&](std::uint64_t identity, const Wire& item) { m_returned[identity] = &item; });
  }

  std::optional<Item> item_read(const Step& step, std::size_t place) const {
    if (m_failed || m_request.is_partiql || !step.shows_all())
      return stored_item(m_emulator, *step.table, step.key);
    if (m_request.op == "BatchGetItem") {
      const auto found = m_returned.find(step.table->identity_of(step.key));
      return found == m_returned.end() ? std::nullopt : std::optional(item_of(*found->second));
    }
    const Wire& item = field(m_request.op == "GetItem" ? m_reply : response(place), "Item");
    return item.empty() ? std::nullopt : std::optional(item_of(item));
  }

  void write(const Step& step, std::optional<Item> before, bool failed) {
    std::optional<Item> after;
    if (!step.item.is_null()) {
      after = item_of(step.item);
    } else if (step.verb == Verb::put || step.verb == Verb::update) {
      after = failed ? before : stored_item(m_emulator, *step.table, step.key);
    }
    m_result.touches.push_back(touch_of_write(step, std::move(before), std::move(after), failed));
  }

  void read_ranges(const Step& step, std::size_t skipped) {
    const bool is_paged = skipped > 0 || !field(m_reply, "NextToken").is_null();
    if (step.ranges.size() > 1 && is_paged) throw Unmetered{"it pages through several key ranges"};
    for (const KeyRange& range : step.ranges) {
      if (m_result.evaluated != step.limit) read_range(step, &range, skipped);
    }
    if (step.ranges.empty()) read_range(step, nullptr, skipped);
    const Wire& count = field(m_reply, "Count");
    const std::size_t returned =
        count.is_number_unsigned() ? count.get<std::size_t>() : field(m_reply, "Items").size();
    const auto page =
        std::ranges::find(m_result.touches, step.verb, [](const Touch& touch) { return touch.one.verb; });
    if (page != m_result.touches.end())
      page->one.filtered = static_cast<double>(m_result.evaluated - std::min(returned, m_result.evaluated));
  }

  void read_range(const Step& step, const KeyRange* range, std::size_t skipped) {
    if (!m_request.is_partiql && step.shows_all()) return add_pages(step, range, field(m_reply, "Items"));
    RangeEnd end{
        step.limit.transform([&](std::size_t limit) { return skipped + limit - m_result.evaluated; })};
    if (!m_request.is_partiql) end.last_key = field(m_reply, "LastEvaluatedKey");
    const std::vector<Wire> items = evaluated_items(m_emulator, step, range, end);
    add_pages(step, range, items | std::views::drop(skipped));
  }

  template <class Items>
  void add_pages(const Step& step, const KeyRange* range, const Items& items) {
    const bool fetches = fetches_items(step);
    std::vector<Item> page;
    Bytes size;
    for (const Wire& wire : items) {
      // An emulator may give in one reply what DynamoDB would give in several.
      if (size >= service::k_page) {
        if (!field(m_reply, "NextToken").is_null()) break;
        m_result.touches.push_back(touch_of_page(step, range, std::exchange(page, {})));
        size = {};
      }
      Item item = item_of(wire);
      page.push_back(step.index ? step.table->entry_of(item, *step.index).value_or(item) : std::move(item));
      size += Bytes{static_cast<double>(page.back().bytes)};
      ++m_result.evaluated;
      if (fetches) add_fetch(step, wire);
    }
    m_result.touches.push_back(touch_of_page(step, range, std::move(page)));
  }

  void add_fetch(const Step& step, const Wire& entry) {
    const Step get{.table = step.table, .strong = step.strong, .key = step.table->key_of(entry)};
    Touch& touch =
        m_result.touches.emplace_back(touch_of_get(get, stored_item(m_emulator, *step.table, get.key)));
    touch.one.kind = recording::Case::Kind::fetch;
  }

  const Request& m_request;
  const Wire& m_reply;
  bool m_failed;
  Emulator& m_emulator;
  std::unordered_set<std::uint64_t> m_unprocessed;
  std::unordered_map<std::uint64_t, const Wire*> m_returned;
  Watched m_result;
};

}  // namespace

Outcome outcome_of(const Answer& answer) {
  if (answer.status == 200) return Outcome::done;
  if (answer.status == 0 || answer.status >= 500) return Outcome::unanswered;
  std::string error;
  try {
    error = text_of(field(parse_wire(answer.body), "__type"));
  } catch (const Unmetered&) {
    return answer.status == 404 ? Outcome::unsupported : Outcome::refused;
  }
  error.erase(0, error.rfind('#') + 1);
  if (is_failed_condition(error)) return Outcome::condition_failed;
  return error.starts_with("UnknownOperation") ? Outcome::unsupported : Outcome::refused;
}

std::vector<std::optional<Item>> items_before(const Request& request, Emulator& emulator) {
  std::vector<std::optional<Item>> items;
  items.reserve(request.steps.size());
  for (const Step& step : request.steps)
    items.push_back(is_write(step.verb) ? stored_item(emulator, *step.table, step.key) : std::nullopt);
  return items;
}

Watched watch_call(const Request& request, std::vector<std::optional<Item>> before, const Wire& reply,
                   bool failed, std::size_t skipped, Emulator& emulator) {
  return Watcher(request, reply, failed, emulator).watch(std::move(before), skipped);
}

}  // namespace ddbcap::record
