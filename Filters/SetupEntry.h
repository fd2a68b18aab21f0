#pragma once

#include "Filters/Declaration.h"

namespace pm {

/// What a set-up filter fills in, and the parts that its base class has ready for it.
struct SetupEntry {
  Declaration declaration;
  Declaration parameters;  ///< Null if none were set.
  std::vector<double> schedule;

  Declaration region() const {
    return parameters.is_null() ? Declaration{{"Kind", "WholeBody"}} : parameters;
  }
};

}  // namespace pm
