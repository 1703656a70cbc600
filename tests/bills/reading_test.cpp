#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>

#include <random>

#include "support/made_bill.hpp"
#include "support/program.hpp"

// That `bill` equals the bill, however it is delivered.
namespace ddbcap::test {
namespace {

Json bill_of(const std::string& text, Arguments more = {}) {
  more.insert(more.begin(), {"bill", write_file("bill.csv", text)});
  return json_of(more);
}

std::string bill_refusal(const std::string& path) {
  const Outcome outcome = run_command({"bill", path});
  CHECK(outcome.status == 2);
  CHECK(outcome.out.empty());
  return outcome.err;
}

double sum_of(const Json& list, const char* field) {
  double sum = 0;
  for (const Json& entry : list) sum += entry.at(field).get<double>();
  return sum;
}

double number_at(const Json& report, const char* field) {
  return report.at(field);
}

// $0.50 an hour of DynamoDB, among other services.
std::string requests_for(int hours, const std::string& table = "orders") {
  return every_hour({"WriteRequestUnits", 0, 800000, 0.5, table}, hours) +
         every_hour({.usage_type = "TimedStorage-ByteHrs", .quantity = 1, .cost = 9, .product = "AmazonS3"},
                    hours);
}

}  // namespace

TEST_CASE("real billing files give the totals in their index") {
  const auto folder = shared_path("data/bills/");
  if (!folder) return;
  const Json focus = json_of({"bill", *folder + "focus-1.0-2024-09.csv"});
  CHECK(number_at(focus, "total") == Approx(0.0034355));
  CHECK(number_at(focus, "unblended") == Approx(0.0034355));
  CHECK(sum_of(focus["charges"], "quantity") == Approx(6 + 145 + 17 + 0.0000016334));
  CHECK(focus["tables"].size() == 7);
  const Json legacy = json_of({"bill", *folder + "cur-legacy-2018-11-athena-names.csv"});
  CHECK(legacy["total"] == 0);
  CHECK(sum_of(legacy["charges"], "quantity") == Approx(2.904e-7 + 3.5772e-6));
  CHECK(json_of({"bill", *folder + "cur-legacy-2023-11-no-dynamodb.csv"})["charges"].empty());
  CHECK(json_of({"bill", *folder + "cost-explorer-by-service.json"})["total"] == 0);
  CHECK_HAS(bill_refusal(*folder + "cur-legacy-2018-11.snappy.parquet"), "duckdb -c");
  CHECK_HAS(bill_refusal(*folder + "ice-2017-dynamodb.csv"), "is not a Cost and Usage Report");
}

TEST_CASE("a month with every kind of line matches its own sum") {
  constexpr double k_hours = k_november_hours;
  const std::string text =
      k_bill_header + every_hour({"WriteCapacityUnit-Hrs", 0, 150, 0.0975}) +
      every_hour({.usage_type = "WriteCapacityUnit-Hrs", .quantity = 25, .description = "(free tier)"}) +
      every_hour({"WriteCapacityUnit-Hrs", 0, 180, 0, "orders", "DiscountedUsage", 0.054}) +
      every_hour({"EU-ReadRequestUnits", 0, 4e6, 0.566, "carts", "SavingsPlanCoveredUsage", 0.46}) +
      every_hour({"EU-ReadRequestUnits", 0, 4e6, -0.566, "", "SavingsPlanNegation"}) +
      to_row({"HeavyUsage:dynamodb.write", 0, 200 * k_hours, 18.43, "", "RIFee", 4.32, k_november_hours}) +
      to_row({"HeavyUsage:dynamodb.write", 0, 1, 300, "", "Fee"}) + to_row({"USW2-SomethingNew", 5, 1, 7}) +
      to_row({"", 0, 1, -11, "", "EdpDiscount", 0, k_november_hours}) +
      to_row({"", 0, 1, -50, "", "Credit", 0, k_november_hours}) +
      to_row({"", 0, 1, 13, "", "Tax", 0, k_november_hours}) +
      to_row({.usage_type = "NodeUsage:dax-r5.large", .quantity = 1, .cost = 0.255, .product = "AmazonDAX"});
  const Json bill = bill_of(text);
  const double amortized = k_hours * (0.0975 + 0.054 + 0.46) + 4.32 + 7 - 11;
  CHECK(number_at(bill, "total") == Approx(amortized));
  CHECK(number_at(bill, "unblended") == Approx(k_hours * 0.0975 + 18.43 + 300 + 7 - 11));
  CHECK(bill["hours"] == k_november_hours);
  CHECK(bill["tax"] == 13);
  CHECK(bill["credits"] == -50);
  CHECK(bill["related"].at(0)["service"] == "DAX");
  CHECK(sum_of(bill["charges"], "cost") == Approx(amortized));
  CHECK(sum_of(bill["days"], "cost") == Approx(amortized));
  CHECK(sum_of(bill["tables"], "cost") + number_at(bill, "without_table") == Approx(amortized));
  CHECK_HAS(bill["charges"].dump(), "SomethingNew");
  CHECK(
      bill["owned_reservations"] ==
      Json::parse(
          R"([{"region": "us-east-1", "dimension": "write", "units": 200, "until": "2027-03-01", "unused": 4.32}])"));
  for (const char* by : {"table", "charge", "account", "region", "tag:team"}) {
    INFO(by);
    CHECK(sum_of(bill_of(text, {"--by", by})["groups"], "cost") == Approx(amortized));
  }
  const Json by_team = bill_of(text, {"--by", "tag:team"})["groups"];
  CHECK(by_team.at(1)["name"] == "shop");
  CHECK(number_at(by_team.at(1), "cost") == Approx(k_hours * (0.0975 + 0.054) + 7));
}

TEST_CASE("a discount counts once where both the net columns and its own rows have it") {
  const Json bill = bill_of(
      "line_item_product_code,line_item_line_item_type,line_item_usage_start_date,line_item_usage_end_date,"
      "line_item_unblended_cost,line_item_net_unblended_cost\n"
      "AmazonDynamoDB,Usage,2026-11-01 00:00:00,2026-11-01 01:00:00,100,90\n"
      "AmazonDynamoDB,EdpDiscount,2026-11-01 00:00:00,2026-11-01 01:00:00,-10,0\n");
  CHECK(bill["total"] == 90);
  CHECK(bill["unblended"] == 90);
}

TEST_CASE("an unknown usage type stays with its table") {
  const std::string rows = to_row({"WriteRequestUnits", 0, 1, 2}) + to_row({"NovelUnits", 0, 1, 3});
  const Json tables = bill_of(k_bill_header + absl::StrReplaceAll(rows, {{":x:", ":us-east-1:"}}))["tables"];
  REQUIRE(tables.size() == 1);
  CHECK(tables[0]["cost"] == 2 + 3);
}

TEST_CASE("a bill reads the same however it is saved") {
  const std::string clean = k_bill_header + requests_for(30);
  const std::vector<std::string> variants{
      "\xef\xbb\xbf" + absl::StrReplaceAll(clean, {{"\n", "\r\n\r\n"}}), "Our bill\n\n" + clean,
      absl::AsciiStrToUpper(clean), absl::StrReplaceAll(clean, {{",", ";"}, {"0.5", "0,5"}}),
      absl::StrReplaceAll(clean, {{"lineItem/", "line_item_"}, {"with a", "with\n\"\"a\"\" dynamo\n"}})};
  for (const std::string& variant : variants) {
    INFO(variant.substr(0, 600));
    CHECK(bill_of(variant)["total"] == 15);
  }
  write_file("packed/bill.csv", clean);
  REQUIRE(run_shell("gzip -f bill.csv", scratch_path("packed")).status == 0);
  CHECK(json_of({"bill", scratch_path("packed/bill.csv.gz")})["total"] == 15);
}

TEST_CASE("rows are found wherever the blocks of a large bill are cut") {
  std::mt19937 random(Catch::rngSeed() + 1);
  std::string text = k_bill_header;
  int ours = 0;
  for (int row = 0; row < 20000; ++row) {
    const bool is_ours = random() % 7 == 0;
    ours += is_ours ? 1 : 0;
    text += to_row({.usage_type = "ReadRequestUnits",
                    .hour = row % k_november_hours,
                    .quantity = 1,
                    .cost = 0.25,
                    .product = is_ours ? "AmazonDynamoDB" : "AmazonEC2",
                    .description = std::string(random() % 40, random() % 2 == 0 ? '\n' : ',') +
                                   (random() % 9 == 0 ? "dynamic" : "")});
  }
  CHECK(number_at(bill_of(text), "total") == ours * 0.25);
}

TEST_CASE("a month that is delivered twice counts once, and its parts add up") {
  const std::string header = k_bill_header;
  write_file("delivered/2026-11-10/bill-00001.csv", header + requests_for(200));
  write_file("delivered/2026-11-20/bill-00001.csv", header + requests_for(400));
  write_file("delivered/2026-11-20/bill-00002.csv", header + requests_for(400, "carts"));
  write_file("delivered/2026-11-20/bill-00002 copy.csv", header + requests_for(400, "carts"));
  write_file("delivered/2026-11-20/bill-00003.csv", "");
  CHECK(json_of({"bill", scratch_path("delivered")})["total"] == 400);
  write_file("delivered/bill-Manifest.json", R"({"dataFiles": ["s3://b/2026-11-10/bill-00001.csv.gz"]})");
  CHECK(json_of({"bill", scratch_path("delivered")})["total"] == 100);
  write_file("delivered/bill-Manifest.json",
             R"({"reportKeys": ["a/2026-11-20/bill-00001.csv.gz", "a/2026-11-20/bill-00004.csv.gz"]})");
  CHECK_HAS(bill_refusal(scratch_path("delivered")), "bill-00004");
}

TEST_CASE("exports that overlap in part are refused") {
  std::string later = k_bill_header;
  for (int hour = 100; hour < 300; ++hour) later += to_row({"WriteRequestUnits", hour, 800000, 0.5});
  write_file("overlapping/later.csv", later);
  write_file("overlapping/earlier.csv", k_bill_header + requests_for(200));
  CHECK_HAS(bill_refusal(scratch_path("overlapping")), "repeats rows");
  write_file("overlapping/earlier.csv", k_bill_header + requests_for(100));
  CHECK(json_of({"bill", scratch_path("overlapping")})["total"] == 150);
}

TEST_CASE("a bill that is damaged gives its file and line, and no figures") {
  const std::string clean = k_bill_header + requests_for(3);
  CHECK_HAS(bill_refusal(write_file("cut.csv", clean.substr(0, clean.size() - 90))), "cut.csv:7");
  CHECK_HAS(bill_refusal(write_file("word.csv", absl::StrReplaceAll(clean, {{"0.5", "half"}}))),
            "word.csv:2");
  CHECK_HAS(bill_refusal(write_file("less.csv", absl::StrReplaceAll(clean, {{"UnblendedCost", "Other"}}))),
            "line_item_unblended_cost");
  write_file("cut/whole.csv", k_bill_header + requests_for(700));
  REQUIRE(run_shell("gzip -c whole.csv | head -c 3000 >cut.csv.gz", scratch_path("cut")).status == 0);
  CHECK_HAS(bill_refusal(scratch_path("cut/cut.csv.gz")), "cut short");
}

TEST_CASE("Cost Explorer's files are read by their groups") {
  const auto group = [](const char* usage_type, const char* record, double cost) {
    return Json{{"Keys", {usage_type, record}},
                {"Metrics", {{"UnblendedCost", {{"Amount", std::to_string(cost)}, {"Unit", "USD"}}}}}};
  };
  Json page{
      {"GroupDefinitions",
       {{{"Type", "DIMENSION"}, {"Key", "USAGE_TYPE"}}, {{"Type", "DIMENSION"}, {"Key", "RECORD_TYPE"}}}}};
  page["ResultsByTime"].push_back(
      {{"TimePeriod", {{"Start", "2026-11-01"}, {"End", "2026-11-02"}}},
       {"Groups", {group("APS3-ReplWriteRequestUnits", "Usage", 4), group("NoUsageType", "Tax", 1)}}});
  const Json bill = json_of({"bill", write_file("ce.json", page.dump())});
  CHECK(bill["total"] == 4);
  CHECK(bill["charges"].at(0)["region"] == "ap-south-1");
  CHECK(bill["charges"].at(0)["charge"] == "ondemand_replicated_write");
  page["NextPageToken"] = "more";
  CHECK_HAS(bill_refusal(write_file("ce.json", page.dump())), "not the last");

  const std::string console =
      "Service,S3($),DynamoDB($),Total costs($)\nService total,9,5,14\n2026-11-01,4,2,6\n";
  CHECK(bill_of(console + "2026-11-02,5,3,8\n")["total"] == 5);
  CHECK_HAS(bill_refusal(write_file("short.csv", console)), "short.csv:2");
  CHECK_HAS(bill_refusal(write_file("cut.csv", "Service,S3($),DynamoDB($),Total| cos\n")), "cut.csv:1");
}

}  // namespace ddbcap::test
