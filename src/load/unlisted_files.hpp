#pragma once

#include <set>
#include <string>
#include <vector>

#include "input/files.hpp"
#include "model/unread.hpp"

// Files with tables that lie near a workload's sources, and are not among them.
namespace ddbcap {

// The stacks of a CDK app that hold tables, lie beside those listed and were not read.
std::vector<Unread> unlisted_cdk_stacks(const std::vector<std::string>& listed,
                                        const std::set<std::string>& read, const Files& files);

// The same for other templates, which may have nothing to do with their neighbours, unless they are new.
std::vector<Unread> stacks_added_beside(const std::set<std::string>& read, const Files& files,
                                        const Files& earlier);

// The files that the base read, and that are edited and no longer read.
std::vector<Unread> sources_dropped(const std::set<std::string>& read_before,
                                    const std::set<std::string>& read, const Files& files,
                                    const Files& earlier);

}  // namespace ddbcap
