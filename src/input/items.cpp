#include "ddbcap/input/items.hpp"

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "ddbcap/input/diagnostics.hpp"
#include "ddbcap/input/text_stream.hpp"
#include "ddbcap/model/limits.hpp"
#include "ddbcap/model/parallel.hpp"
#include "ddbcap/model/text.hpp"

namespace ddbcap {
namespace {

// What a key means in the object that the AWS CLI, an SDK or an export puts around items.
enum class Field { foreign, detail, item, items, tables, old_item };

Field field_of(std::string_view key) {
  constexpr std::array<std::string_view, 10> k_details{
      "Metadata",  "Count",           "ScannedCount",     "LastEvaluatedKey", "ConsumedCapacity",
      "NextToken", "UnprocessedKeys", "ResponseMetadata", "$metadata",        "TableName"};
  if (key == "Item" || key == "NewImage") return Field::item;
  if (key == "Items" || key == "PutRequest") return Field::items;
  if (key == "Responses" || key == "RequestItems") return Field::tables;
  if (key == "Keys" || key == "OldImage") return Field::old_item;
  return std::ranges::find(k_details, key) == k_details.end() ? Field::foreign : Field::detail;
}

// Skips a list, unless what is in it shows it to be a list of items rather than one item's attribute.
bool proves_to_hold_items(JsonCursor& json) {
  constexpr std::ptrdiff_t k_longer_than_an_item = limit::k_item_text_bytes / 4;
  const char* start = json.position();
  json.expect('[');
  if (json.take(']')) return false;
  if (starts_like_dynamodb_json(json)) return true;
  do {
    json.skip_value();
    if (json.position() - start > k_longer_than_an_item) return true;
  } while (json.more(']'));
  return false;
}

// An order may have an attribute named Items, but it also has a key, which no wrapper has.
bool is_wrapper(JsonCursor& json) {
  json.expect('{');
  if (json.peek() == '}') return false;
  bool has_payload = false;
  do {
    const Field field = field_of(json.key());
    const char next = json.peek();
    if (field == Field::foreign || (field != Field::detail && next != '{' && next != '[')) return false;
    has_payload = has_payload || field != Field::detail;
    if (field == Field::items && next == '[') {
      if (proves_to_hold_items(json)) return true;
    } else {
      if (field != Field::detail && starts_like_dynamodb_json(json)) return true;
      json.skip_value();
    }
  } while (json.more('}'));
  return has_payload;
}

// The input of batch-write-item: {"orders": [{"PutRequest": ...
bool is_batch_of_puts(JsonCursor& json) {
  json.expect('{');
  return json.peek() == '"' && !json.key().empty() && json.take('[') && json.take('{') &&
         json.peek() == '"' && json.key() == "PutRequest";
}

// Finds the items in a stream, whatever is around them.
class ItemFinder {
public:
  ItemFinder(TextStream& stream, ItemTally& tally) : m_stream(stream), m_tally(tally) {}

  void read_all() {
    while (!m_stream.at_end()) read_value(0);
  }

private:
  enum class Shape { item, list, wrapper, tables };

  static Shape shape_at(JsonCursor& json) {
    if (json.peek() == '[') return Shape::list;
    if (json.peek() == '$') {
      throw TextFault{json.position(), "this export is in Amazon Ion",
                      "export with --export-format DYNAMODB_JSON"};
    }
    if (json.peek() != '{') json.refuse("an item, which starts with '{'");
    const char* start = json.position();
    Shape shape = Shape::wrapper;
    if (!is_wrapper(json)) {
      json.move_to(start);
      shape = is_batch_of_puts(json) ? Shape::tables : Shape::item;
    }
    json.move_to(start);
    return shape;
  }

  template <class ReadElement>
  void read_elements(char open, char close, ReadElement read_element) {
    bool more = m_stream.read([&](JsonCursor& json) {
      json.expect(open);
      return !json.take(close);
    });
    while (more) {
      read_element();
      more = m_stream.read([&](JsonCursor& json) { return json.more(close); });
    }
  }

  void read_value(int depth) {
    if (depth > limit::k_nesting) {
      throw TextFault{nullptr, fmt::format("nested deeper than the limit of {} levels", limit::k_nesting),
                      "give one list of items"};
    }
    switch (m_stream.read(shape_at)) {
      case Shape::item:
        return read_item();
      case Shape::list:
        return read_elements('[', ']', [&] { read_value(depth + 1); });
      case Shape::wrapper:
        return read_wrapper(depth);
      case Shape::tables:
        return read_tables(depth);
    }
  }

  Field read_key() {
    return m_stream.read([](JsonCursor& json) { return field_of(json.key()); });
  }

  char peek() {
    return m_stream.read([](JsonCursor& json) { return json.peek(); });
  }

  void read_tables(int depth) {
    read_elements('{', '}', [&] {
      read_key();
      read_value(depth + 1);
    });
  }

  void read_wrapper(int depth) {
    const std::uint64_t items_before = m_tally.items();
    bool has_old_item = false;
    read_elements('{', '}', [&] {
      const Field field = read_key();
      has_old_item = has_old_item || field == Field::old_item;
      if (field == Field::item) return read_item();
      if (field == Field::tables && peek() == '{') return read_tables(depth);
      if (field == Field::items || field == Field::tables) return read_value(depth + 1);
      m_stream.read([](JsonCursor& json) {
        json.skip_value();
        return true;
      });
    });
    if (has_old_item && m_tally.items() == items_before) m_tally.add_deletion();
  }

  void read_item() {
    m_stream.read([&](JsonCursor& json) {
      size_item(json, m_item);
      if (m_tally.items() == 0) refuse_manifest();
      m_tally.add(m_item);
      return true;
    });
  }

  void refuse_manifest() const {
    for (const SizedItem::Attribute& attribute : m_item.attributes) {
      if (attribute.name != "manifestFilesS3Key" && attribute.name != "dataFileS3Key") continue;
      throw TextFault{m_item.at, "this is an export's manifest, which has no items",
                      "name the .json.gz files in the export's data folder"};
    }
  }

  TextStream& m_stream;
  ItemTally& m_tally;
  SizedItem m_item;
};

// The text of a stream is not kept, so the file and line go into the cause.
ItemTally tally_stream(ByteSource source, const std::string& path, const Location& named_at) {
  TextStream stream(std::move(source));
  ItemTally tally;
  try {
    ItemFinder(stream, tally).read_all();
  } catch (const TextFault& fault) {
    throw InputError(
        named_at,
        fmt::format("{}:{}: {}", path == "-" ? "<stdin>" : path, stream.line_of(fault.at), fault.cause),
        fault.remedy);
  }
  return tally;
}

void refuse_empty(const ItemTally& tally, const std::string& where, const Location& at) {
  if (tally.items() > 0) return;
  throw InputError(
      at, fmt::format("there are no items in {}{}", where, tally.deletions() > 0 ? ", only deletions" : ""),
      "give at least one item");
}

std::string json_string(std::string_view text) {
  std::string json = "\"";
  for (const char c : text) {
    const bool escaped = c == '"' || c == '\\' || static_cast<unsigned char>(c) < ' ';
    json += escaped ? fmt::format("\\u{:04x}", static_cast<int>(c)) : std::string(1, c);
  }
  return json + '"';
}

bool is_tagged(const Node& value) {
  return value.is_map() && value.children.size() == 1 && is_type_tag(value.children.front().key);
}

// `tag` is the type that DynamoDB JSON gives the node, which outranks what an unquoted scalar looks like.
std::string to_json(const Node& node, bool typed, std::string_view tag = "") {
  if (node.is_null()) return "null";
  if (node.is_scalar()) {
    const std::string lower = absl::AsciiStrToLower(node.text);
    const bool is_text = node.quoted || tag == "S" || tag == "SS" || tag == "B" || tag == "BS";
    return !is_text && (lower == "true" || lower == "false" || is_decimal(lower)) ? lower
                                                                                  : json_string(node.text);
  }
  typed = typed || (node.is_map() && std::ranges::all_of(node.children, is_tagged));
  std::string json;
  for (const Node& child : node.children) {
    if (!json.empty()) json += ',';
    if (node.is_map()) json += json_string(child.key) + ':';
    json += to_json(child, typed, node.is_list() ? tag : std::string_view(typed ? child.key.c_str() : ""));
  }
  return node.is_map() ? '{' + json + '}' : '[' + json + ']';
}

void tally_sample(const Node& sample, ItemTally& tally) {
  if (sample.is_list()) {
    for (const Node& item : sample.children) tally_sample(item, tally);
    return;
  }
  if (!sample.is_map()) {
    throw InputError(sample.at, "an item is a map of attributes",
                     "write it like {id: a17, total: 19.99}, or name a `sample_file`");
  }
  const std::string json = to_json(sample, false);
  TextStream stream(bytes_in_memory(json));
  try {
    ItemFinder(stream, tally).read_all();
  } catch (const TextFault& fault) {
    throw InputError(sample.at, fault.cause, fault.remedy);
  }
}

// As few sizes as keep later work quick. Bands that divide 1 KB change neither the mean nor any item's units.
ItemProfile banded_profile(const ItemTally& tally) {
  constexpr std::size_t k_enough_sizes = 128;
  ItemProfile profile = tally.profile();
  for (int width = 4; width <= 1024 && profile.size.points().size() > k_enough_sizes; width *= 2) {
    profile.size = profile.size.banded(width);
  }
  return profile;
}

}  // namespace

ItemProfile profile_sample(const Node& sample) {
  ItemTally tally;
  tally_sample(sample, tally);
  refuse_empty(tally, "this sample", sample.at);
  return banded_profile(tally);
}

ItemProfile profile_file(const Files& files, const std::string& path, const Location& named_at) {
  const std::string bytes = files.bytes(path, named_at);
  const ItemTally tally = tally_stream(bytes_in_memory(bytes), path, named_at);
  refuse_empty(tally, quote(path), named_at);
  return banded_profile(tally);
}

ItemTally tally_files(const std::vector<std::string>& paths) {
  // A few at a time, merged in order: memory stays bounded, and the result is the same on any number of
  // cores.
  constexpr std::size_t k_files_at_once = 8;
  if (std::ranges::count(paths, "-") > 1)
    throw InputError({}, "standard input is named twice", "give - once");
  ItemTally total;
  for (std::size_t first = 0; first < paths.size(); first += k_files_at_once) {
    std::vector<ItemTally> tallies(std::min(k_files_at_once, paths.size() - first));
    for_each_index(tallies.size(), [&](std::size_t i) {
      tallies[i] = tally_stream(open_bytes(paths[first + i]), paths[first + i], {});
    });
    for (const ItemTally& tally : tallies) total.add(tally);
  }
  refuse_empty(total, show_list(paths), {});
  return total;
}

}  // namespace ddbcap
