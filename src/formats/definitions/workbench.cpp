#include <set>

#include "formats/definitions/aws_shapes.hpp"
#include "formats/definitions/readers.hpp"
#include "formats/items/item_size.hpp"
#include "input/quantity.hpp"

namespace ddbcap::import {
namespace {

// A GSI's key may be a list of attributes.
std::vector<Node> key_names(const Node& part, TableDefinition& table) {
  std::vector<Node> names;
  for (const Node& attribute : part.is_list() ? entries(part) : std::span(&part, 1)) {
    names.push_back(dig(attribute, {"AttributeName"}));
    give_key_type(table, attribute["AttributeName"], attribute["AttributeType"]);
  }
  return names;
}

void read_key(const Node& shape, Layout& layout, TableDefinition& table) {
  const std::vector<Node> partition = key_names(dig(shape, {"KeyAttributes", "PartitionKey"}), table);
  give_key(layout, partition, key_names(dig(shape, {"KeyAttributes", "SortKey"}), table));
}

void read_capacity_settings(const Node& settings, TargetDefinition& target) {
  read_throughput(settings, target);
  for (const Dimension d : k_dimensions) {
    const Node& scaling = dig(settings, {d == Dimension::read ? "AutoScalingRead" : "AutoScalingWrite"});
    target.capacity[d].min.give(as_number(dig(scaling, {"ScalableTargetRequest", "MinCapacity"})));
    target.capacity[d].max.give(as_number(dig(scaling, {"ScalableTargetRequest", "MaxCapacity"})));
    give_tracking(target.capacity[d], {dig(scaling, {"ScalingPolicyConfiguration", "TargetValue"})});
  }
}

// Workbench saves what was typed into a map or list as it is, with or without types.
Node typed(Node value) {
  if (!is_tagged(value)) {
    const char* of_word = fold(value.text) == "true" || fold(value.text) == "false" ? "BOOL" : "N";
    const char* tag = value.quoted ? "S" : of_word;
    if (!value.is_scalar()) tag = value.is_map() ? "M" : "L";
    Node tagged{.kind = Node::Kind::map, .key = value.key, .at = value.at, .key_at = value.key_at};
    value.is_null() ? tagged.append("NULL", Node::scalar("true", value.at)) : tagged.append(tag, value);
    value = std::move(tagged);
  }
  Node& content = value.children.front();
  const bool wrapped_twice =
      content.key == "M" && is_tagged(content) && content.find("M") != nullptr && !is_tagged(content["M"]);
  if (wrapped_twice) content = Node(content["M"]);
  if (content.key != "M" && content.key != "L") return value;
  for (Node& inner : content.children) inner = typed(std::move(inner));
  return value;
}

Node typed_items(Node items) {
  for (Node& item : items.children) {
    for (Node& value : item.children) value = typed(std::move(value));
  }
  return items;
}

// Each facet is an item type. Items in no facet make one more.
void read_samples(const Node& model, TableDefinition& table, Catalog& catalog) {
  std::set<std::string> in_facets;
  for (const Node& facet : entries(model["TableFacets"])) {
    const std::string& name = dig(facet, {"FacetName"}).text;
    if (entries(facet["TableData"]).empty()) {
      catalog.note("Facets without sample items are not item types", table.name + "/" + name);
      continue;
    }
    table.samples.emplace_back(typed_items(facet["TableData"])).key = name;
    for (const Node& item : facet["TableData"].children) in_facets.insert(to_flow_yaml(item));
  }
  Node rest = Node::list(model["TableData"].at);
  rest.key = "item";
  for (const Node& item : entries(model["TableData"])) {
    if (!in_facets.contains(to_flow_yaml(item))) rest.children.push_back(item);
  }
  for (const Node& sample : table.samples) {
    if (sample.key == rest.key) rest.key += "-without-facet";
  }
  if (!rest.children.empty()) table.samples.push_back(typed_items(std::move(rest)));
}

}  // namespace

void read_workbench(const Node& root, const Source& source, Catalog& catalog) {
  for (const Node& model : entries(root["DataModel"])) {
    TableDefinition& table = catalog.define(dig(model, {"TableName"}), {source.region}, model.at);
    RegionDefinition& region = table.region(source.region, model.at);
    read_key(model, table, table);
    table.mode.give(as_mode(model["BillingMode"]));
    const Node& capacity = model["ProvisionedCapacitySettings"];
    read_capacity_settings(capacity, region.table());
    for (const Node& shape : entries(model["GlobalSecondaryIndexes"])) {
      IndexDefinition& index = define_index(table, dig(shape, {"IndexName"}), "global", shape.at);
      read_key(shape, index, table);
      index.projection.give(as_projection(dig(shape, {"Projection", "ProjectionType"}),
                                          dig(shape, {"Projection", "NonKeyAttributes"})));
      read_capacity_settings(first_given(shape["ProvisionedCapacitySettings"], capacity),
                             region.targets[index.name]);
    }
    read_samples(model, table, catalog);
  }
}

}  // namespace ddbcap::import
