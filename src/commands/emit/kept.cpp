#include "commands/emit/kept.hpp"

#include <fmt/format.h>

#include "commands/shared/json_parts.hpp"
#include "formats/definitions/values.hpp"
#include "input/quantity.hpp"
#include "model/text.hpp"

namespace ddbcap::emit {
namespace {

// CloudFormation looks up a dynamic reference when it deploys, often among secrets.
bool is_plain(const Node& value) {
  return value.is_scalar() && !import::is_unknown(value) && !value.text.contains("{{resolve:");
}

std::string policy_json(const Node& policy) {
  if (import::find_unknown(policy)) return "";
  const Json document = policy.is_scalar() ? Json::parse(policy.text, nullptr, false) : json_of(policy);
  if (!document.is_object()) return "";
  const std::string text = document.dump(-1, ' ', false, Json::error_handler_t::replace);
  return is_plain(Node::scalar(text)) ? text : "";
}

class Keeper {
public:
  Keeper(const DeployedTable& deployed, KeyNaming key_naming, Sheet& sheet)
      : m_table(deployed.table),
        m_origin(deployed.origin),
        m_key_naming(key_naming),
        m_sheet(sheet),
        m_lost(m_origin.unread.begin(), m_origin.unread.end()) {}

  std::vector<Kept> run() {
    std::vector<Kept> all;
    all.reserve(m_table.replicas.size());
    for (int replica = 0; replica < std::ssize(m_table.replicas); ++replica)
      all.push_back(in_region(replica));
    warn_not_carried(m_table, m_lost, m_sheet);
    if (!m_unseen.empty()) {
      m_sheet.warn(fmt::format(
          "{}: its description does not show these, so they are not written: {}. Add any that it has, or use "
          "`ddbcap emit changes`.",
          m_table.name, show_list(m_unseen, m_unseen.size())));
    }
    return all;
  }

private:
  Kept in_region(int place) {
    const Replica& replica = m_table.replicas[place];
    const import::RegionOrigin& site = m_origin.region(place, replica.region);
    const std::string where = m_table.where(place);
    Kept kept{.kms_key = kms_key(place), .pitr = replica.pitr};
    add_tags(site.tags, where, kept);
    if (is_plain(site.deletion_protection))
      kept.deletion_protection = import::is_true(site.deletion_protection);
    if (import::is_unknown(site.deletion_protection))
      m_lost.push_back("whether deletion protection is off" + where);
    if (replica.pitr) kept.recovery_days = to_number(site.recovery_days.text);
    if (replica.pitr && import::is_unknown(site.recovery_days))
      m_lost.push_back("the recovery period" + where);
    kept.resource_policy = policy_json(site.resource_policy);
    if (kept.resource_policy.empty() && !site.resource_policy.is_null())
      m_lost.push_back("the resource policy" + where);
    if (replica.kinesis) {
      kept.kinesis_arn =
          value_or_ask(site.kinesis_arn, fmt::format("{} {} kinesis arn", m_table.name, replica.region),
                       fmt::format("The Kinesis stream that takes the changes of {} in {}.", m_table.name,
                                   replica.region));
      if (is_plain(site.kinesis_precision)) kept.kinesis_precision = site.kinesis_precision.text;
    }
    for (const auto& [index, target] : site.targets) {
      const std::string suspension = "the suspension of auto scaling" + where;
      if ((target.lanes.read.is_suspended || target.lanes.write.is_suspended) && !holds(m_lost, suspension))
        m_lost.push_back(suspension);
    }
    if (m_origin.is_described && !m_origin.is_code()) leave_unseen(place, site, kept);
    return kept;
  }

  // What `describe-table` does not show must not be turned off.
  void leave_unseen(int place, const import::RegionOrigin& site, Kept& kept) {
    const std::string where = m_table.where(place);
    if (site.tags.is_null()) {
      kept.may_have_other_tags = true;
      m_unseen.push_back("tags" + where);
    }
    if (!site.shows_recovery && !m_table.replicas[place].pitr) {
      kept.pitr.reset();
      m_unseen.push_back("point-in-time recovery" + where);
    }
    if (place > 0) return;
    if (!m_table.has_ttl()) m_unseen.emplace_back("TTL");
    m_unseen.emplace_back("a resource policy");
  }

  Value value_or_ask(const Node& value, const std::string& words, std::string description) {
    return is_plain(value) ? Value{value.text} : m_sheet.ask(words, std::move(description));
  }

  void add_tags(const Node& tags, const std::string& where, Kept& kept) {
    if (tags.is_scalar()) {
      kept.may_have_other_tags = true;
      m_lost.push_back("the tags" + where);
    }
    for (const Node& tag : tags.children) {
      if (tag.key.starts_with("aws:")) continue;  // AWS sets these, and refuses them from others
      kept.tags.emplace_back(tag.key, tag.is_null()
                                          ? Value{}
                                          : value_or_ask(tag, m_table.name + where + " tag " + tag.key,
                                                         fmt::format("The value of the tag {} on {}{}.",
                                                                     tag.key, m_table.name, where)));
    }
  }

  // Where home has a key of the user's, so must every replica.
  std::optional<Value> kms_key(int place) {
    const std::string& region = m_table.replicas[place].region;
    const Node& key = m_origin.region(place, region).kms_key;
    if (!m_origin.uses_kms || (!is_plain(key) && m_origin.region(0, "").kms_key.is_null()))
      return std::nullopt;
    const bool is_usable = m_key_naming == KeyNaming::any || key.text.starts_with("arn:");
    return value_or_ask(is_usable ? key : Node(), m_table.name + m_table.where(place) + " kms key arn",
                        fmt::format("The ARN of the KMS key that encrypts {} in {}.", m_table.name, region));
  }

  const Table& m_table;
  const import::TableOrigin& m_origin;
  KeyNaming m_key_naming;
  Sheet& m_sheet;
  std::vector<std::string> m_lost;
  std::vector<std::string> m_unseen;
};

}  // namespace

std::vector<Kept> kept_of(const DeployedTable& deployed, KeyNaming key_naming, Sheet& sheet) {
  return Keeper(deployed, key_naming, sheet).run();
}

void warn_not_carried(const Table& table, const std::vector<std::string>& settings, Sheet& sheet) {
  if (settings.empty()) return;
  sheet.warn(
      fmt::format("{}: this code does not carry over {}. Copy that by hand, or use `ddbcap emit changes`.",
                  table.name, show_list(settings, settings.size())));
}

void note_existing(const Deployment& deployment, Sheet& sheet) {
  std::vector<std::string> names;
  for (const DeployedTable& deployed : deployment.tables) {
    if (deployed.origin.is_code() || deployed.origin.is_described) names.push_back(deployed.table.name);
  }
  if (names.empty()) return;
  sheet.notes.push_back(fmt::format(
      "This code defines {} anew, without the other resources of the sources. To change a table where it is "
      "defined today, use `ddbcap emit changes`.",
      show_list(names)));
}

}  // namespace ddbcap::emit
