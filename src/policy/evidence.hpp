#pragma once

#include "traffic/load.hpp"

// How well a lane's traffic is known, and what stands in for the rest.
namespace ddbcap {

enum class Evidence {
  declared,  // rates and curves, for more than a tenth of it
  coarse,    // measured less often than every five minutes
  brief,     // measured for less than six days
  enough,    // to draw other months from, and so to state a risk
  ample,     // four weeks of that
};

Evidence evidence_for(const Load& load, const Timeline& timeline);

inline bool can_draw_months(const Load& load, const Timeline& timeline) {
  return evidence_for(load, timeline) >= Evidence::enough;
}

// Why no risk can be stated, as a clause. Only for less than `enough`.
const char* why_risk_is_unknown(Evidence evidence);

// The least minimum that is proposed, for traffic with this mean outside its events and jobs. Real traffic
// stops and comes back at once, which capacity that has followed it down cannot serve.
double floor_for(double mean, Evidence evidence);

// The traffic, with the short surges that a drawn curve or a period of several minutes hides. Nothing where
// it is flat, or measured by the minute.
Series with_hidden_surges(const Load& load, Series steady);

}  // namespace ddbcap
