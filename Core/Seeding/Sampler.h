#pragma once

#include "Core/Math/Random.h"
#include "Core/Seeding/Solid.h"

namespace pm {

/// Draws places that are spread evenly through a solid.
class VolumeSampler {
 public:
  /// Throws if the solid has no volume.
  explicit VolumeSampler(Solid solid);

  Vector3 draw(Random& random) const;

 private:
  struct Cell {
    Box box;
    bool isCut;
  };

  Solid solid_;
  std::vector<Cell> cells_;  ///< Of one size. They cover the solid and little else, however thin.
};

/// Draws places that are spread evenly over triangles or, if there are none, over segments.
class SurfaceSampler {
 public:
  /// Throws if they have no size.
  explicit SurfaceSampler(std::vector<Facet> facets);

  Vector3 draw(Random& random) const;

 private:
  std::vector<Facet> facets_;
  bool areSegments_;
  std::vector<double> summedSizes_;
};

}  // namespace pm
