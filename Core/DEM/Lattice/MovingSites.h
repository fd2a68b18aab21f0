#pragma once

#include "Core/DEM/Lattice/BondProbe.h"
#include "Core/Math/Geometry.h"

namespace pm::dem {

struct SiteShare {
  int site;
  double weight;
};

/// The lattices' bonds and motion as plain data, in the memory of the host or of a device.
struct MovingSites {
  BondProbe probe;
  const double* velocity[3];
  Vec<double, 3> origin;

  PM_PORTABLE Vector3 positionOf(int site) const {
    return Vector3(origin.at) + vectorIn(probe.position, site);
  }
  PM_PORTABLE Vector3 velocityOf(int site) const { return vectorIn(velocity, site); }

 private:
  PM_PORTABLE Vector3 vectorIn(const double* const* components, int site) const {
    return {components[0][site], components[1][site],
            probe.dimension == 3 ? components[2][site] : 0};
  }
};

/// Calls visit(other site, its weight) such that the site, plus the weighted ways to the others,
/// is the material point at `offset` from it.
template <class Visit>
PM_PORTABLE void forWeightsAt(const BondGraph& graph, int site, double spacing, int dimension,
                              const Vector3& offset, const Visit& visit) {
  // The edges of the site's cells span all directions, and on a flat face only one of them counts.
  const auto forEdges = [&](const auto& use) {
    graph.forEachBond(site, [&](int bond, int other) {
      if (graph.bonds[bond].restLength < 1.35 * spacing) {
        use(other, Vector3(Vector3(graph.restWay(site, other).at) / spacing));
      }
    });
  };
  Matrix3 spread = Matrix3::Zero();
  spread(2, 2) = 3 - dimension;
  forEdges([&](int /*other*/, const Vector3& way) { spread += way * way.transpose(); });
  if (!(spread.determinant() > 1e-3)) {
    return;
  }
  const Vector3 slope = spread.inverse() * offset / spacing;
  forEdges([&](int other, const Vector3& way) {
    if (abs(slope.dot(way)) > 1e-5) {
      visit(other, slope.dot(way));
    }
  });
}

}  // namespace pm::dem
