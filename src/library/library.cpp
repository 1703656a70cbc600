#define DDBCAP_INSIDE_LIBRARY

#include <chrono>
#include <ddbcap/ddbcap.hpp>
#include <utility>

#include "commands/estimate/estimate.hpp"
#include "input/diagnostics.hpp"
#include "model/text.hpp"
#include "pricing/choose_book.hpp"

namespace ddbcap::api {

struct Workload::Content {
  ddbcap::Loaded loaded;
};

struct PriceBook::Content {
  ddbcap::PriceBook book;
};

namespace {

constexpr auto k_kinds = std::to_array<std::pair<OptionKind, ddbcap::OptionKind>>({
    {OptionKind::configured, ddbcap::OptionKind::configured},
    {OptionKind::on_demand, ddbcap::OptionKind::on_demand},
    {OptionKind::provisioned, ddbcap::OptionKind::provisioned},
    {OptionKind::reserved_1y, ddbcap::OptionKind::reserved_1y},
    {OptionKind::reserved_3y, ddbcap::OptionKind::reserved_3y},
    {OptionKind::savings_plan, ddbcap::OptionKind::savings_plan},
    {OptionKind::recommended, ddbcap::OptionKind::recommended},
});

template <class Step>
auto with_public_errors(Step step) {
  try {
    return step();
  } catch (const ddbcap::InputError& error) {
    throw InputError(error.what());
  }
}

template <class Handle>
const auto& content_of(const Handle& handle) {
  if (!handle.content) throw std::invalid_argument("ddbcap: a workload or a price book is empty");
  return *handle.content;
}

std::int64_t this_minute() {
  return std::chrono::floor<std::chrono::minutes>(std::chrono::system_clock::now().time_since_epoch())
      .count();
}

}  // namespace

Loaded load_workload(const std::string& path, const DiskFiles& /*files*/) {
  Workload::Content content{
      with_public_errors([&] { return ddbcap::load_workload(path, ddbcap::DiskFiles()); })};
  return {{std::make_shared<const Workload::Content>(std::move(content))}};
}

PriceBook book_for(const Loaded& loaded, const DiskFiles& /*files*/) {
  PriceBook::Content content{with_public_errors(
      [&] { return ddbcap::book_for(content_of(loaded.workload).loaded, ddbcap::DiskFiles()); })};
  return {std::make_shared<const PriceBook::Content>(std::move(content))};
}

Estimate estimate(const Workload& workload, const PriceBook& book) {
  const ddbcap::Estimate whole = with_public_errors(
      [&] { return ddbcap::estimate(content_of(workload).loaded, content_of(book).book, this_minute()); });
  Estimate result;
  for (const auto& [kind, inner] : k_kinds) {
    const auto& option = whole.option(inner);
    result.options[kind] = option ? std::optional(Option{{{option->bill.total.value}}}) : std::nullopt;
  }
  return result;
}

std::string show(Dollars dollars) {
  return ddbcap::show(ddbcap::Dollars{dollars.value});
}

}  // namespace ddbcap::api
