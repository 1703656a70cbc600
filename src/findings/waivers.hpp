#pragma once

#include <string>
#include <vector>

#include "findings/wording.hpp"

namespace ddbcap {

struct WaivedFinding {
  Finding finding;
  std::string reason;

  std::string text() const;
};

// Findings, less those that a waiver in force accepts.
struct Standing {
  std::vector<WordedFinding> findings;
  std::vector<WaivedFinding> waived;
  std::vector<std::string> notes;  // of waivers that have expired or match nothing
};

// A workload's waivers on one day. It refers to the workload.
class Waivers {
public:
  // `now` is an instant.
  Waivers(const Workload& workload, std::int64_t now);

  bool accepts(const Finding& finding) const { return waiver_for(finding) != m_waivers.end(); }
  // Throws InputError on a waiver of a finding that does not exist.
  Standing apply(const std::vector<WordedFinding>& findings) const;

private:
  struct Scoped {
    const Waiver* waiver;
    std::string target;
    bool has_expired;
  };

  std::vector<Scoped>::const_iterator waiver_for(const Finding& finding) const;

  std::vector<Scoped> m_waivers;
};

// Throws InputError where what was not read may hold the settings of the workload's tables, and is not
// waived.
void refuse_hidden_tables(const Workload& workload, std::int64_t now);

}  // namespace ddbcap
