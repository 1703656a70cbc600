#include "pricing/pool.hpp"

#include "pricing/term.hpp"
#include "support/evaluated.hpp"

namespace ddbcap::test {
namespace {

// Of one reserved write unit in a month, with its upfront fee.
constexpr double k_reserved_1y = 1.5 / 12 + 0.000128 * 730;
constexpr double k_reserved_3y = 1.8 / 36 + 0.000081 * 730;
constexpr double k_unit_month = k_write_hour_price * 730;

// An account in us-east-1, at list prices.
struct Account {
  Workload workload{.region = "us-east-1",
                    .timeline = {k_first_monday, 0, k_minutes_per_month},
                    .tables = {{.replicas = {{.region = "us-east-1"}}}}};
  PriceBook book = PriceBook::built_in({"us-east-1"});
  Prices prices{book, workload.pricing};

  Pool pool(const std::vector<const Usage*>& usage, Span span = Span::month) const {
    return {usage, prices, workload, span};
  }
  Term term(const Usage& usage) const { return {{pool({&usage}, Span::usual)}, {0}, prices, workload}; }
};

// These quantities, hour after hour, round and round.
Usage used_hourly(const Series& hours, Charge charge = Charge::provisioned_write) {
  return {.target = "main",
          .region = "us-east-1",
          .item = {charge},
          .quantity = {mean_of(hours, static_cast<int>(hours.size())) * 730},
          .hourly = std::make_shared<const HourlyUse>(HourlyUse{0, hours})};
}

// 100 units, and 1,100 in ten hours of a single event.
Usage with_single_event() {
  Usage usage = used_hourly({100});
  HourlyUse use = *usage.hourly;
  for (int hour = 0; hour < 10; ++hour) use.extras.push_back({hour, 1000, 1, Span::month});
  usage.hourly = std::make_shared<const HourlyUse>(std::move(use));
  usage.quantity.dated = 10 * 1000;
  return usage;
}

Reservation of_writes(double units, int years = 1) {
  return {"us-east-1", years, Dimension::write, units};
}

}  // namespace

TEST_CASE("a reservation covers each hour by itself") {
  const Account account;
  const Usage usage = used_hourly({100, 500});
  const Commitments owned{{of_writes(300)}};
  const Bill bill = account.pool({&usage}).bill({&usage}, owned);
  CHECK(bill.total.value == Approx(300 * k_reserved_1y + 200 * k_unit_month / 2));
  CHECK(bill.reservations.at(0).used.value == Approx((100 + 300) / 600.0));
  CHECK(bill.reservations.at(0).upfront.value == Approx(300 * 1.5));
  CHECK(account.pool({&usage}).total(owned).value == Approx(bill.total.value));
}

TEST_CASE("tables share a reservation, but not across classes or with replicated writes") {
  const Account account;
  const Usage day = used_hourly({100, 0});
  Usage night = used_hourly({0, 100});
  const auto beyond_reservation = [&] {
    return account.pool({&day, &night}).total({{of_writes(100)}}).value - 100 * k_reserved_1y;
  };
  CHECK(beyond_reservation() == Approx(0).margin(1e-9));
  night.table_class = TableClass::standard_ia;
  CHECK(beyond_reservation() == Approx(50 * 730 * 0.00081));
  night = used_hourly({0, 100}, Charge::provisioned_replicated_write);
  CHECK(beyond_reservation() == Approx(50 * k_unit_month));
}

TEST_CASE("the free tier is the account's, and not each table's") {
  Account account;
  account.workload.pricing.free_tier = true;
  const Usage usage = used_hourly({20});
  CHECK(account.pool({&usage}).total({}).value == 0);
  CHECK(account.pool({&usage, &usage}).total({}).value == Approx((40 * 730 - 18600) * k_write_hour_price));
}

TEST_CASE("a Savings Plan is paid in every hour, and covers no more than an hour's worth") {
  const Account account;
  const Usage usage = used_hourly({0, 4e6}, Charge::ondemand_write);
  const Bill bill = account.pool({&usage}).bill({&usage}, {.savings_plan_per_hour = {0.5125}});
  CHECK(bill.plan_unused.value == Approx(0.5125 * 365));
  CHECK(bill.total.value == Approx(0.5125 * 730 + 3e6 * 365 * k_write_request_price));
}

TEST_CASE("a single event is in the month's bill, and not in the usual month's") {
  const Account account;
  const Usage usage = with_single_event();
  const Commitments owned{{of_writes(200)}};
  CHECK(account.pool({&usage}).total(owned).value ==
        Approx(200 * k_reserved_1y + 10 * 900 * k_write_hour_price));
  CHECK(account.pool({&usage}, Span::usual).total({}).value == Approx(100 * k_unit_month));
}

TEST_CASE("replacing usage in a pool comes to what pooling it anew does") {
  const Account account;
  const Usage kept = used_hourly({100, 500});
  const Usage removed = with_single_event();
  const Usage added = used_hourly({0, 0, 400, 100});
  const Pool replaced = account.pool({&kept, &removed}).replacing({&removed}, {&added});
  // The hours are 100, 500, 500 and 600.
  CHECK(replaced.total({{of_writes(300)}}).value ==
        Approx(300 * k_reserved_1y + (200 + 200 + 300) / 4.0 * k_unit_month));
}

TEST_CASE("a unit is reserved where it is used for more of the time than its price is of the list's") {
  // That is 46% for one year and 23% for three. Here 200 units are always used, and 300 more a third of the
  // time.
  const Account account;
  const Term term = account.term(used_hourly({200, 200, 500}));
  CHECK(term.with_best_reservations({}, 1).value().reserved == std::vector{of_writes(200)});
  CHECK(term.with_best_reservations({}, 3).value().reserved == std::vector{of_writes(500, 3)});
  CHECK(term.with_best_reservations({{of_writes(100)}}, 1).value().reserved ==
        std::vector{of_writes(100), of_writes(100)});
  CHECK(term.saving_of({}, of_writes(200)).value == Approx(200 * (k_unit_month - k_reserved_1y)));
}

TEST_CASE("a reservation loses money once usage falls to its price's share of the list's") {
  const Account account;
  CHECK(account.term(used_hourly({100})).break_even_level({}, of_writes(100, 3)) ==
        Approx(k_reserved_3y / k_unit_month).margin(2e-4));
}

TEST_CASE("a term follows a decline, and buys nothing for growth") {
  const Account account;
  const Usage high = used_hourly({1000});
  const Usage low = used_hourly({200});
  const Term falling({account.pool({&high}), account.pool({&low})}, {0, 6}, account.prices, account.workload);
  CHECK(falling.cost({}, 1).value == Approx(600 * k_unit_month));
  // Six months are half of one year, but a sixth of three.
  CHECK(falling.with_best_reservations({}, 1).value().reserved == std::vector{of_writes(1000)});
  CHECK(falling.with_best_reservations({}, 3).value().reserved == std::vector{of_writes(200, 3)});
  const Term rising({account.pool({&low}), account.pool({&high})}, {0, 1}, account.prices, account.workload);
  CHECK(rising.with_best_reservations({}, 3).value().reserved == std::vector{of_writes(200, 3)});
}

TEST_CASE("the best Savings Plan covers what is always used") {
  const Account account;
  const Term term = account.term(used_hourly({2e6, 6e6}, Charge::ondemand_write));
  CHECK(term.with_best_plan({}).value().savings_plan_per_hour.value == Approx(2 * 0.5125));
}

}  // namespace ddbcap::test
