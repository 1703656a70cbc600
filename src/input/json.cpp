#include <rapidjson/error/en.h>
#include <rapidjson/reader.h>

#include "input/diagnostics.hpp"
#include "input/tree_builder.hpp"

namespace ddbcap {
namespace {

class SyntaxError : public InputError {
  using InputError::InputError;
};

// RapidJSON's events, unlike nlohmann/json's, come with offsets and with numbers as they were written.
class JsonHandler : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, JsonHandler> {
public:
  // Not rapidjson::StringStream, of which the reader works on a copy that the handler cannot see.
  using Stream = rapidjson::MemoryStream;

  JsonHandler(SourcePtr file, const Stream& stream, KeyCheck check)
      : m_file(std::move(file)), m_stream(stream), m_end(stream.Tell()), m_tree(check) {}

  Node finish() { return m_tree.finish(); }

  bool Null() { return add(Node{.at = token()}); }
  bool Bool(bool value) { return add(Node::scalar(value ? "true" : "false", token())); }
  bool RawNumber(const char* text, rapidjson::SizeType length, bool /*copy*/) {
    return add(Node::scalar({text, length}, token()));
  }
  bool String(const char* text, rapidjson::SizeType length, bool /*copy*/) {
    return add(Node::string({text, length}, token()));
  }
  bool StartObject() { return open(Node::map(token())); }
  bool StartArray() { return open(Node::list(token())); }
  bool EndObject(rapidjson::SizeType /*count*/) { return close(); }
  bool EndArray(rapidjson::SizeType /*count*/) { return close(); }

private:
  // Where the token just read began.
  Location token() {
    const std::string& text = m_file->text();
    std::size_t start = m_end;
    m_end = m_stream.Tell();
    while (start + 1 < m_end && (text[start] <= ' ' || text[start] == ',' || text[start] == ':')) ++start;
    return {m_file, start};
  }

  bool add(Node node) {
    m_tree.add(std::move(node));
    return true;
  }
  bool open(Node node) {
    m_tree.open(std::move(node));
    return true;
  }
  bool close() {
    m_end = m_stream.Tell();
    return add(m_tree.close());
  }

  SourcePtr m_file;
  const Stream& m_stream;
  std::size_t m_end;
  TreeBuilder m_tree;
};

Node parse_next(const SourcePtr& file, JsonHandler::Stream& stream, KeyCheck check) {
  constexpr unsigned k_flags = rapidjson::kParseNumbersAsStringsFlag | rapidjson::kParseStopWhenDoneFlag;
  JsonHandler handler(file, stream, check);
  const rapidjson::ParseResult result = rapidjson::Reader().Parse<k_flags>(stream, handler);
  if (result.IsError()) {
    throw SyntaxError({file, std::min(result.Offset(), file->text().size())},
                      std::string("not valid JSON: ") + rapidjson::GetParseError_En(result.Code()),
                      "check that the file is whole, and holds nothing but the JSON");
  }
  rapidjson::SkipWhitespace(stream);
  return handler.finish();
}

}  // namespace

Node parse_json(const SourcePtr& file, KeyCheck check) {
  JsonHandler::Stream stream(file->text().data(), file->text().size());
  Node root = parse_next(file, stream, check);
  if (stream.Tell() < file->text().size()) {
    throw SyntaxError({file, stream.Tell()}, "more text follows the JSON value",
                      "keep one value in each file");
  }
  return root;
}

void each_json_value(const SourcePtr& file, const std::function<void(Node)>& take) {
  JsonHandler::Stream stream(file->text().data(), file->text().size());
  do {
    take(parse_next(file, stream, KeyCheck::while_parsing));
  } while (stream.Tell() < file->text().size());
}

std::vector<Node> parse_json_values(const SourcePtr& file) {
  std::vector<Node> values;
  each_json_value(file, [&](Node value) { values.push_back(std::move(value)); });
  return values;
}

Node parse_document(const SourcePtr& file, KeyCheck check) {
  const std::size_t first = file->text().find_first_not_of(" \t\n");
  const bool named_json = file->path().ends_with(".json");
  if (first == std::string::npos || (file->text()[first] != '{' && !named_json))
    return parse_yaml(file, check);
  try {
    return parse_json(file, check);
  } catch (const SyntaxError&) {
    // Flow YAML starts the same way. Only a file named as JSON is owed JSON's message.
    try {
      return parse_yaml(file, check);
    } catch (const InputError&) {
      if (!named_json) throw;
    }
    throw;
  }
}

}  // namespace ddbcap
