#include "commands/size/report.hpp"

#include <fmt/format.h>

#include "model/text.hpp"
#include "model/version.hpp"
#include "render/json.hpp"

namespace ddbcap {
namespace {

std::string show_items(std::uint64_t items) {
  return show_plural(static_cast<double>(items), "item");
}

void add_sizes(const SizeSummary& summary, doc::Document& document) {
  document.add(doc::Heading{"Sizes"});
  document.add(doc::Table{
      {{"Smallest", true}, {"Median", true}, {"Mean", true}, {"p90", true}, {"p99", true}, {"Largest", true}},
      {{show(summary.min), show(summary.p50), show(summary.mean), show(summary.p90), show(summary.p99),
        show(summary.max)}}});
  doc::Table table{{{"Size"}, {"Items", true}, {"Share", true}}};
  doc::BarChart chart{"Items by size", "items"};
  for (const SizeSummary::Band& band : summary.bands) {
    const std::string range = fmt::format("{} to {}", show_number(band.above.value + 1), show(band.up_to));
    const auto items = static_cast<double>(band.items);
    table.rows.push_back({range, show_number(items), show_percent(band.share)});
    chart.bars.push_back({range, items, show_percent(band.share)});
  }
  document.add(std::move(table));
  document.add(std::move(chart));
}

void add_units(const SizeSummary& summary, doc::Document& document) {
  document.add(doc::Heading{"Units"});
  document.add(doc::Table{{{"Request for one item"}, {"Mean units", true}},
                          {{"Write", show_number(summary.write.value)},
                           {"Transactional write", show_number(summary.transactional_write.value)},
                           {"Eventually consistent read", show_number(summary.eventual_read.value)},
                           {"Strongly consistent read", show_number(summary.strong_read.value)},
                           {"Transactional read", show_number(summary.transactional_read.value)}}});
  for (const Dimension dimension : {Dimension::write, Dimension::read}) {
    const SizeSummary::Step& step = summary.just_over[dimension];
    const std::string place =
        fmt::format("{} or less over a {} KB step", show(step.margin), show_number(step.unit / k_kilobyte));
    if (step.items == 0) {
      document.add(doc::Paragraph{
          fmt::format("No item of up to {} KB is {}.", show_number(step.largest / k_kilobyte), place)});
      continue;
    }
    document.add(doc::Paragraph{
        fmt::format("{} ({}) {} {}. Going under it would save {} of the {} units.", show_items(step.items),
                    show_percent(step.share), step.items == 1 ? "is" : "are", place,
                    show_percent(step.of_units), name_of(dimension)),
        doc::Tone::warning});
  }
}

void add_attributes(const SizeSummary& summary, doc::Document& document) {
  constexpr std::size_t k_shown = 10;
  document.add(doc::Heading{"Heaviest attributes"});
  doc::Table table{{{"Attribute"}, {"In items", true}, {"Mean value", true}, {"Share of bytes", true}}};
  for (const auto& [attribute, of_bytes] : summary.attributes) {
    if (table.rows.size() == k_shown) break;
    table.rows.push_back(
        {attribute.name, show_percent(attribute.presence), show(attribute.value), show_percent(of_bytes)});
  }
  document.add(std::move(table));
  if (summary.attributes.size() > k_shown) {
    document.add(doc::Paragraph{fmt::format("--format json lists all {} attributes.",
                                            show_number(static_cast<double>(summary.attributes.size())))});
  }
  if (!summary.attributes_complete) {
    document.add(
        doc::Paragraph{"The items have more attribute names than are tracked. The later ones count towards "
                       "the sizes, but are not ranked.",
                       doc::Tone::warning});
  }
  document.add(doc::Paragraph{fmt::format("Names, with those in nested maps, take {}: {} of all bytes.",
                                          show(summary.names), show_percent(summary.names_share))});
}

std::uint64_t whole(Bytes bytes) {
  return static_cast<std::uint64_t>(bytes.value);
}

}  // namespace

doc::Document size_document(const SizeSummary& summary) {
  doc::Document document{.title = "Item sizes"};
  document.add(
      doc::Paragraph{.text = fmt::format("{} of {} on average, {} in all.", show_items(summary.items),
                                         show(summary.mean), show(summary.total)),
                     .lead = true});
  if (summary.deletions > 0) {
    document.add(doc::Paragraph{
        fmt::format("This leaves out {}.", show_plural(static_cast<double>(summary.deletions), "deletion"))});
  }
  add_sizes(summary, document);
  add_units(summary, document);
  add_attributes(summary, document);
  return document;
}

std::string size_json(const SizeSummary& summary) {
  Json json{{"schema_version", k_report_schema_version},
            {"items", summary.items},
            {"deletions", summary.deletions},
            {"total_bytes", whole(summary.total)},
            {"min", whole(summary.min)},
            {"mean", summary.mean.value},
            {"p50", whole(summary.p50)},
            {"p90", whole(summary.p90)},
            {"p99", whole(summary.p99)},
            {"max", whole(summary.max)},
            {"name_bytes", whole(summary.names)},
            {"units",
             {{"write", summary.write.value},
              {"transactional_write", summary.transactional_write.value},
              {"eventual_read", summary.eventual_read.value},
              {"strong_read", summary.strong_read.value},
              {"transactional_read", summary.transactional_read.value}}}};
  for (const Dimension dimension : k_dimensions) {
    const SizeSummary::Step& step = summary.just_over[dimension];
    json["just_over"][name_of(dimension)] = {{"step", whole(step.unit)},
                                             {"margin", whole(step.margin)},
                                             {"items", step.items},
                                             {"share_of_units", step.of_units.value}};
  }
  for (const SizeSummary::Band& band : summary.bands) {
    json["distribution"].push_back(
        {{"above", whole(band.above)}, {"up_to", whole(band.up_to)}, {"items", band.items}});
  }
  for (const auto& [attribute, of_bytes] : summary.attributes) {
    json["attributes"].push_back({{"name", attribute.name},
                                  {"presence", attribute.presence.value},
                                  {"mean_value_bytes", attribute.value.value},
                                  {"share_of_bytes", of_bytes.value}});
  }
  json["attributes_complete"] = summary.attributes_complete;
  return dumped(json);
}

}  // namespace ddbcap
