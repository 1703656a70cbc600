#pragma once

#include <string>

#include "render/document.hpp"

namespace ddbcap::test {

inline std::string repeated(const std::string& text, int times) {
  std::string result;
  for (int i = 0; i < times; ++i) result += text;
  return result;
}

inline int count_of(const std::string& text, const std::string& part) {
  int count = 0;
  for (std::size_t at = 0; (at = text.find(part, at)) != std::string::npos; at += part.size()) ++count;
  return count;
}

// Every kind of block, with `name` wherever a string goes.
inline doc::Document document_of(const std::string& name) {
  using namespace doc;
  return {name,
          name,
          {Paragraph{name, Tone::bad, true}, Heading{name}, Fold{name},
           doc::Table{{{name}, {name, true}}, {{name, name}, {}, {name, name, name}}, 0},
           List{{{name, Tone::warning, name, {name}, {name}}}, true},
           LineChart{name,
                     name,
                     name,
                     {name, name, name},
                     {{name, {1, 2, 3}}, {name, {3, 3, 2}}},
                     {false, false, true},
                     name,
                     {{1, 2, name}},
                     true},
           BarChart{name, name, {{name, 1, name}}, 2}}};
}

}  // namespace ddbcap::test
