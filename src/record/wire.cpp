#include "record/wire.hpp"

#include <absl/strings/ascii.h>

#include <algorithm>

#include "formats/items/item_size.hpp"
#include "model/limits.hpp"

namespace ddbcap::record {
namespace {

// Hashes stay in memory, so they may differ between platforms.
std::uint64_t hash_text(std::string_view text) {
  return std::hash<std::string_view>()(text);
}

// The length of the longest run of such characters that holds a digit.
template <class Test>
std::size_t longest_run(std::string_view text, Test is_part) {
  std::size_t longest = 0;
  std::size_t length = 0;
  bool has_digit = false;
  for (const char character : text) {
    length = is_part(character) ? length + 1 : 0;
    has_digit = length > 0 && (has_digit || absl::ascii_isdigit(character));
    if (has_digit) longest = std::max(longest, length);
  }
  return longest;
}

constexpr std::size_t k_id_length = 8;

// A UUID is known by its form, so it may stand in the middle of a word. One separator goes with it.
std::string without_uuids(std::string name) {
  constexpr std::string_view k_form = "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx";
  const auto fits = [](char c, char wanted) {
    return wanted == 'x' ? absl::ascii_isxdigit(c) : c == '-' || c == '_';
  };
  while (const auto uuid = std::ranges::search(name, k_form, fits)) {
    const bool follows_separator = uuid.begin() != name.begin() && !absl::ascii_isalnum(uuid.begin()[-1]);
    name.erase(follows_separator ? uuid.begin() - 1 : uuid.begin(), uuid.end());
  }
  return name;
}

// The parser builds any depth, but what walks its tree recurses.
bool is_safe_to_parse(std::string_view text) {
  std::string padded(text);
  padded.append(JsonCursor::k_padding, '\0');
  try {
    JsonCursor({padded.data(), text.size()}).skip_value();
    return true;
  } catch (const TextFault&) {
    return false;
  } catch (const TextRanOut&) {
    return false;
  }
}

}  // namespace

Wire parse_wire(std::string_view text) {
  Wire json = is_safe_to_parse(text) ? Wire::parse(text, nullptr, false) : Wire();
  if (!json.is_object()) throw Unmetered{"the request or its reply is not a JSON object"};
  return json;
}

const Wire& field(const Wire& object, std::string_view name) {
  static const Wire absent;
  const auto found = object.find(name);
  return found == object.end() ? absent : *found;
}

std::string_view text_of(const Wire& value) {
  return value.is_string() ? std::string_view(value.get_ref<const std::string&>()) : std::string_view();
}

bool is_true(const Wire& value) {
  return value.is_boolean() && value.get<bool>();
}

std::uint64_t mixed(std::uint64_t a, std::uint64_t b) {
  const std::uint64_t product = (a * 31 + b + 1) * 0x9E3779B97F4A7C15;
  return product ^ (product >> 29);
}

std::uint64_t hash_of(const Wire& value) {
  if (!value.is_object() || value.empty()) return 0;
  const std::string& type = value.begin().key();
  const Wire& content = value.front();
  const auto of_scalar = [&](const Wire& scalar) {
    if (!scalar.is_string()) return std::hash<Wire>()(scalar);
    return type.starts_with('N') ? hash_text(number_identity(text_of(scalar))) : hash_text(text_of(scalar));
  };
  std::uint64_t hash = hash_text(type);
  if (type == "M" || type == "L") {
    for (const auto& entry : content.items())
      hash = mixed(mixed(hash, hash_text(entry.key())), hash_of(entry.value()));
    return hash;
  }
  // A sum, so that the order of a set does not count. A scalar is its own only member.
  for (const Wire& member : content) hash += mixed(1, of_scalar(member));
  return hash;
}

const Item::Attribute* Item::find(std::string_view name) const {
  const auto found = std::ranges::lower_bound(attributes, name, {}, &Attribute::name);
  return found != attributes.end() && found->name == name ? &*found : nullptr;
}

std::uint64_t Item::hash_of(const std::vector<std::string>& names) const {
  std::uint64_t hash = 0;
  for (const std::string& name : names) hash = mixed(hash, find(name) ? find(name)->hash : 0);
  return hash;
}

Item item_of(const Wire& item) {
  std::string text = item.dump();
  const std::size_t length = text.size();
  text.append(JsonCursor::k_padding, '\0');
  JsonCursor cursor({text.data(), length});
  SizedItem sized;
  try {
    size_item(cursor, sized);
  } catch (const TextFault&) {
    throw Unmetered{"the emulator took an item that DynamoDB would refuse"};
  }
  Item result{.bytes = sized.bytes};
  result.attributes.reserve(sized.attributes.size());
  auto size = sized.attributes.begin();
  for (const auto& [name, value] : item.items()) {
    const std::string_view scalar = value.is_object() && !value.empty() ? text_of(value.front()) : "";
    result.attributes.push_back({name, size++->value_bytes, hash_of(value),
                                 scalar.empty() ? 0 : hash_text(scalar.substr(scalar.rfind('#') + 1))});
  }
  return result;
}

std::string without_ids(std::string_view whole_name) {
  constexpr std::size_t k_time_digits = 10;
  constexpr std::size_t k_id_group = 4;
  const std::string text = without_uuids(std::string(whole_name));
  const std::string_view name = text;
  std::string kept;
  bool follows_id = false;
  for (std::size_t start = 0; start < name.size();) {
    const std::size_t end = std::min(name.find_first_of("-_.", start), name.size());
    std::string_view word = name.substr(start, end - start);
    const bool is_hex = std::ranges::all_of(word, absl::ascii_isxdigit);
    follows_id = is_hex && word.size() >= (follows_id ? k_id_group : k_id_length);
    const std::size_t digits_from = word.find_last_not_of("0123456789") + 1;
    if (word.size() - digits_from >= k_time_digits) word = word.substr(0, digits_from);
    if (!follows_id) kept.append(kept.empty() ? "" : name.substr(start - 1, 1)).append(word);
    start = end + 1;
  }
  return kept.size() < service::k_min_name ? kept + (kept.empty() ? "table" : "-table") : kept;
}

bool is_data(std::string_view name) {
  constexpr std::size_t k_year_digits = 4;
  return name.contains('@') || std::ranges::all_of(name, absl::ascii_isdigit) ||
         longest_run(name, absl::ascii_isdigit) >= k_year_digits ||
         longest_run(name, absl::ascii_isxdigit) >= k_id_length;
}

}  // namespace ddbcap::record
