#include "findings/wording.hpp"

#include <fmt/format.h>

#include <cmath>

#include "findings/key_wording.hpp"
#include "findings/recording_wording.hpp"
#include "findings/refusal_wording.hpp"
#include "findings/sizing.hpp"
#include "input/clock.hpp"
#include "input/diagnostics.hpp"
#include "metering/rules.hpp"
#include "model/text.hpp"

namespace ddbcap {
namespace {

std::string show_units(double units, Dimension dimension) {
  return show_plural(units, fmt::format("{} unit", name_of(dimension)));
}

std::string reason_for(Limit limit, const facts::Lane& lane) {
  return throttling_reason(limit, lane.target > 0, lane.dimension);
}

std::string prewarm_fix(double units, Dimension dimension) {
  return fmt::format("Pre-warm it to {} {} units (warm_throughput).", show_number(units), name_of(dimension));
}

// One function for each kind of facts.
class Worder {
public:
  Worder(const Finding& finding, const Workload& workload) : m_finding(finding), m_workload(workload) {}

  template <class Facts>
  Wording operator()(const Facts& facts) const {
    return words_for(facts, m_finding, m_workload);
  }

  Wording operator()(const facts::Throttles& lane) const {
    const Dimension d = lane.lane.dimension;
    const std::string cause =
        lane.limit == Limit::growth
            ? fmt::format(
                  "On-demand is warm for {} a second and doubles every 30 minutes, but the peak is {}.",
                  show_units(lane.warm, d), show_number(lane.peak))
            : fmt::format("{} is short of a peak of {} a second.",
                          lane.limit == Limit::maximum ? "The on-demand maximum" : "Provisioned capacity",
                          show_units(lane.peak, d));
    return {
        fmt::format(
            "{} So {} of its {} units{} throttle, in {} from {}.{}", cause,
            show_percent(lane.throttling.units / lane.demanded), name_of(d), table().where(lane.lane.replica),
            show_plural(std::max(1.0, std::round(lane.throttling.minutes)), "minute"),
            show_instant(m_workload.timeline, lane.throttling.first),
            lane.lane.target > 0 && d == Dimension::write ? " The table's writes throttle with it." : ""),
        throttling_fix(lane), reason_for(lane.limit, lane.lane)};
  }

  Wording operator()(const facts::MayBeNew& lane) const {
    const std::string peak =
        show_units(lane.peak, lane.lane.dimension) + " a second" + table().where(lane.lane.replica);
    const std::string granted = show_number(lane.granted);
    std::string risk = fmt::format("A new table serves {} at first, and the peak is {}.", granted, peak);
    std::string cure = prewarm_fix(lane.warm_needed, lane.lane.dimension);
    if (lane.limit == Limit::key) {
      risk = fmt::format("One key takes {}, and on a new table it gets {} until DynamoDB has split it.", peak,
                         granted);
      cure = "Shard the key.";
    } else if (lane.limit == Limit::provisioned) {
      risk =
          fmt::format("A new table starts with a capacity of {}, and the usual peak is {}.", granted, peak);
      cure = "Give it a first capacity (`initial`).";
    }
    return {"The workload does not give `new`. " + risk,
            "Say `new: true` or `new: false`. If it is new: " + cure};
  }

  Wording operator()(const facts::TableQuota& quota) const {
    const Dimension d = quota.lane.dimension;
    return {fmt::format("It needs {} a second{}, and the quota for a table or GSI is {}.",
                        show_units(quota.need, d), table().where(quota.lane.replica),
                        show_number(m_workload.planning.table_quota[d])),
            fmt::format("Ask Service Quotas for {} in {}{}, then set planning.quotas.table_{}.",
                        show_number(quota_for(quota.need)), show_list(quota_regions(table(), quota.lane)),
                        table().is_global() ? ", for the table and as a global table" : "", name_of(d)),
            reason_for(Limit::quota, quota.lane)};
  }

  Wording operator()(const facts::AccountQuota& quota) const {
    const Dimension d = quota.dimension;
    return {
        fmt::format("The provisioned tables in {} reach {} {} units together, and the account's quota is {}.",
                    m_finding.target, show_number(quota.need), name_of(d),
                    show_number(m_workload.planning.account_quota[d])),
        fmt::format("Ask Service Quotas for {}, then set planning.quotas.account_{}.",
                    show_number(quota_for(quota.need)), name_of(d)),
        throttling_reason(Limit::quota, false, d)};
  }

  Wording operator()(const facts::Backfill& fill) const {
    std::string message =
        fmt::format("The new GSI must be filled with {} entries.", show_count(fill.entries));
    if (fill.time) {
      message += fmt::format(" With {} a second to spare, that takes {}.",
                             show_units(fill.spare, Dimension::write), show_roughly(*fill.time));
    } else if (fill.units > 0) {
      message += " Its own traffic leaves no capacity for that.";
    }
    if (fill.capacity) {
      message += fmt::format(" It does not auto-scale until then, and has a capacity of {} for a peak of {}.",
                             show_number(*fill.capacity), show_number(fill.usual_peak));
    }
    if (!is_error()) return {message, "Create it well before it is needed."};
    if (!fill.capacity) return {message, "Raise its max_write, or the quota, until it is filled."};
    return {message,
            fmt::format("Create it with enough write capacity for the peak and the backfill (`initial`){}.",
                        fill.starves ? ", or the table's writes throttle" : "")};
  }

  Wording operator()(const facts::NearMaximum& lane) const {
    return {fmt::format("Auto scaling stops at {} {} units, and the peak is {}. Real traffic often passes "
                        "its planned peak.",
                        show_number(lane.maximum), name_of(lane.dimension), show_number(lane.peak)),
            "Raise the maximum to several times the peak. It costs nothing until it is used."};
  }

  Wording operator()(const facts::Understated& lane) const {
    return {fmt::format("The metrics show {} beside the consumed {} units, so real demand was higher than is "
                        "priced here.",
                        show_plural(lane.events, "throttle event"), name_of(lane.dimension)),
            "Measure again once it no longer throttles, or raise scale.traffic."};
  }

  Wording operator()(const facts::SeriesIncomplete& series) const {
    if (series.is_partial)
      return {fmt::format("CloudWatch says that it left out part of the measured {} units, so the load may "
                          "be higher than is priced here.",
                          name_of(series.dimension)),
              "Fetch the series again, with all of its pages."};
    return {
        fmt::format(
            "The file lacks {} of the measured {} units' points, which are filled in from their neighbours.",
            show_percent(series.filled), name_of(series.dimension)),
        "If there was no traffic then, set `gaps: zero`. Otherwise measure again."};
  }

  Wording operator()(const facts::CapacityDiffers& capacity) const {
    const Currency& currency = m_workload.pricing.currency;
    const bool is_more = capacity.recorded > capacity.configured;
    return {fmt::format("The metrics show capacity worth {} a month. That is {} {} than the {} that its "
                        "configuration gives, which is what is priced here.",
                        show(capacity.recorded, currency),
                        show(Dollars{std::abs((capacity.recorded - capacity.configured).value)}, currency),
                        is_more ? "more" : "less", show(capacity.configured, currency)),
            "Unless the configuration has changed since, look for scaling that is suspended or stuck, or for "
            "capacity that was set by hand."};
  }

  Wording operator()(const facts::StorageUnknown& storage) const {
    if (storage.types.empty())
      return {"Nothing says what the table holds, so its storage is not in the total.",
              "Give `items` with a count, or `stored`."};
    return {fmt::format("How many {} items are stored is not given. They are priced from empty, so real "
                        "storage may cost more.",
                        show_list(storage.types)),
            "Give each item type a count or a ttl."};
  }

  Wording operator()(const facts::ChangesUnknown& /*none*/) const {
    return {fmt::format("What {} changes is not given, so each index is assumed to take one write. It may "
                        "take none, or two where its key changes.",
                        show_list(m_finding.patterns)),
            "Add `changes`, `adds` or `removes`."};
  }

  Wording operator()(const facts::IndexUnmeasured& index) const {
    return {
        fmt::format(
            "Its writes are not measured, so it is assumed to take {} of the table's measured write units.",
            show_percent(index.share)),
        "Give the index its own measured.write."};
  }

  Wording operator()(const facts::AttributeUnknown& attribute) const {
    return {fmt::format("{} writes {}, which no index or item type names, so it moves no index key.",
                        pattern(), quote(attribute.name)),
            attribute.nearest.empty() ? "Check the spelling, or add it to the item's attributes."
                                      : "Did you mean " + quote(attribute.nearest) + "?"};
  }

  Wording operator()(const facts::NoTraffic& /*none*/) const {
    return {
        "No traffic is given, so only its capacity and storage are priced, and nothing is known to be safe.",
        "Add patterns, or `measured`."};
  }

  Wording operator()(const Unread& unread) const {
    return {unread.cause + " What it costs is in no figure.", unread.remedy};
  }

  Wording operator()(const facts::IndexEmpty& index) const {
    if (table().items.empty()) {
      return {"No items or traffic are given for its table, so what this on-demand index costs is not known.",
              "Give the table its `items` and patterns, or `measured`."};
    }
    std::string message = fmt::format("No item type has {}, so the index is priced as if it stayed empty.",
                                      show_list(table().target_key(index.target).attributes()));
    if (index.cost) {
      const Currency& currency = m_workload.pricing.currency;
      message +=
          fmt::format(" If every item were in it, the month would cost {} more, of which {} is throughput.",
                      show(*index.cost, currency), show(index.throughput_cost, currency));
    }
    return {
        message,
        "Add its key to the samples or attributes, or say under the index's `items` which types are in it. "
        "`items: []` says that none is."};
  }

  Wording operator()(const facts::Scan& scan) const {
    if (!scan.size) {
      return {fmt::format("{} is a Scan{}. Its units are those of the tests' small table.", pattern(),
                          m_finding.severity == Severity::note ? "" : " in a request's path"),
              "Replace it with a Query. To price it, give the table's item types their `count`, or the "
              "pattern its `items`."};
    }
    const std::string reads = fmt::format("{} reads all {} each time.", pattern(), show(*scan.size));
    if (m_finding.severity == Severity::note)
      return {reads, "Query an index that holds only what is wanted, or export the table."};
    return {reads + " It is given a rate, so it is spread evenly and its real peak is unknown.",
            "Give it a `run` with its start and duration, or replace it with a Query."};
  }

  Wording operator()(const facts::ShortJob& job) const {
    return {fmt::format("{} runs for {}, and the other figures spread it over a minute. At its real rate, {} "
                        "then takes {} {} units a second, and can serve {}{}.",
                        pattern(), show(job.duration), job.key.empty() ? job.target : key_label(job.key, ""),
                        show_number(job.peak), name_of(job.dimension), show_number(job.most),
                        is_error() ? "" : " at the most"),
            job.longest < k_minute ? fmt::format("Spread it over the {} between its runs.", show(job.longest))
                                   : "Spread it over a minute or more."};
  }

  Wording operator()(const facts::ShortEvent& event) const {
    const Spike& spike = event.spike;
    std::string fix = prewarm_fix(quota_for(spike.peak), spike.dimension);
    if (spike.limit == Limit::maximum)
      fix = fmt::format("Raise max_{} above that.", name_of(spike.dimension));
    if (spike.limit == Limit::quota)
      fix = fmt::format("Ask Service Quotas for {}.", show_number(quota_for(spike.peak)));
    return {fmt::format("{} lasts only seconds, and the other figures spread it over a minute. With it at "
                        "its real rate, the peak is {} a second{}, and {} can be served at once.",
                        show_list(event.events), show_units(spike.peak, spike.dimension),
                        table().where(spike.replica), show_number(spike.most)),
            fix,
            reason_for(spike.limit == Limit::provisioned ? Limit::key : spike.limit,
                       {spike.replica, spike.target, spike.dimension})};
  }

  Wording operator()(const facts::DecreasesRefused& lane) const {
    const Currency& currency = m_workload.pricing.currency;
    return {fmt::format(
                "Its schedule lowers {} capacity{} more often than DynamoDB allows: {} times in a UTC day, "
                "and then once an hour, for reads and writes together. Capacity stays up meanwhile, so a "
                "month of it costs {} in place of {}: {} more.",
                name_of(lane.lane.dimension), table().where(lane.lane.replica), service::k_free_decreases,
                show(lane.of, currency), show(lane.of - lane.cost, currency), show(lane.cost, currency)),
            "Lower it less often, or use the proposed policy (capacity: proposed)."};
  }

  Wording operator()(const facts::StreamReaders& stream) const {
    return {
        fmt::format("Its stream{} has {} readers. A shard serves {} at a time{}, and more may be throttled.",
                    table().where(stream.replica), stream.readers, service::k_stream_readers,
                    table().is_global() ? ", of which AWS advises using one on a global table" : ""),
        "Let one reader pass the records on, or capture the changes to Kinesis."};
  }

  Wording operator()(const facts::ScheduleConflict& conflict) const {
    return {
        fmt::format(
            "The scheduled {} action {} {}. It is priced as if it took effect, which AWS does not promise.",
            name_of(conflict.dimension), quote(conflict.time),
            conflict.crosses ? "puts the minimum above the maximum"
                             : "sets other bounds than one that fires in the same minute"),
        conflict.crosses ? "Give it both min and max." : "Keep one of the two, or move one by a minute."};
  }

  Wording operator()(const facts::FilterWaste& filter) const {
    return {fmt::format("{} pays for every item that it evaluates, and its filter keeps {}.", pattern(),
                        show_percent(filter.returned)),
            "Move the condition into the key, or into a sparse index."};
  }

  Wording operator()(const facts::SizeStep& step) const {
    return {fmt::format("{} of {} items are at most {} over a {} KB step, and take a whole {} unit for it.",
                        show_percent(step.share), table().items[step.item].name, show(step.excess),
                        k_unit_size[step.dimension] / k_kilobyte, name_of(step.dimension)),
            fmt::format("Lose {}. `ddbcap optimize` prices it.", show(Bytes{std::ceil(step.excess.value)}))};
  }

  Wording operator()(const facts::FailedWriteSize& /*none*/) const {
    return {fmt::format("AWS's pages disagree on what a failed write of a larger item costs. {} is charged "
                        "for the larger size.",
                        pattern()),
            "Measure it with CloudWatch if the difference matters."};
  }

  Wording operator()(const facts::DaxPayoff& dax) const {
    const std::string cost = fmt::format("DAX{} costs {} a month", table().where(dax.replica),
                                         show(dax.nodes, m_workload.pricing.currency));
    return {dax.needed <= 1
                ? fmt::format("{}, and pays for itself above a hit rate of {}. The patterns give {}.", cost,
                              show_percent(dax.needed), show_percent(dax.given))
                : cost + ", more than all the reads that it could answer: no hit rate pays for it.",
            dax.needed <= dax.given ? "Watch the hit rate after launch."
                                    : "Keep it only for its latency, or to cool a hot key."};
  }

  Wording operator()(const facts::BadDay& day) const {
    const std::string cause = day.failed.empty()
                                  ? "With the cache cold in " + day.region
                                  : fmt::format("If {} fails over to {}", day.failed, day.region);
    Wording words{fmt::format("{}, reads reach {} units a second in place of {}, {} the {} that are ready.",
                              cause, show_number(day.peak), show_number(day.usual),
                              day.peak > day.ready ? "past" : "within", show_number(day.ready)),
                  "Nothing to do."};
    if (passes_partition(day.hottest_key, Dimension::read)) {
      words.message +=
          fmt::format(" The hottest key takes {}, past a partition's limit.", show_number(day.hottest_key));
      words.fix = "Shard that key, or let clients shed load.";
    }
    if (day.peak > day.ready) {
      words.fix = fmt::format("{} {} read units, or let clients shed load.",
                              day.is_provisioned ? "Keep a minimum of" : "Pre-warm to",
                              show_number(quota_for(day.peak)));
    }
    return words;
  }

  Wording operator()(const facts::HighGuess& guess) const {
    return {fmt::format("With every guess at its high, {} of its units throttle.", show_percent(guess.share)),
            "Review it with the high rates as the likely ones, to see what they need."};
  }

private:
  const Table& table() const { return m_workload.tables[m_finding.table]; }
  const std::string& pattern() const { return m_finding.patterns.front(); }
  bool is_error() const { return m_finding.severity == Severity::error; }

  static std::string throttling_fix(const facts::Throttles& lane) {
    const Dimension d = lane.lane.dimension;
    if (lane.limit == Limit::growth) return prewarm_fix(lane.warm_needed, d);
    if (lane.limit == Limit::maximum) return fmt::format("Raise max_{} above the peak.", name_of(d));
    if (lane.is_fixed || lane.is_capped)
      return fmt::format("Raise the {} to cover the peak, or use the proposed policy (capacity: proposed).",
                         lane.is_fixed ? "capacity" : "maximum");
    if (lane.starts_low)
      return "Create it with a first capacity (`initial`) that covers the peak. `ddbcap review` gives the "
             "values.";
    return "Raise the minimum, lower the target, or schedule a minimum ahead of the surge. `ddbcap review` "
           "gives the values.";
  }

  const Finding& m_finding;
  const Workload& m_workload;
};

}  // namespace

Wording wording_of(const Finding& finding, const Workload& workload) {
  return std::visit(Worder(finding, workload), finding.facts);
}

std::string key_label(const std::string& entry, const std::string& value) {
  if (entry.empty()) return "the hottest key";
  return value.empty() ? "the hottest " + entry : fmt::format("{} = {}", entry, value);
}

}  // namespace ddbcap
