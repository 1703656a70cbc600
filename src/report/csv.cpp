#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include "ddbcap/model/text.hpp"
#include "ddbcap/report/reports.hpp"

namespace ddbcap {
namespace {

std::string cell(const std::string& given) {
  std::string text = printable(given);
  // A spreadsheet would run it as a formula.
  if (text.find_first_of("=+-@", text.find_first_not_of(' ')) == text.find_first_not_of(' ') && !text.empty())
    text.insert(0, "'");
  return text.find_first_of(",;\"") == std::string::npos
             ? text
             : '"' + absl::StrReplaceAll(text, {{"\"", "\"\""}}) + '"';
}

}  // namespace

std::string to_csv(const Estimate& estimate) {
  std::string text = "option,target,region,charge,quantity,unit,unit_price,cost\n";
  for (const OptionKind kind : k_option_kinds) {
    if (!estimate.option(kind)) continue;
    for (const Line& line : estimate.option(kind)->bill.lines) {
      text += fmt::format("{},{},{},{},{},{},{},{}\n", name_of(kind), cell(line.target), cell(line.region),
                          cell(line.charge), show_exact(line.quantity), cell(line.unit),
                          show_exact(line.unit_price.value), show_exact(line.cost.value));
    }
  }
  return text;
}

std::string to_csv(const Diff& diff) {
  std::string text = "kind,subject,change,why\n";
  for (const Cause& cause : diff.causes)
    text += fmt::format("{},{},{},{}\n", name_of(cause.kind), cell(cause.subject),
                        show_exact(cause.change.value), cell(cause.why));
  return text;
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
