#pragma once

#include <string>
#include <vector>

#include "findings/finding.hpp"
#include "load/document.hpp"
#include "plan/remedy.hpp"

// What the verdict turns on, and the workload does not say.
namespace ddbcap {

// One way to answer, as an example of what to write.
struct Answer {
  std::string meaning;
  std::vector<Edit> edits;
};

struct Question {
  Remedy step;  // it has no edits: choosing an answer is for the workload's author
  std::vector<Answer> answers;
};

// One for each thing that these findings ask, however many ask it. Other findings are ignored.
std::vector<Question> questions_of(const std::vector<Finding>& findings, const Workload& workload);

}  // namespace ddbcap
