#include "commands/emit/changes_report.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "commands/shared/json_parts.hpp"
#include "model/text.hpp"

namespace ddbcap {
namespace {

const char* name_of(SettingChange::Action action) {
  constexpr std::array k_names{"change", "add", "remove", "command"};
  return k_names[std::to_underlying(action)];
}

std::string show_value(const SettingValue& value) {
  if (const auto* number = std::get_if<double>(&value)) return show_exact(*number);
  const auto* text = std::get_if<std::string>(&value);
  return text ? *text : "not set";
}

std::string show_saving(Dollars saving, const Currency& currency) {
  if (std::abs(saving.value) < k_half_cent.value) return "costs the same";
  return saving.value > 0 ? fmt::format("saves {} a month", show(saving, currency))
                          : fmt::format("costs {} a month more", show(Dollars{} - saving, currency));
}

std::string headline_of(const Changes& changes) {
  if (changes.is_empty() && changes.tables.empty() && changes.notes.empty())
    return fmt::format("Nothing to change: every table has the settings of the option {}.", changes.option);
  const auto count = static_cast<double>(std::ranges::count_if(changes.tables, &TableChanges::has_changes));
  const std::string start = changes.is_empty()
                                ? "Nothing to change in the settings."
                                : fmt::format("Settings change on {}.", show_plural(count, "table"));
  return fmt::format("{} The option {} {}: {} against {} today.", start, changes.option,
                     show_saving(changes.before - changes.after, changes.currency),
                     show(changes.after, changes.currency), show(changes.before, changes.currency));
}

// Often the reason why an option costs more. Empty where nothing throttles.
std::string show_throttling(const ThrottledShares& shares) {
  if (shares.before.value <= 0 && shares.after.value <= 0) return "";
  return fmt::format("With the new settings {} of units throttle, against {} today.",
                     show_percent(shares.after), show_percent(shares.before));
}

// What the monthly figure does not show.
void add_effects(doc::Document& document, const ThrottledShares& shares, Dollars prewarming, Dollars upfront,
                 const Currency& currency) {
  std::vector<std::string> sentences;
  if (std::string text = show_throttling(shares); !text.empty()) sentences.push_back(std::move(text));
  if (prewarming.value > 0)
    sentences.push_back(
        fmt::format("Pre-warming costs about {} once, at an assumed rate.", show(prewarming, currency)));
  if (upfront.value > 0) {
    sentences.push_back(
        fmt::format("The reservations cost {} up front, which the total spreads over their term.",
                    show(upfront, currency)));
  }
  if (!sentences.empty()) document.add(doc::Paragraph{fmt::to_string(fmt::join(sentences, " "))});
}

doc::Entry resource_entry(const SettingChange& change) {
  const bool is_command = change.action == SettingChange::Action::command;
  doc::Entry entry{.label = is_command ? "commands only" : name_of(change.action),
                   .text = change.address,
                   .verbatim = true};
  if (!change.type.empty()) entry.text += ", an " + change.type;
  if (change.at.file) entry.text += " (" + show_place(change.at) + ")";
  if (!change.cdk_path.empty()) entry.details.push_back("CDK path: " + change.cdk_path);
  return entry;
}

doc::List resource_list(const std::vector<SettingChange>& changes) {
  doc::List list;
  const SettingChange* last = nullptr;
  for (const SettingChange& change : changes) {
    if (last == nullptr || last->address != change.address || last->at.line() != change.at.line())
      list.entries.push_back(resource_entry(change));
    last = &change;
    if (change.attribute.empty()) continue;
    const bool is_new = change.action == SettingChange::Action::add;
    list.entries.back().details.push_back(fmt::format(
        "{}: {}{}", change.attribute, is_new ? "" : show_value(change.from) + " -> ", show_value(change.to)));
  }
  return list;
}

void add_steps(doc::Document& document, const std::vector<CommandStep>& steps) {
  doc::List list{.numbered = true};
  for (const CommandStep& step : steps)
    list.entries.push_back({.text = step.text, .commands = step.commands});
  document.add(std::move(list));
}

void add_commands_section(doc::Document& document, const Changes& changes) {
  if (changes.is_empty()) return;
  document.add(doc::Heading{"AWS CLI commands"});
  const auto is_in_terraform = [](const TableChanges& table) {
    return table.held_in == "terraform" && table.has_changes();
  };
  document.add(
      doc::Paragraph{fmt::format("Run each table's commands in order, and stop at the first that fails.{}",
                                 std::ranges::any_of(changes.tables, is_in_terraform)
                                     ? " Change the Terraform code too, or its next apply undoes them."
                                     : "")});
  if (!changes.variables.empty()) {
    document.add(doc::Paragraph{"Set these shell variables first."});
    doc::List list;
    for (const ShellVariable& variable : changes.variables)
      list.entries.push_back({variable.name, doc::Tone::plain, variable.description});
    document.add(std::move(list));
  }
  if (!changes.quotas.empty()) {
    document.add(doc::Heading{"Before any table"});
    add_steps(document, changes.quotas);
  }
  for (const TableChanges& table : changes.tables) {
    if (table.steps.empty()) continue;
    document.add(doc::Heading{"Commands for " + table.name});
    add_steps(document, table.steps);
    if (table.after_deploy.empty()) continue;
    document.add(doc::Heading{"After deploying the code of " + table.name});
    document.add(doc::Paragraph{"If you deploy the code, run these in place of the commands above."});
    add_steps(document, table.after_deploy);
  }
}

Json json_of_value(const SettingValue& value) {
  if (const auto* number = std::get_if<double>(&value))
    return *number == std::floor(*number) ? json_of_units(*number) : Json(*number);
  const auto* text = std::get_if<std::string>(&value);
  return text ? Json(*text) : Json();
}

Json text_or_null(const std::string& text) {
  return text.empty() ? Json() : Json(text);
}

Json json_of_change(const SettingChange& change) {
  return object_of({{"action", name_of(change.action)},
                    {"address", change.address},
                    {"type", text_or_null(change.type)},
                    {"cdk_path", text_or_null(change.cdk_path)},
                    {"file", text_or_null(change.at.path())},
                    {"line", change.at.file ? Json(change.at.line()) : Json()},
                    {"attribute", text_or_null(change.attribute)},
                    {"from", json_of_value(change.from)},
                    {"to", json_of_value(change.to)}});
}

Json json_of_step(const CommandStep& step) {
  return object_of({{"text", step.text}, {"commands", step.commands}});
}

Json json_of_table(const TableChanges& table) {
  return object_of({{"name", table.name},
                    {"deployed_name", text_or_null(table.deployed_name.value_or(""))},
                    {"held_in", table.held_in},
                    {"new", table.is_new},
                    {"new_indexes", table.new_indexes},
                    {"saving", table.saving.value},
                    {"one_time", table.prewarming.value},
                    {"throttled_before", table.throttled.before.value},
                    {"throttled_after", table.throttled.after.value},
                    {"changes", json_list(table.changes, json_of_change)},
                    {"notes", table.notes},
                    {"steps", json_list(table.steps, json_of_step)},
                    {"after_deploy", json_list(table.after_deploy, json_of_step)}});
}

}  // namespace

doc::Document changes_document(const Changes& changes) {
  doc::Document document{changes.name + ": changes to make"};
  document.add(doc::Paragraph{headline_of(changes), doc::Tone::plain, true});
  add_effects(document, changes.throttled, changes.prewarming, changes.upfront, changes.currency);
  for (const std::string& note : changes.notes) document.add(doc::Paragraph{note, doc::Tone::warning});
  if (!changes.unchanged.empty() && !changes.tables.empty())
    document.add(doc::Paragraph{"Unchanged: " + show_list(changes.unchanged, 12) + "."});
  for (const TableChanges& table : changes.tables) {
    document.add(doc::Heading{fmt::format("{}{}: {}", table.name, table.is_new ? " (new)" : "",
                                          show_saving(table.saving, changes.currency))});
    if (changes.tables.size() + changes.unchanged.size() > 1)
      add_effects(document, table.throttled, table.prewarming, {}, changes.currency);
    if (!table.changes.empty()) document.add(resource_list(table.changes));
    if (!table.new_indexes.empty()) {
      document.add(doc::Paragraph{"New indexes, which are yet to be added: " +
                                  show_list(table.new_indexes, table.new_indexes.size()) + "."});
    }
    for (const std::string& note : table.notes) document.add(doc::Paragraph{note});
  }
  add_commands_section(document, changes);
  return document;
}

std::string to_json(const Changes& changes) {
  const auto variable = [](const ShellVariable& one) {
    return object_of({{"name", one.name}, {"description", one.description}});
  };
  return dumped(json_start({{"option", changes.option},
                            {"changed", !changes.is_empty()},
                            {"before", changes.before.value},
                            {"after", changes.after.value},
                            {"saving", (changes.before - changes.after).value},
                            {"one_time", (changes.prewarming + changes.upfront).value},
                            {"throttled_before", changes.throttled.before.value},
                            {"throttled_after", changes.throttled.after.value},
                            {"notes", changes.notes},
                            {"variables", json_list(changes.variables, variable)},
                            {"quotas", json_list(changes.quotas, json_of_step)},
                            {"tables", json_list(changes.tables, json_of_table)},
                            {"unchanged", changes.unchanged}}));
}

}  // namespace ddbcap
