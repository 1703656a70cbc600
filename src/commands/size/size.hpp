#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "formats/items/item_tally.hpp"
#include "model/units.hpp"

namespace ddbcap {

// What `ddbcap size` tells about a set of items.
struct SizeSummary {
  // Items whose size is above `above` and at most `up_to`.
  struct Band {
    Bytes above;
    Bytes up_to;
    std::uint64_t items = 0;
    Share share;
  };

  struct Weight {
    Attribute attribute;
    Share of_bytes;  // name and value, of all bytes
  };

  // Items of up to `largest` that would take one unit less if they were at most `margin` smaller.
  struct Step {
    Bytes unit;
    Bytes margin;
    Bytes largest;
    std::uint64_t items = 0;
    Share share;
    Share of_units;  // what shrinking them all would save
  };

  std::uint64_t items = 0;
  std::uint64_t deletions = 0;  // records of an incremental export that have no item
  Bytes total, min, mean, p50, p90, p99, max;
  std::vector<Band> bands;

  // Means over the items, each read or written alone.
  Units write, transactional_write, eventual_read, strong_read, transactional_read;

  Bytes names;
  Share names_share;
  std::vector<Weight> attributes;  // the heaviest first
  bool attributes_complete = true;
  ReadWrite<Step> just_over;
};

// Reads the files, where "-" is standard input. Throws InputError.
SizeSummary summarize_sizes(const std::vector<std::string>& paths);

// There must be an item.
SizeSummary summarize_tally(const ItemTally& tally);

}  // namespace ddbcap
