#include <fmt/format.h>

#include <cmath>

#include "load/reader.hpp"
#include "model/text.hpp"

namespace ddbcap {
namespace {

// Shares typed as thirds, or rounded, may miss 100% by this much.
constexpr double k_share_slack = 0.0101;

void read_spread_shares(Fields& fields, Spread& spread, const Reading& reading) {
  double total = 0;
  for (const Node& entry : fields.entries("shares")) {
    reading.diagnostics.attempt([&] { total += spread.shares[entry.key] = parse_share(entry); });
  }
  if (total > 0 && total < 1 - k_share_slack) {
    reading.assume(fmt::format(
        "Of the traffic on {}, {} is on values that `shares` does not list, each cooler than those it does.",
        fields.node().key, show_percent(1 - total)));
  }
  if (total > 1 + k_share_slack)
    fields.error("shares", "the shares add up to " + show_percent(total), "make them at most 100%");
}

Spread read_spread(const Node& node, const Reading& reading) {
  Fields fields = reading.fields(node, "spread");
  Spread spread{.at = node.key_at};
  spread.unique = fields.read("unique", parse_flag).value_or(false);
  if (!spread.unique) read_spread_shares(fields, spread, reading);
  if (!spread.unique && spread.shares.empty()) {
    spread.distinct = fields.read("distinct", parse_count);
    if (const Node* file = fields.get("file")) {
      const auto found = reading.attachments.hottest.find(attachment_key("spread", *file));
      if (found != reading.attachments.hottest.end()) spread.hottest = found->second;
      const auto score = reading.attachments.peak_scores.find(attachment_key("spread", *file));
      if (score != reading.attachments.peak_scores.end()) spread.peak_score = score->second;
    } else {
      spread.hottest = fields.read("hottest", parse_share);
    }
    if (fields.has("distinct") && !spread.hottest)
      spread.zipf = fields.read("zipf", parse_factor).value_or(0);
  }
  if (fields.has("zipf") && !fields.has("distinct"))
    fields.error("zipf", "zipf needs the number of values", "add distinct: 1M");
  if (spread.zipf > 3)
    fields.error("zipf", "a Zipf exponent runs from 0 to 3", "measured ones are mostly 0.6 to 1.5");
  if (spread.distinct && *spread.distinct < 1)
    fields.error("distinct", "a key has at least one value", "write 1 or more");
  spread.shards = fields.read("shards", WholeNumber{1}).value_or(1);
  spread.rotates = fields.read("rotates", parse_period);
  spread.increasing = fields.word("order").value_or("random") != "random";
  fields.finish("a spread whose shares are already given another way");
  return spread;
}

}  // namespace

Distribution read_shares(const Node& node, double (*parse_value)(const Node&)) {
  std::vector<Distribution::Point> points;
  double total = 0;
  Diagnostics diagnostics;
  for (const Node& entry : node.children) {
    diagnostics.attempt([&] {
      points.push_back({parse_value(Node::scalar(entry.key, entry.key_at)), parse_share(entry)});
      total += points.back().share;
    });
  }
  diagnostics.throw_if_any();
  if (std::abs(total - 1) > k_share_slack) {
    throw InputError(node.at, "the shares add up to " + show_percent(total), "make them add up to 100%");
  }
  return Distribution(std::move(points));
}

Spreads read_spreads(Fields& fields, const Reading& reading) {
  Spreads spreads;
  for (const Node& entry : fields.entries("spread")) spreads[entry.key] = read_spread(entry, reading);
  return spreads;
}

}  // namespace ddbcap
