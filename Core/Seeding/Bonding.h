#pragma once

#include "Core/Seeding/Seed.h"
#include "Core/Seeding/SurfacePatches.h"

namespace pm {

/// Bodies touch across a gap of up to this many spacings.
constexpr double widestSeam = 0.02;

/// Where one body's surface lies on or in another, to which it is glued.
struct Seam {
  int body;
  int other;
  std::vector<SurfacePatch> patches;
};

/// The seams of the bodies that bond to those they touch, in patches well under `spacing` across.
/// Throws for such a body that is not a bonded solid, and warns of one that touches nothing.
/// In a mesh any solid can bond, and layers of soil always do.
std::vector<Seam> seamsOf(const std::vector<Seed>& seeds, double spacing,
                          std::vector<std::string>& warnings, bool isMeshed = false);

/// The sets of bodies that seams join; a body with no seam is a set of its own.
std::vector<std::vector<int>> bondedGroups(std::size_t bodyCount, const std::vector<Seam>& seams);

}  // namespace pm
