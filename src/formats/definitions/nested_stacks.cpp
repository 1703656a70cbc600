#include "formats/definitions/nested_stacks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "formats/definitions/cdk_app.hpp"

namespace ddbcap::import {
namespace {

constexpr int k_most_stacks = 5000;
constexpr std::size_t k_deepest_stack = 20;

// Null for a resource that is no stack.
const Node* template_location(const Node& resource) {
  const std::string& type = resource["Type"].text;
  if (type == "AWS::Serverless::Application") return &resource["Properties"]["Location"];
  return type == "AWS::CloudFormation::Stack" ? &resource["Properties"]["TemplateURL"] : nullptr;
}

}  // namespace

NestedStacks::NestedStacks(const Stack& parent, std::string region, Catalog& catalog)
    : m_parent(parent), m_region(std::move(region)), m_catalog(catalog) {}

Node NestedStacks::outputs_of(const Node& resource, Template& parent) {
  if (!template_location(resource)) return {};
  const auto [outputs, is_new] = m_outputs.try_emplace(&resource);
  if (is_new) m_faults.attempt([&, place = outputs] { place->second = read(resource, parent); });
  return outputs->second;
}

void NestedStacks::read_all(Template& parent) {
  for (const Node& resource : parent.resources()) outputs_of(resource, parent);
  m_faults.throw_if_any();
}

// Empty where it is not at hand.
std::string NestedStacks::template_of(const Node& resource, const Node& location) const {
  const Source& source = m_parent.source;
  if (!source.files) return "";
  const bool is_local = is_known_text(location) && !location.text.contains("://");
  if (is_local) return relative_to(source.path, location.text);
  if (std::string of_cdk = nested_cdk_template(resource, location.text, source); !of_cdk.empty())
    return of_cdk;
  // A template that is uploaded before deployment keeps its file's name.
  std::string listed;
  if (!source.listed) return listed;
  for (const auto& file : *source.listed) {
    const std::string name = "/" + std::filesystem::path(file.first).filename().string();
    if (file.first == source.path || !location.text.ends_with(name)) continue;
    if (!listed.empty()) return "";
    listed = file.first;
  }
  return listed;
}

Stack NestedStacks::stack_of(const Node& resource, const std::string& path, Template& parent) const {
  const std::string& outer = m_parent.id.name;
  Stack stack{.source = m_parent.source,
              .id = {m_parent.id.account, outer.empty() ? resource.key : outer + "." + resource.key, true},
              .pseudo_parameters = m_parent.pseudo_parameters,
              .cdk_paths = m_parent.cdk_paths,
              .parents = m_parent.parents};
  stack.parents.push_back(m_parent.source.path);
  stack.pseudo_parameters.erase("AWS::StackName");
  stack.source.path = path;
  stack.source.region = m_region;
  stack.source.is_one_of_many = true;
  Node& parameters = stack.source.parameters = Node::map();
  for (const Node& given : m_parent.source.parameters.children) {
    if (given.key.starts_with("AWS::") && given.key != "AWS::StackName") parameters.set(given.key, given);
  }
  const Node& passed = resource["Properties"]["Parameters"];
  for (const Node& given : passed.children) parameters.set(given.key, parent.evaluate_if_sound(given));
  if (const auto* listed = m_parent.source.listed; listed != nullptr && listed->contains(path)) {
    for (const Node& given : listed->at(path).children) {
      if (!is_known_text(parameters[given.key])) parameters.set(given.key, given);
    }
  }
  return stack;
}

Node NestedStacks::read(const Node& resource, Template& parent) {
  const Node exists = parent.created(resource);
  const std::string path = template_of(resource, parent.evaluate_if_sound(*template_location(resource)));
  if (!path.empty()) m_catalog.note_included(path);
  if (exists.text == "false") return {};
  std::optional<std::string> bytes = path.empty() ? std::nullopt : m_parent.source.files->read(path);
  if (!bytes) {
    m_catalog.note_unread({resource.key, "The template of this nested stack is not at hand.",
                           "Name it by a local path, or add a file of its name to `sources`. If it holds no "
                           "tables, waive this.",
                           resource.key_at});
    return {};
  }
  const SourcePtr file = decode(path, std::move(*bytes), Quoting::hidden);
  const bool may_matter = names_a_billed_resource(file->text()) || file->text().contains("::Stack") ||
                          file->text().contains("::Application");
  if (is_unknown(exists) && !may_matter) return {};
  if (is_unknown(exists)) throw unresolved(exists, fmt::format("whether {} is created", quote(resource.key)));
  const Stack stack = stack_of(resource, path, parent);
  if (std::ranges::contains(stack.parents, path))
    throw InputError(resource.key_at, quote(path) + " is nested in itself", "break the cycle");
  if (stack.parents.size() > k_deepest_stack || m_catalog.shared().stacks >= k_most_stacks) {
    throw InputError(resource.key_at,
                     fmt::format("more than the limit of {} stacks, or of {} inside one another",
                                 k_most_stacks, k_deepest_stack),
                     "name fewer stacks in one workload");
  }
  return read_stack(parse_document(file, KeyCheck::by_reader), stack, m_catalog);
}

}  // namespace ddbcap::import
