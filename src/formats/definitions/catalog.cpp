#include "formats/definitions/catalog.hpp"

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "model/limits.hpp"
#include "model/table.hpp"
#include "model/text.hpp"

namespace ddbcap::import {
namespace {

std::vector<std::string> as_sentences(const std::map<std::string, std::set<std::string>>& subjects_by_text) {
  std::vector<std::string> lines;
  lines.reserve(subjects_by_text.size());
  for (const auto& [text, subjects] : subjects_by_text) {
    lines.push_back(fmt::format("{}: {}.", text, show_list({subjects.begin(), subjects.end()})));
  }
  return lines;
}

}  // namespace

std::string to_table_name(const std::string& id) {
  std::string name;
  for (const char c : id) name += is_name_character(c) ? c : '_';
  if (name.size() < service::k_min_name) name += "-table";
  constexpr std::size_t k_room_for_suffix = 24;
  return name.substr(0, service::k_max_name - k_room_for_suffix);
}

Catalog::Catalog(std::string home_region, std::map<std::string, std::string> workload_names)
    : m_home_region(std::move(home_region)), m_workload_names(std::move(workload_names)) {
  for (const auto& names : m_workload_names) m_wanted.insert(names.second);
}

TableDefinition* Catalog::find(const std::string& name, const std::vector<std::string>& regions,
                               const StackId& stack) {
  const auto named = m_by_name.find(name);
  if (named == m_by_name.end()) return nullptr;
  std::vector<TableDefinition*> tables = named->second;
  std::erase_if(tables, [&](const TableDefinition* table) {
    return !may_be_same_account(table->stack.account, stack.account) ||
           (table->stack.is_apart && stack.is_apart && table->stack.name != stack.name);
  });
  const auto in_region = [&](const std::string& region) -> TableDefinition* {
    const auto found = std::ranges::find_if(tables, [&](auto* table) { return table->is_in(region); });
    return found == tables.end() ? nullptr : *found;
  };
  for (const std::string& region : regions) {
    if (TableDefinition* table = in_region(region.empty() ? m_home_region : region)) return table;
  }
  return regions.front().empty() && !tables.empty() ? tables.front() : in_region("");
}

TableDefinition& Catalog::define(const Node& name, const std::vector<std::string>& regions,
                                 const Location& at, const std::vector<std::string>& ids,
                                 const StackId& stack) {
  std::string real_name = is_known_text(name) ? name.text : "";
  if (real_name.empty() && ids.empty()) throw InputError(at, "this table has no name", "give it a TableName");
  const std::string stand_in = real_name.empty() ? to_table_name(ids.front()) : "";
  // The workload may say what the name turned out to be, which joins the table to its description.
  const auto told = m_workload_names.find(stand_in);
  if (told != m_workload_names.end() && told->second != stand_in &&
      !std::ranges::contains(ids, told->second)) {
    real_name = told->second;
  }
  if (real_name.empty()) {
    const auto generated = m_generated.find({at.path(), stack.name, ids.front()});
    if (generated != m_generated.end()) real_name = generated->second;
  }
  TableDefinition* table = real_name.empty() ? nullptr : find(real_name, regions, stack);
  if (!table) {
    if (m_tables.size() == limit::k_tables) {
      throw InputError(at, fmt::format("more than the limit of {} tables", show_number(limit::k_tables)),
                       "split the workload");
    }
    table = &m_tables.emplace_back();
    table->has_real_name = !real_name.empty();
    table->name = table->has_real_name ? real_name : stand_in;
    table->at = at;
    if (table->has_real_name) m_by_name[real_name].push_back(table);
  }
  const std::string account = stack.account.empty() ? table->stack.account : stack.account;
  if (table->stack.name.empty()) table->stack = stack;
  table->stack.account = account;
  table->ids.insert(table->ids.end(), ids.begin(), ids.end());
  for (const std::string& region : regions) table->region(region, at);
  return *table;
}

Catalog::GeneratedNames Catalog::find_generated_names() const {
  std::multimap<std::string, const TableDefinition*> described;  // by the logical id in the name
  for (const TableDefinition& table : m_tables) {
    const std::string id = logical_id_in(table.name);
    if (!table.declared && is_generated_name(table.name, id)) described.emplace(id, &table);
  }
  GeneratedNames names;
  std::set<const TableDefinition*> taken;
  for (const TableDefinition& table : m_tables) {
    if (table.has_real_name || !table.name_is_generated) continue;
    std::vector<const TableDefinition*> found;
    const auto [first, last] = described.equal_range(table.ids.front());
    for (auto entry = first; entry != last; ++entry) {
      const TableDefinition& other = *entry->second;
      if (table.id().may_be({other.stack.account, other.regions.front().name, ""}) &&
          (table.deployed_stack.empty() || other.name.starts_with(table.deployed_stack + "-")))
        found.push_back(&other);
    }
    if (found.empty()) continue;
    if (found.size() > 1 || !taken.insert(found.front()).second)
      throw InputError(table.at,
                       fmt::format("it cannot be told whether {} is the table {}", quote(table.ids.front()),
                                   quote(found.front()->name)),
                       "give each table in the workload its deployed name, as `source_name`");
    names[{table.at.path(), table.stack.name, table.ids.front()}] = found.front()->name;
  }
  return names;
}

void Catalog::attach(TableReference reference, Change change) {
  m_attachments.push_back({std::move(reference), std::move(change)});
}

void Catalog::attach_by_file_name(const Location& at, const std::string& region, bool affects_cost,
                                  Change change) {
  m_attachments.push_back({{.region = region, .at = at}, std::move(change), affects_cost});
}

// The longest table name that stands as whole words in the file's name, or else is its folder's name.
std::string Catalog::name_in_path(const std::string& path) const {
  const std::string file = std::filesystem::path(path).stem().string();
  const auto is_table = [&](const std::string& name) {
    return m_by_name.contains(name) || m_wanted.contains(name);
  };
  std::string best;
  for (std::size_t start = 0; start < file.size(); ++start) {
    if (start > 0 && absl::ascii_isalnum(file[start - 1])) continue;
    for (std::size_t end = start + best.size() + 1; end <= file.size(); ++end) {
      const bool ends_word = end == file.size() || !absl::ascii_isalnum(file[end]);
      if (ends_word && is_table(file.substr(start, end - start))) best = file.substr(start, end - start);
    }
  }
  const std::string folder = std::filesystem::path(path).parent_path().filename().string();
  return best.empty() && is_table(folder) ? folder : best;
}

void Catalog::apply(Attachment& attachment) {
  TableReference& reference = attachment.reference;
  if (!reference.table && reference.name.empty()) {
    reference.name = name_in_path(reference.at.path());
    if (reference.name.empty() && m_tables.size() == 1) reference.table = &m_tables.front();
  }
  if (!reference.table && reference.name.empty()) {
    if (!attachment.affects_cost) return;
    throw InputError(reference.at, "this output does not say which table it is for",
                     "put the table's name in the file's name, as in orders.backups.json");
  }
  if (!reference.table) reference.table = find(reference.name, {reference.region}, {reference.account});
  if (!reference.table && m_wanted.contains(reference.name) && !m_by_name.contains(reference.name)) {
    reference.table = &define(Node::string(reference.name), {reference.region}, reference.at);
  }
  if (!reference.table) {
    note_unread({reference.name, "A source has settings for this table, but none defines it in their region.",
                 "Add the file that defines it to `sources`.", reference.at});
    return;
  }
  attachment.change(*reference.table, reference.table->region(reference.region, reference.at));
}

void Catalog::finish() {
  Diagnostics diagnostics;
  for (Attachment& attachment : m_attachments) diagnostics.attempt([&] { apply(attachment); });
  m_attachments.clear();
  diagnostics.attempt([&] { apply_selections(std::exchange(m_selections, {}), *this); });
  diagnostics.throw_if_any();
}

void Catalog::note(const std::string& text, const std::string& subject) {
  m_notes[text].insert(subject);
}

std::vector<std::string> Catalog::notes() const {
  return as_sentences(m_notes);
}

}  // namespace ddbcap::import
