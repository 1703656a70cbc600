#include "commands/size/size.hpp"

#include <algorithm>
#include <cmath>

#include "formats/items/items.hpp"
#include "metering/rules.hpp"
#include "model/limits.hpp"

namespace ddbcap {
namespace {

Share share_of_items(std::uint64_t items, const ItemTally& tally) {
  return Share(static_cast<double>(items) / static_cast<double>(tally.items()));
}

template <class Test>
std::uint64_t count_items(const ItemTally& tally, Test passes) {
  std::uint64_t items = 0;
  for (std::size_t size = 0; size < tally.items_by_size().size(); ++size) {
    const std::uint64_t count = tally.items_by_size()[size];
    if (count > 0 && passes(Bytes{static_cast<double>(size)})) items += count;
  }
  return items;
}

Bytes total_bytes(const ItemTally& tally) {
  std::uint64_t bytes = 0;
  for (std::size_t size = 0; size < tally.items_by_size().size(); ++size)
    bytes += size * tally.items_by_size()[size];
  return {static_cast<double>(bytes)};
}

// Each band ends at twice the size of the one before, so 1 KB and 4 KB are among the edges.
std::vector<SizeSummary::Band> bands_of(const ItemTally& tally, Bytes max) {
  std::vector<SizeSummary::Band> bands;
  for (SizeSummary::Band band{.up_to = Bytes{128}}; band.above < max;
       band = {band.up_to, std::min(band.up_to * 2, service::k_max_item)}) {
    band.items = count_items(tally, [&](Bytes size) { return size > band.above && size <= band.up_to; });
    band.share = share_of_items(band.items, tally);
    if (band.items > 0 || !bands.empty()) bands.push_back(band);
  }
  return bands;
}

SizeSummary::Step just_over(const ItemTally& tally, Dimension dimension, Units mean) {
  const std::uint64_t items =
      count_items(tally, [&](Bytes size) { return just_over_step(size, dimension).value > 0; });
  const Share share = share_of_items(items, tally);
  const Bytes unit = k_unit_size[dimension];
  return {unit,
          {std::floor(unit.value * k_just_over_margin)},
          unit * k_just_over_steps,
          items,
          share,
          Share(share / mean.value)};
}

}  // namespace

SizeSummary summarize_tally(const ItemTally& tally) {
  const ItemProfile profile = tally.profile();
  const Distribution& sizes = profile.size;
  SizeSummary summary{.items = tally.items(), .deletions = tally.deletions(), .total = total_bytes(tally)};
  summary.min = {sizes.min()};
  summary.mean = summary.total / static_cast<double>(tally.items());
  summary.p50 = {sizes.quantile(0.5)};
  summary.p90 = {sizes.quantile(0.9)};
  summary.p99 = {sizes.quantile(0.99)};
  summary.max = {sizes.max()};
  summary.bands = bands_of(tally, summary.max);

  summary.write = mean_write_units(sizes);
  summary.transactional_write = summary.write * k_transaction_factor;
  summary.strong_read = mean_read_units(sizes);
  summary.eventual_read = summary.strong_read * k_eventual_factor;
  summary.transactional_read = summary.strong_read * k_transaction_factor;
  summary.just_over = {just_over(tally, Dimension::read, summary.strong_read),
                       just_over(tally, Dimension::write, summary.write)};

  summary.names = {static_cast<double>(tally.name_bytes())};
  summary.names_share = Share(summary.names / summary.total);
  for (const Attribute& attribute : profile.attributes) {
    summary.attributes.push_back(
        {attribute, Share(attribute.with_name() * attribute.presence / summary.mean)});
  }
  std::ranges::stable_sort(summary.attributes, std::greater(),
                           [](const SizeSummary::Weight& weight) { return weight.of_bytes.value; });
  summary.attributes_complete = tally.has_room_for_names();
  return summary;
}

SizeSummary summarize_sizes(const std::vector<std::string>& paths) {
  return summarize_tally(tally_files(paths));
}

}  // namespace ddbcap
