#pragma once

#include <string>
#include <vector>

#include "formats/definitions/stack.hpp"

// What the files that CDK writes say of one another.
namespace ddbcap::import {

// A template as a stack. Where CDK wrote it, the manifest beside it gives its account, region and name.
Stack stack_of_template(const Source& source, Catalog& catalog);

// The path of the template of a nested stack that CDK uploads to `url`. Empty where there is none.
std::string nested_cdk_template(const Node& resource, const std::string& url, const Source& parent);

// The templates that the app has beside this one, in its stages too. None unless CDK wrote it.
std::vector<std::string> cdk_templates_beside(const std::string& path, const Files& files);

}  // namespace ddbcap::import
