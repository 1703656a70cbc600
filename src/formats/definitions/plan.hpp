#pragma once

#include <deque>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "input/node.hpp"

namespace ddbcap::import {

// One instance of a managed resource.
struct PlanResource {
  std::string address;
  std::string module;  // its address with a closing dot; empty at the root
  std::string type;
  std::string name;
  std::string key;  // of count or for_each
  std::string region;
  Node values;  // those that are sensitive, or known only after apply, are unknown
  bool is_to_be_created = false;
  bool is_to_be_updated = false;
  std::string provider;       // its key in the configuration, which a state lacks
  bool names_region = false;  // it has a `region`, which may not be the default provider's
};

// Terraform writes a block as a list of at most one.
const Node& block(const Node& values, std::string_view name);

// Whether a plan is read as what it makes, or as what is there before it.
enum class PlanSide { planned, prior };

// The resources in the output of `terraform show -json`, for a plan or a state.
class Plan {
public:
  // Keeps the resources whose type starts with one of `prefixes`.
  Plan(const Node& root, std::vector<std::string> prefixes, std::string default_region, PlanSide side);

  const std::deque<PlanResource>& resources() const { return m_resources; }

  // The values that those had which the plan destroys.
  std::vector<const Node*> destroyed(std::string_view type) const;

  // Whether the resource's code gives the attribute, in place of the provider.
  bool is_written(const PlanResource& resource, std::string_view attribute) const;

  const Node& provisioners_of(const PlanResource& resource) const {
    return configuration_of(resource.address)["provisioners"];
  }

  // Whether the plan drops it from the state, and leaves it in AWS.
  bool is_forgotten(const std::string& address) const;

  // Whether the code is at hand, and leaves the attribute to the provider.
  bool omits(const PlanResource& resource, std::string_view attribute) const;

  // The one resource of `type` that the attribute's expression refers to, through variables and outputs.
  const PlanResource* referenced(const PlanResource& from, std::string_view attribute,
                                 std::string_view type) const;

  // Every resource of `type` that it refers to. Nothing where the plan does not show all that it refers to.
  std::optional<std::set<const PlanResource*>> all_referenced(const PlanResource& from,
                                                              std::string_view attribute,
                                                              std::string_view type) const;

  // What the code has, and the plan and its prior state leave out, as after -target. By its address.
  std::map<std::string, Location> left_out() const;

private:
  struct Search {
    const PlanResource& from;
    std::string_view type;
    bool takes_all = false;  // instances, where the key is not known
    bool is_whole = true;
    std::set<const PlanResource*> found;
    std::set<std::string> visited;
  };

  void index_configuration(const Node& module, const std::string& path);
  bool is_kept(const Node& resource) const;
  void add_resource(const Node& entry, const std::string& module);
  void hide_planned(PlanResource& resource, const Node& change) const;
  bool is_optional(const std::string& address) const;
  const Node& configuration_of(const std::string& address) const;
  std::string provider_region(const PlanResource& resource) const;
  void follow(const Node& expression, const std::string& module, Search& search) const;
  void pick_instance(const std::string& address, Search& search) const;

  const Node& m_root;
  std::vector<std::string> m_prefixes;
  std::string m_default_region;
  PlanSide m_side;
  std::set<std::string> m_present;  // the resources and modules that have instances, without keys
  bool m_skips_some = false;        // of the prior state
  std::unordered_map<std::string_view, const Node*> m_drift;
  std::unordered_map<std::string, const Node*> m_configuration;  // resources and module calls
  std::unordered_map<std::string_view, const Node*> m_changes;
  std::deque<PlanResource> m_resources;
  std::unordered_map<std::string, const PlanResource*> m_by_address;
  std::unordered_map<std::string, std::vector<const PlanResource*>> m_instances;
};

}  // namespace ddbcap::import
