#include "findings/finding.hpp"

namespace ddbcap {

std::optional<std::pair<std::string, int>> Finding::shards() const {
  std::pair<std::string, int> cure;
  if (const facts::HotKey* key = hot_key()) cure = {key->entry, key->shards};
  if (const auto* conflict = std::get_if<facts::Conflict>(&facts);
      conflict != nullptr && severity > Severity::note)
    cure = {conflict->item.entry, conflict->shards};
  return cure.first.empty() ? std::nullopt : std::optional(cure);
}

bool Finding::is_question() const {
  if (const auto* collection = std::get_if<facts::ItemCollection>(&facts))
    return !collection->unknown.empty();
  return id == FindingId::key_spread_unknown || id == FindingId::unpriced_call ||
         std::holds_alternative<facts::MayBeNew>(facts);
}

bool Finding::blocks_launch() const {
  // A key that DynamoDB can split is only a warning, but a launch still throttles while it waits for that.
  if (hot_key() != nullptr && hot_key()->throttles) return true;
  if (const auto* indexes = std::get_if<facts::TooManyIndexes>(&facts)) return indexes->is_refused;
  return severity == Severity::error || is_question();
}

}  // namespace ddbcap
