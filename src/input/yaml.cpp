#include <fmt/format.h>
#include <yaml-cpp/emitter.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <sstream>
#include <unordered_map>
#include <unordered_set>

#include "input/diagnostics.hpp"
#include "input/tree_builder.hpp"
#include "model/limits.hpp"
#include "model/text.hpp"

namespace ddbcap {
namespace {

struct Extent {
  std::size_t values = 0;
  std::size_t bytes = 0;
  int depth = 0;
};

void measure(const Node& node, int depth, Extent& extent) {
  ++extent.values;
  extent.bytes += node.key.size() + node.text.size();
  extent.depth = std::max(extent.depth, depth);
  for (const Node& child : node.children) measure(child, depth + 1, extent);
}

void expand_merge_key(Node& map) {
  Node* found = map.find("<<");
  if (!found) return;
  Node merged = std::move(*found);
  found->key = "<<";
  map.erase("<<");
  std::unordered_set<std::string> present;
  for (const Node& entry : map.children) present.insert(entry.key);
  const auto take = [&](Node& source) {
    if (!source.is_map()) throw InputError(source.at, "<< merges maps only", "point it at a map's anchor");
    for (Node& entry : source.children) {
      if (present.insert(entry.key).second) map.children.push_back(std::move(entry));
    }
  };
  if (!merged.is_list()) take(merged);
  if (merged.is_list()) std::ranges::for_each(merged.children, take);
}

// Whether the text begins with `key:`, indented by no more than `depth`.
bool starts_a_key(std::string_view text, std::size_t depth) {
  const std::size_t first = text.find_first_not_of(' ');
  if (first > depth) return false;
  const std::size_t end = std::min(text.find_first_of(": \n", first), text.size());
  return end > first && (text.substr(end).starts_with(": ") || text.substr(end).starts_with(":\n"));
}

// Builds the tree from events, since yaml-cpp's own tree takes ten times the memory and has no limits.
class YamlHandler : public YAML::EventHandler {
public:
  YamlHandler(SourcePtr file, KeyCheck check) : m_file(std::move(file)), m_tree(check) {}

  Node finish() { return m_tree.finish(); }

  Location at(const YAML::Mark& mark) const {
    return {m_file, std::min<std::size_t>(std::max(mark.pos, 0), m_file->text().size())};
  }

  void OnDocumentStart(const YAML::Mark& /*mark*/) override { ++m_documents; }
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    if (m_documents > 1) return;  // a closing --- starts an empty document
    const Location* key = m_tree.pending_key();
    deliver(Node{.at = key ? *key : at(mark)}, "", anchor);
  }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& value) override {
    refuse_second_document(mark);
    Node node = Node::scalar(value, at(mark));
    node.quoted = tag == "!" || tag == "tag:yaml.org,2002:str";
    if (node.quoted) refuse_unclosed_quote(node.at);
    deliver(std::move(node), tag, anchor);
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = m_anchors.find(anchor);
    if (found == m_anchors.end()) {
      throw InputError(at(mark), "this alias refers to a value that contains it", "remove the cycle");
    }
    count_copy(found->second, at(mark));
    m_tree.add(found->second);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open(Node::list(at(mark)), mark, tag, anchor);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open(Node::map(at(mark)), mark, tag, anchor);
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

private:
  void open(Node node, const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor) {
    refuse_second_document(mark);
    m_tree.open(std::move(node));
    m_open.emplace_back(tag, anchor);
  }

  void close() {
    Node node = m_tree.close();
    expand_merge_key(node);
    const auto [tag, anchor] = std::move(m_open.back());
    m_open.pop_back();
    deliver(std::move(node), tag, anchor);
  }

  void deliver(Node node, const std::string& tag, YAML::anchor_t anchor) {
    if (tag.size() > 1 && tag.front() == '!') {
      Node tagged = Node::map(node.at);
      tagged.append(tag, std::move(node));
      node = std::move(tagged);
    }
    if (anchor != YAML::NullAnchor) {
      count_copy(node, node.at);
      m_anchors[anchor] = node;
    }
    m_tree.add(std::move(node));
  }

  void count_copy(const Node& node, const Location& place) {
    measure(node, m_tree.depth(), m_copied);
    if (m_copied.values <= limit::k_aliased_values && m_copied.bytes <= limit::k_aliased_bytes &&
        m_copied.depth <= limit::k_nesting) {
      return;
    }
    throw InputError(place,
                     fmt::format("aliases expand past the limit of {} values, {} or {} levels",
                                 show_number(limit::k_aliased_values), show(Bytes{limit::k_aliased_bytes}),
                                 limit::k_nesting),
                     "use fewer aliases inside anchors");
  }

  void refuse_second_document(const YAML::Mark& mark) const {
    if (m_documents > 1) {
      throw InputError(at(mark), "a second YAML document starts here", "keep one document in each file");
    }
  }

  // yaml-cpp lets an unclosed quote swallow the keys after it, up to the next quote or the end of the file.
  void refuse_unclosed_quote(const Location& start) const {
    const std::string& text = m_file->text();
    const char mark = text[start.offset];
    if (mark != '"' && mark != '\'') return;
    std::optional<std::size_t> depth;
    for (std::size_t i = start.offset + 1; i < text.size(); ++i) {
      const bool escape = mark == '"' ? text[i] == '\\' : text[i] == '\'' && text[i + 1] == '\'';
      if (!escape && text[i] == mark) return;
      if (text[i] == '\n' && !depth) depth = start.line_text().find_first_not_of(" -");
      if (text[i] == '\n' && starts_a_key(std::string_view(text).substr(i + 1), *depth))
        throw InputError(start, "this quote is not closed before the next key", "add the closing quote");
      if (escape) ++i;
    }
    throw InputError(start, "this quote is never closed", "add the closing quote");
  }

  SourcePtr m_file;
  TreeBuilder m_tree;
  std::vector<std::pair<std::string, YAML::anchor_t>> m_open;
  std::unordered_map<YAML::anchor_t, Node> m_anchors;
  Extent m_copied;
  int m_documents = 0;
};

InputError syntax_error(const Location& at, const std::string& message) {
  const std::string_view line = at.line_text();
  if (line.substr(0, line.find_first_not_of(" \t")).contains('\t')) {
    return {at, "YAML does not allow a tab in indentation", "indent with spaces"};
  }
  if (line.starts_with("```"))
    return {at, "this is a Markdown fence, not YAML", "remove the lines that start with ```"};
  if (const std::size_t space = at.file->text().find("\xC2\xA0"); space != std::string::npos) {
    return {{at.file, space},
            "not valid YAML, and there is a no-break space here",
            "replace it with a plain space"};
  }
  // What follows a colon in yaml-cpp's messages is taken from the file.
  return {at, "not valid YAML: " + (at.file->quotable() ? message : message.substr(0, message.find(':'))),
          "check the indentation, quotes and brackets here and just above"};
}

void emit(YAML::Emitter& out, const Node& node) {
  if (node.is_null()) out << YAML::Null;
  if (node.is_scalar() && node.quoted) out << YAML::DoubleQuoted;
  if (node.is_scalar()) out << node.text;
  if (node.is_null() || node.is_scalar()) return;
  out << YAML::Flow << (node.is_map() ? YAML::BeginMap : YAML::BeginSeq);
  for (const Node& child : node.children) {
    if (node.is_map()) out << YAML::Key << child.key << YAML::Value;
    emit(out, child);
  }
  out << (node.is_map() ? YAML::EndMap : YAML::EndSeq);
}

// yaml-cpp scans a whole run of open brackets, at hundreds of bytes each, before it reports the first.
void refuse_runaway_brackets(const SourcePtr& file) {
  constexpr int k_more_than_quoted_text_holds = 100'000;
  const std::string& text = file->text();
  int open = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '[' || text[at] == '{') ++open;
    if ((text[at] == ']' || text[at] == '}') && open > 0) --open;
    if (open > k_more_than_quoted_text_holds) refuse_nesting({file, at});
  }
}

}  // namespace

Node parse_yaml(const SourcePtr& file, KeyCheck check) {
  if (file->text().size() > limit::k_yaml_bytes) {
    throw InputError({file, 0}, "larger than the limit for YAML of " + show(Bytes{limit::k_yaml_bytes}),
                     "split the file, or write it as JSON");
  }
  refuse_runaway_brackets(file);
  std::istringstream stream(file->text());
  YamlHandler handler(file, check);
  try {
    YAML::Parser parser(stream);
    // Bounded, because a stray comma makes yaml-cpp report empty documents without end.
    constexpr int k_most_documents = 8;
    int documents = 0;
    while (parser.HandleNextDocument(handler)) {
      if (++documents == k_most_documents)
        throw syntax_error({file, 0}, "a stray comma, or many empty documents");
    }
  } catch (const YAML::Exception& error) {
    throw syntax_error(handler.at(error.mark), error.msg);
  }
  Node root = handler.finish();
  if (!root.at.file) root.at = {file, 0};
  return root;
}

std::string to_flow_yaml(const Node& node) {
  if (node.is_null()) return "null";
  YAML::Emitter out;
  emit(out, node);
  return out.c_str();
}

}  // namespace ddbcap
