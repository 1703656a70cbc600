#include "formats/definitions/plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "formats/definitions/aws_shapes.hpp"

namespace ddbcap::import {
namespace {

// The provider computes these when the code leaves them out, so "known after apply" means "not set".
constexpr auto k_computed = std::to_array<std::string_view>(
    {"warm_throughput", "key_schema", "ttl", "global_table_witness", "max_read_request_units",
     "max_write_request_units", "read_units_per_second", "write_units_per_second", "suspended_state", "mode",
     "on_demand_throughput", "start_time", "end_time"});

constexpr const char* k_sensitive = "Terraform marks it sensitive";

// `mask` has the shape of `values`, and is true where a value must not be used.
void hide(Node& values, const Node& mask, const char* reason, std::span<const std::string_view> except) {
  for (std::size_t i = 0; i < mask.children.size(); ++i) {
    const Node& part = mask.children[i];
    Node* value = mask.is_list() && i < values.children.size() ? &values.children[i] : nullptr;
    if (mask.is_map()) value = values.find(part.key);
    if (!is_true(part)) {
      if (value) hide(*value, part, reason, except);
    } else if (mask.is_map() && values.is_map() && !std::ranges::contains(except, part.key)) {
      values.set(part.key, unknown(reason, values.at));
    } else if (mask.is_list() && value) {
      *value = unknown(reason, values.at);
    }
  }
}

// The steps of an address, each with its key: module, a["x.y"], aws_dynamodb_table, this[0].
std::vector<std::string> steps_of(std::string_view address) {
  std::vector<std::string> steps(1);
  bool quoted = false;
  for (std::size_t i = 0; i < address.size(); ++i) {
    if (address[i] == '.' && !quoted) {
      steps.emplace_back();
      continue;
    }
    if (address[i] == '"') quoted = !quoted;
    if (address[i] == '\\' && i + 1 < address.size()) steps.back() += address[i++];
    steps.back() += address[i];
  }
  return steps;
}

std::string without_key(const std::string& step) {
  return step.substr(0, step.find('['));
}

std::string without_keys(const std::string& address) {
  std::string plain;
  for (const std::string& step : steps_of(address)) plain += (plain.empty() ? "" : ".") + without_key(step);
  return plain;
}

std::string parent_of(const std::string& module) {
  const std::vector<std::string> steps = steps_of(module);
  std::string parent;
  for (std::size_t i = 0; i + 3 < steps.size(); ++i) parent += steps[i] + ".";
  return parent;
}

// Calls visit(resource, module) for each managed resource, with its module's address and a closing dot.
template <class Visit>
void each_resource(const Node& module, const Visit& visit) {
  const std::string path = module["address"].text.empty() ? "" : module["address"].text + ".";
  for (const Node& entry : entries(module["resources"])) {
    if (entry["mode"].text != "data" && !entry.find("deposed_key")) visit(entry, path);
  }
  for (const Node& child : entries(module["child_modules"])) each_resource(child, visit);
}

// Capacity that has moved since the last apply, and that the plan moves again, is taken as it was applied.
void undo_drift(Node& prior, const Node& applied, const Node& planned) {
  for (Node& value : prior.children) {
    const std::string& key = value.key;
    const bool is_capacity = key.starts_with("read_capacity") || key.starts_with("write_capacity");
    if (is_capacity && applied[key].is_scalar() && value.text != planned[key].text)
      value.text = applied[key].text;
    if (key != "global_secondary_index" && key != "provisioned_throughput") continue;
    for (Node& part : value.children) {
      const auto same_in = [&](const Node& owner) {
        const std::vector<Node>& parts = owner[key].children;
        const auto found =
            std::ranges::find(parts, part["name"].text, [](const Node& one) { return one["name"].text; });
        return found == parts.end() ? Node() : *found;
      };
      undo_drift(part, same_in(applied), same_in(planned));
    }
  }
}

}  // namespace

const Node& block(const Node& values, std::string_view name) {
  static const Node absent;
  const Node& value = dig(values, {name});
  if (!value.is_list()) return value;
  return value.children.empty() ? absent : value.children.front();
}

Plan::Plan(const Node& root, std::vector<std::string> prefixes, std::string default_region, PlanSide side)
    : m_root(root),
      m_prefixes(std::move(prefixes)),
      m_default_region(std::move(default_region)),
      m_side(side) {
  if (is_true(root["errored"])) {
    throw InputError(root["errored"].at, "this plan failed, so it may lack tables",
                     "mend the errors that Terraform gave, and plan again");
  }
  index_configuration(root["configuration"]["root_module"], "");
  for (const Node& change : entries(root["resource_changes"])) {
    if (!change.find("deposed")) m_changes[change["address"].text] = &change;
  }
  for (const Node& drift : entries(root["resource_drift"])) m_drift[drift["address"].text] = &drift;
  const Node& prior = root["prior_state"]["values"]["root_module"];
  const auto add = [&](const Node& entry, const std::string& module) { add_resource(entry, module); };
  if (side == PlanSide::prior) {
    each_resource(prior, add);
    return;
  }
  std::set<std::string_view> planned;
  each_resource(first_given(root["planned_values"], root["values"])["root_module"],
                [&](const Node& entry, const std::string& module) {
                  if (is_forgotten(entry["address"].text)) return;
                  planned.insert(entry["address"].text);
                  add_resource(entry, module);
                });
  if (!root.find("resource_changes") && !root.find("configuration") && root["complete"].text != "false")
    return;
  // What a plan made with -target does not touch stays as it is.
  each_resource(prior, [&](const Node& entry, const std::string& module) {
    if (is_forgotten(entry["address"].text)) return add_resource(entry, module);
    if (planned.contains(entry["address"].text) || m_changes.contains(entry["address"].text)) return;
    m_skips_some = true;
    add_resource(entry, module);
  });
}

void Plan::index_configuration(const Node& module, const std::string& path) {
  for (const Node& resource : module["resources"].children)
    m_configuration[path + resource["address"].text] = &resource;
  for (const Node& call : module["module_calls"].children) {
    const std::string inner = path + "module." + call.key + ".";
    m_configuration[inner] = &call;
    index_configuration(call["module"], inner);
  }
}

const Node& Plan::configuration_of(const std::string& address) const {
  static const Node absent;
  const auto found = m_configuration.find(without_keys(address));
  return found == m_configuration.end() ? absent : *found->second;
}

std::string Plan::provider_region(const PlanResource& resource) const {
  const Node& providers = m_root["configuration"]["provider_config"];
  const std::string& key = configuration_of(resource.address)["provider_config_key"].text;
  // Older plans put the module's name before a provider that it inherits.
  const Node& provider =
      first_given(providers[key], providers[key.empty() ? "aws" : key.substr(key.find(':') + 1)]);
  const Node& region = provider["expressions"]["region"];
  if (is_known_text(region["constant_value"])) return region["constant_value"].text;
  const std::vector<Node>& references = region["references"].children;
  if (references.size() == 1 && references.front().text.starts_with("var.") &&
      !provider.find("module_address")) {
    const std::string variable = references.front().text.substr(4);
    const Node& value = m_root["variables"][variable]["value"];
    const bool is_secret =
        is_true(m_root["configuration"]["root_module"]["variables"][variable]["sensitive"]);
    // The expression may do more than pass the variable on, so it must look like a region.
    const bool is_region = std::ranges::count(value.text, '-') >= 2 && value.text.back() <= '9';
    if (is_region && !is_secret) return value.text;
  }
  return m_default_region;
}

bool Plan::is_kept(const Node& resource) const {
  return std::ranges::any_of(
      m_prefixes, [&](const std::string& prefix) { return resource["type"].text.starts_with(prefix); });
}

void Plan::hide_planned(PlanResource& resource, const Node& change) const {
  resource.is_to_be_created = std::ranges::contains(change["actions"].children, "create", &Node::text);
  resource.is_to_be_updated = std::ranges::contains(change["actions"].children, "update", &Node::text);
  const bool sets_recovery =
      !resource.values["point_in_time_recovery"].is_null() || is_written(resource, "point_in_time_recovery");
  hide(resource.values, change["after_unknown"], "Terraform knows it only after apply", k_computed);
  if (!sets_recovery) resource.values.erase("point_in_time_recovery");
  hide(resource.values, change["after_sensitive"], k_sensitive, {});
}

void Plan::add_resource(const Node& entry, const std::string& module) {
  const std::string& address = entry["address"].text;
  m_present.insert({without_keys(address), without_keys(module)});
  if (!is_kept(entry)) return;
  if (entry.at.file) entry.at.file->name_part(entry.at.offset, address);
  PlanResource& resource = m_resources.emplace_back(PlanResource{
      address, module, entry["type"].text, entry["name"].text, entry["index"].text, "", entry["values"]});
  if (!resource.values.is_map()) resource.values = Node::map(entry.at);
  if (const auto found = m_changes.find(address); found != m_changes.end()) {
    const Node& change = (*found->second)["change"];
    if (m_side == PlanSide::planned) {
      hide_planned(resource, change);
    } else {
      if (m_drift.contains(address))
        undo_drift(resource.values, (*m_drift.at(address))["change"]["before"], change["after"]);
      hide(resource.values, change["before_sensitive"], k_sensitive, {});
    }
  }
  hide(resource.values, entry["sensitive_values"], k_sensitive, {});
  const Node& region = resource.values["region"];
  resource.region =
      is_known_text(region) ? region.text : region_of(resource.values["arn"], provider_region(resource));
  resource.provider = configuration_of(address)["provider_config_key"].text;
  resource.names_region =
      is_written(resource, "region") ||
      (is_known_text(region) && (resource.provider != "aws" || region.text != provider_region(resource)));
  m_by_address[address] = &resource;
  m_instances[module + resource.type + "." + resource.name].push_back(&resource);
}

// Whether the code may give it no instance.
bool Plan::is_optional(const std::string& address) const {
  const std::vector<std::string> steps = steps_of(address);
  std::string path;
  for (std::size_t i = 0; i + 1 < steps.size(); i += 2) {
    path += steps[i] + "." + steps[i + 1] + (steps[i] == "module" ? "." : "");
    const Node& code = configuration_of(path);
    if (code.find("count_expression") || code.find("for_each_expression") || code.find("enabled_expression"))
      return true;
  }
  return false;
}

std::map<std::string, Location> Plan::left_out() const {
  std::map<std::string, Location> missing;
  if (m_side == PlanSide::prior || !m_root.find("planned_values")) return missing;
  std::set<std::string> present = m_present;
  for (const auto& change : m_changes) present.insert(without_keys(std::string(change.first)));
  // OpenTofu does not say that a plan is partial, so only what it lacks shows that.
  const bool says_so = m_root["complete"].text == "false";
  bool is_partial = says_so || m_skips_some;
  std::map<std::string, Location> in_doubt;
  for (const auto& [address, code] : m_configuration) {
    if ((*code)["mode"].text != "managed" || present.contains(address)) continue;
    const bool may_be_absent = is_optional(address);
    is_partial |= !may_be_absent;
    const std::string module = address.substr(0, address.size() - (*code)["address"].text.size());
    // A module that was planned has chosen which of its own resources to make.
    if (!is_kept(*code) || (may_be_absent && !module.empty() && present.contains(module))) continue;
    (may_be_absent ? in_doubt : missing)[address] = m_root.at;
  }
  if (is_partial) missing.merge(in_doubt);
  if (says_so && missing.empty() && !m_root["prior_state"].find("values")) missing["plan"] = m_root.at;
  return missing;
}

std::vector<const Node*> Plan::destroyed(std::string_view type) const {
  std::vector<const Node*> values;
  if (m_side == PlanSide::prior) return values;
  for (const auto& [address, change] : m_changes) {
    const std::vector<Node>& actions = (*change)["change"]["actions"].children;
    if ((*change)["type"].text == type && actions.size() == 1 && actions[0].text == "delete")
      values.push_back(&(*change)["change"]["before"]);
  }
  return values;
}

bool Plan::is_forgotten(const std::string& address) const {
  const auto found = m_changes.find(address);
  if (m_side == PlanSide::prior || found == m_changes.end()) return false;
  const std::vector<Node>& actions = (*found->second)["change"]["actions"].children;
  return actions.size() == 1 && actions[0].text == "forget";
}

bool Plan::is_written(const PlanResource& resource, std::string_view attribute) const {
  return configuration_of(resource.address)["expressions"].find(attribute) != nullptr;
}

bool Plan::omits(const PlanResource& resource, std::string_view attribute) const {
  return !configuration_of(resource.address).is_null() && !is_written(resource, attribute);
}

const PlanResource* Plan::referenced(const PlanResource& from, std::string_view attribute,
                                     std::string_view type) const {
  Search search{from, type};
  const Node& configuration = configuration_of(from.address);
  follow(configuration["expressions"][attribute], from.module, search);
  // each.value stands for an element of the for_each expression.
  if (search.found.empty()) follow(configuration["for_each_expression"], from.module, search);
  if (search.found.size() != 1) return nullptr;
  // In a damaged plan, an address may start with another type than its resource's.
  const PlanResource* found = *search.found.begin();
  return found->type == type ? found : nullptr;
}

std::optional<std::set<const PlanResource*>> Plan::all_referenced(const PlanResource& from,
                                                                  std::string_view attribute,
                                                                  std::string_view type) const {
  Search search{from, type, true};
  const Node& configuration = configuration_of(from.address);
  const Node& expression = configuration["expressions"][attribute];
  follow(expression, from.module, search);
  const auto is_element = [](const Node& reference) { return reference.text.starts_with("each."); };
  if (std::ranges::any_of(expression["references"].children, is_element))
    follow(configuration["for_each_expression"], from.module, search);
  std::erase_if(search.found, [&](const PlanResource* found) { return found->type != type; });
  return search.is_whole && !search.visited.empty() ? std::optional(search.found) : std::nullopt;
}

void Plan::follow(const Node& expression, const std::string& module, Search& search) const {
  constexpr std::size_t k_most_steps = 1000;
  std::string last_resource;
  std::string last_module;
  for (const Node& reference : expression["references"].children) {
    const std::vector<std::string> steps = steps_of(reference.text);
    if (steps.size() < 2 || search.visited.size() >= k_most_steps) continue;
    if (!search.visited.insert(module + reference.text).second) continue;
    // A plan does not show what local values refer to.
    if (steps[0] == "local" || steps[0] == "data") search.is_whole = false;
    if (steps[0] == "module" && steps.size() == 2 && without_key(steps[1]) != last_module)
      search.is_whole = false;
    if (steps[0] == "module") last_module = without_key(steps[1]);
    if (steps[0] == "var" && !module.empty()) {
      follow(configuration_of(module)["expressions"][without_key(steps[1])], parent_of(module), search);
    } else if (steps[0] == "module" && steps.size() > 2) {
      const std::string inner = module + "module." + steps[1] + ".";
      follow(configuration_of(inner)["module"]["outputs"][without_key(steps[2])]["expression"], inner,
             search);
    } else if (steps[0] == search.type && steps[1] != last_resource) {
      // Terraform lists a.b["x"].name, then a.b["x"], then a.b: the first says the most.
      last_resource = without_key(steps[1]);
      pick_instance(module + steps[0] + "." + steps[1], search);
    }
  }
}

void Plan::pick_instance(const std::string& address, Search& search) const {
  const std::string& key = search.from.key;
  for (const std::string& candidate :
       {address, fmt::format(R"({}["{}"])", address, key), fmt::format("{}[{}]", address, key)}) {
    if (search.takes_all && candidate != address) break;
    if (const auto found = m_by_address.find(candidate); found != m_by_address.end()) {
      search.found.insert(found->second);
      return;
    }
  }
  const auto instances = m_instances.find(address);
  if (instances != m_instances.end() && (search.takes_all || instances->second.size() == 1))
    search.found.insert(instances->second.begin(), instances->second.end());
}

}  // namespace ddbcap::import
