#include "commands/forecast/report.hpp"

#include <fmt/format.h>

#include "commands/shared/json_parts.hpp"
#include "commands/shared/sections.hpp"
#include "model/text.hpp"

namespace ddbcap {

doc::Document forecast_document(const Forecast& forecast) {
  const auto money = [&](Dollars amount) { return show(amount, forecast.currency); };
  doc::Document document{forecast.name + ": DynamoDB forecast", "ddbcap:forecast " + forecast.name};
  document.add(
      doc::Paragraph{fmt::format("As configured, {} in month 1 and {} in month {}: {} in all.",
                                 money(forecast.months.front().total), money(forecast.months.back().total),
                                 forecast.months.size(), money(forecast.total)) +
                         unread_sentence(forecast.unread) + unrated_sentence(forecast.without_rates),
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
  std::vector<OneTime> one_time;
  for (std::size_t m = 0; m < forecast.months.size(); ++m) {
    if (forecast.months[m].one_time.value > 0)
      one_time.push_back({fmt::format("in month {}", m + 1), forecast.months[m].one_time});
  }
  add_one_time(document, one_time, forecast.currency);
  document.add(doc::Heading{"What changes, and when"});
  if (forecast.turns.empty())
    document.add(doc::Paragraph{"Nothing: the best mode and class stay, and no limit is reached."});
  doc::List turns;
  for (const Forecast::Turn& turn : forecast.turns) {
    const bool is_choice = turn.is_choice;
    turns.entries.push_back(
        {fmt::format("month {}", turn.month), is_choice ? doc::Tone::plain : doc::Tone::warning,
         is_choice || turn.target.empty() ? turn.text
                                          : fmt::format("{} on {}. {}", turn.id, turn.target, turn.text)});
  }
  add_list(document, std::move(turns), "change", 3 * k_rows_shown);
  add_journeys(document, forecast.journeys, forecast.currency);
  document.add(doc::Fold{"Assumptions"});
  add_assumptions(document, forecast.assumptions, forecast.price_date);
  return document;
}

std::string to_json(const Forecast& forecast) {
  int number = 0;
  const auto month = [&](const Forecast::Month& one) {
    return object_of({{"month", ++number},
                      {"total", one.total.value},
                      {"storage_gb", one.storage_gb},
                      {"throughput", one.throughput.value},
                      {"on_demand", one.on_demand.value},
                      {"recommended", one.recommended.value},
                      {"throttled_share", one.throttled_share.value},
                      {"one_time", one.one_time.value}});
  };
  const auto turn = [](const Forecast::Turn& one) {
    return object_of({{"month", one.month}, {"id", one.id}, {"target", one.target}, {"text", one.text}});
  };
  return dumped(json_start({{"total", forecast.total.value},
                            {"months", json_list(forecast.months, month)},
                            {"changes", json_list(forecast.turns, turn)},
                            {"journeys", json_of(forecast.journeys)},
                            {"assumptions", json_of_assumptions(forecast.assumptions)},
                            {"price_date", forecast.price_date}}));
}

std::string to_csv(const Forecast& forecast) {
  std::string text = "month,total,throughput,on_demand,recommended,storage_gb,throttled_share\n";
  for (std::size_t m = 0; m < forecast.months.size(); ++m) {
    const Forecast::Month& month = forecast.months[m];
    text += fmt::format("{},{},{},{},{},{},{}\n", m + 1, show_exact(month.total.value),
                        show_exact(month.throughput.value), show_exact(month.on_demand.value),
                        show_exact(month.recommended.value), show_exact(month.storage_gb),
                        show_exact(month.throttled_share));
  }
  return text;
}

}  // namespace ddbcap
