#include <fmt/format.h>

#include "input/clock.hpp"
#include "input/cron.hpp"
#include "load/reader.hpp"
#include "model/text.hpp"

namespace ddbcap {
namespace {

constexpr Share k_default_target{0.7};
constexpr WholeNumber k_units{1};

ScheduledAction read_scheduled(const Node& node, const Reading& reading) {
  Fields fields = reading.fields(node, "schedule");
  ScheduledAction action;
  action.timezone = fields.read("timezone", parse_zone).value_or("UTC");
  action.min = fields.read("min", k_units);
  action.max = fields.read("max", k_units);
  if (!fields.has("max")) fields.require("min", "900");
  if (action.min && action.max && *action.min > *action.max)
    fields.error("min", "min is above max", "lower it, or raise max");
  if (!fields.has("at")) fields.require("cron", "\"0 8 * * ? *\"");
  const auto time = [&](const char* key, const std::string& zone) {
    const auto instant = fields.read(key, [&](const Node& at) { return reading.instant_of(at, zone); });
    return instant ? show_date_time(to_local(*instant, zone)) : "";
  };
  action.cron = fields.read("cron", parse_cron).value_or("");
  if (!fields.has("cron")) action.at = time("at", action.timezone);
  action.from = time("from", "UTC");
  action.until = time("until", "UTC");
  if (!action.until.empty() && action.from > action.until)
    fields.error("from", "from is after until", "swap them, or remove one");
  fields.finish("a schedule entry that has cron");
  return action;
}

std::optional<Policy> read_policy(const Node& node, Dimension dimension, const Reading& reading) {
  if (!node.is_map()) {
    if (fold(node.text) == "proposed") return std::nullopt;
    const double units = k_units(node);
    return Policy{units, units};
  }
  Fields fields = reading.fields(node, "policy");
  Policy policy;
  policy.min = fields.read("min", k_units).value_or(1);
  const std::optional<double> max = fields.read("max", k_units);
  policy.max = max.value_or(std::max(policy.min, reading.workload.planning.table_quota[dimension]));
  if (policy.min > policy.max) fields.error("min", "min is above max", "lower it, or raise max");
  const Node* target = fields.get("target");
  if (target == nullptr || fold(target->text) != "none")
    policy.target = fields.read("target", parse_target).value_or(k_default_target);
  if (!target)
    reading.assume("Auto scaling without a target aims at " + show_percent(k_default_target) + ".");
  if (!max || !fields.has("min"))
    reading.assume("Auto scaling without min or max runs from 1 unit to the table quota.");
  for (const Node& entry : fields.list("schedule")) policy.schedule.push_back(read_scheduled(entry, reading));
  policy.initial = fields.read("initial", k_units);
  policy.scale_in_cooldown = fields.read("scale_in_cooldown", parse_duration).value_or(Duration{});
  policy.scale_out_cooldown = fields.read("scale_out_cooldown", parse_duration).value_or(Duration{});
  policy.disable_scale_in = fields.read("disable_scale_in", parse_flag).value_or(false);
  return policy;
}

Mode parse_mode_word(const Node& node) {
  const std::string word = fold(parse_text(node));
  if (word == "ondemand" || word == "payperrequest") return Mode::on_demand;
  if (word == "proposed") return Mode::proposed;
  throw InputError(node.at, quote(node.text) + " is not a capacity setting",
                   word == "provisioned" ? "write `proposed`, or {mode: provisioned, read: 100, write: 100}"
                                         : suggest(node.text, {"on-demand", "proposed"}));
}

}  // namespace

CapacitySetting read_capacity(const Node& node, const Reading& reading, bool of_replica) {
  CapacitySetting setting{.capacity = {.at = node.key_at}};
  if (!node.is_map()) {
    reading.diagnostics.attempt([&] { setting.mode = parse_mode_word(node); });
    return setting;
  }
  Fields fields = reading.fields(node, "capacity");
  const bool has_units = fields.has("read") || fields.has("write");
  const bool provisioned =
      fields.word("mode").value_or(has_units ? "provisioned" : "on-demand") == "provisioned";
  setting.mode = provisioned ? Mode::provisioned : Mode::on_demand;
  for (const Dimension d : k_dimensions) {
    if (provisioned) {
      if (!fields.has(name_of(d)) && (!of_replica || d == Dimension::read))
        reading.assume("Provisioned capacity that is not given follows the proposed policy.");
      setting.capacity.policy[d] =
          fields.read(name_of(d), [&](const Node& policy) { return read_policy(policy, d, reading); })
              .value_or(std::nullopt);
    } else {
      setting.capacity.max_units[d] = fields.read(fmt::format("max_{}", name_of(d)), k_units);
    }
  }
  fields.finish(fmt::format("{} capacity", name_of(setting.mode)));
  return setting;
}

}  // namespace ddbcap
