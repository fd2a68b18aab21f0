#pragma once

#include <cmath>
#include <string>

namespace pm {

/// What Linux's control groups, as of a container or a batch job, let this process use.
struct ControlGroupLimits {
  double bytes = HUGE_VAL;
  double cores = HUGE_VAL;
};

/// The tightest of its own group and those above, of version 1 or 2. `root` holds proc and sys.
ControlGroupLimits controlGroupLimits(const std::string& root = "/");

}  // namespace pm
