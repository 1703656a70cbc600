#include "formats/items/item_finder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "input/text_stream.hpp"
#include "model/limits.hpp"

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
  return !std::ranges::contains(k_details, key) ? Field::foreign : Field::detail;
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

}  // namespace

void find_items(TextStream& stream, ItemTally& tally) {
  ItemFinder(stream, tally).read_all();
}

}  // namespace ddbcap
