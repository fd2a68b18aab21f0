#pragma once

#include "Core/Materials/Brittle.h"
#include "Core/Materials/Elastic.h"
#include "Core/Materials/Liquid.h"
#include "Core/Materials/Metal.h"
#include "Core/Materials/Rigid.h"
#include "Core/Materials/Sand.h"
#include "Core/Materials/Snow.h"

namespace pm::mpm {

template <class... Law>
struct LawList {
  static constexpr int count = sizeof...(Law);
};

/// The materials of MPM Solver. A law's number is its place in this list.
using Laws = LawList<Elastic, Liquid, Snow, Sand, Metal, Brittle, Rigid>;

}  // namespace pm::mpm
