#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace ddbcap {

enum class DateOrder { day_first, month_first };

// Reads the times of a data file, as programs and spreadsheets spell them: 2027-03-01T09:30:00Z,
// 2027/03/01 09:30, 3/1/27 9:30 AM, 01.03.2027 09:30, 1 Mar 2027 09:30 +01:00, seconds to nanoseconds since
// 1970, or a spreadsheet's day number. It remembers the last date, because most rows repeat it.
class TimestampReader {
public:
  // `zone` is that of times which carry none, and UTC when empty.
  TimestampReader(std::string zone, DateOrder order);

  // Seconds since 1970, or nothing when the text is not a time.
  std::optional<std::int64_t> read(std::string_view text);

  bool used_order() const { return m_used_order; }
  bool used_zone() const { return m_used_zone; }

private:
  std::optional<std::int64_t> read_number(std::string_view text);
  std::int64_t from_local(std::int64_t second);

  std::string m_zone;
  DateOrder m_order;
  bool m_used_order = false;
  bool m_used_zone = false;
  std::string m_date_text;
  std::int64_t m_day = 0;
  std::int64_t m_quarter_hour = -1;  // the local one for which m_zone_offset holds
  std::int64_t m_zone_offset = 0;
};

}  // namespace ddbcap
