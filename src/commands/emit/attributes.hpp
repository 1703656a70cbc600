#pragma once

#include <string>

#include "commands/emit/changes.hpp"
#include "commands/emit/difference.hpp"

// Where each kind of file holds a table's settings, and what it calls them.
namespace ddbcap::emit {

enum class Language { terraform, cloudformation, workload };

// A word in each language.
struct Spelling {
  std::string terraform;
  std::string cloudformation;
  std::string workload;

  const std::string& in(Language language) const;
};

// A resource, with the start of the path to some of its attributes.
struct Spot {
  Language language;
  SettingChange resource;  // without values; its attribute is that start

  Spot inside(const Spelling& step) const;
  SettingChange change(const Spelling& attribute, SettingValue from, SettingValue to) const;
};

// A resource of the user's code.
Spot spot_of(const import::Holder& holder);

// A table's or a scalable target's Terraform address, as code in its own module refers to it.
std::string without_module(const std::string& address);

// It refers to the difference.
class Attributes {
public:
  explicit Attributes(const Difference& difference);

  Language language() const { return m_table.language; }
  bool is_global_table() const { return m_origin.dialect == import::Dialect::global_table; }
  // Whether the table's resource has a place for a lane's own capacity.
  bool holds_units(const LaneChange& lane) const;

  Spot table() const { return m_table; }
  // The table or GSI, where its settings are those of all regions.
  Spot target(int target) const;
  SettingChange units(const LaneChange& lane, SettingValue from, SettingValue to) const;
  SettingChange maximum(const LaneChange& lane) const;
  SettingChange table_class(int replica) const;
  // The auto scaling of a workload's table or a GlobalTable, which has no resources of its own.
  Spot own_scaling(const LaneChange& lane) const;
  // For settings that only the commands make, which are named by their workload keys.
  Spot outside_code(int replica, int target) const;
  // A resource that is not there yet.
  Spot new_resource(const LaneChange& lane, const Spelling& type, const std::string& words) const;

private:
  Spot regional(int replica, int target) const;
  Spot lane_owner(const LaneChange& lane) const;

  const Difference& m_difference;
  const import::TableOrigin& m_origin;
  Spot m_table;
};

}  // namespace ddbcap::emit
