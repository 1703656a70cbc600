#include "metering/query_units.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <utility>
#include <vector>

#include "metering/rules.hpp"

// A call pays for its bytes, for the padding that rounds them up to a unit, and for the padding of any
// further pages. The first is a sum of means. Only the second needs a fine distribution, and that stays
// within one unit however large the total is.
namespace ddbcap {
namespace {

using Points = std::vector<Distribution::Point>;

// Works on distributions of padding, in units: from 0 up to 1. The paddings of two sizes add, less any whole
// unit.
class Padding {
public:
  // `unit` is in bytes. The mean padding may be wrong by `tolerance`.
  Padding(double unit, double tolerance) : m_unit(unit), m_tolerance(tolerance) {}

  double mean(std::span<const Evaluated> types) const {
    // Small types are added in groups, since the bands of a wide total would swallow each one's spread.
    constexpr std::size_t k_group = 32;
    Distribution total;
    Distribution group;
    for (std::size_t i = 0; i < types.size() && !is_even(total) && !is_even(group); ++i) {
      group = sum(group, of_type(types[i]));
      if ((i + 1) % k_group == 0) total = sum(total, std::exchange(group, Distribution()));
    }
    return sum(total, group).mean();
  }

private:
  static constexpr double k_slack = 1e-9;  // as in read_units
  static constexpr std::size_t k_most_points = 256;
  static constexpr std::size_t k_bands = 4096;  // a byte each

  static double wrapped(double padding) { return padding - std::floor(padding + k_slack); }

  // Paddings that share a band become their mean. Bands widen until few enough are in use.
  class Bands {
  public:
    void add(double padding, double share) {
      Band& band = m_bands[std::min(k_bands - 1, static_cast<std::size_t>((padding + k_slack) * k_bands))];
      band.share += share;
      band.moment += share * padding;
    }

    Distribution finish() {
      // Far tails would keep every band in use, and so make all of them wide.
      constexpr double k_negligible = 1e-9;
      const auto used = [](const Band& band) { return band.share > k_negligible; };
      while (std::cmp_greater(std::ranges::count_if(m_bands, used), k_most_points)) {
        for (std::size_t i = 0; i < m_bands.size(); i += 2) {
          m_bands[i / 2] = {m_bands[i].share + m_bands[i + 1].share,
                            m_bands[i].moment + m_bands[i + 1].moment};
        }
        m_bands.resize(m_bands.size() / 2);
      }
      Points points;
      for (const Band& band : m_bands) {
        if (used(band)) points.push_back({band.moment / band.share, band.share});
      }
      return Distribution(std::move(points));
    }

  private:
    struct Band {
      double share = 0;
      double moment = 0;
    };
    std::vector<Band> m_bands = std::vector<Band>(k_bands);
  };

  // `each` gives `count` paddings and their shares to the function that it is called with.
  template <class Each>
  static Distribution gather(std::size_t count, Each each) {
    if (count <= k_most_points) {
      Points points;
      points.reserve(count);
      each([&](double padding, double share) { points.push_back({padding, share}); });
      return Distribution(std::move(points));
    }
    Bands bands;
    each([&](double padding, double share) { bands.add(padding, share); });
    return bands.finish();
  }

  // Padding that falls evenly over the unit stays so, whatever is added. No addition moves its mean by more
  // than its cumulative share strays from a straight line. A few values are cheap to keep exact.
  bool is_even(const Distribution& padding) const {
    constexpr std::size_t k_few = 16;
    if (padding.points().size() <= k_few) return false;
    double below = 0;
    double least = 0;
    double most = 0;
    for (const auto& point : padding.points()) {
      least = std::min(least, below - point.value);
      below += point.share;
      most = std::max(most, below - point.value);
    }
    return most - least <= m_tolerance;
  }

  Distribution sum(const Distribution& a, const Distribution& b) const {
    if (is_even(a)) return a;
    if (is_even(b)) return b;
    return gather(a.points().size() * b.points().size(), [&](auto add) {
      for (const auto& x : a.points()) {
        for (const auto& y : b.points()) {
          const double both = x.value + y.value;
          add(both + k_slack >= 1 ? both - 1 : both, x.share * y.share);
        }
      }
    });
  }

  Distribution repeated(Distribution item, double count) const {
    if (item.points().size() == 1) return Distribution(wrapped(item.min() * count));
    Distribution total;
    for (auto left = static_cast<std::uint64_t>(count); left > 0; left /= 2) {
      if (left % 2 == 1) total = sum(total, item);
      if (left > 1) item = sum(item, item);
    }
    return total;
  }

  Distribution of_type(const Evaluated& type) const {
    const Distribution item = gather(type.sizes.points().size(), [&](auto add) {
      for (const auto& size : type.sizes.points()) add(wrapped(-size.value / m_unit), size.share);
    });
    Points mixed;
    Distribution total;
    double counted = 0;
    for (const auto& count : type.count.points()) {
      if (!is_even(total)) total = sum(total, repeated(item, count.value - counted));
      counted = count.value;
      for (const auto& point : total.points()) mixed.push_back({point.value, point.share * count.share});
    }
    return gather(mixed.size(), [&](auto add) {
      for (const auto& point : mixed) add(point.value, point.share);
    });
  }

  double m_unit;
  double m_tolerance;
};

// The total as the counts vary, with every item at its type's mean size.
Distribution rough_total(std::span<const Evaluated> types) {
  constexpr std::size_t k_most_totals = 32;
  Distribution total;
  for (const Evaluated& type : types) {
    const double size = type.sizes.mean();
    Points points;
    for (const auto& count : type.count.points()) {
      for (const auto& rest : total.points())
        points.push_back({rest.value + size * count.value, rest.share * count.share});
    }
    total = Distribution(std::move(points));
    if (total.points().size() > k_most_totals)
      total = total.banded((total.max() - total.min()) / (k_most_totals - 2));
  }
  return total;
}

struct Totals {
  double items = 0;
  double bytes = 0;
  double variance = 0;  // of the bytes, from the sizes alone
  double empty = 1;     // the share of calls that evaluate nothing
};

Totals totals_of(std::span<const Evaluated> types) {
  Totals totals;
  for (const Evaluated& type : types) {
    const double mean = type.sizes.mean();
    const double count = type.count.mean();
    totals.items += count;
    totals.bytes += count * mean;
    totals.variance += count * type.sizes.expect([&](double size) { return (size - mean) * (size - mean); });
    totals.empty *= type.count.expect([&](double items) { return items * mean > 0 ? 0 : 1; });
  }
  return totals;
}

// What one segment pays because each page rounds on its own. That is under one unit in 256, so a rough total
// will do, blurred as widely as the sizes vary.
double paging_units(std::span<const Evaluated> types, const Totals& totals, double segments) {
  const int steps = totals.variance > 0 ? 64 : 1;
  const double width = 2 * std::numbers::sqrt3 * std::sqrt(totals.variance);
  return rough_total(types).expect([&](double total) {
    double sum = 0;
    for (int step = 0; step < steps; ++step) {
      const Bytes size{(total + width * ((step + 0.5) / steps - 0.5)) / segments};
      if (size <= service::k_page) continue;
      const double items = std::round(totals.items * size.value / totals.bytes);
      sum += (paged_read_units(items, size) - read_units(size)).value;
    }
    return sum / steps;
  });
}

}  // namespace

Units mean_query_units(std::span<const Evaluated> types, int segments) {
  constexpr double k_accuracy = 2e-4;
  const Totals totals = totals_of(types);
  const double unit = service::k_read_unit.value * segments;
  const double unrounded = totals.bytes / unit;
  const double padding = Padding(unit, k_accuracy * unrounded).mean(types);
  return Units{unrounded + padding + totals.empty + paging_units(types, totals, segments)} * segments;
}

}  // namespace ddbcap
