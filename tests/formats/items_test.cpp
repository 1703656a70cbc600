#include "formats/items/items.hpp"

#include <fmt/format.h>

#include "input/text_stream.hpp"
#include "support/catch.hpp"
#include "support/documents.hpp"
#include "support/memory_files.hpp"
#include "support/paths.hpp"

namespace ddbcap {
namespace {

using test::refusal;
using test::repeated;

ItemProfile profile_of(const std::string& text) {
  return profile_file(test::MemoryFiles{{"items.json", text}}, "items.json", {});
}

double size_of(const std::string& text) {
  return profile_of(text).size.mean();
}

std::string item_fault(const std::string& text) {
  return refusal([&] { profile_of(text); });
}

ItemProfile sample(const std::string& yaml) {
  return profile_sample(parse_yaml(decode("w.yaml", yaml, Quoting::allowed)));
}

// Python's gzip.compress(b'{"id":"abc"}\n', mtime=0).
constexpr std::string_view k_gzipped(
    "\x1f\x8b\x08\x00\x00\x00\x00\x00\x02\x03\xab\x56\xca\x4c\x51\xb2\x52"
    "\x4a\x4c\x4a\x56\xaa\xe5\x02\x00\x44\xdd\xba\xfd\x0d\x00\x00\x00",
    33);

}  // namespace

TEST_CASE("items have their recorded sizes") {
  const SourcePtr file =
      DiskFiles().text(test::project_path("tests/data/item_sizes.jsonl"), Quoting::allowed);
  const std::vector<Node> rows = parse_json_values(file);
  REQUIRE(rows.size() == 60);
  for (const Node& row : rows) {
    INFO(row["id"].text);
    CHECK(profile_sample(row["item"]).size.mean() == std::stod(row["bytes"].text));
  }
}

TEST_CASE("a real export sums to its known size") {
  const auto path = test::shared_path("data/definitions/export-full-part.json.gz");
  if (!path) return;
  const ItemTally tally = tally_files({*path, *path});
  CHECK(tally.items() == 33'070 + 33'070);
  CHECK(tally.profile().size.mean() * 33'070 == Approx(11'051'337).epsilon(1e-12));
  CHECK(profile_file(DiskFiles(), *path, {}).size.mean() * 33'070 == Approx(11'051'337).epsilon(1e-12));
}

TEST_CASE("real files of each form give their items") {
  const auto folder = test::shared_path("data/definitions");
  if (!folder) return;
  const ItemTally incremental = tally_files({*folder + "/export-incremental.jsonl"});
  CHECK(incremental.items() == 9);
  CHECK(incremental.deletions() == 6);
  CHECK(tally_files({*folder + "/scan-music.json"}).items() == 2);
  CHECK(tally_files({*folder + "/export-full-head.jsonl"}).items() == 500);
  CHECK_HAS(refusal([&] { tally_files({*folder + "/export-manifest-summary.json"}); }), "manifest");
}

TEST_CASE("an item is found in whatever is around it") {
  for (const std::string item : {R"({"id":"abc"})", R"({"id":{"S":"abc"}})"}) {
    for (const char* form :
         {"@", "[@,@]", "@\r\n\r\n@\n", "\xef\xbb\xbf@", R"({"Item":@})",
          R"({"Count":1,"Items":[@],"NextToken":null})", R"([{"Items":[]},{"Items":[@]}])",
          R"({"Responses":{"t":[@]},"UnprocessedKeys":{}})", R"({"t":[{"PutRequest":{"Item":@}}]})",
          R"({"Metadata":{},"Keys":{"k":{"S":"x"}},"NewImage":@})"}) {
      std::string text;
      for (const char c : std::string_view(form)) text += c == '@' ? item : std::string(1, c);
      INFO(text);
      CHECK(size_of(text) == 2 + 3);
    }
  }
}

TEST_CASE("plain items that resemble other forms stay plain") {
  CHECK(size_of(R"({"Items":[{"a":"b"}],"id":"x"})") == (5 + 3 + 1 + (3 + 1 + 1 + 1)) + (2 + 1));
  CHECK(size_of(R"({"fit":{"S":"ab","M":"cd"},"id":"x"})") == (3 + 3 + 2 * (1 + 1 + 2)) + (2 + 1));
  CHECK(size_of(R"({"Count":7})") == 5 + 2);
}

TEST_CASE("numbers are sized from their digits, and strings from their UTF-8") {
  CHECK(size_of(R"({"n":12345678901234567890123456789012345678})") == 1 + 1 + 19);
  CHECK(size_of(R"({"n":0.015})") == 1 + 1 + 2);
  CHECK(size_of(R"({"\u00e9":"\ud83d\udea2\n\"é"})") == 2 + 4 + 1 + 1 + 2);
  CHECK(size_of(R"({"é":"東京 and é","b":"é\té"})") == 2 + (6 + 5 + 2) + 1 + (2 + 1 + 2));
}

TEST_CASE("unquoted YAML is what it looks like, unless its type is given") {
  CHECK(sample("{a: 123456}").size.mean() == 1 + 4);
  CHECK(sample("{a: '123456'}").size.mean() == 1 + 6);
  CHECK(sample("{a: True, b: ~, c: 2027-01-04}").size.mean() == 2 + 2 + 11);
  CHECK(sample("{a: {S: 123456}, b: {N: 15}, c: {SS: [1, 22]}}").size.mean() == 7 + 3 + 4);
}

TEST_CASE("attributes have a mean size and a presence") {
  const ItemProfile profile = sample("[{id: a, note: xx}, {id: abc}]");
  CHECK(*profile.find("id") == Attribute{"id", Bytes{2}, Share(1)});
  CHECK(*profile.find("note") == Attribute{"note", Bytes{2}, Share(0.5)});
}

TEST_CASE("banding keeps the mean and the units") {
  std::string text;
  for (std::size_t size = 1; size <= 2048; ++size) text += R"({"a":")" + std::string(size - 1, 'x') + "\"}\n";
  const Distribution sizes = profile_of(text).size;
  CHECK(sizes.points().size() <= 128);
  CHECK(sizes.mean() == Approx(1024.5));
  CHECK(sizes.expect([](double size) { return size > 1024 ? 2 : 1; }) == Approx(1.5));
}

TEST_CASE("items are whole wherever the window ends") {
  const std::string item = R"( {"k\u00e9": {"L": [{"N": 15}, {"S": "日\n"}, {"BOOL": true}]}},)"
                           "\n";
  const std::string items = repeated(item, 4500);
  for (std::size_t shift = 0; shift < item.size(); ++shift) {
    const std::string text =
        std::string(shift, ' ') + R"({"Items":[)" + items.substr(0, items.size() - 2) + "]}";
    CHECK(profile_of(text).size == Distribution(3 + 3 + (1 + 2) + (1 + 4) + (1 + 1)));
  }
  CHECK_HAS(item_fault("[" + items + "{}]"), "items.json:4501: this item is empty");
}

TEST_CASE("gzip and UTF-16 are read") {
  CHECK(size_of(fmt::format("{0}{0}", k_gzipped)) == 5);
  CHECK_HAS(item_fault(std::string(k_gzipped.substr(0, k_gzipped.size() - 4))), "cut short");
  std::string wide = "\xff\xfe";
  for (const char c : std::string_view("{\"id\":\"abc\"}\r\n")) wide += {c, '\0'};
  CHECK(size_of(wide) == 5);
}

TEST_CASE("DynamoDB's limits hold to the byte and the level") {
  const auto of_size = [](std::size_t bytes) { return R"({"a":")" + std::string(bytes - 1, 'x') + "\"}"; };
  CHECK(size_of(of_size(409'600)) == 409'600);
  CHECK_HAS(item_fault(of_size(409'601)), "larger than DynamoDB's limit");
  const auto in_maps = [](int maps) {
    return repeated(R"({"a":)", maps + 1) + "true" + repeated("}", maps + 1);
  };
  CHECK(size_of(in_maps(31)) == 1 + 31 * 5 + 1);
  CHECK_HAS(item_fault(in_maps(32)), "32 levels");
}

TEST_CASE("a bad item is refused with its line") {
  const std::vector<std::pair<std::string, std::string>> cases{
      {R"({"n":1E126})", "a number is outside"},
      {R"({"n":1E-131})", "a number is outside"},
      {fmt::format(R"({{"n":{}}})", std::string(39, '1')), "a number has more than"},
      {R"({"n":NaN})", "not valid JSON"},
      {R"({"n":{"N":"12a"}})", "not valid DynamoDB JSON: expected a number"},
      {R"({"n":{"B":"a b"}})", "not valid DynamoDB JSON: expected base64"},
      {R"({"n":{"SS":[]}})", "a set is empty"},
      {R"({"n":{"NS":["1.50","15e-1"]}})", "a set has the same member twice"},
      {R"({"n":1,"n":2})", "this item has the attribute 'n' twice"},
      {"{\"n\":\"caf\xe9 noir\"}", "this is not UTF-8"},
      {R"({"n":"\ud83d and more"})", "not valid JSON"},
      {R"({"n":[1,)", "the file ends"},
      {"$ion_1_0 {}", "this export is in Amazon Ion"},
      {std::string(200, '['), "nested deeper"},
      {R"({"n":")" + std::string(limit::k_item_text_bytes, 'x'), "one item's text is longer"}};
  for (const auto& [text, cause] : cases)
    CHECK_HAS(item_fault("{\"n\":1}\n" + text), "items.json:2: " + cause);
  CHECK_HAS(item_fault(" \n"), "there are no items");
  CHECK_HAS(refusal([] { sample("- {a: 1}\n- {a: 1e999}"); }), "w.yaml:2");
}

}  // namespace ddbcap
