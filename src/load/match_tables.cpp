#include "load/match_tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "model/table.hpp"
#include "model/text.hpp"

namespace ddbcap {
namespace {

using import::Catalog;
using import::TableDefinition;

// STACK.NAME, in the characters that a table's name may have.
std::string name_with_stack(const TableDefinition& table) {
  std::string name = table.stack.name + "." + table.name;
  std::ranges::replace_if(name, [](char c) { return !is_name_character(c); }, '.');
  return name.substr(name.size() - std::min<std::size_t>(name.size(), service::k_max_name - 8));
}

class Matcher {
public:
  Matcher(Node& tables, Catalog& catalog) : m_tables(tables), m_catalog(catalog) {
    for (TableDefinition& table : catalog.tables()) {
      // In order of account, so that the order of the files decides nothing between them.
      std::vector<TableDefinition*>& namesakes = m_by_name[table.name];
      const auto later = std::ranges::find_if(namesakes, [&](const TableDefinition* other) {
        return table.stack.name.empty() && other->regions.front().name == table.regions.front().name &&
               other->stack.account > table.stack.account;
      });
      namesakes.insert(later, &table);
      for (const std::string& id : std::set(table.ids.begin(), table.ids.end()))
        m_by_id[id].push_back(&table);
      if (!table.stack.name.empty() && !std::ranges::contains(table.ids, name_with_stack(table)))
        m_by_id[name_with_stack(table)].push_back(&table);
      if (table.origin.dialect == import::Dialect::terraform && table.has_real_name)
        m_by_name_before_apply[import::to_table_name(table.ids.front())].push_back(&table);
    }
  }

  std::unordered_map<const TableDefinition*, std::size_t> match() {
    for (const Node& table : m_tables.children) m_taken.insert(table.key);
    const std::size_t written = m_tables.children.size();
    for (std::size_t i = 0; i < written; ++i) {
      if (m_tables.children[i].find("source_name")) claim_by_source_name(i);
    }
    for (std::size_t i = 0; i < written; ++i) claim_by_logical_id(i);
    name_the_rest();
    for (const auto& [table, position] : m_positions) {
      Node& joined = m_tables.children[position];
      refuse_another_account(joined["account"], *table);
      if (!is_in_several_accounts(*table) || joined.is_scalar() || joined.is_list()) continue;
      joined.kind = Node::Kind::map;
      joined.set("account", Node::string(table->stack.account, table->at));
    }
    return std::move(m_positions);
  }

private:
  // Of tables with one name, those in the wanted account go first, and then those in the wanted region.
  std::vector<TableDefinition*> narrowed(std::vector<TableDefinition*> tables, const Node& written) const {
    const std::string& region =
        written["region"].is_scalar() ? written["region"].text : m_catalog.home_region();
    std::ranges::stable_partition(
        tables, [&](const TableDefinition* table) { return table->has_real_name && table->is_in(region); });
    if (const Node& account = written["account"]; account.is_scalar())
      std::ranges::stable_partition(
          tables, [&](const TableDefinition* table) { return table->stack.account == account.text; });
    return tables;
  }

  void claim_by_source_name(std::size_t position) {
    const Node& written = m_tables.children[position];
    const Node& name = written["source_name"];
    const bool by_name = m_by_name.contains(name.text);
    if (!by_name && !m_by_id.contains(name.text)) {
      m_catalog.note("No source defines the table that source_name gives", written.key);
      return;
    }
    const std::vector<TableDefinition*> found =
        narrowed((by_name ? m_by_name : m_by_id).at(name.text), written);
    if (found.size() > 1 && !(by_name && found.front()->has_real_name)) {
      throw InputError(
          name.at,
          fmt::format("{} names more than one table: at {} and {}", quote(name.text),
                      show_place(found[0]->at), show_place(found[1]->at)),
          "use the table's own name or its whole Terraform address, or remove source_name and use "
          "the name that the report gives the table");
    }
    const auto [claim, is_first] = m_positions.emplace(found.front(), position);
    if (is_first) return;
    throw InputError(
        name.at, fmt::format("the table {} has the same source", quote(m_tables.children[claim->second].key)),
        "give each source table to one table of the workload");
  }

  // A template's table goes by its logical id too, alone or after its stack's name.
  void claim_by_logical_id(std::size_t position) {
    const Node& written = m_tables.children[position];
    if (written.find("source_name")) return;
    if (m_by_name.contains(written.key)) {
      refuse_two_stacks(written);
      return refuse_two_accounts(written);
    }
    // Until it was applied, the table had no other name.
    if (const auto unnamed = m_by_name_before_apply.find(written.key);
        unnamed != m_by_name_before_apply.end()) {
      const TableDefinition* table = unnamed->second.front();
      if (unnamed->second.size() == 1 && written["key"].is_null() && !m_taken.contains(table->name))
        m_positions.emplace(table, position);
      return;
    }
    const auto found = m_by_id.find(written.key);
    if (found == m_by_id.end() || found->second.size() > 1) return;
    const TableDefinition* table = found->second.front();
    const bool is_written_by_name = m_taken.contains(table->name) && m_by_name.at(table->name).size() == 1;
    if (table->origin.is_template() && !is_written_by_name) m_positions.emplace(table, position);
  }

  // Which of them the workload describes would otherwise turn on the order of the stacks.
  void refuse_two_stacks(const Node& written) const {
    std::vector<TableDefinition*> tables = narrowed(m_by_name.at(written.key), written);
    std::erase_if(tables, [&](const TableDefinition* table) {
      return m_positions.contains(table) || m_taken.contains(name_with_stack(*table));
    });
    if (tables.size() < 2 || tables[0]->stack.name.empty() || tables[1]->stack.name.empty()) return;
    if (tables[0]->has_real_name && tables[0]->regions.front().name != tables[1]->regions.front().name)
      return;
    throw InputError(written.key_at, quote(written.key) + " is the name of tables in several stacks",
                     fmt::format("say which: add `source_name: {}` or `source_name: {}`",
                                 name_with_stack(*tables[0]), name_with_stack(*tables[1])));
  }

  bool is_in_several_accounts(const TableDefinition& table) const {
    return table.has_real_name &&
           std::ranges::any_of(m_by_name.at(table.name), [&](const TableDefinition* other) {
             return other->stack.account != table.stack.account &&
                    other->regions.front().name == table.regions.front().name;
           });
  }

  void refuse_two_accounts(const Node& written) const {
    const TableDefinition& table = *narrowed(m_by_name.at(written.key), written).front();
    if (written.children.empty() || written.find("account") != nullptr || !table.stack.name.empty() ||
        !is_in_several_accounts(table))
      return;
    throw InputError(written.key_at, quote(written.key) + " is the name of tables in several accounts",
                     fmt::format("say which: add `account: \"{}\"`, or another", table.stack.account));
  }

  void refuse_another_account(const Node& account, const TableDefinition& table) const {
    if (!account.is_scalar() || table.stack.account.empty() || table.stack.account == account.text) return;
    std::set<std::string> accounts;
    for (const TableDefinition* namesake : m_by_name.at(table.name)) accounts.insert(namesake->stack.account);
    accounts.erase("");
    throw InputError(
        account.at,
        fmt::format("no source has the table {} in the account {}", quote(table.name), quote(account.text)),
        fmt::format("give one of its accounts ({}), or add that account's files to `sources`",
                    show_list({accounts.begin(), accounts.end()})));
  }

  void name_the_rest() {
    std::unordered_map<std::string, std::size_t> open;
    for (std::size_t i = 0; i < m_tables.children.size(); ++i) {
      const Node& name = m_tables.children[i]["source_name"];
      if (!m_by_name.contains(name.text) && !m_by_id.contains(name.text)) open[m_tables.children[i].key] = i;
    }
    for (const auto& claim : m_positions) open.erase(m_tables.children[claim.second].key);
    std::set<std::string> done;
    for (const TableDefinition& first : m_catalog.tables()) {
      if (!done.insert(first.name).second) continue;
      const auto written = open.find(first.name);
      int number = 1;
      for (const TableDefinition* table :
           narrowed(m_by_name.at(first.name),
                    written == open.end() ? Node() : m_tables.children[written->second])) {
        if (m_positions.contains(table)) continue;
        place(*table, number, open);
        // Written in a workload, the bare name would mean this table, so no later one may have it.
        if (is_in_several_accounts(*table)) m_taken.insert(table->name);
      }
    }
  }

  // A name that is shared gets its stack or its region, and then a number.
  void place(const TableDefinition& table, int& number, std::unordered_map<std::string, std::size_t>& open) {
    const auto is_free = [&](const std::string& name) {
      return open.contains(name) ||
             (!m_taken.contains(name) && (name == table.name || !m_by_name.contains(name)));
    };
    const bool needs_stack =
        !table.stack.name.empty() && m_by_name.at(table.name).size() > 1 && !open.contains(table.name);
    std::string name = needs_stack ? name_with_stack(table) : table.name;
    const std::string& region = table.regions.front().name;
    const bool needs_account = !needs_stack && is_in_several_accounts(table);
    if (needs_account && !open.contains(name)) name = import::to_table_name(name + "." + table.stack.account);
    if (!is_free(name) && table.has_real_name && !region.empty()) name += "." + region;
    while (!is_free(name)) name = fmt::format("{}-{}", table.name, ++number);
    if (name != table.name) m_catalog.note("Tables that share a name with another are renamed", name);
    if (const auto written = open.find(name); written != open.end()) {
      m_positions[&table] = written->second;
      open.erase(written);
      return;
    }
    m_taken.insert(name);
    m_positions[&table] = m_tables.children.size();
    m_tables.append(name, Node::map(table.at));
  }

  Node& m_tables;
  Catalog& m_catalog;
  std::unordered_map<std::string, std::vector<TableDefinition*>> m_by_name;
  std::unordered_map<std::string, std::vector<TableDefinition*>> m_by_id;
  std::unordered_map<std::string, std::vector<TableDefinition*>> m_by_name_before_apply;
  std::unordered_map<const TableDefinition*, std::size_t> m_positions;
  std::set<std::string> m_taken;
};

}  // namespace

std::unordered_map<const TableDefinition*, std::size_t> match_tables(Node& tables, Catalog& catalog) {
  return Matcher(tables, catalog).match();
}

}  // namespace ddbcap
