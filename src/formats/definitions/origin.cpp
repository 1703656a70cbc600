#include "formats/definitions/origin.hpp"

#include <algorithm>

#include "formats/definitions/definition.hpp"
#include "input/quantity.hpp"

namespace ddbcap::import {

const RegionOrigin& TableOrigin::region(int replica, const std::string& name) const {
  static const RegionOrigin absent;
  // A file need not name the home region.
  const auto found = replica == 0 ? regions.begin() : std::ranges::find(regions, name, &RegionOrigin::name);
  return found == regions.end() ? absent : *found;
}

const TargetOrigin& TableOrigin::target(int replica, const std::string& region_name,
                                        const std::string& index) const {
  static const TargetOrigin absent;
  const auto& targets = region(replica, region_name).targets;
  const auto found = targets.find(index);
  return found == targets.end() ? absent : found->second;
}

TableOrigin origin_of(const TableDefinition& table) {
  TableOrigin origin = table.origin;
  origin.account = table.stack.account;
  for (const RegionDefinition& region : table.regions) {
    RegionOrigin& site = origin.regions.emplace_back(region.origin);
    site.name = region.name;
    site.shows_recovery = region.pitr.given();
    for (const auto& [index, target] : region.targets) {
      site.targets[index].decreases_today = to_number(target.decreases_today.highest().text);
      for (const Dimension d : k_dimensions) {
        const CapacityDefinition& capacity = target.capacity[d];
        LaneOrigin& lane = site.targets[index].lanes[d] = capacity.origin;
        lane.units = to_number(capacity.units.highest().text);
        lane.units_in_code = to_number(capacity.units.in_file(origin.resource.at.file).text);
        lane.is_suspended =
            capacity.scale_in_suspended || capacity.scale_out_suspended || capacity.schedule_suspended;
      }
    }
  }
  return origin;
}

}  // namespace ddbcap::import
