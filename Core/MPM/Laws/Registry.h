#pragma once

#include "Core/MPM/Laws/Elastic.h"
#include "Core/MPM/Laws/Liquid.h"
#include "Core/MPM/Laws/Snow.h"

namespace pm::mpm {

template <class... Law>
struct LawList {
  static constexpr int count = sizeof...(Law);
};

/// The materials of MPM Solver. A law's number is its place in this list.
using Laws = LawList<Elastic, Liquid, Snow>;

}  // namespace pm::mpm
