#include "formats/items/items.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "formats/items/item_finder.hpp"
#include "input/diagnostics.hpp"
#include "input/text_stream.hpp"
#include "model/parallel.hpp"
#include "model/text.hpp"

namespace ddbcap {
namespace {

// The text of a stream is not kept, so the file and line go into the cause.
ItemTally tally_stream(ByteSource source, const std::string& path, const Location& named_at) {
  TextStream stream(std::move(source));
  ItemTally tally;
  try {
    find_items(stream, tally);
  } catch (const TextFault& fault) {
    throw InputError(
        named_at,
        fmt::format("{}:{}: {}", path == "-" ? "<stdin>" : path, stream.line_of(fault.at), fault.cause),
        fault.remedy);
  }
  return tally;
}

void refuse_empty(const ItemTally& tally, const std::string& where, const Location& at) {
  if (tally.items() > 0) return;
  throw InputError(
      at, fmt::format("there are no items in {}{}", where, tally.deletions() > 0 ? ", only deletions" : ""),
      "give at least one item");
}

// As few sizes as keep later work quick. Bands that divide 1 KB change neither the mean nor any item's units.
ItemProfile banded_profile(const ItemTally& tally) {
  constexpr std::size_t k_enough_sizes = 128;
  ItemProfile profile = tally.profile();
  for (int width = 4; width <= 1024 && profile.size.points().size() > k_enough_sizes; width *= 2) {
    profile.size = profile.size.banded(width);
  }
  return profile;
}

}  // namespace

ItemProfile profile_sample(const Node& sample) {
  ItemTally tally;
  tally_sample(sample, tally);
  refuse_empty(tally, "this sample", sample.at);
  return banded_profile(tally);
}

ItemProfile profile_file(const Files& files, const std::string& path, const Location& named_at) {
  const std::string bytes = files.bytes(path, named_at);
  const ItemTally tally = tally_stream(bytes_in_memory(bytes), path, named_at);
  refuse_empty(tally, quote(path), named_at);
  return banded_profile(tally);
}

ItemTally tally_files(const std::vector<std::string>& paths) {
  // A few at a time, merged in order: memory stays bounded, and the result is the same on any number of
  // cores.
  constexpr std::size_t k_files_at_once = 8;
  if (std::ranges::count(paths, "-") > 1)
    throw InputError({}, "standard input is named twice", "give - once");
  ItemTally total;
  for (std::size_t first = 0; first < paths.size(); first += k_files_at_once) {
    std::vector<ItemTally> tallies(std::min(k_files_at_once, paths.size() - first));
    for_each_index(tallies.size(), [&](std::size_t i) {
      tallies[i] = tally_stream(open_bytes(paths[first + i]), paths[first + i], {});
    });
    for (const ItemTally& tally : tallies) total.add(tally);
  }
  refuse_empty(total, show_list(paths), {});
  return total;
}

}  // namespace ddbcap
