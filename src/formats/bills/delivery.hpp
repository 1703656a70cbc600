#pragma once

#include <set>

#include "formats/bills/billed.hpp"
#include "model/location.hpp"

namespace ddbcap::bills {

// The rows with which a month starts, as hashes. Two deliveries of it share them, whatever their files are
// called, and two parts of one delivery do not.
struct FirstRows {
  std::optional<std::int64_t> hour;
  std::set<std::uint64_t> hashes;

  void add(std::int64_t start, const BilledKey& key);
  void add(const FirstRows& other);
  bool is_same_delivery_as(const FirstRows& other) const;
};

// What one file holds.
struct BillFile {
  std::string path;
  BilledMonths months;
  std::map<std::int64_t, FirstRows> first_rows;  // by month
  std::set<std::string> notes;
  bool is_summary = false;  // from Cost Explorer

  void add(BillFile other);
};

// Adds the files up, with each month once. `named_folders` are those of the deliveries that a manifest calls
// current. Throws InputError.
Billed join_deliveries(std::vector<BillFile> files, const std::set<std::string>& named_folders);

// A place in a file that is not kept in memory.
Location line_in(const std::string& path, std::size_t line);

}  // namespace ddbcap::bills
