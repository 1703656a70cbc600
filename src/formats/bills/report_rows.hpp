#pragma once

#include <unordered_map>

#include "formats/bills/columns.hpp"
#include "formats/bills/delivery.hpp"
#include "formats/bills/row_blocks.hpp"
#include "input/timestamp.hpp"

namespace ddbcap::bills {

// Adds up the rows of a Cost and Usage Report, or of FOCUS. Each thread has one.
class ReportRows {
public:
  ReportRows(const Header& header, std::string path) : m_header(header), m_file{std::move(path)} {}

  // Throws InputError.
  void read(const RowBlock& block);
  BillFile finish() { return std::move(m_file); }

private:
  // What the rows of one wording are added to.
  struct Known {
    std::optional<BilledKey> key;  // none for another service
    BilledMonth* month = nullptr;
    BilledLine* line = nullptr;
  };

  void read_row();
  void check_last_row(const RowBlock& block);
  void check_width() const;
  Known& known();
  std::optional<BilledKey> key_of_row() const;
  LineKind kind_of_row(const BilledKey& key) const;
  void read_tags(BilledKey& key) const;
  BilledAmount amount_of(LineKind kind);
  Dollars amortized(LineKind kind, Dollars cash);
  void note_commitment(const BilledKey& key, const BilledAmount& amount, BilledMonth& month);

  std::string_view text(Field field) const;
  std::optional<double> number(Field field) const;
  Dollars net(Field net_field, Field gross_field);
  std::optional<std::int64_t> second(Field field);
  std::int64_t required_second(Field field);
  [[noreturn]] void refuse(const std::string& cause, std::string remedy) const;

  const Header& m_header;
  BillFile m_file;
  const RowBlock* m_block = nullptr;
  std::string_view m_row;
  std::vector<std::string_view> m_cells;
  std::string m_wording;
  std::unordered_map<std::string, Known> m_known;
  bool m_is_net = false;
  TimestampReader m_day_first{"", DateOrder::day_first};
  TimestampReader m_month_first{"", DateOrder::month_first};
};

}  // namespace ddbcap::bills
