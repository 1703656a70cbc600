#include <algorithm>
#include <set>

#include "formats/definitions/backup_rules.hpp"
#include "formats/definitions/template.hpp"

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
  if (arn.find(":dynamodb:") == std::string::npos) return "";
  const std::size_t table = arn.find("table/");
  if (table != std::string::npos) return arn.substr(table + 6);
  return arn.ends_with('*') ? "*" : "";
}

bool has_tag(const TemplateTable& table, const Node& condition, bool wildcards) {
  const std::string& key = condition["ConditionKey"].text;
  const std::string& value = condition["ConditionValue"].text;
  return std::ranges::any_of(table.tags.children, [&](const Node& tag) {
    // SAM writes tags as a map.
    const std::string& tag_key = tag.is_map() ? tag["Key"].text : tag.key;
    const std::string& tag_value = tag.is_map() ? tag["Value"].text : tag.text;
    return (key == tag_key || key == "aws:ResourceTag/" + tag_key) &&
           (wildcards ? matches(value, tag_value) : value == tag_value);
  });
}

bool meets_conditions(const TemplateTable& table, const Node& conditions) {
  return std::ranges::all_of(conditions.children, [&](const Node& group) {
    const bool wanted = group.key.find("Not") == std::string::npos;
    return std::ranges::all_of(group.children, [&](const Node& condition) {
      return has_tag(table, condition, group.key.ends_with("Like")) == wanted;
    });
  });
}

std::vector<Node> rules_of(Template& stack, const Node* plan, const Location& at, Catalog& catalog) {
  if (!plan) return {unknown("the backup plan is not in this template", at)};
  const Node properties = stack.evaluate((*plan)["Properties"]);
  return to_backups(dig(properties, {"BackupPlan", "BackupPlanRule"}), catalog);
}

class Selector {
public:
  explicit Selector(const std::vector<TemplateTable>& tables) : m_tables(tables) {
    for (std::size_t i = 0; i < tables.size(); ++i) {
      for (const std::string& name : tables[i].names) m_by_name.emplace(name, i);
    }
  }

  // Positions in the list of tables.
  std::set<std::size_t> select(const Node& selection) const {
    std::set<std::size_t> chosen = named(selection["Resources"]);
    const Node& tags = selection["ListOfTags"];
    const bool by_conditions_alone = selection["Resources"].children.empty() && tags.children.empty() &&
                                     !selection["Conditions"].children.empty();
    for (std::size_t i = 0; i < m_tables.size() && (by_conditions_alone || !tags.children.empty()); ++i) {
      const auto tagged = [&](const Node& condition) { return has_tag(m_tables[i], condition, false); };
      if (by_conditions_alone || std::ranges::any_of(tags.children, tagged)) chosen.insert(i);
    }
    for (const std::size_t i : named(selection["NotResources"])) chosen.erase(i);
    std::erase_if(chosen,
                  [&](std::size_t i) { return !meets_conditions(m_tables[i], selection["Conditions"]); });
    return chosen;
  }

private:
  std::set<std::size_t> named(const Node& arns) const {
    std::set<std::size_t> chosen;
    for (const Node& arn : entries(arns)) {
      const std::string pattern = name_pattern(arn.text);
      if (const auto found = m_by_name.find(pattern); found != m_by_name.end()) chosen.insert(found->second);
      if (pattern.find('*') == std::string::npos) continue;
      for (const auto& [name, position] : m_by_name) {
        if (matches(pattern, name)) chosen.insert(position);
      }
    }
    return chosen;
  }

  const std::vector<TemplateTable>& m_tables;
  std::unordered_map<std::string, std::size_t> m_by_name;
};

}  // namespace

void read_backup_plans(Template& stack, const std::vector<TemplateTable>& tables, Catalog& catalog) {
  if (tables.empty()) return;
  const Selector selector(tables);
  std::unordered_map<std::string, const Node*> plans;
  for (const Node& resource : stack.resources()) {
    if (resource["Type"].text == "AWS::Backup::BackupPlan")
      plans[Template::reference_to(resource.key)] = &resource;
  }
  std::unordered_map<std::string, std::vector<Node>> rules_by_plan;
  std::set<std::pair<std::string, std::size_t>> done;  // a plan backs a table up once, however often selected
  for (const Node& resource : stack.resources()) {
    if (resource["Type"].text != "AWS::Backup::BackupSelection" || !stack.is_created(resource)) continue;
    const Node properties = stack.evaluate(resource["Properties"]);
    const std::set<std::size_t> chosen = selector.select(properties["BackupSelection"]);
    if (chosen.empty()) continue;
    const std::string& plan = properties["BackupPlanId"].text;
    const auto [entry, is_first] = rules_by_plan.try_emplace(plan);
    if (is_first) entry->second = rules_of(stack, plans[plan], resource.at, catalog);
    const std::vector<Node>& rules = entry->second;
    for (const std::size_t i : chosen) {
      std::vector<Node>& backups = tables[i].table->backups;
      if (done.emplace(plan, i).second) backups.insert(backups.end(), rules.begin(), rules.end());
    }
  }
}

}  // namespace ddbcap::import
