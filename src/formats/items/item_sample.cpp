#include <absl/strings/ascii.h>
#include <rapidjson/stringbuffer.h>
#include <rapidjson/writer.h>

#include <algorithm>

#include "formats/items/item_finder.hpp"
#include "input/diagnostics.hpp"
#include "input/text_stream.hpp"

namespace ddbcap {
namespace {

std::string json_string(const std::string& text) {
  rapidjson::StringBuffer json;
  rapidjson::Writer<rapidjson::StringBuffer>(json).String(text.data(),
                                                          static_cast<rapidjson::SizeType>(text.size()));
  return json.GetString();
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

}  // namespace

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
    find_items(stream, tally);
  } catch (const TextFault& fault) {
    throw InputError(sample.at, fault.cause, fault.remedy);
  }
}

}  // namespace ddbcap
