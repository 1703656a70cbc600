#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

// The one layout that text, Markdown and HTML all render. Every string is plain text: the renderers escape
// it.
namespace ddbcap::doc {

enum class Tone { plain, good, warning, bad };

struct Heading {
  std::string text;
  bool minor = false;  // of a part within a section
};

struct Paragraph {
  std::string text;
  Tone tone = Tone::plain;
  bool lead = false;  // the answer, shown prominently
};

struct Table {
  struct Column {
    std::string title;
    bool numeric = false;
  };
  std::vector<Column> columns;
  std::vector<std::vector<std::string>> rows;
  int marked_row = -1;
};

// A finding, a step or an assumption.
struct Entry {
  std::string label;
  Tone tone = Tone::plain;
  std::string text;
  std::vector<std::string> details;
  // Shown as typed, and never wrapped inside a word. A page or comment folds them away, and a terminal leaves
  // out long ones.
  std::vector<std::string> commands;
  bool verbatim = false;  // its text and details are to be copied, so a terminal keeps each on one line
};

struct List {
  std::vector<Entry> entries;
  bool numbered = false;
};

// Lines over an evenly spaced x axis.
struct LineChart {
  struct Line {
    std::string name;
    std::vector<double> values;
  };
  struct Mark {
    std::size_t index;
    double value;
    std::string text;
  };
  // A named moment, at which the value with this index begins.
  struct Tick {
    std::size_t index;
    std::string text;
  };
  std::string title;
  std::string x_unit;
  std::string y_unit;
  std::vector<std::string> x_labels;  // one for each value
  std::vector<Line> lines;
  std::vector<bool> flagged;  // empty, or one for each value
  std::string flag_name;
  std::vector<Mark> marks;
  bool in_terminal = false;  // and in Markdown; a page shows every chart
  std::vector<Tick> ticks;   // in order; without any, some of the labels are shown
  std::string note;
};

// Shown in HTML only, beside a table that has the same figures.
struct BarChart {
  struct Bar {
    std::string label;
    double value;
    std::string text;
    Tone tone = Tone::plain;
  };
  std::string title;
  std::string unit;
  std::vector<Bar> bars;
  std::optional<double> limit;
};

// Everything from here to the next Fold, or the end, is detail that a pull request comment folds away.
struct Fold {
  std::string summary;
  bool on_page = false;  // a page folds it too
};

using Block = std::variant<Heading, Paragraph, Table, List, LineChart, BarChart, Fold>;

struct Document {
  std::string title;
  std::string marker;  // lets a CI job find its own comment again
  std::vector<Block> blocks;

  void add(Block block) { blocks.push_back(std::move(block)); }
};

std::string to_text(const Document& document, bool colour);
std::string to_markdown(const Document& document);
std::string to_html(const Document& document);

}  // namespace ddbcap::doc
