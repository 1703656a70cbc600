#include "commands/emit/attributes.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "load/document.hpp"

namespace ddbcap::emit {
namespace {

SettingValue value_if(const std::optional<double>& number) {
  return number ? SettingValue(*number) : SettingValue();
}

Spot spot_of_table(const Difference& difference) {
  const import::TableOrigin& origin = difference.origin();
  if (origin.is_code()) return spot_of(origin.resource);
  return {Language::workload,
          {.address = to_path({"tables", difference.table().name}),
           .at = origin.resource.at.file ? origin.resource.at : difference.today.at}};
}

}  // namespace

const std::string& Spelling::in(Language language) const {
  if (language == Language::terraform) return terraform;
  return language == Language::cloudformation ? cloudformation : workload;
}

Spot Spot::inside(const Spelling& step) const {
  Spot spot = *this;
  if (!step.in(language).empty()) spot.resource.attribute += step.in(language) + ".";
  return spot;
}

SettingChange Spot::change(const Spelling& attribute, SettingValue from, SettingValue to) const {
  SettingChange change = resource;
  change.attribute += attribute.in(language);
  change.from = std::move(from);
  change.to = std::move(to);
  return change;
}

// A logical id has no dot, and an address always has one.
Spot spot_of(const import::Holder& holder) {
  return {!holder.id.contains('.') ? Language::cloudformation : Language::terraform,
          {.address = holder.id, .cdk_path = holder.cdk_path, .at = holder.at}};
}

std::string without_module(const std::string& address) {
  const std::size_t type =
      std::min(address.find("aws_dynamodb_table."), address.find("aws_appautoscaling_target."));
  return type == std::string::npos ? address : address.substr(type);
}

Attributes::Attributes(const Difference& difference)
    : m_difference(difference), m_origin(difference.origin()), m_table(spot_of_table(difference)) {}

bool Attributes::holds_units(const LaneChange& lane) const {
  return lane.replica == 0 ||
         (lane.dimension == Dimension::read && (language() == Language::workload || is_global_table()));
}

Spot Attributes::target(int target) const {
  if (target == 0) return m_table;
  const std::string& name = m_difference.table().index(target)->name;
  if (m_origin.index_resources.contains(name)) return spot_of(m_origin.index_resources.at(name));
  return m_table.inside({fmt::format(R"(global_secondary_index["{}"])", name),
                         fmt::format("GlobalSecondaryIndexes[{}]", name), to_path({"indexes", name})});
}

Spot Attributes::regional(int replica, int target) const {
  if (replica == 0 && !is_global_table()) return this->target(target);
  const Table& table = m_difference.table();
  const std::string& region = table.replicas[replica].region;
  Spot site = m_table.inside({fmt::format(R"(replica["{}"])", region), fmt::format("Replicas[{}]", region),
                              to_path({"replicas", region})});
  if (target == 0) return site;
  const std::string& name = table.index(target)->name;
  return site.inside({"", fmt::format("GlobalSecondaryIndexes[{}]", name), to_path({"indexes", name})});
}

Spot Attributes::lane_owner(const LaneChange& lane) const {
  const bool is_shared = lane.dimension == Dimension::write || m_origin.is_multi_account;
  Spot spot = is_shared ? target(lane.target) : regional(lane.replica, lane.target);
  const Location& at = m_difference.today.replicas[lane.replica].capacity[lane.target].at;
  if (m_origin.dialect == import::Dialect::workload && at.file && !at.file->is_flag()) spot.resource.at = at;
  return spot;
}

SettingChange Attributes::units(const LaneChange& lane, SettingValue from, SettingValue to) const {
  const std::string word = name_of(lane.dimension);
  const std::string aws = aws_name(lane.dimension);
  const Spot owner = lane_owner(lane);
  const bool is_own_resource = owner.resource.address != m_table.resource.address;
  return owner.change(
      {is_own_resource ? "provisioned_throughput." + word + "_capacity_units" : word + "_capacity",
       (is_global_table() ? aws + "ProvisionedThroughputSettings." : "ProvisionedThroughput.") + aws +
           "CapacityUnits",
       "capacity." + word},
      std::move(from), std::move(to));
}

SettingChange Attributes::maximum(const LaneChange& lane) const {
  const std::string word = name_of(lane.dimension);
  const std::string aws = aws_name(lane.dimension);
  return lane_owner(lane).change(
      {"on_demand_throughput.max_" + word + "_request_units",
       (is_global_table() ? aws + "OnDemandThroughputSettings" : "OnDemandThroughput") + ".Max" + aws +
           "RequestUnits",
       "capacity.max_" + word},
      value_if(lane.most_from), value_if(lane.most_to));
}

SettingChange Attributes::table_class(int replica) const {
  const auto name = [&](const Table& table) -> std::string {
    const TableClass table_class = table.replicas[replica].table_class;
    return language() == Language::workload ? name_of(table_class) : aws_name(table_class);
  };
  const auto& own = m_origin.region(replica, m_difference.table().replicas[replica].region).resource;
  return (own ? spot_of(*own) : regional(replica, 0))
      .change({own ? "table_class_override" : "table_class", "TableClass", "class"}, name(m_difference.today),
              name(m_difference.table()));
}

Spot Attributes::own_scaling(const LaneChange& lane) const {
  const bool is_shared = lane.dimension == Dimension::write;
  const Spot owner = is_global_table() && !is_shared ? regional(lane.replica, lane.target) : lane_owner(lane);
  return owner.inside({"",
                       fmt::format("{0}ProvisionedThroughputSettings.{0}CapacityAutoScalingSettings",
                                   aws_name(lane.dimension)),
                       fmt::format("capacity.{}", name_of(lane.dimension))});
}

Spot Attributes::outside_code(int replica, int target) const {
  const Table& table = m_difference.table();
  Spot spot{Language::workload,
            {.action = SettingChange::Action::command, .address = to_path({"tables", table.name})}};
  if (replica > 0) spot = spot.inside({"", "", to_path({"replicas", table.replicas[replica].region})});
  return target == 0 ? spot : spot.inside({"", "", to_path({"indexes", table.index(target)->name})});
}

Spot Attributes::new_resource(const LaneChange& lane, const Spelling& type, const std::string& words) const {
  const Table& table = m_difference.table();
  const bool is_terraform = language() == Language::terraform;
  // Two names may differ only in what an identifier drops, so the earlier ones are made too.
  Identifiers ids(is_terraform ? Identifiers::Style::snake : Identifiers::Style::pascal);
  std::string id;
  for (int target = 0; target <= lane.target; ++target) {
    id = ids.make(fmt::format("{} {} {} {}", table.target_name(target),
                              lane.replica == 0 ? "" : table.replicas[lane.replica].region,
                              name_of(lane.dimension), words));
  }
  if (!is_terraform)
    return {language(), {.action = SettingChange::Action::add, .address = id, .type = type.cloudformation}};
  const std::string& address = m_table.resource.address;
  const std::string module = address.substr(0, address.size() - without_module(address).size());
  return {language(), {.action = SettingChange::Action::add, .address = module + type.terraform + "." + id}};
}

}  // namespace ddbcap::emit
