#include <absl/strings/escaping.h>
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "model/text.hpp"
#include "render/chart.hpp"
#include "render/document.hpp"
#include "render/markup.hpp"

namespace ddbcap {

std::string_view page_css();
std::string_view page_js();

namespace doc {
namespace {

// Only the built-in style and script may run, and nothing may be fetched.
std::string security_policy() {
  const auto source = [](const char* hex) {
    std::string bytes;  // by hand, since old and new Abseil have no HexStringToBytes in common
    for (; *hex != '\0'; hex += 2) bytes += static_cast<char>(std::stoi(std::string(hex, 2), nullptr, 16));
    return "'sha256-" + absl::Base64Escape(bytes) + "'";
  };
  return fmt::format(
      "default-src 'none'; style-src {}; script-src {}; img-src data:; base-uri 'none'; form-action 'none'",
      source(DDBCAP_PAGE_CSS_SHA256), source(DDBCAP_PAGE_JS_SHA256));
}

// Whether the columns can stand side by side on a phone, where text wraps and figures do not.
bool fits_phone(const Table& table) {
  constexpr int k_phone_columns = 48;
  constexpr int k_wrapped_text = 14;
  constexpr int k_wrapped_title = 8;
  int total = 0;
  for (std::size_t column = 0; column < table.columns.size(); ++column) {
    int width = std::min(display_width(table.columns[column].title), k_wrapped_title);
    for (const auto& row : table.rows) width = std::max(width, display_width(cell_of(row, column)));
    total +=
        1 + (table.columns[column].numeric ? width : std::min(width, std::max(k_wrapped_text, width / 3)));
  }
  return total <= k_phone_columns;
}

std::string commands_of(const Entry& entry) {
  if (entry.commands.empty()) return "";
  std::string html = fmt::format("<details><summary>{}</summary>", summary_of_commands(entry));
  for (const std::string& command : entry.commands)
    html += "<pre><code>" + html_text(command) + "</code></pre>";
  return html + "</details>";
}

struct HtmlBlocks {
  std::string operator()(const Heading& heading) const {
    return fmt::format("<{0}>{1}</{0}>\n", heading.minor ? "h3" : "h2", html_text(heading.text));
  }

  std::string operator()(const Paragraph& paragraph) const {
    if (paragraph.text.empty()) return "";
    return fmt::format("<p class=\"{}{}\">{}</p>\n", paragraph.lead ? "verdict " : "",
                       class_of(paragraph.tone), html_text(paragraph.text));
  }

  std::string operator()(const Table& table) const {
    if (table.columns.empty() || table.rows.empty()) return "";
    const bool stacks = !fits_phone(table);
    std::string html = fmt::format("<div class=\"table{}\"><table>\n<thead><tr>", stacks ? " stacks" : "");
    std::vector<std::string> cell_tags;
    for (const Table::Column& column : table.columns) {
      const char* kind = column.numeric ? " class=\"number\"" : "";
      const std::string title = html_text(column.title);
      html += fmt::format("<th scope=\"col\"{}>{}</th>", kind, title);
      cell_tags.push_back(fmt::format("<td{}{}>", kind, stacks ? " data-title=\"" + title + "\"" : ""));
    }
    html += "</tr></thead>\n<tbody>\n";
    for (int row = 0; row < std::ssize(table.rows); ++row) {
      html += row == table.marked_row ? "<tr class=\"marked\">" : "<tr>";
      for (std::size_t column = 0; column < cell_tags.size(); ++column) {
        html += cell_tags[column] + html_text(cell_of(table.rows[row], column)) + "</td>";
      }
      html += "</tr>\n";
    }
    return html + "</tbody></table></div>\n";
  }

  std::string operator()(const List& list) const {
    if (list.entries.empty()) return "";
    std::string items;
    for (const Entry& entry : list.entries) {
      items += fmt::format("<li class=\"{}\"><p>", class_of(entry.tone));
      if (!entry.label.empty()) items += "<strong>" + html_text(label_of(entry)) + "</strong> ";
      items += html_text(entry.text) + "</p>";
      for (const std::string& detail : entry.details)
        items += "<p class=\"detail\">" + html_text(detail) + "</p>";
      items += commands_of(entry) + "</li>\n";
    }
    return fmt::format("<{0} class=\"entries\">\n{1}</{0}>\n", list.numbered ? "ol" : "ul", items);
  }

  std::string operator()(const LineChart& chart) const { return html_figure(chart); }
  std::string operator()(const BarChart& chart) const { return html_figure(chart); }

  std::string operator()(const Fold& fold) const {
    return fold.on_page ? "<details class=\"fold\"><summary>" + html_text(fold.summary) + "</summary>\n" : "";
  }
};

}  // namespace

std::string to_html(const Document& document) {
  std::string body;
  const char* closing = "";
  for (const Block& block : document.blocks) {
    if (const Fold* fold = std::get_if<Fold>(&block))
      body += std::exchange(closing, fold->on_page ? "</details>\n" : "");
    body += std::visit(HtmlBlocks{}, block);
  }
  body += closing;
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{0}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{1}</title>
<link rel="icon" href="data:,">
<style>{2}</style>
</head>
<body>
<main>
<h1>{1}</h1>
{3}</main>
<script>{4}</script>
</body>
</html>
)",
                     security_policy(), html_text(document.title), page_css(), body, page_js());
}

}  // namespace doc
}  // namespace ddbcap
