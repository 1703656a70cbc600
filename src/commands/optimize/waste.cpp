#include "commands/optimize/waste.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "commands/shared/sections.hpp"
#include "formats/definitions/origin.hpp"
#include "formats/definitions/values.hpp"
#include "model/text.hpp"

namespace ddbcap {
namespace {

struct Owner {
  TableId id;
  std::map<std::string, std::string> tags;
};

Owner owner_of(const Optimization& result, const Waste& waste) {
  const Table& table = result.written->workload().tables[waste.table];
  Owner owner{{table.account, table.home().region, table.name}};
  const auto& origins = result.written->loaded->origins;
  if (!origins || !origins->tables.contains(table.name)) return owner;
  const import::TableOrigin& origin = origins->tables.at(table.name);
  if (!origin.account.empty()) owner.id.account = origin.account;
  for (const Node& tag : origin.region(0, "").tags.children) {
    if (import::is_known_text(tag)) owner.tags[tag.key] = tag.text;
  }
  return owner;
}

const char* describe_waste(RemedyId id) {
  switch (id) {
    case RemedyId::idle_table:
      return "idle table";
    case RemedyId::unused_index:
      return "index that nothing reads";
    case RemedyId::mode:
      return "wrong billing mode";
    case RemedyId::table_class:
      return "class, and its capacity";
    case RemedyId::backups:
      return "backups dearer than the table";
    default:
      return "capacity above demand";
  }
}

using Sums = std::vector<std::pair<std::string, Dollars>>;

template <class GroupOf>
Sums waste_by(const Optimization& result, GroupOf group_of) {
  std::map<std::string, Dollars> groups;
  for (const Waste& waste : result.waste) groups[group_of(waste)] += waste.saving;
  Sums sums(groups.begin(), groups.end());
  std::ranges::stable_sort(sums, std::greater(), &Sums::value_type::second);
  return sums;
}

Sums waste_in_groups(const Optimization& result, const Grouping& by) {
  return waste_by(result, [&](const Waste& waste) {
    const Owner owner = owner_of(result, waste);
    return by.group_of(owner.id, owner.tags);
  });
}

std::vector<Grouping> groupings_for(const Optimization& result, const std::optional<Grouping>& by) {
  if (by) return {*by};
  const std::vector<std::string> words{"account", "region"};
  std::vector<Grouping> all{{"account", words}, {"region", words}};
  std::map<std::string, int> uses;
  for (const Waste& waste : result.waste) {
    // These differ from table to table.
    for (const auto& [key, value] : owner_of(result, waste).tags)
      uses[key] += key == "Name" || key.starts_with("aws:") ? 0 : 1;
  }
  const auto commonest = std::ranges::max_element(uses, {}, [](const auto& use) { return use.second; });
  if (commonest != uses.end() && commonest->second > 0) all.emplace_back("tag:" + commonest->first, words);
  std::erase_if(all, [&](const Grouping& one) { return waste_in_groups(result, one).size() < 2; });
  return all;
}

Dollars total_waste(const Optimization& result) {
  return std::ranges::fold_left(result.waste | std::views::transform(&Waste::saving), Dollars{}, std::plus());
}

}  // namespace

void add_waste(doc::Document& document, const Optimization& result, const std::optional<Grouping>& by) {
  constexpr std::size_t k_largest_shown = 8;
  const Currency& currency = result.written->workload().pricing.currency;
  if (result.waste.empty()) return;
  document.add(doc::Heading{fmt::format("Waste: {} a month", show(total_waste(result), currency))});
  doc::Table table{{{"Table or index"}, {"Waste"}, {"Per month", true}}};
  for (const Waste& waste : result.waste)
    table.rows.push_back({waste.target, describe_waste(waste.id), show(waste.saving, currency)});
  add_table(document, std::move(table), "row", k_largest_shown);
  const auto line = [&](const std::string& title, const Sums& sums, std::size_t most) {
    const auto shown = [&](const auto& sum) {
      return fmt::format("{} {}", sum.first, show(sum.second, currency));
    };
    return doc::Entry{
        .label = title,
        .text = show_list(sums | std::views::transform(shown) | std::ranges::to<std::vector>(), most)};
  };
  doc::List list{{line("Kind", waste_by(result, [](const Waste& waste) { return describe_waste(waste.id); }),
                       k_rows_shown)}};
  for (const Grouping& one : groupings_for(result, by))
    list.entries.push_back(line(one.title(), waste_in_groups(result, one), by ? 4 * k_rows_shown : 4));
  document.add(std::move(list));
}

Json json_of_waste(const Optimization& result, const std::optional<Grouping>& by) {
  const auto entry = [&](const Waste& waste) {
    const Owner owner = owner_of(result, waste);
    return object_of({{"id", name_of(waste.id)},
                      {"target", waste.target},
                      {"account", owner.id.account},
                      {"region", owner.id.region},
                      {"saving", waste.saving.value}});
  };
  Json groups = Json::object();
  for (const Grouping& one : groupings_for(result, by))
    groups[one.word()] = json_list(waste_in_groups(result, one), [](const auto& sum) {
      return object_of({{"name", sum.first}, {"saving", sum.second.value}});
    });
  return object_of({{"total", total_waste(result).value},
                    {"entries", json_list(result.waste, entry)},
                    {"by", std::move(groups)}});
}

}  // namespace ddbcap
