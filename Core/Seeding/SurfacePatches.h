#pragma once

#include "Core/Model/Model.h"
#include "Core/Seeding/Solid.h"

namespace pm {

struct SurfacePatch {
  Vector3 centre;
  Vector3 normal;    ///< Outward.
  double area;       ///< A length in 2D. 0 where a region touches only an edge or a corner.
  Facet piece = {};  ///< Its corners, in any order.
  std::optional<double> pressure = {};  ///< In place of the load's.
};

/// The solid's surface within `tolerance` of `region`, in pieces well under `spacing` across.
std::vector<SurfacePatch> surfaceIn(const Solid& solid, const Region& region, double tolerance,
                                    double spacing);

/// The same for only some of its facets.
std::vector<SurfacePatch> surfaceIn(const Solid& solid, const std::vector<Facet>& facets,
                                    const Region& region, double tolerance, double spacing);

/// Gives the patches the pressure that the body's field has there, if the load is one.
void gradePressure(const Body& body, const Load& load, std::vector<SurfacePatch>& patches);

/// Each patch's part of a force or pressure. Patches that all lack area share a force alike.
Points forcesOn(const std::vector<SurfacePatch>& patches, const Load& load);

}  // namespace pm
