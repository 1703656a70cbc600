#pragma once

#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>

// The library's whole interface. It has a namespace of its own, so that the names inside the library are free
// to change. Programs write ddbcap::estimate, and leave out `api`.
namespace ddbcap::api {

// A mistake in a workload, or in a file that it names. what() is every message, laid out like a compiler's.
class InputError : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

// Reads from the disk, where "-" is standard input.
class DiskFiles {};

// A valid workload. Copies share it.
struct Workload {
  struct Content;
  std::shared_ptr<const Content> content;
};

struct Loaded {
  Workload workload;
};

// Copies share the prices.
struct PriceBook {
  struct Content;
  std::shared_ptr<const Content> content;
};

struct Dollars {
  double value = 0;
};

struct Bill {
  Dollars total;  // of one month
};

// One way to pay for a workload.
struct Option {
  Bill bill;
};

enum class OptionKind {
  configured,
  on_demand,
  provisioned,
  reserved_1y,
  reserved_3y,
  savings_plan,
  recommended
};

struct Estimate {
  std::map<OptionKind, std::optional<Option>> options;

  // Nothing for a way that is not open to the workload. `configured` and `recommended` always are.
  const std::optional<Option>& option(OptionKind kind) const { return options.at(kind); }
};

// Each of these three throws InputError.
Loaded load_workload(const std::string& path, const DiskFiles& files);
// The book that the workload names, the one in a saved report, or the built-in one.
PriceBook book_for(const Loaded& loaded, const DiskFiles& files);
// Takes what the two above have returned.
Estimate estimate(const Workload& workload, const PriceBook& book);

// Such as $1,234.50.
std::string show(Dollars dollars);

}  // namespace ddbcap::api

// The library's own source has other things of the same names.
#ifndef DDBCAP_INSIDE_LIBRARY
namespace ddbcap {
using namespace api;
}
#endif
