#include "commands/emit/code_notes.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/text.hpp"

namespace ddbcap::emit {
namespace {

// Terraform ignores nothing when it creates a resource, so one that is added is safe.
void note_second_apply(const Ignores& ignores, TableChanges& out) {
  std::vector<std::string> both;
  for (const SettingChange& change : out.changes) {
    if (change.action != SettingChange::Action::change || !ignores.contains(change.address)) continue;
    const std::string outermost = change.attribute.substr(0, change.attribute.find_first_of(".["));
    if (holds(ignores.at(change.address).attributes, outermost) && !holds(both, outermost))
      both.push_back(outermost);
  }
  if (both.empty()) return;
  out.notes.push_back(fmt::format(
      "Add {} to ignore_changes in a second apply. Terraform skips a change to what that list holds, so the "
      "first apply must run without {} there.",
      show_list(both, both.size()), both.size() == 1 ? "it" : "them"));
}

// `[0]` is mostly a resource that a condition turns on.
bool is_one_of_several(const SettingChange& change) {
  return change.address.ends_with(']') && !change.address.ends_with("[0]");
}

void note_shared_code(TableChanges& out) {
  bool in_module = false;
  bool adds_to_module = false;
  for (const SettingChange& change : out.changes) {
    if (!change.address.starts_with("module.")) continue;
    in_module = true;
    adds_to_module |= change.action == SettingChange::Action::add;
  }
  if (in_module) {
    out.notes.push_back(fmt::format(
        "Every instance of its module shares that code, so pass the values in for each instance.{}",
        adds_to_module
            ? " New resources may go at the root instead, with the table's name from an output of the module."
            : ""));
  } else if (std::ranges::any_of(out.changes, is_one_of_several)) {
    out.notes.emplace_back(
        "The instances of a resource with count or for_each share one block, so give the values for each "
        "instance.");
  }
}

}  // namespace

void add_code_notes(Language language, const Ignores& ignores, TableChanges& out) {
  const auto is_command = [](const SettingChange& change) {
    return change.action == SettingChange::Action::command;
  };
  const bool needs_commands = std::ranges::any_of(out.changes, is_command);
  if (needs_commands) {
    out.notes.emplace_back(
        "The settings marked \"commands only\" have no place in its code. Their commands are listed again, "
        "to "
        "run after you deploy it.");
  }
  note_second_apply(ignores, out);
  if (language == Language::terraform) note_shared_code(out);
  if (language != Language::cloudformation || std::ranges::all_of(out.changes, is_command)) return;
  out.notes.push_back(fmt::format(
      "{}: CloudFormation does not adopt what the commands create, and sees what they change as drift.",
      needs_commands
          ? "Either deploy the template and run only those, or run all the commands and do not deploy"
          : "Deploy the template or run the commands, and not both"));
}

}  // namespace ddbcap::emit
