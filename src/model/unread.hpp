#pragma once

#include <string>

#include "model/location.hpp"

namespace ddbcap {

// Something in a source that bears on DynamoDB's cost, and is in no figure. Its texts hold only names.
struct Unread {
  std::string target;  // what a waiver calls it: a logical id, a Terraform address, a stack or a file's name
  std::string cause;   // a sentence
  std::string remedy;  // a sentence
  Location at;
  std::string digest;  // of its content, where that is at hand: equal digests show that it has not changed
  bool hides_tables = false;  // it may hold the settings of a table that only the workload names
};

}  // namespace ddbcap
