#include "formats/bills/names.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>

#include <algorithm>

namespace ddbcap::bills {
namespace {

// Empty for a word that is no region's prefix.
std::string region_with_prefix(std::string_view prefix) {
  // clang-format off
  static const std::map<std::string, std::string> regions{
      {"use1", "us-east-1"}, {"use2", "us-east-2"}, {"usw1", "us-west-1"}, {"usw2", "us-west-2"},
      {"uge1", "us-gov-east-1"}, {"ugw1", "us-gov-west-1"}, {"can1", "ca-central-1"}, {"can2", "ca-west-1"},
      {"mxc1", "mx-central-1"}, {"sae1", "sa-east-1"}, {"afs1", "af-south-1"}, {"ilc1", "il-central-1"},
      {"mec1", "me-central-1"}, {"mes1", "me-south-1"}, {"eu", "eu-west-1"}, {"euw1", "eu-west-1"},
      {"euw2", "eu-west-2"}, {"euw3", "eu-west-3"}, {"euc1", "eu-central-1"}, {"euc2", "eu-central-2"},
      {"eun1", "eu-north-1"}, {"eus1", "eu-south-1"}, {"eus2", "eu-south-2"}, {"ape1", "ap-east-1"},
      {"ape2", "ap-east-2"}, {"apn1", "ap-northeast-1"}, {"apn2", "ap-northeast-2"}, {"apn3", "ap-northeast-3"},
      {"aps1", "ap-southeast-1"}, {"aps2", "ap-southeast-2"}, {"aps3", "ap-south-1"}, {"aps4", "ap-southeast-3"},
      {"aps5", "ap-south-2"}, {"aps6", "ap-southeast-4"}, {"aps7", "ap-southeast-5"}, {"aps8", "ap-southeast-6"},
      {"aps9", "ap-southeast-7"}};
  // clang-format on
  const auto found = regions.find(plain(prefix));
  return found == regions.end() ? "" : found->second;
}

std::optional<Charge> charge_of(std::string_view usage_type) {
  static const std::map<std::string, Charge> charges = [] {
    std::map<std::string, Charge> all{{"streamsrequestscount", Charge::streams_read},
                                      {"warmstoragebytehrsdynamodb", Charge::aws_backup_warm},
                                      {"coldstoragebytehrsdynamodb", Charge::aws_backup_cold},
                                      {"restorewarmbytesdynamodb", Charge::aws_backup_restore_warm},
                                      {"restorecoldbytesdynamodb", Charge::aws_backup_restore_cold}};
    for (const ChargeInfo& charge : k_charges) {
      if (!charge.usage_type.empty()) all.emplace(plain(charge.usage_type), charge.id);
    }
    return all;
  }();
  const std::string name = plain(usage_type);
  if (name.starts_with("nodeusagedax")) return Charge::dax;
  const auto found = charges.find(name);
  return found == charges.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace

std::string plain(std::string_view name) {
  std::string text;
  for (const char c : name) {
    if (absl::ascii_isalnum(c)) text += absl::ascii_tolower(c);
  }
  return text;
}

void read_usage_type(std::string_view usage_type, BilledKey& key) {
  const auto first_word = [&] {
    return usage_type.substr(0, usage_type.contains('-') ? usage_type.find('-') : 0);
  };
  const auto drop_word = [&] { usage_type.remove_prefix(usage_type.find('-') + 1); };
  const std::string region = region_with_prefix(first_word());
  if (!region.empty()) drop_word();
  key.usage_type = usage_type;
  const bool is_infrequent = plain(first_word()) == "ia";
  if (is_infrequent) drop_word();
  key.charge = charge_of(usage_type);
  if (is_infrequent) key.table_class = TableClass::standard_ia;
  if (!key.table.region.empty()) return;
  // The first region has no prefix.
  const bool is_known = key.charge || reserved_dimension_of(key);
  key.table.region = region.empty() && is_known ? "us-east-1" : region;
}

void read_unit(std::string_view unit, std::string_view description, BilledKey& key) {
  const std::string words = plain(description);
  std::string name = plain(unit);
  key.usage_type = unit;
  if (name.starts_with("replicated")) name.replace(0, std::string_view("replicated").size(), "repl");
  if (name.ends_with("hours")) name.replace(name.size() - 5, 5, "hrs");
  key.charge = charge_of(name);
  if (name.starts_with("gbmo")) {
    if (words.contains("storage")) key.charge = Charge::storage;
    if (words.contains("backup")) key.charge = Charge::backup;
    if (words.contains("pitr") || words.contains("pointintime") || words.contains("continuous"))
      key.charge = Charge::pitr;
  }
  if (words.contains("infrequent") || words.contains("standardia")) key.table_class = TableClass::standard_ia;
}

void read_resource(std::string_view resource, BilledKey& key) {
  const std::vector<std::string> parts = absl::StrSplit(std::string(resource), '/');
  if (parts.size() < 2 || !key.service.empty()) return;
  key.table.name = parts[1];
  // A usage type that is not known may not show the region.
  const std::vector<std::string> arn = absl::StrSplit(parts[0], ':');
  if (key.table.region.empty() && arn.size() > 3) key.table.region = absl::AsciiStrToLower(arn[3]);
  if (parts.size() > 3 && parts[2] == "index") key.index = parts[3];
}

LineKind kind_named(std::string_view type) {
  const std::string name = plain(type);
  if (name.empty() || name == "usage") return LineKind::usage;
  if (name == "discountedusage" || name == "reservationappliedusage") return LineKind::reserved_usage;
  if (name == "savingsplancoveredusage") return LineKind::plan_usage;
  if (name == "savingsplannegation") return LineKind::plan_negation;
  if (name == "rifee" || name.starts_with("recurring")) return LineKind::reservation_fee;
  if (name.starts_with("upfront")) return LineKind::upfront_fee;
  if (name.ends_with("discount")) return LineKind::discount;
  if (name == "credit" || name == "refund") return LineKind::credit;
  return name == "tax" ? LineKind::tax : LineKind::other_fee;
}

std::optional<std::string> service_of(std::string_view service, std::string_view usage_type) {
  const std::string name = plain(service);
  if (name == "amazondynamodb" || name == "dynamodb") return "";
  if (name == "amazondax" || name.contains("dynamodbaccelerator")) return "DAX";
  if (name == "awsbackup" && plain(usage_type).ends_with("dynamodb")) return "AWS Backup";
  return std::nullopt;
}

std::optional<Dimension> reserved_dimension_of(const BilledKey& key) {
  const std::string name = plain(key.usage_type);
  if (name == "heavyusagedynamodbread") return Dimension::read;
  return name == "heavyusagedynamodbwrite" ? std::optional(Dimension::write) : std::nullopt;
}

}  // namespace ddbcap::bills
