#include <fmt/format.h>

#include "model/text.hpp"
#include "report/sections.hpp"

namespace ddbcap {

doc::Document forecast_document(const Forecast& forecast) {
  const auto money = [&](Dollars amount) { return show(amount, forecast.currency); };
  doc::Document document{forecast.name + ": DynamoDB forecast", "ddbcap:forecast " + forecast.name};
  document.add(
      doc::Paragraph{fmt::format("As configured, {} in month 1 and {} in month {}: {} in all.",
                                 money(forecast.months.front().total), money(forecast.months.back().total),
                                 forecast.months.size(), money(forecast.total)),
                     doc::Tone::plain, true});
  doc::LineChart chart{"Cost by month",
                       "month",
                       forecast.currency.code + " a month",
                       {},
                       {{"as configured"}, {"recommended"}}};
  doc::Table table{{{"Month", true},
                    {"As configured", true},
                    {"On-demand", true},
                    {"Recommended", true},
                    {"Storage GB", true},
                    {"Throttled", true}}};
  for (const Forecast::Month& month : forecast.months) {
    const std::string number = std::to_string(table.rows.size() + 1);
    table.rows.push_back({number, money(month.total), money(month.on_demand), money(month.recommended),
                          show_number(month.storage_gb), show_throttling(month.throttled_share)});
    chart.x_labels.push_back("month " + number);
    chart.lines[0].values.push_back(forecast.currency.amount(month.total));
    chart.lines[1].values.push_back(forecast.currency.amount(month.recommended));
  }
  chart.in_terminal = true;
  document.add(std::move(chart));
  document.add(std::move(table));
  document.add(doc::Heading{"What changes, and when"});
  if (forecast.turns.empty())
    document.add(doc::Paragraph{"Nothing: the best mode and class stay, and no limit is reached."});
  doc::List turns;
  for (const Forecast::Turn& turn : forecast.turns) {
    const bool is_choice = turn.is_choice();
    turns.entries.push_back(
        {fmt::format("month {}", turn.month), is_choice ? doc::Tone::plain : doc::Tone::warning,
         is_choice || turn.target.empty() ? turn.text
                                          : fmt::format("{} on {}. {}", turn.id, turn.target, turn.text)});
  }
  add_list(document, std::move(turns), "change", 3 * k_rows_shown);
  document.add(doc::Fold{"Assumptions"});
  add_assumptions(document, forecast.assumptions, forecast.price_date);
  return document;
}

}  // namespace ddbcap
