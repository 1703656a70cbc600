#include <fmt/format.h>

#include <algorithm>

#include "load/reader.hpp"
#include "model/text.hpp"

namespace ddbcap {
namespace {

void refuse_oversize(Bytes size, const Location& at) {
  if (size <= service::k_max_item) return;
  throw InputError(at,
                   fmt::format("an item of {} is over DynamoDB's limit of 400 KB (409,600 B)", show(size)),
                   "split the item, or keep its large part in S3");
}

double parse_item_bytes(const Node& node) {
  const Bytes size = parse_size(node);
  refuse_oversize(size, node.at);
  if (size.value <= 0) throw InputError(node.at, "an item holds at least its key", "give a size above zero");
  return size.value;
}

Distribution read_percentiles(const Node& node, const Reading& reading) {
  Fields fields = reading.fields(node, "percentiles");
  fields.require("p50", "900B");
  fields.require("p99", "4KB");
  const auto p50 = fields.read("p50", parse_item_bytes);
  const auto p99 = fields.read("p99", parse_item_bytes);
  const double max = fields.read("max", parse_item_bytes).value_or(service::k_max_item.value);
  if (!p50 || !p99) return Distribution(1);
  if (*p99 < *p50 || max < *p99)
    throw InputError(node.at, "the percentiles do not rise", "make p50 <= p99 <= max");
  reading.assume("Sizes given as percentiles are log-normal through p50 and p99, cut off at max.");
  return sizes_from_percentiles(*p50, *p99, fields.has("max") || *p99 > *p50 ? max : *p99);
}

Attribute read_attribute(const Node& node, const Reading& reading) {
  if (node.key.empty() || node.key.size() > service::k_max_attribute_name) {
    throw InputError(node.key_at, "an attribute's name has from 1 byte to 64 KB", "rename it");
  }
  if (!node.is_map()) return {node.key, parse_size(node)};
  Fields fields = reading.fields(node, "attribute");
  fields.require("size", "20B");
  return {node.key, fields.read("size", parse_size).value_or(Bytes{}),
          fields.read("share", parse_share).value_or(Share(1))};
}

// Attributes that only some items have come and go independently.
Distribution size_of(const std::vector<Attribute>& attributes) {
  constexpr std::size_t k_most_sizes = 256;
  Distribution size(0);
  for (const Attribute& attribute : attributes) {
    std::vector<Distribution::Point> points;
    for (const Distribution::Point& point : size.points()) {
      points.push_back({point.value, point.share * attribute.presence.rest()});
      points.push_back({point.value + attribute.with_name().value, point.share * attribute.presence});
    }
    size = Distribution(std::move(points));
    for (double width = 2; size.points().size() > k_most_sizes; width *= 2) size = size.banded(width);
  }
  return size;
}

ItemProfile read_profile(Fields& fields, const std::string& owner, const Reading& reading) {
  std::vector<std::string> given;
  for (const char* key : {"size", "attributes", "sample", "sample_file"}) {
    if (fields.has(key)) given.emplace_back(key);
  }
  // A recording gives both: the sizes of whole items, and the attributes that indexes need.
  const bool has_both = fields.has("recorded") && given == std::vector<std::string>{"size", "attributes"};
  if (given.empty()) fields.require("size", "900B (or give attributes, sample or sample_file)");
  if (given.size() > 1 && !has_both)
    fields.error(given[1], "the size is given by " + show_list(given), "keep one of them");

  ItemProfile profile{fields.read("size", [&](const Node& size) { return read_item_size(size, reading); })
                          .value_or(Distribution(1))};
  for (const char* key : {"sample", "sample_file"}) {
    const Node* sample = fields.get(key);
    const auto found = reading.attachments.samples.find(sample ? attachment_key(owner, *sample) : "");
    if (found != reading.attachments.samples.end()) profile = found->second;
  }
  if (const Node* attributes = fields.get("attributes")) {
    for (const Node& entry : fields.entries("attributes")) {
      reading.diagnostics.attempt([&] { profile.attributes.push_back(read_attribute(entry, reading)); });
    }
    if (attributes->children.empty())
      fields.error("attributes", "no attribute is given", "list them, or give size");
    if (!has_both) profile.size = size_of(profile.attributes);
    reading.diagnostics.attempt([&] { refuse_oversize({profile.size.max()}, attributes->key_at); });
  }
  return profile;
}

}  // namespace

Distribution read_item_size(const Node& node, const Reading& reading) {
  if (!node.is_map()) return Distribution(parse_item_bytes(node));
  const bool percentiles =
      std::ranges::any_of(node.children, [](const Node& entry) { return fold(entry.key).starts_with('p'); });
  return percentiles ? read_percentiles(node, reading) : read_shares(node, parse_item_bytes);
}

ItemType read_item(const Node& node, const std::string& table, const Reading& reading) {
  Fields fields = reading.fields(node, "item");
  ItemType item{node.key, node.key_at, read_profile(fields, table + " " + node.key, reading),
                fields.read("count", parse_count), fields.read("ttl", parse_period)};
  if (node["ttl"].text.ends_with('M'))
    fields.error("ttl", "M could mean minutes or months", "write min or month");
  for (const Node& entry : fields.entries("keys")) {
    reading.diagnostics.attempt([&] { item.keys[entry.key] = parse_text(entry); });
  }
  item.spread = read_spreads(fields, reading);
  item.has_recorded_attributes = fields.has("recorded") && !item.profile.attributes.empty();
  fields.read("recorded", [&](const Node& size) { return read_item_size(size, reading); });
  item.is_as_recorded = fields.has("recorded") && same_content(node["recorded"], node["size"]);
  return item;
}

}  // namespace ddbcap
