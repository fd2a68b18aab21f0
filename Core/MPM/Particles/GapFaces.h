#pragma once

#include <optional>

#include "Core/Seeding/Seed.h"

namespace pm::mpm {

struct SeededPoints;

/// Where a straight way leaves the material and enters it again. A crack has both in one place.
struct Gap {
  Vector3 exit;
  Vector3 entry;
  Vector3 exitNormal;  ///< These two point into the gap.
  Vector3 entryNormal;
};

/// The solids of bodies that are glued together, as one.
class GluedSolids {
 public:
  /// It refers to the seeds, and passes over those of bare points.
  GluedSolids(const std::vector<const Seed*>& seeds, double spacing);

  /// The first on the way, if that leaves the material within `range` of its start.
  std::optional<Gap> gapOn(const Vector3& from, const Vector3& way, double range) const;
  bool hasSurfaceOn(const Vector3& from, const Vector3& way) const;
  const Box& bounds() const { return bounds_; }

 private:
  struct Crossing;
  std::vector<Crossing> crossingsOn(const Vector3& from, const Vector3& way) const;
  bool isEmptyBetween(const Crossing& first, const Crossing& second) const;

  std::vector<const Seed*> seeds_;
  double spacing_;
  Box bounds_;
};

/// A particle at the side of a slit, notch or crack, which looks across it.
struct GapFace {
  int particle;  ///< Its id.
  int group;
  Vector3 position;
  Gap gap;
};

/// Those of all ranks, in order of id. A hole or a corner is no gap: material closes it all round,
/// about as near as its other side is.
std::vector<GapFace> gapFacesOf(const SeededPoints& seededPoints, int threads);

}  // namespace pm::mpm
