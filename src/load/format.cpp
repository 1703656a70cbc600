#include "load/format.hpp"

#include <array>
#include <unordered_map>

namespace ddbcap {
namespace {

// clang-format off
constexpr auto k_sections = std::to_array<FormatSection>({
  {"workload", "the top level"},
  {"scale", "`scale`"},
  {"source", "an entry of `sources`"},
  {"pricing", "`pricing`"},
  {"currency", "`pricing.currency`"},
  {"planning", "`planning`"},
  {"quotas", "`planning.quotas`"},
  {"commitments", "`commitments`"},
  {"reservation", "an entry of `commitments.reserved`"},
  {"savings_plan", "`commitments.savings_plan`"},
  {"budget", "`budget`, at the top level or on a table"},
  {"waiver", "an entry of `waivers`"},
  {"curve", "`traffic.NAME`"},
  {"event", "an entry of `events`"},
  {"series", "a curve's `file`, `measured.read` and `measured.write`, where a path is not enough"},
  {"table", "`tables.NAME`"},
  {"key", "`key`"},
  {"item", "`items.TYPE`"},
  {"percentiles", "a size given by percentiles"},
  {"attribute", "`attributes.NAME`, where a size is not enough"},
  {"index", "`indexes.NAME`"},
  {"spread", "`spread.NAME`, on a table, an item type or a pattern"},
  {"capacity", "`capacity`, on a table, a GSI or a replica"},
  {"policy", "`capacity.read` and `capacity.write`, with auto scaling"},
  {"schedule", "an entry of `schedule`"},
  {"throughput", "`warm_throughput`"},
  {"stored", "`stored`, on a table or an index"},
  {"measured", "`measured`, on a table or a GSI"},
  {"replica", "`replicas.REGION`"},
  {"replica_index", "`replicas.REGION.indexes.NAME`"},
  {"backups", "`backups`"},
  {"exports", "`exports`"},
  {"restores", "`restores`"},
  {"imports", "`imports`"},
  {"bulk_puts", "`bulk_puts`"},
  {"stream", "`stream`"},
  {"dax", "`dax`"},
  {"pattern", "`patterns.NAME`, which also takes every key of an action"},
  {"action", "a pattern, or an entry of its `actions`"},
  {"journey", "`journeys.NAME`"},
  {"unit_budget", "`budget`, on a pattern or a journey"},
  {"guess", "a rate that is a guess"},
  {"run", "`run`"},
});

constexpr std::string_view k_size = "size|@percentiles|map:share";
constexpr std::string_view k_capacity = "=on-demand|=proposed|@capacity";
constexpr std::string_view k_class = "=standard|=standard-ia";
constexpr std::string_view k_insights = "flag|=throttled-keys";

constexpr auto k_keys = std::to_array<FormatKey>({
  {"workload", "version", "count", "Format version (1)."},
  {"workload", "name", "text", "Shown in reports (the file's name)."},
  {"workload", "extends", "path", "A workload that this one varies: maps merge, lists replace, null deletes."},
  {"workload", "set", "map:any|list:any", "Paths and their values, as `--set` takes them. Each replaces what `extends` and `sources` give. `emit workload` writes it."},
  {"workload", "region", "text", "Home region (us-east-1)."},
  {"workload", "scale", "@scale", "Factors on all traffic and all storage."},
  {"workload", "sources", "some:path|some:@source", "Files, folders and globs whose tables join the workload: Terraform, CDK, CloudFormation, SAM, Serverless, CLI output, Workbench or a recording."},
  {"workload", "pricing", "@pricing", "How the bill is priced."},
  {"workload", "planning", "@planning", "Margins, quotas and the model's settings."},
  {"workload", "commitments", "@commitments", "Reservations and Savings Plans already owned."},
  {"workload", "budget", "@budget", "The limits that `check` holds."},
  {"workload", "traffic", "map:@curve", "Traffic shapes. The one named `default` serves patterns that name none, and its events, points and growth reach measured load."},
  {"workload", "tables", "map:@table", "The tables."},
  {"workload", "patterns", "map:@pattern", "The requests that the application makes."},
  {"workload", "journeys", "map:@journey", "What users and callers do. Each has one rate, and calls patterns."},
  {"workload", "embedded", "any", "Written by ddbcap in a saved report: what it read from the files that the workload names."},

  {"scale", "traffic", "factor", "Multiplies every rate, job and measured load (1)."},
  {"scale", "storage", "factor", "Multiplies every `count` and `stored` (1)."},

  {"source", "file", "path", "The file, folder or glob."},
  {"source", "parameters", "map:any", "Values for a template's parameters, or for the variables of a serverless.yml."},
  {"source", "region", "text", "The region of a file that names none."},

  {"pricing", "hours_per_month", "count", "The length of the month (730)."},
  {"pricing", "free_tier", "flag", "Take off the free tier, which an account has once (false)."},
  {"pricing", "discount", "share", "Taken off every price (0%)."},
  {"pricing", "book", "path", "A price book in place of the built-in one."},
  {"pricing", "overrides", "map:dollars", "Charge names to the price of one unit, in every region and class."},
  {"pricing", "capacity_billing", "=mean|=peak", "Whether an hour bills its mean or its highest capacity (mean)."},
  {"pricing", "currency", "@currency", "The currency that reports show. JSON and budgets stay in dollars."},

  {"currency", "code", "text", "Three letters, such as JPY."},
  {"currency", "per_usd", "factor", "How many make a dollar."},

  {"planning", "target_utilization", "share", "The most that a proposal runs at (70%; 90% in `optimize` for traffic measured every five minutes or more often)."},
  {"planning", "surge_margin", "share", "How much larger every surge is in the stressed month (20%)."},
  {"planning", "throttle_tolerance", "share", "The share of units that may throttle (0%)."},
  {"planning", "throttle_risk", "share", "The share of months in which a policy that `optimize` fits to measured traffic may throttle (7%)."},
  {"planning", "ttl_lag", "duration", "How long expired items stay (2d)."},
  {"planning", "start", "time", "The month's first day (2027-01-04, a Monday). A measured series brings its own."},
  {"planning", "quotas", "@quotas", "The account's throughput quotas."},
  {"planning", "scaling_delay", "duration", "From an auto scaling alarm to the new capacity, in whole minutes (2m)."},
  {"planning", "burst", "duration", "How much unused capacity is kept for bursts (5m)."},
  {"planning", "split_time", "duration", "How long DynamoDB takes to split a hot partition (10m)."},
  {"planning", "transaction_time", "duration", "How long a transaction holds its items, so that other writes to them conflict (10ms)."},

  {"quotas", "table_read", "count", "Read units a second for each table or GSI (40,000)."},
  {"quotas", "table_write", "count", "Write units a second for each table or GSI (40,000)."},
  {"quotas", "account_read", "count", "Provisioned read units in a region (80,000)."},
  {"quotas", "account_write", "count", "Provisioned write units in a region (80,000)."},

  {"commitments", "reserved", "some:@reservation", "Reserved capacity."},
  {"commitments", "savings_plan", "@savings_plan", "A Database Savings Plan."},

  {"reservation", "region", "text", "Where it applies (the home region)."},
  {"reservation", "term", "duration", "1y or 3y (1y)."},
  {"reservation", "read", "count", "Read units, in blocks of 100."},
  {"reservation", "write", "count", "Write units, in blocks of 100."},
  {"reservation", "until", "time", "The day on which it expires (it is renewed)."},

  {"savings_plan", "per_hour", "dollars", "The hourly commitment that is left for these tables."},
  {"savings_plan", "until", "time", "The day on which it expires (it is renewed)."},

  {"budget", "monthly", "dollars", "The most that the configured month may cost."},
  {"budget", "increase", "share", "The largest rise against the base, as a share."},
  {"budget", "increase_amount", "dollars", "The largest rise, in dollars. With both, a rise fails only past both."},
  {"budget", "unit_increase", "share", "The most that one request's or one journey's read units or write units may rise against the base, over all its tables and indexes."},
  {"budget", "fail_on", "=error|=warning|=note|=never", "The mildest finding that fails `check` (error)."},
  {"budget", "waivers", "some:@waiver", "Findings that are accepted."},

  {"waiver", "finding", "text", "The finding's id."},
  {"waiver", "target", "text", "TABLE or TABLE/INDEX; for `not-read`, what the finding names (any)."},
  {"waiver", "reason", "text", "Why it is accepted. Required."},
  {"waiver", "until", "time", "The last day on which it holds, in UTC."},

  {"curve", "daily", "map:factor|list:factor", "Times to levels, with straight lines between them and round midnight; or 24 hourly steps."},
  {"curve", "weekly", "map:factor", "Weekdays to factors (1)."},
  {"curve", "points", "map:factor", "A curve that does not repeat: `day 2 17:00` to a level. Straight lines between, level outside."},
  {"curve", "file", "path|@series", "A measured series as the shape."},
  {"curve", "events", "some:@event", "Sales, launches and other surges. Where they overlap, their extra traffic adds."},
  {"curve", "noise", "share", "The standard deviation of seeded noise on each minute (0%)."},
  {"curve", "timezone", "text", "The IANA zone of every time in the curve (UTC)."},
  {"curve", "growth", "text", "Such as 5%/month, for `forecast`. A decline also limits what is committed to."},

  {"event", "name", "text", "Shown in reports."},
  {"event", "start", "time", "Such as `day 12 10:00`, where day 1 is the first; a date and time; or `any`, for one that may come at any time."},
  {"event", "ramp", "duration", "The rise, before `duration` begins (0)."},
  {"event", "duration", "duration", "How long it stays at the top."},
  {"event", "multiplier", "factor", "Traffic at the top, as a multiple of the curve."},
  {"event", "half_life", "duration", "Of the fall afterwards (at once)."},
  {"event", "every", "duration", "How often it repeats. Whole months and years follow the calendar."},

  {"series", "file", "path", "CSV, the output of `get-metric-data` or `get-metric-statistics`, or a bill."},
  {"series", "column", "text", "The column, Id or Label, where the file has several."},
  {"series", "values", "=sum|=per-second", "Whether a value is the sum over its period. Required where the file does not say."},
  {"series", "period", "duration", "The time that one value covers (the usual step between points)."},
  {"series", "gaps", "=interpolate|=zero", "What a missing point means (zero in a sum of consumed units, and otherwise interpolate)."},
  {"series", "from", "time", "With `until`, the window that was fetched, where the file does not say."},
  {"series", "until", "time", "The end of that window."},
  {"series", "table", "text", "Whose series to use, where it is another table's."},
  {"series", "timezone", "text", "The zone whose clock its days follow, and of times that carry none (the curve's, or UTC)."},
  {"series", "dates", "=day-first|=month-first", "How to read 01/02/2027, where the file leaves it open."},

  {"table", "key", "@key", "The primary key."},
  {"table", "account", "text", "Its AWS account, where tables of this name are in several."},
  {"table", "key_types", "map:text", "Key attributes to S, N or B, for `emit`."},
  {"table", "class", k_class, "The table class (standard)."},
  {"table", "capacity", k_capacity, "On-demand (the default), provisioned as given, or provisioned as ddbcap proposes."},
  {"table", "items", "map:@item", "The types of item."},
  {"table", "indexes", "map:@index", "GSIs, LSIs and vector indexes."},
  {"table", "spread", "map:@spread", "How traffic falls on each key's values."},
  {"table", "stored", "@stored", "What DescribeTable says is stored. It stands unless the item types add up to more."},
  {"table", "measured", "@measured", "Measured units, added to the patterns' load."},
  {"table", "new", "flag", "The table has served no traffic yet. With `false` it has served its usual month. `review` asks where it matters."},
  {"table", "warm_throughput", "@throughput", "The warm throughput that it already has."},
  {"table", "region", "text", "Its home, where that is not the workload's."},
  {"table", "source_name", "text", "Its name in `sources` and in AWS, where that differs."},
  {"table", "recorded_name", "text", "Its name in a recording, where the tests call it something else."},
  {"table", "naming", "=given|=unknown|=generated", "Whether its name in AWS is the one given here, is not known until deployment, or is generated by CloudFormation (given). `sources` set it, for `emit`."},
  {"table", "ttl_attribute", "text", "The attribute that holds the expiry time, for `emit`."},
  {"table", "replicas", "some:text|map:@replica", "The other regions of a global table."},
  {"table", "replica_consistency", "=eventual|=strong", "Consistency between regions (eventual)."},
  {"table", "witness", "text", "The witness region of a strongly consistent global table."},
  {"table", "pitr", "flag", "Point-in-time recovery (false)."},
  {"table", "backups", "some:@backups", "Regular backups."},
  {"table", "exports", "some:@exports", "Exports to S3. They need `pitr`."},
  {"table", "restores", "some:@restores", "Restores from a backup or PITR."},
  {"table", "imports", "some:@imports", "Imports from S3."},
  {"table", "bulk_puts", "some:@bulk_puts", "Bulk puts from S3."},
  {"table", "stream", "flag|@stream", "DynamoDB Streams, and who reads it."},
  {"table", "kinesis", "flag", "Change capture to Kinesis (false)."},
  {"table", "dax", "@dax", "A DAX cluster in front of the table."},
  {"table", "contributor_insights", k_insights, "Contributor Insights, on the table and its GSIs (false)."},
  {"table", "budget", "@budget", "Limits for this table alone."},

  {"key", "partition", "some:text", "The partition key's attribute. A GSI may have up to four."},
  {"key", "sort", "some:text", "The sort key's attribute. A GSI may have up to four."},

  {"item", "size", k_size, "One size, sizes to shares, or percentiles."},
  {"item", "attributes", "map:size|map:@attribute", "Names to the sizes of their values. The names' own bytes are added."},
  {"item", "sample", "any", "An item, or a list of items, in plain or DynamoDB JSON."},
  {"item", "sample_file", "path", "Items in any form that `ddbcap size` reads."},
  {"item", "count", "count", "How many are stored, as this month's mean."},
  {"item", "ttl", "duration", "How long an item lives."},
  {"item", "keys", "map:text", "What each overloaded key holds for this type. The words name `spread` entries."},
  {"item", "spread", "map:@spread", "In place of the table's entry of the same name."},
  {"item", "recorded", "any", "Written by ddbcap in a saved report: the sizes that a recording gave."},

  {"percentiles", "p50", "size", "The median."},
  {"percentiles", "p99", "size", "The 99th percentile."},
  {"percentiles", "max", "size", "The largest (400KB)."},

  {"attribute", "size", "size", "The size of the value."},
  {"attribute", "share", "share", "The share of items that have it (100%)."},

  {"index", "type", "=global|=local|=vector", "The kind of index (global)."},
  {"index", "key", "@key", "Its key."},
  {"index", "projection", "=all|=keys-only|list:text", "The attributes that it copies (all)."},
  {"index", "entry_size", "size", "Where attributes are not known: the item's size for `all`, 100B for `keys-only`, required for a list."},
  {"index", "items", "map:share|list:text", "Types to the share that is in the index; unlisted types are out. Without it, attributes decide where known, and other types are in."},
  {"index", "capacity", k_capacity, "As the table's. Without it, a GSI of a provisioned table takes the table's settings."},
  {"index", "measured", "@measured", "Measured units, added to the patterns' load."},
  {"index", "stored", "@stored", "What DescribeTable says is stored. It stands where the table's does, and otherwise unless the item types add up to more."},
  {"index", "warm_throughput", "@throughput", "The warm throughput that it already has."},
  {"index", "naming", "=given|=unknown", "Whether its name in AWS is the one given here, or is not known until deployment (given)."},
  {"index", "new", "flag", "It is being added to a table that holds items, so it must be backfilled (false)."},
  {"index", "contributor_insights", k_insights, "Where it differs from the table."},
  {"index", "attribute", "text", "A vector index's vector attribute."},
  {"index", "dimensions", "count", "A vector index's dimensions."},
  {"index", "recorded", "any", "Written by ddbcap in a saved report: the index as a recording had it."},

  {"spread", "distinct", "count", "The values in use within one minute. Today's date is 1."},
  {"spread", "zipf", "factor", "How unevenly traffic falls on them, from 0 (evenly) to 3."},
  {"spread", "shares", "map:share", "Values to their shares of traffic."},
  {"spread", "hottest", "share", "The hottest value's share, alone or with `distinct` for the rest."},
  {"spread", "unique", "flag", "Each request has a value of its own."},
  {"spread", "file", "path", "A Contributor Insights report, which gives `hottest`."},
  {"spread", "shards", "count", "Write sharding: each value is spread over this many (1)."},
  {"spread", "rotates", "duration", "How often the hot value changes."},
  {"spread", "order", "=increasing|=decreasing|=random", "Of a sort key's new values. DynamoDB cannot split a key whose sort key only rises or falls."},

  {"capacity", "mode", "=on-demand|=provisioned", "The billing mode (provisioned where `read` or `write` is given). An index has its table's."},
  {"capacity", "read", "count|=proposed|@policy", "Fixed units, or auto scaling."},
  {"capacity", "write", "count|=proposed|@policy", "Fixed units, or auto scaling."},
  {"capacity", "max_read", "count", "On-demand: the most read units a second."},
  {"capacity", "max_write", "count", "On-demand: the most write units a second."},

  {"policy", "min", "count", "The least capacity (1)."},
  {"policy", "max", "count", "The most capacity (the table quota)."},
  {"policy", "target", "share|=none", "Target utilization, from 20% to 90% (70%). With `none`, only the schedule moves capacity."},
  {"policy", "schedule", "some:@schedule", "Scheduled changes of `min` and `max`."},
  {"policy", "initial", "count", "The capacity in the first minute (the minimum for a new table or index; otherwise settled on the usual traffic)."},
  {"policy", "scale_in_cooldown", "duration", "The pause after a decrease before the next (0)."},
  {"policy", "scale_out_cooldown", "duration", "Written by `emit`. It moves no figure, since a larger increase always passes it (0)."},
  {"policy", "disable_scale_in", "flag", "Auto scaling never lowers capacity (false)."},

  {"schedule", "cron", "text", "AWS's six fields, such as `0 8 ? * MON-FRI *`."},
  {"schedule", "at", "time", "Once, such as `day 12 09:30` or `2027-01-15T09:30:00`."},
  {"schedule", "timezone", "text", "The IANA zone of the time (UTC)."},
  {"schedule", "from", "time", "In UTC. It does not fire before this."},
  {"schedule", "until", "time", "In UTC. It does not fire after this; a bare date is 00:00."},
  {"schedule", "min", "count", "The minimum from then on."},
  {"schedule", "max", "count", "The maximum from then on."},

  {"throughput", "read", "count", "Read units a second."},
  {"throughput", "write", "count", "Write units a second."},

  {"stored", "count", "count", "ItemCount."},
  {"stored", "size", "size", "TableSizeBytes or IndexSizeBytes, which leave out the per-item overhead."},

  {"measured", "read", "path|@series", "Consumed read units."},
  {"measured", "write", "path|@series", "Consumed write units."},

  {"replica", "capacity", k_capacity, "Its reads, in place of the table's. All regions share one `write` and one `max_write`: the first given, from home on."},
  {"replica", "class", k_class, "In place of the table's."},
  {"replica", "pitr", "flag", "In place of the table's."},
  {"replica", "indexes", "map:@replica_index", "Its GSIs' settings, in place of those at home."},
  {"replica", "backups", "some:@backups", "Backups in this region."},
  {"replica", "exports", "some:@exports", "Exports in this region."},
  {"replica", "restores", "some:@restores", "Restores in this region, such as the one that a new replica costs."},
  {"replica", "stream", "flag|@stream", "Readers of the stream in this region."},
  {"replica", "kinesis", "flag", "Change capture in this region."},
  {"replica", "dax", "@dax", "A DAX cluster in this region."},
  {"replica", "contributor_insights", k_insights, "Contributor Insights in this region."},

  {"replica_index", "capacity", k_capacity, "Its reads, in place of the index's. Writes are shared, as the table's are."},

  {"backups", "every", "duration", "How often one is taken."},
  {"backups", "keep", "duration|=forever", "How long each is kept."},
  {"backups", "cold_after", "duration", "When AWS Backup moves it to cold storage (never)."},
  {"backups", "size", "size", "Of each backup (the table and its LSIs)."},

  {"exports", "every", "duration", "How often (once)."},
  {"exports", "type", "=full|=incremental", "The kind of export (full)."},
  {"exports", "size", "size", "Of each export (the table and its LSIs, or the changes since the last)."},

  {"restores", "size", "size", "Of each restore (the table and its indexes)."},
  {"restores", "every", "duration", "How often (once)."},
  {"restores", "from", "=warm|=cold", "The backup's storage (warm)."},

  {"imports", "size", "size", "Of the uncompressed input."},
  {"imports", "every", "duration", "How often (once)."},

  {"bulk_puts", "size", "size", "Of the input."},
  {"bulk_puts", "every", "duration", "How often (once)."},
  {"bulk_puts", "tier", "=standard|=accelerated", "The tier (standard)."},

  {"stream", "lambda_triggers", "count", "Lambda triggers, whose reads are free (0)."},
  {"stream", "pollers", "count", "Other readers, which pay for each call (0)."},
  {"stream", "poll_every", "duration", "How often a poller asks each shard (1s)."},
  {"stream", "shards", "count", "Open shards, about one for each partition (1)."},

  {"dax", "node", "text", "The node type, such as r5.large."},
  {"dax", "nodes", "count", "How many (3)."},
  {"dax", "runs", "duration", "How long the cluster runs each month (all of it). For the rest, the table takes every read."},

  {"pattern", "rate", "rate|@guess", "Requests, as the mean of the curve. Events come on top, and so do the calls of journeys. A pattern that a journey calls needs no rate."},
  {"pattern", "peak_rate", "rate|@guess", "Requests at the top of the curve. Events come on top."},
  {"pattern", "run", "@run", "In place of a rate, for a job."},
  {"pattern", "traffic", "text", "The curve (`default`, or flat)."},
  {"pattern", "region", "text", "The replica that takes the request (home)."},
  {"pattern", "actions", "list:@action", "The parts of a batch or transaction, across tables. Without it, the writes are puts."},
  {"pattern", "fan_out", "count", "Calls for each request, each with its own `items` (1). Required to query a sharded key."},
  {"pattern", "retries", "factor", "Mean extra attempts (0). Each pays again in its own region, but the item is stored, streamed and replicated once."},
  {"pattern", "replays", "factor", "Mean repeats of a write transaction with the same token, which cost read units (0)."},
  {"pattern", "spread", "map:@spread", "In place of the item type's or table's entry of the same name."},
  {"pattern", "budget", "@unit_budget", "The most units that one request may take, which `check` holds."},
  {"pattern", "recorded", "any", "Written by ddbcap in a saved report: the calls that a recording saw."},

  {"journey", "calls", "map:count", "Patterns to the mean number of calls in one run. A recording gives them."},
  {"journey", "rate", "rate|@guess", "Runs, as the mean of the curve. Events come on top."},
  {"journey", "peak_rate", "rate|@guess", "Runs at the top of the curve. Events come on top."},
  {"journey", "run", "@run", "In place of a rate, for a job. Its `requests` are runs of the journey."},
  {"journey", "traffic", "text", "The curve (`default`, or flat)."},
  {"journey", "region", "text", "The replica that takes its calls (each pattern's)."},
  {"journey", "budget", "@unit_budget", "The most units that one run may take, which `check` holds."},
  {"journey", "recorded", "=whole|=incomplete", "Written by ddbcap in a saved report: whether a recording could meter all of its calls."},

  {"action", "op", "=GetItem|=BatchGetItem|=Query|=Scan|=TransactGetItems|=PutItem|=UpdateItem|=DeleteItem|=BatchWriteItem|=TransactWriteItems|=ConditionCheck|=PartiQLSelect|=PartiQLInsert|=PartiQLUpdate|=PartiQLDelete|=BatchExecuteStatement|=ExecuteTransaction|=SearchVectors", "The operation."},
  {"action", "table", "text", "Needed only where the item type is ambiguous."},
  {"action", "item", "text", "One item of this type."},
  {"action", "items", "map:count|map:map:share", "Types to the number in each call: a mean, or numbers to shares. For Query and Scan, those evaluated before any filter. A Scan without it reads everything."},
  {"action", "index", "text", "The index that is read."},
  {"action", "consistency", "=eventual|=strong", "Of a read (eventual)."},
  {"action", "changes", "some:text", "Attributes that the write alters. With `adds` and `removes` they decide each index's writes."},
  {"action", "adds", "some:text", "Attributes that the write gives the item."},
  {"action", "removes", "some:text", "Attributes that the write takes away."},
  {"action", "overwrites", "share", "Puts that replace an item (0%; 100% with `size_before`, `changes`, `adds` or `removes`)."},
  {"action", "size_before", k_size, "The item's size before the write (its type's)."},
  {"action", "size_after", k_size, "The item's size after the write (its type's)."},
  {"action", "condition_failures", "share", "Requests whose condition fails; a transaction fails whole (0%)."},
  {"action", "misses", "share", "Items that are absent (0%). An update of one creates it."},
  {"action", "returned", "share", "Items that pass the filter (100%)."},
  {"action", "cache_hits", "share", "Reads that DAX answers while it runs (0%)."},
  {"action", "fetch", "flag", "An LSI read needs attributes that are not projected (false)."},
  {"action", "segments", "count", "Of a parallel Scan (1)."},
  {"action", "searched", "size", "The bytes that one vector search meters. No design predicts it: measure it."},

  {"unit_budget", "read_units", "count", "Read units, over all its tables and indexes."},
  {"unit_budget", "write_units", "count", "Write units, over all its tables and indexes."},

  {"guess", "low", "rate", "The least that is plausible."},
  {"guess", "likely", "rate", "The rate that `estimate` uses."},
  {"guess", "high", "rate", "The most that is plausible."},

  {"run", "start", "time", "Such as `day 1 03:00`, in the zone of the pattern's curve; or `any`, for one that may come at any time."},
  {"run", "duration", "duration", "The requests are spread evenly over it."},
  {"run", "every", "duration", "How often it repeats, which may be under a minute. Without it the cost is one-time, but the load is still checked."},
  {"run", "requests", "count", "In each run (1)."},
});
// clang-format on

}  // namespace

std::span<const FormatSection> format_sections() {
  return k_sections;
}

std::span<const FormatKey> format_keys(std::string_view section) {
  static const auto by_section = [] {
    std::unordered_map<std::string_view, std::span<const FormatKey>> spans;
    for (const FormatKey& key : k_keys) {
      auto& keys = spans[key.section];
      keys = {keys.empty() ? &key : keys.data(), keys.size() + 1};
    }
    return spans;
  }();
  return by_section.at(section);
}

}  // namespace ddbcap
