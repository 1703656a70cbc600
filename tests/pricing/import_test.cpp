#include "pricing/import.hpp"

#include <nlohmann/json.hpp>

#include "support/catch.hpp"
#include "support/memory_files.hpp"
#include "support/paths.hpp"

namespace ddbcap {
namespace {

using Json = nlohmann::json;

Json product(const std::string& usage, const std::string& usd, const std::string& date = "2027-02-01") {
  Json listed;
  listed["publicationDate"] = date + "T10:00:00Z";
  listed["product"]["attributes"] = {
      {"servicecode", "AmazonDynamoDB"}, {"regionCode", "eu-west-1"}, {"usagetype", usage}};
  listed["terms"]["OnDemand"]["S.T"]["priceDimensions"]["S.T.R"] = {{"endRange", "Inf"},
                                                                    {"pricePerUnit", {{"USD", usd}}}};
  return listed;
}

std::string page(const std::vector<Json>& products, const std::string& next_token = "") {
  Json json;
  for (const Json& listed : products) json["PriceList"].push_back(listed.dump());
  if (!next_token.empty()) json["NextToken"] = next_token;
  return json.dump();
}

PriceBook imported(const std::string& text) {
  return import_prices({decode("list.json", text, Quoting::allowed)});
}

}  // namespace

TEST_CASE("AWS's offer file agrees with the built-in book") {
  const auto folder = test::shared_path("data/price-lists/");
  if (!folder) return;
  std::vector<Price> prices = imported(DiskFiles().bytes(*folder + "offer-us-east-1.json")).prices();
  const std::vector<Price> built_in = PriceBook::built_in({"us-east-1"}).prices();
  REQUIRE(prices.size() == built_in.size());
  for (std::size_t i = 0; i < prices.size(); ++i) {
    INFO(prices[i].charge);
    prices[i].date = built_in[i].date;
    prices[i].source = built_in[i].source;
    CHECK(prices[i] == built_in[i]);
  }
  CHECK_HAS(test::refusal([&] { imported(DiskFiles().bytes(*folder + "get-products-ec2.json")); }),
            "no DynamoDB prices");
}

TEST_CASE("usage types are matched whole, under any region prefix") {
  Json trial = product("TST-ReadRequestUnits", "9");
  trial["product"]["attributes"]["location"] = "TST";
  const PriceBook book =
      imported(page({product("EU-ReplWriteRequestUnits", "1"), product("Unheard-Of", "9")}, "more") +
               page({product("EUW1-IA-TimedStorage-ByteHrs", "2"), trial}));
  CHECK(book.find("eu-west-1", TableClass::standard, "ondemand_replicated_write")->price.value == 1);
  CHECK(book.find("eu-west-1", TableClass::standard_ia, "storage")->price.value == 2);
  for (const char* absent : {"ondemand_write", "ondemand_read", "storage"}) {
    CHECK(book.find("eu-west-1", TableClass::standard, absent) == nullptr);
  }
}

TEST_CASE("other services' charges come from the built-in book, with their own dates") {
  const PriceBook book = imported(page({product("EU-ReadRequestUnits", "1")}));
  CHECK(book.regions() == std::vector<std::string>{"eu-west-1"});
  CHECK(book.find("eu-west-1", TableClass::standard, "ondemand_read")->date == "2027-02-01");
  CHECK(*book.find("eu-west-1", TableClass::standard, "aws_backup_cold") ==
        *PriceBook::built_in().find("eu-west-1", TableClass::standard, "aws_backup_cold"));
}

TEST_CASE("the later of two lists wins") {
  const Json old = product("EU-ReadRequestUnits", "2", "2026-01-01");
  const Json recent = product("EU-ReadRequestUnits", "1");
  for (const std::string& text : {page({old, recent}), page({recent, old})}) {
    CHECK(imported(text).find("eu-west-1", TableClass::standard, "ondemand_read")->price.value == 1);
  }
}

TEST_CASE("a list that would give a wrong book is refused") {
  const auto fault_of = [](const std::string& text) { return test::refusal([&] { imported(text); }); };
  const Json read = product("EU-ReadRequestUnits", "1");
  CHECK_HAS(fault_of(page({read}, "more")), "more pages follow");
  CHECK_HAS(fault_of(page({read, product("EUW1-ReadRequestUnits", "2")})), "two prices of the same date");
  CHECK_HAS(fault_of(page({product("EU-ReadRequestUnits", "free")})),
            "list.json:1:15: error: 'free' is not a price");
  CHECK_HAS(fault_of("{}"), "no DynamoDB prices");
}

TEST_CASE("what a book could not hold is refused on import") {
  Json misplaced = product("EU-ReadRequestUnits", "1");
  misplaced["product"]["attributes"]["regionCode"] = "EU (Ireland)";
  CHECK_HAS(test::refusal([&] { imported(page({misplaced})); }), "is not a region");
  CHECK_HAS(test::refusal([] { imported(page({product("EU-ReadRequestUnits", "1e12")})); }),
            "is not a price");
}

}  // namespace ddbcap
