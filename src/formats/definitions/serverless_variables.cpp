#include "formats/definitions/serverless_variables.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include <algorithm>

#include "input/quantity.hpp"
#include "model/text.hpp"

namespace ddbcap::import {
namespace {

constexpr std::size_t k_resolved_bytes = std::size_t{256} << 20;
constexpr int k_variable_depth = 200;
constexpr auto k_nowhere = std::string_view::npos;

std::string_view trimmed(std::string_view text) {
  const std::size_t first = text.find_first_not_of(" \t\n");
  return first == k_nowhere ? std::string_view()
                            : text.substr(first, text.find_last_not_of(" \t\n") + 1 - first);
}

// The first `wanted` that is outside quotes and brackets.
std::size_t find_outside(std::string_view text, char wanted, std::size_t from = 0) {
  int depth = 0;
  for (std::size_t at = from; at < text.size(); ++at) {
    const char c = text[at];
    if (c == wanted && depth == 0) return at;
    if (c == '\'' || c == '"') at = std::min(text.find(c, at + 1), text.size());
    if (c == '{' || c == '(') ++depth;
    if (c == '}' || c == ')') --depth;
  }
  return k_nowhere;
}

// The length of the source's name that the text starts with. Zero for CloudFormation's ${Name} and
// ${AWS::Region}.
std::size_t source_length(std::string_view text) {
  const std::string_view::const_iterator end =
      std::ranges::find_if(text, [](char c) { return !absl::ascii_isalnum(c) && c != '-' && c != '.'; });
  const auto length = static_cast<std::size_t>(end - text.begin());
  const std::string_view rest = text.substr(length);
  return rest.starts_with('(') || (rest.starts_with(':') && !rest.starts_with("::")) ? length : 0;
}

std::size_t next_variable(std::string_view text, std::size_t from) {
  for (std::size_t at = text.find("${", from); at != k_nowhere; at = text.find("${", at + 2)) {
    const std::string_view rest = text.substr(std::min(text.find_first_not_of(' ', at + 2), text.size()));
    if (source_length(rest) > 0 || rest.starts_with("${")) return at;
  }
  return k_nowhere;
}

std::string without_quotes(std::string_view text) {
  const bool is_quoted =
      text.size() >= 2 && (text.front() == '\'' || text.front() == '"') && text.back() == text.front();
  return std::string(is_quoted ? text.substr(1, text.size() - 2) : text);
}

}  // namespace

bool has_serverless_variables(std::string_view text) {
  for (std::size_t at = text.find("${"); at != k_nowhere; at = text.find("${", at + 2)) {
    for (const char* source : {"self:", "opt:", "sls:", "env:", "param:", "file("}) {
      if (text.substr(at + 2).starts_with(source)) return true;
    }
  }
  return false;
}

ServerlessVariables::ServerlessVariables(const Node& root, const Source& source, Catalog& catalog)
    : m_root(root), m_source(source), m_catalog(catalog) {}

void ServerlessVariables::spend(std::size_t bytes, const Location& at) {
  m_spent += bytes + sizeof(Node);
  if (m_spent <= k_resolved_bytes && m_depth <= k_variable_depth) return;
  throw InputError(at,
                   fmt::format("the variables expand past the limit of {}, or of {} levels",
                               show(Bytes{k_resolved_bytes}), k_variable_depth),
                   "use fewer variables inside variables");
}

Node ServerlessVariables::resolve(const Node& node) {
  if (!m_open.insert(&node).second) return unknown("its variable refers to itself", node.at);
  ++m_depth;
  spend(node.text.size() + node.key.size(), node.at);
  Node result = node.is_scalar() ? interpolate(node) : Node{.kind = node.kind, .at = node.at};
  if (!node.is_scalar()) {
    for (const Node& child : node.children) result.children.push_back(resolve(child));
  }
  result.key = node.key;
  result.key_at = node.key_at;
  --m_depth;
  m_open.erase(&node);
  return result;
}

Node ServerlessVariables::interpolate(const Node& scalar) {
  const std::string& text = scalar.text;
  std::string result;
  std::size_t done = 0;
  for (std::size_t open = next_variable(text, 0); open != k_nowhere; open = next_variable(text, done)) {
    const std::size_t close = find_outside(text, '}', open + 2);
    if (close == k_nowhere) return unknown("a variable in it is not closed", scalar.at);
    ++m_depth;
    spend(close - open, scalar.at);
    Node value = variable(std::string_view(text).substr(open + 2, close - open - 2), scalar.at);
    --m_depth;
    if (open == 0 && close + 1 == text.size()) return value;
    if (!value.is_scalar()) value = unknown("a variable in it holds no text", scalar.at);
    spend(value.text.size(), scalar.at);
    result.append(text, done, open - done).append(value.text);
    done = close + 1;
  }
  return done == 0 ? scalar : Node::string(result + text.substr(done), scalar.at);
}

// The first of its alternatives that has a value.
Node ServerlessVariables::variable(std::string_view inside, const Location& at) {
  std::vector<std::string> unset;
  for (std::size_t start = 0; start <= inside.size();) {
    const std::size_t end = std::min(find_outside(inside, ',', start), inside.size());
    const std::string_view written = trimmed(inside.substr(start, end - start));
    start = end + 1;
    if (written == "null") return {.at = at};
    Node value = alternative(written, at);
    if (!value.is_null()) {
      m_unset.insert(unset.begin(), unset.end());
      return value;
    }
    const bool is_name = written.find_first_of("${'\" ") == k_nowhere;
    if (is_name &&
        (written.starts_with("env:") || written.starts_with("opt:") || written.starts_with("param:")))
      unset.emplace_back(written);
  }
  return unset.empty() ? unknown("its variable has no value", at) : unknown_parameter(unset.front(), at);
}

// Null where it has no value.
Node ServerlessVariables::alternative(std::string_view written, const Location& at) {
  const auto resolved = [&](std::string_view text) {
    return interpolate(Node::string(without_quotes(trimmed(text)), at));
  };
  const std::size_t length = source_length(written);
  if (length == 0) {
    if (written.empty()) return {};
    Node literal = resolved(written);
    if (written == literal.text) literal.quoted = false;
    return literal;
  }
  std::string_view rest = written.substr(length);
  Node argument;
  if (rest.starts_with('(')) {
    const std::size_t close = find_outside(rest, ')', 1);
    if (close == k_nowhere) return unknown("a variable in it is not closed", at);
    argument = resolved(rest.substr(1, close - 1));
    rest.remove_prefix(close + 1);
  }
  Node address = resolved(rest.substr(rest.starts_with(':') ? 1 : 0));
  if (is_unknown(argument)) return argument;
  if (is_unknown(address)) return address;
  return from_source(std::string(written.substr(0, length)), argument, address.text, at);
}

Node ServerlessVariables::from_source(const std::string& source, const Node& argument,
                                      const std::string& address, const Location& at) {
  if (source == "self") return setting(address, at);
  if (source == "file") return from_file(argument.text, address, at);
  if (source == "strToBool")
    return Node::scalar(is_true(argument) || argument.text == "1" ? "true" : "false", at);
  if (source == "sls" && address == "stage") return stage(at);
  if (source == "aws" && address == "region")
    return first_given(region(at), Node::string(m_catalog.home_region(), at));
  if (Node given = supplied(source, address, at); !given.is_null()) return given;
  if (source == "param") return stage_parameter(address, at);
  if (source == "opt" && address == "region" && !m_source.region.empty())
    return Node::string(m_source.region, at);
  if (source == "opt" || source == "env") return {};
  // The account holds the value, so a fallback says nothing of it.
  return unknown_parameter(source + ":" + address, at);
}

Node ServerlessVariables::supplied(const std::string& source, const std::string& name, const Location& at) {
  const Node* given = m_source.parameters.find(source + ":" + name);
  if (!given && (source == "opt" || source == "env" || source == "param"))
    given = m_source.parameters.find(name);
  if (!given) return {};
  m_catalog.shared().parameters.insert(given->key);
  // Messages then never show a workload line that holds other parameters.
  Node value = *given;
  value.at = at;
  for (Node& entry : value.children) entry.at = at;
  return value;
}

Node ServerlessVariables::stage_parameter(const std::string& name, const Location& at) {
  Node own = stage(at);
  if (is_unknown(own)) return own;
  for (const std::string& scope : {own.text, std::string("default")}) {
    for (const std::string& address :
         {fmt::format("stages.{}.params.{}", scope, name), fmt::format("params.{}.{}", scope, name)}) {
      if (Node value = look_up(m_root, address, at); !value.is_null()) return value;
    }
  }
  return {};
}

Node ServerlessVariables::stage(const Location& at) {
  const Node given = supplied("opt", "stage", at);
  return given.is_null() ? setting("provider.stage", at) : given;
}

Node ServerlessVariables::region(const Location& at) {
  Node given = supplied("opt", "region", at);
  if (given.is_null()) given = look_up(m_root, "provider.region", at);
  const bool is_open = given.is_null() || is_unknown(given);
  return is_open && !m_source.region.empty() ? Node::string(m_source.region, at) : given;
}

Node ServerlessVariables::setting(const std::string& address, const Location& at) {
  Node value = look_up(m_root, address, at);
  if (address == "service" && value.is_map()) return value["name"];
  if (!value.is_null()) return value;
  if (address == "service.name") return look_up(m_root, "service", at);
  if (address == "provider.stage") return first_given(supplied("opt", "stage", at), Node::string("dev", at));
  if (address == "provider.region") return from_source("aws", {}, "region", at);
  return value;
}

Node ServerlessVariables::from_file(const std::string& name, const std::string& address, const Location& at) {
  const std::string path = relative_to(m_source.path, name);
  if (!path.ends_with(".yml") && !path.ends_with(".yaml") && !path.ends_with(".json"))
    return unknown("it comes from a file that is neither YAML nor JSON", at);
  const auto [file, is_new] = m_files.try_emplace(path);
  if (is_new && m_source.files != nullptr) {
    m_catalog.note_included(path);
    std::optional<std::string> bytes = m_source.files->read(path);
    try {
      if (bytes)
        file->second = parse_document(decode(path, std::move(*bytes), Quoting::hidden), KeyCheck::by_reader);
    } catch (const InputError& error) {
      file->second = unknown("its file has a fault at " + show_place(error.diagnostics().front().at), at);
    }
  }
  return look_up(file->second, address, at);
}

// Only what lies on the way is resolved, so a value may refer to its neighbours.
Node ServerlessVariables::look_up(const Node& top, const std::string& address, const Location& at) {
  const Node* node = &top;
  Node resolved;  // where the way leads through a variable
  bool is_resolved = false;
  for (const absl::string_view part : absl::StrSplit(address, '.', absl::SkipEmpty())) {
    const std::string key(part);
    if (node->is_scalar() && !is_resolved) {
      resolved = resolve(*node);
      node = &resolved;
      is_resolved = true;
    }
    if (is_unknown(*node)) return *node;
    spend(node->children.size(), at);
    if (std::ranges::count(node->children, key, &Node::key) > 1)
      return unknown("its variable refers to a key that is given twice", at);
    std::size_t place = 0;
    const bool is_entry = node->is_list() && absl::SimpleAtoi(key, &place) && place < node->children.size();
    node = is_entry ? &node->children[place] : node->find(key);
    if (!node) return {};
  }
  return is_resolved ? *node : resolve(*node);
}

}  // namespace ddbcap::import
