#include <algorithm>

#include "formats/definitions/serverless_variables.hpp"
#include "formats/definitions/stack.hpp"

namespace ddbcap::import {
namespace {

// The later of two entries under `resources` wins, key by key.
void merge_into(Node& whole, const Node& part) {
  for (const Node& entry : part.children) {
    Node* known = whole.find(entry.key);
    if (known != nullptr && known->is_map() && entry.is_map()) {
      merge_into(*known, entry);
    } else {
      whole.set(entry.key, entry);
    }
  }
}

// Those that run DynamoDB on the developer's machine change nothing in AWS.
bool may_change_tables(const std::string& plugin) {
  const auto has = [&](const char* word) { return plugin.contains(word); };
  return (has("dynamo") || has("ddb")) && !has("local") && !has("offline") && !has("seed") &&
         plugin != "serverless-dynamodb";
}

class ServiceReader {
public:
  // `source` names the serverless.yml.
  ServiceReader(const Node& root, const Source& source, Catalog& catalog)
      : m_root(root), m_source(source), m_catalog(catalog), m_variables(root, source, catalog) {}

  void read(const Node& resources) {
    const Node whole = template_of(resources);
    for (const Node& resource : whole["Resources"].children) {
      if (names_a_billed_resource(to_flow_yaml(resource))) m_table_ids.push_back(resource.key);
    }
    if (!whole["Resources"].children.empty()) read_stack(whole, stack(), m_catalog);
  }

  void note_plugins() {
    const Node plugins = m_variables.setting("plugins", m_root.at);
    for (const Node& plugin : first_given(plugins["modules"], plugins).children) {
      if (!may_change_tables(plugin.text) || is_unknown(plugin)) continue;
      m_catalog.note_unread(
          {plugin.text, "This plugin may change the tables at deployment.", k_package_it, plugin.at});
    }
    for (const Node& setting : m_root["custom"].children) {
      if (changes_tables_by_plugin(setting))
        m_catalog.note_unread({setting.key,
                               "A plugin makes or changes tables from this setting, at deployment.",
                               k_package_it, setting.key_at});
    }
    for (const Node& construct : m_root["constructs"].children) {
      if (construct["type"].text.contains("dynamodb"))
        m_catalog.note_unread(
            {construct.key, "A plugin makes this table at deployment.", k_package_it, construct.key_at});
    }
  }

private:
  static constexpr const char* k_package_it =
      "Run `serverless package`, and name the template that it writes under `sources`. Or waive this.";

  // Of an entry under `custom`.
  bool changes_tables_by_plugin(const Node& setting) {
    if (setting.key != "additionalStacks" && setting.key != "serverlessIfElse") return false;
    const std::string text = to_flow_yaml(m_variables.resolve(setting));
    return names_a_billed_resource(text) || std::ranges::any_of(m_table_ids, [&](const std::string& id) {
             return text.contains("Resources." + id + ".");
           });
  }

  Node template_of(const Node& resources) {
    Node whole = Node::map(resources.at);
    const Node resolved = m_variables.resolve(resources);
    for (const Node& part : resolved.is_list() ? std::span(resolved.children) : std::span(&resolved, 1)) {
      if (const Node& given = is_unknown(part) ? part : part["Resources"]; is_unknown(given)) {
        const InputError why = unresolved(given, "A part of `resources`");
        m_catalog.note_unread({"resources", why.diagnostics().front().cause + ".", k_package_it, given.at});
      } else if (whole.children.empty()) {
        whole.children = part.children;
      } else {
        merge_into(whole, part);
      }
    }
    const Node extensions = whole["extensions"];
    for (const Node& extension : extensions.children) extend(whole, extension);
    note_fallbacks(resources);
    return whole;
  }

  static void extend(Node& whole, const Node& extension) {
    Node* resource = whole.ensure_map("Resources").find(extension.key);
    if (resource == nullptr || !resource->is_map()) return;
    for (const Node& property : extension["Properties"].children)
      resource->ensure_map("Properties").set(property.key, property);
    if (const Node* condition = extension.find("Condition")) resource->set("Condition", *condition);
  }

  void note_fallbacks(const Node& resources) {
    for (const std::string& name : m_variables.take_unset()) {
      if (name != "opt:stage" && !resources.is_null())
        m_catalog.note("No parameter gives these variables of Serverless, so they take their fallbacks",
                       name);
    }
  }

  Stack stack() {
    const Node stage = m_variables.stage(m_root.at);
    Node region = m_variables.region(m_root.at);
    if (is_unknown(region) && !m_source.workload_region.empty()) {
      region = Node::string(m_source.workload_region);
      m_catalog.note("Services whose region is not known are taken to be in the workload's", m_source.path);
    }
    const Node service = m_variables.setting("service", m_root.at);
    if (is_unknown(region))
      throw unresolved(region, "the service's region", "give the workload a `region`, or use --region");
    if (is_known_text(stage)) m_catalog.note("Serverless services are read at the stage", stage.text);
    Stack stack{m_source};
    stack.source.region = region.text;
    stack.source.is_one_of_many = true;
    if (m_source.is_one_of_many && is_known_text(service)) stack.id.name = service.text;
    const Node name = first_given(m_variables.setting("provider.stackName", m_root.at),
                                  Node::string(service.text + "-" + stage.text));
    if (is_known_text(service) && is_known_text(name)) stack.pseudo_parameters.append("AWS::StackName", name);
    const Node passed = m_variables.setting("provider.stackParameters", m_root.at);
    for (const Node& given : passed.children) {
      if (!stack.source.parameters.is_map()) stack.source.parameters = Node::map();
      if (!stack.source.parameters.find(given["ParameterKey"].text))
        stack.source.parameters.append(given["ParameterKey"].text, given["ParameterValue"]);
    }
    return stack;
  }

  const Node& m_root;
  const Source& m_source;
  Catalog& m_catalog;
  ServerlessVariables m_variables;
  std::vector<std::string> m_table_ids;  // with those of their auto scaling
};

// The serverless.yml in a file's folder, or in one of the two above it. Null where there is none.
Node service_around(Source& source) {
  for (const char* folder : {"", "../", "../../"}) {
    for (const char* name : {"serverless.yml", "serverless.yaml", "serverless.json"}) {
      const std::string path = relative_to(source.path, std::string(folder) + name);
      std::optional<std::string> bytes =
          source.files->may_read(path) ? source.files->read(path) : std::nullopt;
      if (!bytes) continue;
      source.path = path;
      return parse_document(decode(path, std::move(*bytes), Quoting::hidden), KeyCheck::by_reader);
    }
  }
  return {};
}

}  // namespace

void read_serverless(const Node& root, const Source& source, Catalog& catalog) {
  if (std::ranges::count(root.children, "resources", &Node::key) > 1) refuse_repeated_keys(root);
  ServiceReader reader(root, source, catalog);
  reader.read(root["resources"]);
  reader.note_plugins();
}

void read_serverless_part(const Node& root, const Source& source, Catalog& catalog) {
  Source service = source;
  const Node around = source.files ? service_around(service) : Node();
  ServiceReader(around, service, catalog).read(root);
}

}  // namespace ddbcap::import
