#include "commands/size/report.hpp"

#include <nlohmann/json.hpp>

#include "support/catch.hpp"

namespace ddbcap {
namespace {

// Each item has the attribute `id` of 8 bytes, and `body` for the rest.
SizeSummary summary_of(const std::vector<std::size_t>& sizes) {
  ItemTally tally;
  for (const std::size_t size : sizes) {
    tally.add(SizedItem{.attributes = {{"id", 8}, {"body", size - 14}}, .bytes = size, .name_bytes = 6});
  }
  return summarize_tally(tally);
}

std::string paragraphs_of(const doc::Document& document) {
  std::string text;
  for (const doc::Block& block : document.blocks) {
    if (const auto* paragraph = std::get_if<doc::Paragraph>(&block)) text += paragraph->text + "\n";
  }
  return text;
}

}  // namespace

TEST_CASE("the size report rounds each item up to its units") {
  const SizeSummary summary = summary_of({1024, 1025, 1126, 1127, 4098});
  const auto json = nlohmann::json::parse(size_json(summary));
  CHECK(json["items"] == 5);
  CHECK(json["total_bytes"] == 8400);
  CHECK(json["min"] == 1024);
  CHECK(json["mean"] == 1680);
  CHECK(json["p50"] == 1126);
  CHECK(json["max"] == 4098);
  CHECK(json["name_bytes"] == 5 * 6);
  CHECK(json["units"]["write"].get<double>() == Approx((1 + 2 + 2 + 2 + 5) / 5.0));
  CHECK(json["units"]["eventual_read"].get<double>() == Approx((4 * 0.5 + 1) / 5));
  CHECK(json["just_over"]["write"]["items"] == 3);
  CHECK(json["just_over"]["read"]["items"] == 1);
  CHECK(json["attributes"][0]["name"] == "body");
  CHECK(json["attributes"][1]["share_of_bytes"].get<double>() == Approx(10.0 / 1680));
  std::vector<int> in_bands;
  for (const auto& band : json["distribution"]) in_bands.push_back(band["items"]);
  CHECK(in_bands == std::vector{1, 3, 0, 1});
  CHECK_HAS(paragraphs_of(size_document(summary)), "would save 25% of the write units");  // 3 of 12
}

TEST_CASE("attribute names past the limit still count towards sizes") {
  ItemTally tally;
  for (std::size_t i = 0; i < 2 * limit::k_attribute_names; ++i) {
    const std::string name = std::to_string(100'000 + i);
    tally.add(SizedItem{.attributes = {{name, 4}}, .bytes = 10, .name_bytes = 6});
  }
  const SizeSummary summary = summarize_tally(tally);
  CHECK(summary.total.value == 2 * limit::k_attribute_names * 10);
  CHECK(summary.attributes.size() == limit::k_attribute_names);
  CHECK_HAS(paragraphs_of(size_document(summary)), "not ranked");
}

}  // namespace ddbcap
