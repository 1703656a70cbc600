#include "formats/items/item_size.hpp"

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "model/limits.hpp"
#include "model/text.hpp"

namespace ddbcap {
namespace {

constexpr std::size_t k_container_bytes = 3;
constexpr std::size_t k_element_bytes = 1;
constexpr std::size_t k_flag_bytes = 1;  // of a boolean or a null
constexpr std::size_t k_most_number_bytes = 21;
constexpr std::int64_t k_lowest_power = -130;
constexpr std::int64_t k_highest_power = 125;

enum class Type { none, string, number, binary, boolean, null, list, map, strings, numbers, binaries };

Type type_of(std::string_view tag) {
  if (tag == "S") return Type::string;
  if (tag == "N") return Type::number;
  if (tag == "M") return Type::map;
  if (tag == "L") return Type::list;
  if (tag == "B") return Type::binary;
  if (tag == "BOOL") return Type::boolean;
  if (tag == "NULL") return Type::null;
  if (tag == "SS") return Type::strings;
  if (tag == "NS") return Type::numbers;
  return tag == "BS" ? Type::binaries : Type::none;
}

// A number's significant digits, and the powers of ten of the first and the last.
struct Decimal {
  bool negative = false;
  std::string_view digits;  // may hold the point; empty for zero
  std::int64_t high = 0;
  std::int64_t low = 0;
};

bool take_sign(std::string_view& text) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  return negative;
}

std::optional<std::int64_t> to_exponent(std::string_view text) {
  constexpr std::int64_t k_beyond_any_text = 1'000'000'000;
  const bool negative = take_sign(text);
  if (text.empty() || !std::ranges::all_of(text, absl::ascii_isdigit)) return std::nullopt;
  std::int64_t value = 0;
  for (const char c : text) value = std::min(value * 10 + (c - '0'), k_beyond_any_text);
  return negative ? -value : value;
}

std::optional<Decimal> to_decimal(std::string_view text) {
  const bool negative = take_sign(text);
  std::int64_t point = -1;
  std::int64_t first = -1;
  std::int64_t last = -1;
  std::int64_t end = 0;
  for (; end < std::ssize(text) && text[end] != 'e' && text[end] != 'E'; ++end) {
    if (text[end] == '.' && point < 0) {
      point = end;
    } else if (!absl::ascii_isdigit(text[end])) {
      return std::nullopt;
    } else if (text[end] != '0') {
      last = end;
      if (first < 0) first = end;
    }
  }
  const std::optional<std::int64_t> exponent = end < std::ssize(text) ? to_exponent(text.substr(end + 1)) : 0;
  if (!exponent || end == (point < 0 ? 0 : 1)) return std::nullopt;
  if (first < 0) return Decimal();
  if (point < 0) point = end;
  const auto power_at = [&](std::int64_t place) {
    return *exponent + point - place - (place < point ? 1 : 0);
  };
  return Decimal{negative, text.substr(first, last - first + 1), power_at(first), power_at(last)};
}

// The same text for equal numbers, however they are spelt.
std::string identity_of(const Decimal& number) {
  std::string text = fmt::format("{}{}e{}", number.negative ? "-" : "", number.digits, number.low);
  std::erase(text, '.');
  return text;
}

// What DynamoDB JSON does not allow, but plain JSON might.
struct NotTyped : TextFault {};

class Sizer {
public:
  Sizer(JsonCursor& json, SizedItem& item) : m_json(json), m_item(item) {}

  // False when every value is an object. A plain item's key never is.
  template <bool Typed>
  bool read_item() {
    m_item.attributes.clear();
    m_item.bytes = m_item.name_bytes = 0;
    bool has_bare_value = false;
    m_json.expect('{');
    if (m_json.take('}')) refuse("this item is empty", "give it at least its key");
    do {
      const std::string_view attribute = name();
      has_bare_value = has_bare_value || m_json.peek() != '{';
      const std::size_t bytes = value<Typed>(1);
      m_item.attributes.push_back({attribute, bytes});
      m_item.bytes += attribute.size() + bytes;
      check_size(m_item.bytes);
    } while (m_json.more('}'));
    return has_bare_value;
  }

private:
  [[noreturn]] void refuse(std::string cause, std::string remedy) const {
    throw TextFault{m_json.position(), std::move(cause), std::move(remedy)};
  }

  [[noreturn]] void refuse_type(std::string_view expected) const {
    throw NotTyped{
        {m_json.position(), fmt::format("not valid DynamoDB JSON: expected {}", expected),
         R"(write each value like {"S": "text"} or {"N": "12"}, or the whole item as plain JSON)"}};
  }

  void check_size(std::size_t bytes) const {
    if (static_cast<double>(bytes) <= service::k_max_item.value) return;
    throw TextFault{m_item.at,
                    fmt::format("this item is larger than DynamoDB's limit of {}", show(service::k_max_item)),
                    "split the item, or keep its large values in S3"};
  }

  void require(char next, std::string_view expected) {
    if (m_json.peek() != next) refuse_type(expected);
  }

  std::string_view name() {
    const std::string_view text = m_json.key();
    if (text.empty() || text.size() > service::k_max_attribute_name) {
      refuse("an attribute's name is empty or longer than 64 KB", "rename the attribute");
    }
    m_item.name_bytes += text.size();
    return text;
  }

  // Digits are stored in pairs, counted outward from the decimal point.
  std::size_t number(const Decimal& decimal) const {
    if (decimal.digits.empty()) return 1;
    if (decimal.high - decimal.low >= service::k_max_number_digits) {
      refuse(fmt::format("a number has more than DynamoDB's {} significant digits",
                         service::k_max_number_digits),
             "round it, or store it as a string");
    }
    if (decimal.high < k_lowest_power || decimal.high > k_highest_power) {
      refuse("a number is outside DynamoDB's range of 1E-130 to below 1E126", "store it as a string");
    }
    const std::int64_t pairs = (decimal.high >> 1) - (decimal.low >> 1) + 1;
    return std::min<std::size_t>(1 + pairs + (decimal.negative ? 1 : 0), k_most_number_bytes);
  }

  std::string_view typed_string() {
    require('"', "a string");
    return m_json.string();
  }

  Decimal typed_decimal() {
    const char next = m_json.peek();
    if (next == '{' || next == '[') refuse_type("a number");
    const std::optional<Decimal> decimal = to_decimal(next == '"' ? m_json.string() : m_json.bare_word());
    if (!decimal) refuse_type("a number");
    return *decimal;
  }

  // Without its padding, so that its length gives the bytes.
  std::string_view typed_base64() {
    std::string_view text = typed_string();
    for (int i = 0; i < 2 && text.ends_with('='); ++i) text.remove_suffix(1);
    const auto is_base64 = [](char c) { return absl::ascii_isalnum(c) || c == '+' || c == '/'; };
    if (text.size() % 4 == 1 || !std::ranges::all_of(text, is_base64)) refuse_type("base64");
    return text;
  }

  static std::size_t decoded_size(std::string_view base64) { return base64.size() * 3 / 4; }

  std::size_t typed_flag(Type type) {
    const char next = m_json.peek();
    const std::string_view word = next == 't' || next == 'f' ? m_json.bare_word() : "";
    if (word != "true" && (word != "false" || type == Type::null)) {
      refuse_type(type == Type::null ? "true" : "true or false");
    }
    return k_flag_bytes;
  }

  std::size_t set(Type type) {
    require('[', "a list");
    m_json.expect('[');
    if (m_json.take(']')) refuse("a set is empty, which DynamoDB refuses", "leave the attribute out");
    std::vector<std::string> members;
    std::size_t bytes = 0;
    do {
      if (type == Type::numbers) {
        const Decimal decimal = typed_decimal();
        bytes += number(decimal);
        members.push_back(identity_of(decimal));
      } else {
        const std::string& member =
            members.emplace_back(type == Type::strings ? typed_string() : typed_base64());
        bytes += type == Type::strings ? member.size() : decoded_size(member);
      }
      check_size(std::max(bytes, members.size()));
    } while (m_json.more(']'));
    std::ranges::sort(members);
    if (std::ranges::adjacent_find(members) != members.end()) {
      refuse("a set has the same member twice, which DynamoDB refuses", "keep one, or use a list");
    }
    return bytes;
  }

  template <bool Typed>
  std::size_t container(char open, int depth) {
    const char close = open == '{' ? '}' : ']';
    require(open, open == '{' ? "a map" : "a list");
    m_json.expect(open);
    std::size_t bytes = k_container_bytes;
    if (m_json.take(close)) return bytes;
    if (depth >= service::k_max_nesting) {
      refuse(fmt::format("values are nested deeper than DynamoDB's {} levels", service::k_max_nesting),
             "flatten the item");
    }
    do {
      if (open == '{') bytes += name().size();
      bytes += k_element_bytes + value<Typed>(depth + 1);
      check_size(bytes);
    } while (m_json.more(close));
    return bytes;
  }

  std::size_t tagged(Type type, int depth) {
    switch (type) {
      case Type::string:
        return typed_string().size();
      case Type::number:
        return number(typed_decimal());
      case Type::binary:
        return decoded_size(typed_base64());
      case Type::boolean:
      case Type::null:
        return typed_flag(type);
      case Type::list:
        return container<true>('[', depth);
      case Type::map:
        return container<true>('{', depth);
      case Type::none:
        refuse_type("one of S, N, B, BOOL, NULL, L, M, SS, NS and BS");
      default:
        return set(type);
    }
  }

  std::size_t plain(int depth) {
    const char next = m_json.peek();
    if (next == '"') return m_json.string().size();
    if (next == '{' || next == '[') return container<false>(next, depth);
    const std::string_view word = m_json.bare_word();
    if (const std::optional<Decimal> decimal = to_decimal(word)) return number(*decimal);
    if (word != "true" && word != "false" && word != "null")
      m_json.refuse("a string, a number, true, false or null");
    return k_flag_bytes;
  }

  template <bool Typed>
  std::size_t value(int depth) {
    if constexpr (Typed) {
      if (!m_json.take('{') || m_json.peek() != '"') refuse_type("a value with its type");
      const std::size_t bytes = tagged(type_of(m_json.key()), depth);
      if (!m_json.take('}')) refuse_type("one type for each value");
      return bytes;
    } else {
      return plain(depth);
    }
  }

  JsonCursor& m_json;
  SizedItem& m_item;
};

}  // namespace

void size_item(JsonCursor& json, SizedItem& item) {
  json.peek();
  item.at = json.position();
  Sizer sizer(json, item);
  if (!starts_like_dynamodb_json(json)) {
    sizer.read_item<false>();
    return;
  }
  try {
    sizer.read_item<true>();
  } catch (const NotTyped&) {
    json.move_to(item.at);
    if (!sizer.read_item<false>()) throw;
  }
}

bool starts_like_dynamodb_json(JsonCursor& json) {
  const char* start = json.position();
  const auto opens_object = [&] { return json.take('{') && json.peek() == '"'; };
  const bool typed = opens_object() && !json.key().empty() && opens_object() && is_type_tag(json.key());
  json.move_to(start);
  return typed;
}

bool is_type_tag(std::string_view word) {
  return type_of(word) != Type::none;
}

bool is_decimal(std::string_view text) {
  return to_decimal(text).has_value();
}

std::string number_identity(std::string_view text) {
  return to_decimal(text).transform(identity_of).value_or(std::string(text));
}

bool is_tagged(const Node& value) {
  return value.is_map() && value.children.size() == 1 && is_type_tag(value.children.front().key);
}

}  // namespace ddbcap
