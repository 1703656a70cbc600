#pragma once

#include <vector>

#include "input/node.hpp"

namespace ddbcap {

[[noreturn]] void refuse_nesting(const Location& at);

// Turns a parser's events into a Node, holding YAML and JSON to the same limits.
class TreeBuilder {
public:
  explicit TreeBuilder(KeyCheck check) : m_check(check) {}

  void open(Node container);
  Node close();         // the finished container, to be passed to add()
  void add(Node node);  // a key or a value, whichever is due
  bool expects_key() const;
  const Location* pending_key() const;
  int depth() const { return static_cast<int>(m_open.size()); }
  Node finish();

private:
  struct Open {
    Node container;
    bool has_key = false;
    Node key;
  };

  KeyCheck m_check;
  std::vector<Open> m_open;
  std::size_t m_values = 0;
  Node m_root;
};

}  // namespace ddbcap
