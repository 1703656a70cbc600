#include "commands/calibrate/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "commands/shared/sections.hpp"
#include "model/text.hpp"
#include "render/json.hpp"

namespace ddbcap {
namespace {

std::string show_error(double error) {
  const double size = round_half_up(std::abs(error), 3);
  if (size == 0) return "0%";
  return (error < 0 ? "-" : "+") + show_percent(size);
}

void add_rows(doc::Document& document, const char* heading, const char* model,
              const std::vector<Calibration::Row>& rows) {
  if (rows.empty()) return;
  document.add(doc::Heading{heading});
  doc::Table table{{{"What"}, {model, true}, {"Observed", true}, {"Error", true}}};
  doc::List causes;
  for (const Calibration::Row& row : rows) {
    const std::string name = fmt::format("{}{} {}s", row.subject == row.target ? "" : row.subject + ": ",
                                         row.target, name_of(row.dimension));
    const std::optional<double> error = row.error();
    table.rows.push_back(
        {name, show_number(row.predicted), show_number(row.observed), error ? show_error(*error) : "n/a"});
    if (!row.matches())
      causes.entries.push_back({"off", doc::Tone::warning, name, {row.cause, "To close it: " + row.fix}});
  }
  add_table(document, std::move(table), "row", 4 * k_rows_shown);
  add_list(document, std::move(causes), "cause", 4 * k_rows_shown);
}

void add_bill_rows(doc::Document& document, const Calibration& calibration) {
  if (calibration.bill.empty()) return;
  document.add(doc::Heading{"Cost, by table and charge"});
  doc::Table table{{{"What"}, {"Predicted", true}, {"Billed", true}, {"Error", true}}};
  doc::List causes;
  Dollars predicted;
  Dollars billed;
  for (const Calibration::BillRow& row : calibration.bill) {
    const std::string name = fmt::format("{}: {}", row.target, info_of(row.charge).name);
    table.rows.push_back({name, show(row.predicted.cost), show(row.observed.cost),
                          row.error() ? show_error(*row.error()) : "n/a"});
    if (!row.matches()) causes.entries.push_back({"off", doc::Tone::warning, name, {row.cause}});
    predicted += row.predicted.cost;
    billed += row.observed.cost;
  }
  document.add(
      doc::Paragraph{fmt::format("The model gives {}, and the bill {}.", show(predicted), show(billed))});
  add_table(document, std::move(table), "row", 2 * k_rows_shown);
  add_list(document, std::move(causes), "cause", k_rows_shown);
  const Calibration::CapacityBilling& billing = calibration.capacity_billing;
  if (billing.hours == 0) return;
  document.add(doc::Paragraph{fmt::format(
      "Of {} in which capacity changed, {} were billed at its peak and {} at its mean. {}",
      show_plural(billing.hours, "hour"), billing.at_peak, billing.at_mean,
      billing.verdict() ? fmt::format("So set `pricing.capacity_billing: {}`.", *billing.verdict())
                        : "That does not settle which an hour bills.")});
}

Json json_of_bill_row(const Calibration::BillRow& row) {
  return object_of(
      {{"target", row.target},
       {"charge", info_of(row.charge).name},
       {"predicted", row.predicted.cost.value},
       {"observed", row.observed.cost.value},
       {"error", row.error() ? Json(*row.error()) : Json()},
       {"matches", row.matches()},
       {"quantity", object_of({{"predicted", row.predicted.quantity}, {"observed", row.observed.quantity}})},
       {"rate", object_of({{"predicted", row.predicted.rate()}, {"observed", row.observed.rate()}})},
       {"cause", row.cause}});
}

Json json_of(const Calibration::CapacityBilling& billing) {
  return object_of({{"hours", billing.hours},
                    {"at_peak", billing.at_peak},
                    {"at_mean", billing.at_mean},
                    {"verdict", billing.verdict() ? Json(*billing.verdict()) : Json()}});
}

Json json_of_rows(const std::vector<Calibration::Row>& rows) {
  return json_list(rows, [](const Calibration::Row& row) {
    return object_of({{"name", row.subject},
                      {"target", row.target},
                      {"dimension", name_of(row.dimension)},
                      {"predicted", row.predicted},
                      {"observed", row.observed},
                      {"error", row.error() ? Json(*row.error()) : Json()},
                      {"matches", row.matches()},
                      {"samples", row.samples},
                      {"cause", row.cause},
                      {"fix", row.fix}});
  });
}

}  // namespace

doc::Document calibration_document(const Calibration& calibration) {
  std::size_t all = calibration.bill.size();
  std::size_t close = std::ranges::count_if(calibration.bill, &Calibration::BillRow::matches);
  for (const auto* rows :
       {&calibration.targets, &calibration.patterns, &calibration.journeys, &calibration.provisioned}) {
    all += rows->size();
    close += std::ranges::count_if(*rows, &Calibration::Row::matches);
  }
  doc::Document document{calibration.name + ": the model against what was measured",
                         "ddbcap:calibrate " + calibration.name};
  document.add(doc::Paragraph{
      fmt::format("{} of {} within {} of what was observed.", close,
                  show_plural(static_cast<double>(all), "figure"), show_percent(Calibration::k_close)),
      calibration.has_drifted() ? doc::Tone::warning : doc::Tone::good, true});
  constexpr std::size_t k_named = 40;
  if (!calibration.never_seen.empty())
    document.add(doc::Paragraph{
        fmt::format("In the workload, and never seen: {}.", show_list(calibration.never_seen, k_named)),
        doc::Tone::warning});
  if (!calibration.unknown.empty())
    document.add(doc::Paragraph{
        fmt::format("Seen, and not in the workload: {}.", show_list(calibration.unknown, k_named)),
        doc::Tone::warning});
  add_bill_rows(document, calibration);
  add_rows(document, "Units a second, by table and index", "Predicted", calibration.targets);
  add_rows(document, "Units a call, by pattern", "Predicted", calibration.patterns);
  add_rows(document, "Units a run, by journey", "Predicted", calibration.journeys);
  add_rows(document, "Mean provisioned capacity", "Simulated", calibration.provisioned);
  add_notes(document, "Notes", calibration.notes);
  return document;
}

std::string to_json(const Calibration& calibration) {
  return dumped(json_start({{"targets", json_of_rows(calibration.targets)},
                            {"patterns", json_of_rows(calibration.patterns)},
                            {"journeys", json_of_rows(calibration.journeys)},
                            {"never_seen", calibration.never_seen},
                            {"unknown", calibration.unknown},
                            {"drift", calibration.has_drifted()},
                            {"provisioned", json_of_rows(calibration.provisioned)},
                            {"bill", json_list(calibration.bill, json_of_bill_row)},
                            {"capacity_billing", json_of(calibration.capacity_billing)},
                            {"notes", calibration.notes}}));
}

}  // namespace ddbcap
