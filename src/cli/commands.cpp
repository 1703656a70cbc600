#include "cli/commands.hpp"

#include <fmt/format.h>

#include <chrono>
#include <filesystem>
#include <mutex>
#include <ostream>

#include "cli/changes.hpp"
#include "cli/output.hpp"
#include "cli/record.hpp"
#include "commands/bill/report.hpp"
#include "commands/calibrate/report.hpp"
#include "commands/check/report.hpp"
#include "commands/diff/report.hpp"
#include "commands/emit/changes_report.hpp"
#include "commands/emit/code.hpp"
#include "commands/emit/deploy.hpp"
#include "commands/emit/plan_file.hpp"
#include "commands/estimate/report.hpp"
#include "commands/explain/report.hpp"
#include "commands/forecast/report.hpp"
#include "commands/init/report.hpp"
#include "commands/optimize/report.hpp"
#include "commands/prices/report.hpp"
#include "commands/review/report.hpp"
#include "commands/schema/schema.hpp"
#include "commands/size/report.hpp"
#include "commands/size/size.hpp"
#include "formats/bills/read_bills.hpp"
#include "formats/kind.hpp"
#include "input/git_files.hpp"
#include "load/source_files.hpp"
#include "model/text.hpp"
#include "pricing/choose_book.hpp"
#include "pricing/import.hpp"

namespace ddbcap {
namespace {

Node flag_value(const char* flag, const std::string& text) {
  return Node::scalar(text, flag_location(flag, text));
}

// Only dated waivers and emitted schedules depend on it.
std::int64_t minutes_now() {
  return std::chrono::duration_cast<std::chrono::minutes>(std::chrono::system_clock::now().time_since_epoch())
      .count();
}

Budget budget_from_flags(const Request& request) {
  Budget budget;
  if (request.max_monthly) budget.monthly = parse_dollars(flag_value("--max-monthly", *request.max_monthly));
  for (const std::string& limit : request.max_increase) {
    if (limit.contains('%')) {
      budget.increase = parse_ratio(flag_value("--max-increase", limit));
    } else {
      budget.increase_amount = parse_dollars(flag_value("--max-increase", limit));
    }
  }
  if (request.max_unit_increase)
    budget.unit_increase = parse_ratio(flag_value("--max-unit-increase", *request.max_unit_increase));
  if (request.fail_on) set_fail_on(budget, *request.fail_on);
  return budget;
}

// A folder such as the collector writes stands for its metrics. Any other is left for the reader of bills.
std::vector<std::string> with_series_in_folders(const std::vector<std::string>& paths, const Files& files) {
  std::vector<std::string> all;
  for (const std::string& path : paths) {
    FoundFiles found;
    if (files.list(path)) succeeds([&] { found = find_files(path, Role::series, files); });
    all.append_range(found.paths.empty() ? std::vector{path} : found.paths);
  }
  return all;
}

class Runner {
public:
  Runner(const Request& request, const Console& console) : m_request(request), m_console(console) {
    if (console.progress)
      m_progress = [this](const char* what, std::size_t done, std::size_t all) {
        show_progress(what, done, all);
      };
  }

  int estimate() {
    const Loaded loaded = load(m_request.workload);
    const PriceBook book = book_for(loaded, m_files);
    const Estimate result = ddbcap::estimate(loaded, book, minutes_now(), m_progress);
    if (wants("json")) return write([&](std::ostream& out) { write_json(out, result); });
    return wants("csv") ? write(to_csv(result)) : write(estimate_document(result));
  }

  int explain() {
    const Loaded loaded = load(m_request.workload);
    const PriceBook book = book_for(loaded, m_files);
    const Explanation result = ddbcap::explain(loaded, book, m_request.word, m_progress);
    return wants("json") ? write(to_json(result)) : write(explain_document(result));
  }

  int diff() {
    const Diff result = diff_of(change_to_diff(m_request, m_files, m_progress));
    if (wants("json")) return write(to_json(result));
    return wants("csv") ? write(to_csv(result)) : write(diff_document(result));
  }

  int check() {
    const Budget flags = budget_from_flags(m_request);
    std::vector<Check> checks;
    Diagnostics diagnostics;
    for (const Change& change : changes_to_check(m_request, m_files, m_progress))
      diagnostics.attempt([&] { checks.push_back(check_change(change, flags, minutes_now())); });
    diagnostics.throw_if_any();
    hold_new_stacks(checks, flags);
    const std::map<std::string_view, std::function<std::string()>> writers{
        {"json", [&] { return to_json(checks); }},
        {"junit", [&] { return to_junit(checks); }},
        {"github", [&] { return to_github(checks, repository_path); }}};
    writers.contains(m_request.format) ? write(writers.at(m_request.format)())
                                       : write(check_document(checks));
    return std::ranges::all_of(checks, [](const Check& one) { return one.violations.empty(); })
               ? 0
               : k_exit_failed;
  }

  int review() {
    const Loaded loaded = load(m_request.workload);
    const PriceBook book = book_for(loaded, m_files);
    const Review result = review_workload(loaded, book, minutes_now(), m_progress);
    wants("json") ? write([&](std::ostream& out) { write_json(out, result); })
                  : write(review_document(result));
    return result.go ? 0 : k_exit_failed;
  }

  int optimize() {
    const std::optional<Grouping> by =
        m_request.by.transform([](const std::string& word) { return Grouping(word, {"account", "region"}); });
    const Loaded loaded = load(m_request.workload);
    const PriceBook book = book_for(loaded, m_files);
    const Optimization result = ddbcap::optimize(loaded, book, minutes_now(), m_progress);
    return wants("json") ? write(to_json(result, by)) : write(optimize_document(result, by, wants("text")));
  }

  int forecast() {
    const int months = WholeNumber{1, limit::k_forecast_months}(flag_value("--months", m_request.months));
    const Loaded loaded = load(m_request.workload);
    const Forecast result =
        ddbcap::forecast(loaded, book_for(loaded, m_files), months, minutes_now(), m_progress);
    if (wants("json")) return write(to_json(result));
    return wants("csv") ? write(to_csv(result)) : write(forecast_document(result));
  }

  int bill() {
    const Grouping by(m_request.by.value_or("table"), {"table", "charge", "account", "region"});
    const BillSummary summary = summarize_bill(read_bills(m_request.files, m_files, m_progress), by);
    if (wants("json")) return write(to_json(summary));
    return wants("csv") ? write(to_csv(summary)) : write(bill_document(summary));
  }

  int calibrate() {
    const Loaded loaded = load(m_request.workload);
    SeriesOptions options;
    if (m_request.values)
      options.values = m_request.values == "sum" ? SeriesValues::sum : SeriesValues::per_second;
    std::vector<std::string> bills;
    std::vector<SourcePtr> others;
    std::optional<Workload> recorded;
    for (const std::string& path : with_series_in_folders(m_request.files, m_files)) {
      if (holds_bill(path, m_files)) {
        bills.push_back(path);
        continue;
      }
      // Logged responses can hold items, so no line of theirs is shown.
      SourcePtr file = m_files.text(path, Quoting::hidden);
      if (kind_of(path, file->text()) != FileKind::recording) {
        others.push_back(std::move(file));
        continue;
      }
      if (recorded) throw InputError({}, "calibrate takes one recording", "run it once for each");
      recorded = load_workload(path, m_files, {.region = loaded.workload.region}).workload;
    }
    const std::optional<Billed> billed =
        bills.empty() ? std::nullopt : std::optional(read_bills(bills, m_files, m_progress));
    const Calibration result = ddbcap::calibrate(loaded, book_for(loaded, m_files), others, billed, recorded,
                                                 options, m_request.target);
    wants("json") ? write(to_json(result)) : write(calibration_document(result));
    return m_request.fail_on_drift && result.has_drifted() ? k_exit_failed : 0;
  }

  int emit() {
    if (m_request.word != "changes" && !wants("text"))
      throw InputError({}, "emit " + m_request.word + " has one format", "remove --format");
    const Loaded loaded = load(m_request.workload);
    const PriceBook book = book_for(loaded, m_files);
    const std::int64_t now = minutes_now();
    const Chosen chosen = choose_option(loaded, book, m_request.option, now, m_progress);
    if (m_request.word == "workload") return write(plan_file(chosen, m_request.overrides, m_request.output));
    if (m_request.word == "changes") {
      const Changes changes = changes_of(chosen, now);
      return wants("json") ? write(to_json(changes)) : write(changes_document(changes));
    }
    const Deployment deployment = deployment_of(chosen, now);
    const Emitted code =
        m_request.word == "terraform" ? to_terraform(deployment) : to_cloudformation(deployment);
    for (const auto* warnings : {&deployment.needs, &code.warnings}) {
      for (const std::string& warning : *warnings)
        m_console.err << "ddbcap: warning: " << printable(warning) << "\n";
    }
    return write(code.text);
  }

  int record() { return record_calls(m_request, m_console); }

  int size() {
    for (const std::string& path : m_request.files) m_files.note_read(path);
    const SizeSummary summary = summarize_sizes(m_request.files);
    return wants("json") ? write(size_json(summary)) : write(size_document(summary));
  }

  int init() {
    if (std::filesystem::is_regular_file(m_request.output))
      throw InputError({}, quote(m_request.output) + " exists, and init never replaces a file",
                       "name another, or delete it first");
    return write(starter_workload(
        gather_starter(m_request.files, m_files, m_request.output == "-" ? "" : m_request.output)));
  }

  int schema() { return write(wants("markdown") ? workload_reference() : workload_schema()); }

  int show_prices() {
    const PriceBook book = m_request.workload.empty()
                               ? PriceBook::built_in()
                               : PriceBook::read(m_files.text(m_request.workload, Quoting::allowed));
    const std::string region = parse_region(flag_value(
        "--region", m_request.overrides.region.value_or(book.regions().size() == 1 ? book.regions().front()
                                                                                   : k_default_region)));
    if (wants("json")) return write(prices_json(book, region));
    const doc::Document document = prices_document(book, region);
    if (!wants("csv")) return write(document);
    std::vector<Price> prices = book.prices();
    std::erase_if(prices,
                  [&](const Price& price) { return m_request.overrides.region && price.region != region; });
    return write(PriceBook(std::move(prices), book.name()).to_csv());
  }

  int import_book() { return write(import_prices(texts(Quoting::allowed)).to_csv()); }

private:
  bool wants(std::string_view format) const { return m_request.format == format; }

  // Without a table's settings there is no figure to give. A review says so in its verdict.
  Loaded load(const std::string& path) const {
    Loaded loaded = load_workload(path, m_files, m_request.overrides, m_progress);
    if (m_request.command != "review") refuse_hidden_tables(loaded.workload, minutes_now());
    const bool needs_month =
        std::ranges::contains(std::array{"review", "optimize", "forecast"}, m_request.command) ||
        (m_request.command == "emit" && m_request.option != "configured" && m_request.option != "on-demand");
    if (needs_month && is_only_recorded(loaded.workload)) {
      throw InputError(loaded.document.at,
                       fmt::format("a recording has no rates, and {} needs them", m_request.command),
                       "give the journeys rates in the workload that `ddbcap init` writes; `ddbcap estimate` "
                       "gives the units without them");
    }
    return loaded;
  }

  std::vector<SourcePtr> texts(Quoting quoting) const {
    std::vector<SourcePtr> files;
    files.reserve(m_request.files.size());
    for (const std::string& path : m_request.files) files.push_back(m_files.text(path, quoting));
    return files;
  }

  // Quick work shows nothing.
  void show_progress(const char* what, std::size_t done, std::size_t all) {
    const std::scoped_lock lock(m_mutex);
    const auto now = std::chrono::steady_clock::now();
    if (done == all && m_progress_shown) m_console.err << "\r\x1b[K" << std::flush;
    if (done == all || now < m_next_progress) return;
    m_next_progress = now + std::chrono::milliseconds(100);
    m_progress_shown = true;
    m_console.err << fmt::format("\r\x1b[K{}: {} of {}", what, done, all) << std::flush;
  }

  int write(const std::function<void(std::ostream&)>& writer) const {
    write_output(m_request.output, m_files, m_console.out, writer);
    return 0;
  }
  int write(const std::string& text) const {
    return write([&](std::ostream& out) { out << text; });
  }
  int write(const doc::Document& document) const {
    if (wants("html")) return write(doc::to_html(document));
    return write(wants("markdown") ? doc::to_markdown(document)
                                   : doc::to_text(document, m_console.colour && m_request.output.empty()));
  }

  const Request& m_request;
  const Console& m_console;
  DiskFiles m_files;
  Progress m_progress;
  std::mutex m_mutex;
  bool m_progress_shown = false;
  std::chrono::steady_clock::time_point m_next_progress =
      std::chrono::steady_clock::now() + std::chrono::milliseconds(500);
};

}  // namespace

int execute(const Request& request, const Console& console) {
  const std::map<std::string_view, int (Runner::*)()> commands{{"estimate", &Runner::estimate},
                                                               {"explain", &Runner::explain},
                                                               {"diff", &Runner::diff},
                                                               {"check", &Runner::check},
                                                               {"review", &Runner::review},
                                                               {"optimize", &Runner::optimize},
                                                               {"forecast", &Runner::forecast},
                                                               {"bill", &Runner::bill},
                                                               {"calibrate", &Runner::calibrate},
                                                               {"emit", &Runner::emit},
                                                               {"record", &Runner::record},
                                                               {"size", &Runner::size},
                                                               {"init", &Runner::init},
                                                               {"schema", &Runner::schema},
                                                               {"prices show", &Runner::show_prices},
                                                               {"prices import", &Runner::import_book}};
  check_output(request.output, DiskFiles());  // before any long work; the inputs are checked once known
  Runner runner(request, console);
  return (runner.*commands.at(request.command))();
}

}  // namespace ddbcap
