#include "pricing/price_book.hpp"

#include "support/catch.hpp"
#include "support/memory_files.hpp"

namespace ddbcap {
namespace {

const std::string k_header = "region,table_class,item,price_usd,unit,as_of,source_id\n";

PriceBook book_of(const std::string& text) {
  return PriceBook::read(decode("prices/book.csv", text, Quoting::allowed));
}

}  // namespace

TEST_CASE("the built-in book has AWS's list prices") {
  const PriceBook book = PriceBook::built_in({"us-east-1"});
  CHECK(book.regions() == std::vector<std::string>{"us-east-1"});
  CHECK(book.find("us-east-1", TableClass::standard, "ondemand_write")->price.value == 0.625e-6);
  CHECK(book.find("us-east-1", TableClass::standard_ia, "storage")->price.value == 0.10);
  CHECK(book.find("us-east-1", TableClass::standard_ia, "pitr")->price.value == 0.20);
  CHECK(book.find("us-east-1", TableClass::standard_ia, "reserved_1y_read_hourly") == nullptr);
  CHECK(PriceBook::built_in().regions().size() == 36);
  CHECK(PriceBook::built_in({"nowhere-1"}).prices().empty());
}

TEST_CASE("a book reads back as it was written") {
  const PriceBook book = PriceBook::built_in();
  const PriceBook again = book_of(book.to_csv());
  CHECK(again.prices() == book.prices());
  CHECK(again.name() == "book.csv");
}

TEST_CASE("a book survives a spreadsheet") {
  CHECK(book_of("Prices\r\nItem;Region;Table Class;Price USD;Unit;As of;Source ID\r\n"
                "ondemand_write;us-east-1;Standard;6,25E-07;WRU;04.11.2026;x\r\n")
            .prices() ==
        book_of(k_header + "us-east-1,standard,ondemand_write,0.000000625,WRU,2026-11-04,x").prices());
}

TEST_CASE("a bad book is refused with line and cause") {
  const auto fault_of = [](const std::string& rows) {
    return test::refusal(
        [&] { book_of(k_header + "us-east-1,any,pitr,0.2,GB-month,2026-11-04,x\n" + rows); });
  };
  CHECK_HAS(fault_of("us-east-1,any,pitr,0.3,GB-month,2026-11-04,x"),
            "book.csv:3:15: error: item 'pitr' has a price");
  CHECK_HAS(fault_of("us-east-1,any,backup,,GB-month,2026-11-04,x"), "is not a price");
  CHECK_HAS(fault_of("us-east-1,any,backup,-1,GB-month,2026-11-04,x"), "is not a price");
  CHECK_HAS(fault_of("us-east-1,cold,backup,1,GB-month,2026-11-04,x"), "is not a table class");
  CHECK_HAS(fault_of("us-east-1,any,backup,1,GB-month,11/04/2026,x"), "the day or the month first");
  CHECK_HAS(test::refusal([] { book_of("a,b\n1,2"); }), "not a price book");
  CHECK_HAS(test::refusal([] { book_of(k_header); }), "has no prices");
}

TEST_CASE("one date that can be read in only one way settles the book's others") {
  const std::string open = "us-east-1,any,pitr,0.2,GB,11/10/2025,s\n";
  const auto date_beside = [&](const std::string& other) {
    return book_of(k_header + open + "us-east-1,any,storage,0.25,GB," + other + ",s\n").prices()[0].date;
  };
  CHECK(date_beside("4/30/2025") == "2025-11-10");
  CHECK(date_beside("30/4/2025") == "2025-10-11");
}

TEST_CASE("a book's text is written so that a spreadsheet does not run it") {
  CHECK_HAS(book_of(k_header + "us-east-1,any,pitr,0.2,GB,2025-11-10,=1+1\n").to_csv(), ",'=1+1\n");
}

TEST_CASE("a name that is guarded against spreadsheets reads back") {
  const PriceBook book = book_of(k_header + "-west-1,any,pitr,0.2,GB,2025-11-10,s\n");
  CHECK_HAS(book.to_csv(), "\n'-west-1,");
  CHECK(book_of(book.to_csv()).prices() == book.prices());
}

}  // namespace ddbcap
