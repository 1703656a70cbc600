#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include <algorithm>

#include "load/reader.hpp"

namespace ddbcap {
namespace {

KeySchema read_key(const Node* node, const Reading& reading) {
  if (!node) return {};
  Fields fields = reading.fields(*node, "key");
  return {fields.names("partition"), fields.names("sort")};
}

std::optional<Stored> read_stored(const Node* node, const Reading& reading) {
  if (!node) return std::nullopt;
  Fields fields = reading.fields(*node, "stored");
  fields.require("count", "40M");
  fields.require("size", "14.6GB");
  return Stored{fields.read("count", parse_count).value_or(0),
                fields.read("size", parse_size).value_or(Bytes{})};
}

ReadWrite<double> read_warm(const Node* node, const Reading& reading) {
  if (!node) return {};
  Fields fields = reading.fields(*node, "throughput");
  return {fields.read("read", parse_count).value_or(0), fields.read("write", parse_count).value_or(0)};
}

Measured read_measured(const Node* node, const std::string& target, const Reading& reading) {
  if (!node) return {};
  Fields fields = reading.fields(*node, "measured");
  return {reading.series(target, fields.get("read")), reading.series(target, fields.get("write"))};
}

void read_membership(Fields& fields, Index& index, const Table& table, const Reading& reading) {
  const Node* items = fields.get("items");
  if (!items) return;
  index.items.emplace();
  for (const Node& entry : items->is_map() ? fields.entries("items") : fields.list("items")) {
    reading.diagnostics.attempt([&] {
      const std::string type = items->is_map() ? entry.key : parse_text(entry);
      if (!std::ranges::contains(table.items, type, &ItemType::name)) {
        throw InputError(items->is_map() ? entry.key_at : entry.at,
                         "the table has no item type " + quote(type), suggest(type, names_of(table.items)));
      }
      (*index.items)[type] = items->is_map() ? parse_share(entry) : Share(1);
    });
  }
}

void read_projection(Fields& fields, Index& index) {
  if (fields.node()["projection"].is_list()) {
    index.projection = Projection::include;
    index.projected = fields.names("projection");
  } else if (const auto word = fields.word("projection")) {
    index.projection = word == "all" ? Projection::all : Projection::keys_only;
  }
}

bool is_defined_as(const Index& index, const Node& recorded, const Reading& reading) {
  Fields fields = reading.fields(recorded, "index");
  Index other{.key = read_key(fields.get("key"), reading)};
  read_projection(fields, other);
  return !index.items && !index.entry_size && index.key == other.key &&
         index.projection == other.projection &&
         std::ranges::is_permutation(index.projected, other.projected);
}

Index read_index(const Node& node, const Table& table, const Reading& reading) {
  Fields fields = reading.fields(node, "index");
  Index index{node.key, node.key_at};
  const std::string_view type = fields.word("type").value_or("global");
  if (type == "vector") {
    index.type = IndexType::vector;
    fields.require("dimensions", "1024");
    index.dimensions =
        fields.read("dimensions", WholeNumber{1, service::k_max_vector_dimensions}).value_or(1);
    fields.require("attribute", "embedding");
    index.key.partition = fields.names("attribute");
    index.projection = Projection::keys_only;
  } else {
    index.key = read_key(fields.get("key"), reading);
  }
  if (type == "local") {
    index.type = IndexType::local;
    if (index.key.partition.empty()) index.key.partition = table.key.partition;
  }
  read_projection(fields, index);
  index.name_is_known = fields.word("naming") != "unknown";
  index.entry_size = fields.read("entry_size", parse_size);
  index.stored = read_stored(fields.get("stored"), reading);
  read_membership(fields, index, table, reading);
  if (index.type == IndexType::global) {
    fields.get("capacity");  // read with the replicas, which may each have their own
    index.measured = read_measured(fields.get("measured"), table.name + "/" + index.name, reading);
    index.warm = read_warm(fields.get("warm_throughput"), reading);
    index.is_new = fields.read("new", parse_flag).value_or(false);
    index.insights = fields.read("contributor_insights", parse_insights);
  }
  if (const Node* recorded = fields.get("recorded"))
    index.is_as_recorded = is_defined_as(index, *recorded, reading);
  fields.finish(fmt::format("a {} index", type));
  return index;
}

std::string parse_key_type(const Node& node) {
  const std::string word = fold(node.text);
  for (const std::string_view type : {"string", "number", "binary"}) {
    if (word == type || word == type.substr(0, 1)) return {absl::ascii_toupper(type.front())};
  }
  throw InputError(node.at, "a key is a string, a number or binary", "write S, N or B");
}

}  // namespace

Table read_table(const Node& node, const Reading& reading) {
  const std::size_t errors = reading.diagnostics.count();
  Fields fields = reading.fields(node, "table");
  Table table{node.key, fields.read("source_name", parse_text).value_or(node.key), node.key_at};
  if (fields.has("recorded_name"))
    fields.error("recorded_name", "no recording is named under `sources`", "name one, or remove this");
  table.account = fields.read("account", parse_text).value_or("");
  const std::string_view naming = fields.word("naming").value_or("given");
  table.name_is_known = naming == "given" || fields.has("source_name");
  table.name_is_generated = naming == "generated";
  table.key = read_key(fields.get("key"), reading);
  for (const Node& entry : fields.entries("key_types")) {
    reading.diagnostics.attempt([&] { table.key_types[entry.key] = parse_key_type(entry); });
  }
  table.ttl_attribute = fields.read("ttl_attribute", parse_text);
  for (const Node& entry : fields.entries("items"))
    table.items.push_back(read_item(entry, table.name, reading));
  for (const Node& entry : fields.entries("indexes"))
    table.indexes.push_back(read_index(entry, table, reading));
  table.spread = read_spreads(fields, reading);
  table.stored = read_stored(fields.get("stored"), reading);
  table.measured = read_measured(fields.get("measured"), table.name, reading);
  table.is_new = fields.read("new", parse_flag);
  table.warm = read_warm(fields.get("warm_throughput"), reading);
  table.budget = read_budget(node["budget"], reading);
  read_replicas(fields, table, reading);
  // A value that could not be read would set off errors that are not there.
  if (reading.diagnostics.count() == errors) validate_table(table, reading.diagnostics);
  return table;
}

}  // namespace ddbcap
