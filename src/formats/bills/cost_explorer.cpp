#include "formats/bills/cost_explorer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "formats/bills/names.hpp"
#include "input/clock.hpp"
#include "input/csv.hpp"
#include "input/diagnostics.hpp"
#include "input/quantity.hpp"
#include "input/timestamp.hpp"
#include "model/limits.hpp"

namespace ddbcap::bills {
namespace {

constexpr const char* k_ask_for_dynamodb =
    "filter on the service Amazon DynamoDB, and group by usage type and record type";

// One value for each dimension that the costs are grouped by.
using Group = std::vector<std::pair<std::string, std::string>>;

// For a file that does not name its dimensions.
std::string dimension_of(const std::vector<std::string>& values) {
  const auto is_usage_type = [](const std::string& value) {
    BilledKey key;
    read_usage_type(value, key);
    return key.charge || value.contains("DataTransfer");
  };
  const auto is_service = [](const std::string& value) {
    return service_of(value, "") || value.starts_with("Amazon") || value.starts_with("AWS ");
  };
  if (std::ranges::any_of(values, is_usage_type)) return "usagetype";
  if (std::ranges::any_of(values, is_service)) return "service";
  return std::ranges::contains(values, "Usage") ? "recordtype" : "";
}

class Summary {
public:
  explicit Summary(const SourcePtr& file) : m_file{.path = file->path(), .is_summary = true} {}

  void add(const Group& group, BilledAmount amount, std::int64_t from, std::int64_t until,
           const Location& at) {
    std::optional<BilledKey> key = key_of(group, at);
    if (!key) return;
    // A quantity over several usage types adds up unlike units.
    if (key->usage_type.empty()) amount.quantity = 0;
    BilledMonth& month = month_around(m_file.months, from);
    if (m_file.months.size() > limit::k_bill_months)
      throw InputError(at,
                       fmt::format("the file covers more than the limit of {} months", limit::k_bill_months),
                       "ask for fewer");
    month.add(*key, month.lines[*key], amount, from, until);
    m_file.first_rows[month.first_hour].add(from, *key);
  }

  void note(const char* text) { m_file.notes.insert(text); }
  BillFile finish() { return std::move(m_file); }

private:
  std::optional<BilledKey> key_of(const Group& group, const Location& at) {
    const auto value_of = [&](const char* dimension) {
      const auto found = std::ranges::find(group, dimension, &Group::value_type::first);
      return found == group.end() ? std::nullopt : std::optional(found->second);
    };
    const std::string usage_type = value_of("usagetype").value_or("");
    const std::optional<std::string> service =
        service_of(value_of("service").value_or("DynamoDB"), usage_type);
    if (!service) return std::nullopt;
    if (!value_of("service")) {
      refuse_other_service(usage_type, at);
      note(
          "Cost Explorer's file does not say which service it was asked for, so all of it is taken to be "
          "DynamoDB's.");
    }
    if (!value_of("recordtype"))
      note(
          "Cost Explorer's file is not grouped by record type, so any tax and credits that were asked for "
          "are in the total.");
    BilledKey key{.table = {value_of("linkedaccount").value_or(""), value_of("region").value_or(""), ""},
                  .service = *service};
    read_usage_type(usage_type, key);
    read_resource(value_of("resourceid").value_or(""), key);
    key.kind = kind_named(value_of("recordtype").value_or(""));
    if (key.kind == LineKind::usage && reserved_dimension_of(key)) key.kind = LineKind::reservation_fee;
    for (const auto& [dimension, value] : group) {
      const std::size_t mark = value.find('$');
      if (dimension == "tag" && mark + 1 < value.size())
        key.tags[value.substr(0, mark)] = value.substr(mark + 1);
    }
    return key;
  }

  // S3 has a TimedStorage-ByteHrs too.
  static void refuse_other_service(const std::string& usage_type, const Location& at) {
    for (const char* sign :
         {"BoxUsage", "Requests-Tier", "EBS:", "Lambda-", "InstanceUsage", "NatGateway", "CW:", "Fargate"}) {
      if (usage_type.contains(sign))
        throw InputError(
            at,
            fmt::format("{} is another service's, so it cannot be told which costs are DynamoDB's",
                        quote(usage_type)),
            k_ask_for_dynamodb);
    }
  }

  BillFile m_file;
};

std::optional<std::int64_t> hour_in(std::string_view text, DateOrder order) {
  const std::optional<std::int64_t> second = TimestampReader("", order).read(text);
  return second >= 0 ? std::optional(*second / 3600) : std::nullopt;
}

// `order` is given where another row has settled it.
std::int64_t hour_in(std::string_view text, const Location& at, std::optional<DateOrder> order = {}) {
  const std::optional<std::int64_t> hour = hour_in(text, order.value_or(DateOrder::month_first));
  if (!hour || (!order && hour != hour_in(text, DateOrder::day_first)))
    throw InputError(at, quote(text) + " is not a date that can be read in only one way",
                     "write it like 2027-03-01, as Cost Explorer does");
  return *hour;
}

std::optional<double> metric_in(const Node& metrics, std::initializer_list<const char*> names) {
  for (const char* name : names) {
    const Node* metric = metrics.find(name);
    if (metric == nullptr) continue;
    const std::optional<double> amount = to_number((*metric)["Amount"].text);
    if (!amount || std::abs(*amount) > limit::k_number)
      throw InputError(metric->at, "this metric has no Amount that is a number", "save the output unchanged");
    if (const std::string& unit = (*metric)["Unit"].text;
        metric->key.ends_with("Cost") && !unit.empty() && unit != "USD")
      throw InputError(metric->at,
                       fmt::format("this cost is in {}, and prices are in US dollars", quote(unit)),
                       "give a bill in USD");
    return amount;
  }
  return std::nullopt;
}

BilledAmount amount_in(const Node& metrics, Summary& summary) {
  const std::optional<double> cash = metric_in(metrics, {"NetUnblendedCost", "UnblendedCost"});
  const std::optional<double> amortized = metric_in(metrics, {"NetAmortizedCost", "AmortizedCost"});
  if (!cash && !amortized)
    throw InputError(metrics.at, "this has neither UnblendedCost nor AmortizedCost",
                     "ask for both, and for UsageQuantity");
  if (!cash || !amortized)
    summary.note(
        "Cost Explorer was asked for only one of UnblendedCost and AmortizedCost, so it stands for both.");
  const Dollars paid{cash.value_or(amortized.value_or(0))};
  return {metric_in(metrics, {"UsageQuantity"}).value_or(0), paid, {amortized.value_or(paid.value)}, paid};
}

std::vector<std::string> dimensions_in(const Node& page) {
  std::vector<std::string> dimensions;
  for (const Node& definition : page["GroupDefinitions"].children)
    dimensions.push_back(definition["Type"].text == "TAG" ? "tag" : plain(definition["Key"].text));
  if (!dimensions.empty()) return dimensions;
  std::vector<std::vector<std::string>> values(2);
  for (const Node& period : page["ResultsByTime"].children) {
    for (const Node& group : period["Groups"].children) {
      const std::vector<Node>& keys = group["Keys"].children;
      for (std::size_t i = 0; i < std::min(keys.size(), values.size()); ++i)
        values[i].push_back(keys[i].text);
    }
  }
  return {dimension_of(values[0]), dimension_of(values[1])};
}

void read_page(const Node& page, Summary& summary) {
  if (!page["ResultsByTime"].is_list())
    throw InputError(page.at, "this JSON has no ResultsByTime",
                     "give the whole output of `aws ce get-cost-and-usage`");
  const std::vector<std::string> dimensions = dimensions_in(page);
  for (const Node& period : page["ResultsByTime"].children) {
    const std::int64_t from = hour_in(period["TimePeriod"]["Start"].text, period.at);
    const std::int64_t until = hour_in(period["TimePeriod"]["End"].text, period.at);
    if (period["Estimated"].text == "true")
      summary.note("Cost Explorer calls some of these costs estimates, since their month is not final.");
    if (period["Groups"].children.empty() && !period["Total"].children.empty() && dimensions.front().empty())
      summary.add({}, amount_in(period["Total"], summary), from, until, period.at);
    for (const Node& entry : period["Groups"].children) {
      Group group;
      for (const Node& key : entry["Keys"].children)
        group.emplace_back(group.size() < dimensions.size() ? dimensions[group.size()] : "", key.text);
      summary.add(group, amount_in(entry["Metrics"], summary), from, until, entry.at);
    }
  }
}

// "DynamoDB($)" gives "DynamoDB". Nothing for a column that holds no dollars.
std::optional<std::string> cost_title(std::string_view title) {
  if (!title.ends_with("($)")) return std::nullopt;
  title.remove_suffix(3);
  return std::string(title.substr(0, title.find_last_not_of(' ') + 1));
}

class ConsoleFile {
public:
  explicit ConsoleFile(const SourcePtr& file) : m_csv(file), m_summary(file) {}

  BillFile read() {
    read_titles();
    const std::optional<DateOrder> order = evident_date_order();
    while (m_csv.next()) read_row(order);
    check_total();
    const auto is_first_of_month = [](const Period& period) {
      return BilledMonth::around(period.from).first_hour == period.from;
    };
    const bool is_monthly = std::ranges::all_of(m_periods, is_first_of_month);
    const bool is_hourly =
        std::ranges::any_of(m_periods, [](const Period& period) { return period.from % 24 != 0; });
    for (const Period& period : m_periods) {
      const std::int64_t hours = is_hourly ? 1 : 24;
      const std::int64_t until = period.from + (is_monthly ? BilledMonth::around(period.from).hours : hours);
      for (std::size_t i = 0; i < m_titles.size(); ++i) {
        const Dollars cost{period.costs[i]};
        m_summary.add({{m_dimension, m_titles[i]}}, {0, cost, cost, cost}, period.from, until, period.at);
      }
    }
    m_summary.note(
        "The console's file has one kind of cost and no quantities. That cost stands for both the amortized "
        "and the cash one.");
    return m_summary.finish();
  }

private:
  struct Period {
    std::int64_t from;
    std::vector<double> costs;
    Location at;
  };

  // The titles are translated, so the total is known by being the last.
  void read_titles() {
    while (m_columns.empty() && m_csv.next()) {
      for (std::size_t column = 1; column < m_csv.row().size(); ++column) {
        const std::optional<std::string> title = cost_title(m_csv.cell(column).text);
        if (!title) continue;
        m_columns.push_back(column);
        m_titles.push_back(*title);
      }
    }
    if (m_columns.empty())
      throw InputError(m_csv.at({}), "no row has the titles of costs, such as DynamoDB($)",
                       "download the file from Cost Explorer again, and give it whole");
    if (m_titles.size() > 1 && plain(m_titles.back()).contains("tota")) m_titles.pop_back();
    const std::string named = plain(m_csv.cell(0).text);
    m_dimension =
        named == "service" || named == "region" || named == "linkedaccount" ? named : dimension_of(m_titles);
  }

  std::optional<DateOrder> evident_date_order() const {
    for (CsvReader ahead = m_csv; ahead.next();) {
      const bool by_day = hour_in(ahead.cell(0).text, DateOrder::day_first).has_value();
      if (by_day != hour_in(ahead.cell(0).text, DateOrder::month_first).has_value())
        return by_day ? DateOrder::day_first : DateOrder::month_first;
    }
    return std::nullopt;
  }

  void read_row(std::optional<DateOrder> order) {
    std::vector<double> costs;
    for (std::size_t i = 0; i < m_titles.size(); ++i) {
      const CsvReader::Cell cell = m_csv.cell(m_columns[i]);
      const std::optional<double> cost = to_cell_number(
          cell.text, evident_decimal_mark(cell.text).value_or(m_csv.separator() == ',' ? '.' : ','));
      if (!cell.text.empty() && (!cost || std::abs(*cost) > limit::k_number))
        throw InputError(m_csv.at(cell), quote(cell.text) + " is not an amount", "download the file again");
      costs.push_back(cost.value_or(0));
    }
    const CsvReader::Cell first = m_csv.cell(0);
    const bool is_total = first.text.find_first_of("0123456789") == std::string_view::npos;
    if (is_total) {
      m_total = {0, std::move(costs), m_csv.at(first)};
    } else {
      m_periods.push_back({hour_in(first.text, m_csv.at(first), order), std::move(costs), m_csv.at(first)});
    }
  }

  void check_total() const {
    for (std::size_t i = 0; m_total && i < m_titles.size(); ++i) {
      double sum = 0;
      for (const Period& period : m_periods) sum += period.costs[i];
      if (std::abs(sum - m_total->costs[i]) > k_half_cent.value * static_cast<double>(m_periods.size() + 1))
        throw InputError(m_total->at,
                         fmt::format("the rows of {} do not add up to this total, so some are missing",
                                     quote(m_titles[i])),
                         "download the file again");
    }
  }

  CsvReader m_csv;
  Summary m_summary;
  std::vector<std::size_t> m_columns;
  std::vector<std::string> m_titles;
  std::string m_dimension;
  std::vector<Period> m_periods;
  std::optional<Period> m_total;
};

}  // namespace

BillFile read_cost_explorer_json(const SourcePtr& file) {
  Summary summary(file);
  const std::vector<Node> pages = parse_json_values(file);
  for (const Node& page : pages) read_page(page, summary);
  if (const Node& token = pages.back()["NextPageToken"]; !token.text.empty())
    throw InputError(token.at, "this page is not the last, so costs are missing",
                     "fetch the next pages, and add them to the file");
  return summary.finish();
}

BillFile read_cost_explorer_csv(const SourcePtr& file) {
  return ConsoleFile(file).read();
}

bool starts_cost_explorer_csv(std::string_view start) {
  constexpr std::size_t k_titles_start_within = 4000;
  const std::size_t mark = start.substr(0, k_titles_start_within).find("($)");
  if (mark == std::string_view::npos) return false;
  // Its titles end with the total, in the user's language. A series may have a column of dollars too.
  const std::string_view titles = start.substr(mark, start.find('\n', mark) - mark);
  return titles.rfind("($)") > 0 && (plain(titles).contains("tota") ||
                                     plain(start.substr(0, mark + titles.size())).contains("dynamodb"));
}

}  // namespace ddbcap::bills
