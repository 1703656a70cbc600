#include "metering/meter.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "model/text.hpp"

namespace ddbcap {

void Draw::scale(double factor) {
  for (Units* part : {&units.read, &units.write, &replicated, &cache_saved, &cacheable, &captured})
    *part = *part * factor;
  for (Bytes* part : {&changed, &vector_bytes.read, &vector_bytes.write, &replicated_vector_bytes})
    *part = *part * factor;
  for (double* part : {&flow.inserts, &flow.deletes, &changes, &accesses, &replicated_accesses})
    *part *= factor;
}

Meter::Meter(const Pattern& pattern, const Table& table, Duration month, Metered& result, bool explain)
    : m_pattern(pattern),
      m_table(table),
      m_dax(table.replicas[replica_of(pattern, table)].dax),
      m_dax_runs(m_dax && m_dax->runs ? std::min(1.0, *m_dax->runs / month) : 1),
      m_result(result),
      m_explain(explain) {}

bool scans_everything(const Pattern& pattern) {
  return pattern.actions.front().verb == Verb::scan && pattern.actions.front().items.empty();
}

std::string show_sizes(const Distribution& sizes) {
  constexpr std::size_t k_listed = 4;
  if (sizes.points().size() == 1) return show(Bytes{sizes.min()});
  if (sizes.points().size() > k_listed) {
    return fmt::format("{} to {} (mean {})", show(Bytes{sizes.min()}), show(Bytes{sizes.max()}),
                       show(Bytes{sizes.mean()}));
  }
  std::string text;
  for (const auto& point : sizes.points()) {
    text += fmt::format("{}{} ({})", text.empty() ? "" : " or ", show(Bytes{point.value}),
                        show_percent(point.share));
  }
  return text;
}

Metered meter(const Pattern& pattern, const Workload& workload, const std::vector<Contents>& contents,
              bool explain) {
  Metered result;
  for (int place = 0; place < std::ssize(pattern.metered_actions()); ++place) {
    const Action& action = pattern.metered_actions()[place];
    const std::size_t first_draw = result.draws.size();
    if (explain && (pattern.cases.size() > 1 || action.times != 1)) {
      result.steps.push_back(
          fmt::format("In the recording, this happens {} a call:", show_plural(action.times, "time")));
    }
    Meter one(pattern, workload.tables[action.table], workload.timeline.month(), result, explain);
    if (is_write(action.verb)) {
      one.write(action);
    } else {
      one.read(action, contents.empty() ? nullptr : &contents[action.table]);
    }
    for (Draw& draw : std::span(result.draws).subspan(first_draw)) {
      draw.action = place;
      draw.scale(action.times);
    }
  }
  for (Draw& draw : result.draws) {
    draw.scale(pattern.fan_out);
    // A retry pays again where it is made, but the item is still written, and replicated, once.
    for (Units* paid : {&draw.units.read, &draw.units.write, &draw.cache_saved, &draw.cacheable}) {
      *paid = *paid * (1 + pattern.retries);
    }
    for (Bytes* paid : {&draw.vector_bytes.read, &draw.vector_bytes.write})
      *paid = *paid * (1 + pattern.retries);
    draw.accesses *= 1 + pattern.retries;
  }
  if (explain && pattern.fan_out != 1)
    result.steps.push_back(fmt::format("Each request makes {} such calls.", show_number(pattern.fan_out)));
  if (explain && pattern.retries > 0) {
    result.steps.push_back(fmt::format("Retries multiply that by {}.", show_number(1 + pattern.retries)));
  }
  return result;
}

}  // namespace ddbcap
