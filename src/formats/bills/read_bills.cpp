#include "formats/bills/read_bills.hpp"

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <filesystem>
#include <thread>

#include "formats/bills/cost_explorer.hpp"
#include "formats/bills/manifests.hpp"
#include "formats/bills/report_rows.hpp"
#include "input/diagnostics.hpp"
#include "input/folders.hpp"
#include "input/gzip.hpp"
#include "input/json_cursor.hpp"
#include "model/text.hpp"

namespace ddbcap {
namespace {

using bills::BillFile;

enum class BillFormat { none, empty, report, explorer_json, explorer_csv, parquet, zip };

// The start of a file, and the rest of it.
struct OpenBill {
  std::string start;
  ByteSource rest;
  BillFormat format = BillFormat::none;
  std::optional<bills::Header> header;
};

OpenBill open_bill(const std::string& path, const Files& files, ByteSource source) {
  constexpr std::size_t k_start_bytes = std::size_t{128} << 10;
  OpenBill bill{std::string(k_start_bytes, '\0'), without_gzip(std::move(source))};
  try {
    bill.start.resize(bill.rest(bill.start.data(), bill.start.size()));
  } catch (const TextFault& fault) {
    throw InputError(bills::line_in(path, 1), fault.cause, fault.remedy);
  }
  if (bill.start.starts_with("PAR1")) return {.format = BillFormat::parquet};
  if (bill.start.starts_with("PK\x03\x04")) return {.format = BillFormat::zip};
  // Only a spreadsheet writes UTF-16 or bare carriage returns, and its files fit in memory.
  if (bill.start.substr(0, 4).contains('\0') || (bill.start.contains('\r') && !bill.start.contains('\n'))) {
    const SourcePtr whole = files.text(path, Quoting::hidden);
    bill.rest = [whole, text = bytes_in_memory(whole->text())](char* buffer, std::size_t wanted) {
      return text(buffer, wanted);
    };
    bill.start.resize(k_start_bytes);
    bill.start.resize(bill.rest(bill.start.data(), bill.start.size()));
  }
  const std::size_t first = bill.start.find_first_not_of(" \t\r\n\xef\xbb\xbf");
  const bool is_json = first != std::string::npos && bill.start[first] == '{';
  if (!is_json) bill.header = bills::find_header(bill.start);
  if (first == std::string::npos) {
    bill.format = BillFormat::empty;
  } else if (is_json) {
    if (bill.start.contains("\"ResultsByTime\"")) bill.format = BillFormat::explorer_json;
  } else if (bill.header) {
    bill.format = BillFormat::report;
  } else if (bills::starts_cost_explorer_csv(bill.start)) {
    bill.format = BillFormat::explorer_csv;
  }
  return bill;
}

BillFile read_report(const std::string& path, OpenBill bill) {
  const bills::Header& header = *bill.header;
  if (const char* missing = header.missing_column())
    throw InputError(bills::line_in(path, header.lines), fmt::format("this bill has no column {}", missing),
                     "export it with that column");
  bills::RowBlocks blocks(path, std::move(bill.rest), bill.start.substr(header.bytes), header.lines);
  std::vector<BillFile> parts(std::clamp(std::thread::hardware_concurrency(), 1U, 8U));
  for_each_index(parts.size(), [&](std::size_t part) {
    bills::ReportRows rows(header, path);
    try {
      for (bills::RowBlock block; blocks.next(block);) rows.read(block);
    } catch (const InputError&) {
      blocks.stop();
      throw;
    }
    parts[part] = rows.finish();
  });
  BillFile whole{path};
  for (BillFile& part : parts) whole.add(std::move(part));
  return whole;
}

std::vector<std::string> bill_files_in(const std::string& top, const Files& files) {
  std::vector<std::string> paths;
  each_folder(top, files, [&](const std::string& folder, const std::vector<std::string>& names) {
    for (const std::string& name : names) {
      const std::string ending = absl::AsciiStrToLower(std::filesystem::path(name).extension().string());
      if (ending == ".csv" || ending == ".gz" || ending == ".json" || ending == ".parquet" ||
          ending == ".zip")
        paths.push_back(path_in(folder, name));
    }
    return true;
  });
  return paths;
}

struct ListedBill {
  std::string path;
  std::string folder;  // that it was found in; empty where it was named
};

InputError parquet_is_not_read(const ListedBill& listed) {
  const std::string from =
      listed.folder.empty() ? listed.path : path_in(relative_to(listed.path, "."), "*.parquet");
  std::string quoted;
  for (const char c : from) quoted += c == '\'' ? std::string("''") : std::string{c};
  return {{},
          quote(listed.path) + " is Parquet, which ddbcap does not read",
          "convert it: duckdb -c " + shell_word(fmt::format("COPY (FROM '{}') TO 'bill.csv.gz'", quoted))};
}

// Nothing for a file in a folder that is no bill.
std::optional<BillFile> read_bill(const ListedBill& listed, const Files& files, ByteSource source) {
  const std::string& path = listed.path;
  OpenBill bill = open_bill(path, files, std::move(source));
  switch (bill.format) {
    case BillFormat::report:
      return read_report(path, std::move(bill));
    case BillFormat::explorer_json:
      return bills::read_cost_explorer_json(files.text(path, Quoting::hidden));
    case BillFormat::explorer_csv:
      return bills::read_cost_explorer_csv(files.text(path, Quoting::hidden));
    case BillFormat::parquet:
      throw parquet_is_not_read(listed);
    case BillFormat::zip:
      throw InputError({}, quote(path) + " is a zip archive", "unzip it, and name the CSV file");
    case BillFormat::empty:
    case BillFormat::none:
      break;
  }
  // AWS leaves a part empty once it needs it no longer.
  if (!listed.folder.empty() || bill.format == BillFormat::empty) return std::nullopt;
  throw InputError(bills::line_in(path, 1),
                   "this is not a Cost and Usage Report, FOCUS, or a file of Cost Explorer",
                   "give one of those, with the names of its columns unchanged");
}

}  // namespace

bool holds_bill(const std::string& path, const Files& files) {
  const auto is_bill = [&](const std::string& file) {
    BillFormat format = BillFormat::none;
    succeeds([&] { format = open_bill(file, files, files.stream(file, {})).format; });
    return format != BillFormat::none && format != BillFormat::empty && format != BillFormat::zip;
  };
  return files.list(path) ? std::ranges::any_of(bill_files_in(path, files), is_bill) : is_bill(path);
}

Billed read_bills(const std::vector<std::string>& paths, const Files& files, const Progress& progress,
                  const Location& named_at) {
  std::vector<ListedBill> listed;
  std::set<std::string> named_folders;
  for (const std::string& path : paths) {
    if (!files.list(path)) {
      listed.push_back({path});
      continue;
    }
    const std::vector<std::string> found = bill_files_in(path, files);
    named_folders.merge(bills::follow_manifests(found, files));
    for (const std::string& one : found) listed.push_back({one, path});
  }
  constexpr std::size_t k_megabyte_shift = 20;
  std::size_t all_bytes = 0;
  std::error_code unknown;
  for (const ListedBill& one : listed)
    all_bytes += std::filesystem::is_regular_file(one.path, unknown)
                     ? std::filesystem::file_size(one.path, unknown)
                     : 0;
  const std::size_t megabytes = (all_bytes >> k_megabyte_shift) + 1;
  std::atomic<std::size_t> done = 0;
  std::vector<std::optional<BillFile>> read(listed.size());
  const auto read_one = [&](std::size_t i) {
    read[i] =
        read_bill(listed[i], files,
                  [&, source = files.stream(listed[i].path, named_at)](char* buffer, std::size_t wanted) {
                    const std::size_t got = source(buffer, wanted);
                    if (progress)
                      progress("Reading megabytes of bills",
                               std::min((done += got) >> k_megabyte_shift, megabytes - 1), megabytes);
                    return got;
                  });
  };
  // One file has all the cores to itself.
  listed.size() == 1 ? read_one(0) : for_each_index(listed.size(), read_one);
  if (progress) progress("", megabytes, megabytes);
  std::vector<BillFile> found;
  std::vector<std::string> passed_over;
  for (std::size_t i = 0; i < read.size(); ++i) {
    if (read[i]) found.push_back(std::move(*read[i]));
    if (!read[i] && !bills::is_manifest(listed[i].path)) passed_over.push_back(listed[i].path);
  }
  if (found.empty())
    throw InputError(named_at, show_list(paths) + " holds no bill",
                     "check the path, and that the download is whole");
  Billed billed = bills::join_deliveries(std::move(found), named_folders);
  if (!passed_over.empty())
    billed.notes.push_back(
        fmt::format("These files are empty, or are no bills, and are not read: {}.", show_list(passed_over)));
  return billed;
}

}  // namespace ddbcap
