#pragma once

#include <chrono>
#include <compare>
#include <string>

namespace ddbcap {

// A number that adds to and compares with its own kind only.
template <class Tag>
struct Amount {
  double value = 0;

  constexpr auto operator<=>(const Amount&) const = default;
  constexpr Amount& operator+=(Amount other) {
    value += other.value;
    return *this;
  }
  constexpr Amount& operator-=(Amount other) {
    value -= other.value;
    return *this;
  }
  friend constexpr Amount operator+(Amount a, Amount b) { return {a.value + b.value}; }
  friend constexpr Amount operator-(Amount a, Amount b) { return {a.value - b.value}; }
  friend constexpr Amount operator*(Amount a, double factor) { return {a.value * factor}; }
  friend constexpr Amount operator/(Amount a, double divisor) { return {a.value / divisor}; }
  friend constexpr double operator/(Amount a, Amount b) { return a.value / b.value; }
};

using Bytes = Amount<struct BytesTag>;
using Units = Amount<struct UnitsTag>;  // capacity units taken by one request
using Rate = Amount<struct RateTag>;    // per second
using Dollars = Amount<struct DollarsTag>;
using Duration = std::chrono::duration<double>;

// What reports show dollars as.
struct Currency {
  std::string code = "USD";
  double per_usd = 1;

  double amount(Dollars dollars) const { return dollars.value * per_usd; }
};

// A fraction of one. It multiplies anything, but nothing becomes one by accident.
struct Share {
  double value = 0;

  constexpr Share() = default;
  constexpr explicit Share(double fraction) : value(fraction) {}
  constexpr operator double() const { return value; }
  constexpr Share rest() const { return Share(1 - value); }
};

constexpr Bytes k_kilobyte{1024};
constexpr Bytes k_megabyte = k_kilobyte * 1024;
constexpr Bytes k_gigabyte = k_megabyte * 1024;

// A change of less is not shown.
constexpr Dollars k_half_cent{0.005};
// The least saving in a month that is worth a change.
constexpr Dollars k_worth_saying{1};

constexpr int k_minutes_per_day = 1440;
constexpr int k_minutes_per_week = 7 * k_minutes_per_day;
constexpr Duration k_minute{60};
constexpr Duration k_hour{3600};
constexpr Duration k_day{86400};
constexpr double k_default_hours_per_month = 730;
constexpr double k_minutes_per_month = k_default_hours_per_month * 60;

// Two values of which one belongs to reads and one to writes.
enum class Dimension { read, write };

template <class T>
struct ReadWrite {
  T read{};
  T write{};

  constexpr T& operator[](Dimension d) { return d == Dimension::read ? read : write; }
  constexpr const T& operator[](Dimension d) const { return d == Dimension::read ? read : write; }
  bool operator==(const ReadWrite&) const = default;
};

inline constexpr std::initializer_list<Dimension> k_dimensions = {Dimension::read, Dimension::write};

constexpr const char* name_of(Dimension d) {
  return d == Dimension::read ? "read" : "write";
}

}  // namespace ddbcap
