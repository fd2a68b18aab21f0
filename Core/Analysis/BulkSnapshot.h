#pragma once

#include <cstdint>

#include "Core/Analysis/Periodicity.h"
#include "Core/Model/Region.h"

namespace pm::bulk {

/// The particles of one frame, and the region in which they are measured. 2D is the plane z = 0.
struct Snapshot {
  double time = 0;
  int dimension = 3;
  Periodicity periodicity;
  Vector3 gravity = Vector3::Zero();
  Vector3 up = Vector3::Zero();  ///< Of length 1, or 0 if there is none.

  /// Convex. Null if an array, and not their places, tells which particles are inside.
  Region region;
  std::vector<bool> isInside;

  Points places;
  std::vector<double> masses;
  std::vector<double> solids;  ///< Volumes without pores, or in 2D areas.
  std::vector<double> depths;  ///< What makes a volume of a solid: in 2D the thickness, and else 1.
  std::vector<double> radii;   ///< Of the spheres, or of balls as large as the solids.
  std::vector<int> bodies;
  std::vector<double> kinds;  ///< What is mixed.

  /// These may be empty.
  Points velocities;
  Points displacements;
  std::vector<std::int64_t> ids;
  std::vector<int> clumps;  ///< The same for the spheres of one clump, and −1 for other particles.

  int count() const { return static_cast<int>(places.size()); }
};

/// A particle, or all spheres of a clump.
struct Grain {
  Vector3 place;
  double mass;
  double solid;
  double kind;
};

/// Made of the particles inside the region.
std::vector<Grain> grainsInside(const Snapshot& snapshot);

/// Of the sphere or disc with this volume or area.
double radiusOfBall(double volume, int dimension);

/// The mean by volume. A few large intruders, such as a ball in sand, do not count as such.
double typicalRadius(std::vector<double> radii, int dimension);

/// The value below which `share` of the weight lies, of pairs of value and weight; 0 for none.
double weightedQuantile(std::vector<std::pair<double, double>> values, double share);

}  // namespace pm::bulk
