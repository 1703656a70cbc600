#include "formats/definitions/backup_selection.hpp"

#include <algorithm>
#include <set>

#include "formats/definitions/backup_rules.hpp"

namespace ddbcap::import {
namespace {

// `*` stands for any text.
bool matches(std::string_view pattern, std::string_view text) {
  std::size_t star = pattern.find('*');
  if (star == std::string_view::npos) return pattern == text;
  if (!text.starts_with(pattern.substr(0, star))) return false;
  text.remove_prefix(star);
  pattern.remove_prefix(star + 1);
  for (star = pattern.find('*'); star != std::string_view::npos; star = pattern.find('*')) {
    const std::size_t found = text.find(pattern.substr(0, star));
    if (found == std::string_view::npos) return false;
    text.remove_prefix(found + star);
    pattern.remove_prefix(star + 1);
  }
  return text.ends_with(pattern);
}

// The pattern for table names in an ARN. Empty where the ARN is another service's.
std::string name_pattern(const std::string& arn) {
  if (arn == "*") return arn;
  if (!arn.contains(":dynamodb:"))
    return arn.ends_with(":*") && matches(arn, "arn:aws:dynamodb:::") ? "*" : "";
  const std::size_t table = arn.find("table/");
  if (table != std::string::npos) return arn.substr(table + 6);
  return arn.ends_with('*') ? "*" : "";
}

// Finds the tables of one selection.
class Selector {
public:
  using Names = std::unordered_multimap<std::string, TableDefinition*>;

  Selector(const BackupSelection& selection, const Names& names, Catalog& catalog)
      : m_selection(selection),
        m_names(names),
        m_catalog(catalog),
        m_region(selection.region.empty() ? catalog.home_region() : selection.region) {}

  std::set<TableDefinition*> select() {
    const Node& given = m_selection.selection;
    m_is_unsure = is_unknown(given);
    std::set<TableDefinition*> chosen = named(given["Resources"], m_selection.tables);
    const Node& tags = given["ListOfTags"];
    m_is_unsure |= find_unknown(tags) != nullptr || find_unknown(given["Conditions"]) != nullptr;
    const bool by_conditions_alone = given["Resources"].children.empty() && m_selection.tables.empty() &&
                                     tags.children.empty() && !given["Conditions"].children.empty();
    if (by_conditions_alone || !tags.children.empty()) {
      for (TableDefinition& table : m_catalog.tables()) {
        const auto tagged = [&](const Node& condition) { return has_tag(table, condition, false); };
        if (site_of(table) && (by_conditions_alone || std::ranges::any_of(tags.children, tagged)))
          chosen.insert(&table);
      }
    }
    for (TableDefinition* table : named(given["NotResources"], m_selection.excluded)) chosen.erase(table);
    std::erase_if(chosen,
                  [&](TableDefinition* table) { return !site_of(*table) || !meets_conditions(*table); });
    return chosen;
  }

  // Whether something that is not known may select a table.
  bool is_unsure() const { return m_is_unsure; }

  // None where the table is not in the selection's account and region.
  RegionDefinition* site_of(TableDefinition& table) const {
    if (!may_be_same_account(table.stack.account, m_selection.account)) return nullptr;
    for (RegionDefinition& site : table.regions) {
      if ((site.name.empty() ? m_catalog.home_region() : site.name) == m_region) return &site;
    }
    const bool is_open = m_selection.region.empty() || table.regions.front().name.empty();
    return is_open && is_in_same_file(table) ? &table.regions.front() : nullptr;
  }

private:
  bool is_in_same_file(const TableDefinition& table) const {
    return table.origin.resource.at.file == m_selection.at.file;
  }

  bool has_tag(TableDefinition& table, const Node& condition, bool wildcards) {
    const RegionDefinition& site = *site_of(table);
    const Node& tags = first_given(site.all_tags, site.origin.tags);
    const std::string& key = condition["ConditionKey"].text;
    const std::string& value = condition["ConditionValue"].text;
    m_is_unsure |= is_unknown(tags);
    return std::ranges::any_of(tags.children, [&](const Node& tag) {
      if (key != tag.key && key != "aws:ResourceTag/" + tag.key) return false;
      m_is_unsure |= is_unknown(tag);
      return wildcards ? matches(value, tag.text) : value == tag.text;
    });
  }

  bool meets_conditions(TableDefinition& table) {
    return std::ranges::all_of(m_selection.selection["Conditions"].children, [&](const Node& group) {
      const bool wanted = !group.key.contains("Not");
      return std::ranges::all_of(group.children, [&](const Node& condition) {
        return has_tag(table, condition, group.key.ends_with("Like")) == wanted;
      });
    });
  }

  bool fits(TableDefinition& table, const std::string& pattern) {
    if (pattern == "*" || (table.has_real_name && matches(pattern, table.name))) return true;
    if (is_in_same_file(table) && matches(pattern, table.written_name)) return true;
    m_is_unsure |= site_of(table) != nullptr && (!table.has_real_name || is_unknown(Node::string(pattern)));
    return false;
  }

  std::set<TableDefinition*> named(const Node& arns, const std::vector<TableDefinition*>& known) {
    std::set<TableDefinition*> chosen(known.begin(), known.end());
    m_is_unsure |= is_unknown(arns);
    for (const Node& arn : entries(arns)) {
      const std::string pattern = name_pattern(arn.text);
      if (pattern.contains('*')) {
        for (TableDefinition& table : m_catalog.tables()) {
          if (fits(table, pattern)) chosen.insert(&table);
        }
        continue;
      }
      const auto [first, end] = m_names.equal_range(pattern);
      for (auto found = first; found != end; ++found) {
        // Two templates may build a name alike from different values.
        TableDefinition& table = *found->second;
        if (pattern != table.written_name || table.has_real_name || is_in_same_file(table))
          chosen.insert(&table);
      }
      m_is_unsure |= first == end && (!pattern.empty() || (is_unknown(arn) && !arn.text.starts_with("arn:")));
    }
    return chosen;
  }

  const BackupSelection& m_selection;
  const Names& m_names;
  Catalog& m_catalog;
  std::string m_region;
  bool m_is_unsure = false;
};

Selector::Names names_of_tables(Catalog& catalog) {
  Selector::Names names(catalog.shared().tables.begin(), catalog.shared().tables.end());
  for (TableDefinition& table : catalog.tables()) {
    const std::string& name = table.has_real_name ? table.name : table.written_name;
    if (!name.empty()) names.emplace(name, &table);
  }
  return names;
}

Node rules_of(const BackupSelection& selection, Catalog& catalog) {
  if (!selection.rules.is_null()) return selection.rules;
  const auto shared = catalog.shared().backup_rules.find(selection.plan);
  if (shared != catalog.shared().backup_rules.end()) return shared->second;
  return unknown("the backup plan is not in this template", selection.at);
}

}  // namespace

void apply_selections(const std::vector<BackupSelection>& selections, Catalog& catalog) {
  if (selections.empty()) return;
  const Selector::Names names = names_of_tables(catalog);
  std::unordered_map<std::string, std::vector<Node>> backups_by_plan;
  // A plan backs a table up once, however often it is selected.
  std::set<std::pair<std::string, const RegionDefinition*>> done;
  for (const BackupSelection& selection : selections) {
    Selector selector(selection, names, catalog);
    const std::set<TableDefinition*> chosen = selector.select();
    if (selection.lacks_plan && !chosen.empty()) {
      catalog.note_unread({selection.id, "It selects tables for a backup plan that is not in this file.",
                           "Give those tables `backups` in the workload, and waive this.", selection.at});
      continue;
    }
    for (TableDefinition* table : chosen) {
      const auto [plan, is_first] = backups_by_plan.try_emplace(selection.plan);
      if (is_first) plan->second = to_backups(rules_of(selection, catalog), selection.id, catalog);
      RegionDefinition& site = *selector.site_of(*table);
      if (done.emplace(selection.plan, &site).second)
        site.backups.insert(site.backups.end(), plan->second.begin(), plan->second.end());
    }
    if (!selector.is_unsure()) continue;
    catalog.note_unread(
        {selection.id, "This backup selection may take tables that the sources do not show it to.",
         "Add the files that define its resources. Or give those tables `backups`, and waive this.",
         selection.at});
  }
}

}  // namespace ddbcap::import
