#pragma once

#include <optional>

#include "Core/Materials/Grading.h"
#include "Core/Seeding/CutCells.h"
#include "Core/Seeding/Subdomain.h"

namespace pm {

/// A share of something that falls to one particle.
struct Share {
  int particle;
  double weight;

  template <class Visit>
  void forColumns(Visit& visit) {
    visit("Particle", particle);
    visit("Weight", weight);
  }
};

/// A body as particles. Their numbers count from 0 within the body.
struct SeededBody {
  Points positions;
  Eigen::ArrayXd volumes;
  Eigen::ArrayXd masses;
  Eigen::ArrayXd radii;
  double spacing = 0;

  /// Lattices that reach past the surface: for each particle a place in its own material.
  Points insidePlaces;

  /// Lattices: the corners of the cell at a point, given a point in the material beside it.
  /// Where this is missing or finds none, the nearest particle stands for the point.
  std::function<std::vector<Share>(const Vector3&, const Vector3&)> cornersAt;

  /// If so, that particle shares the point with its neighbours by volume, as it may be a sliver.
  bool hasSlivers = false;

  BodyOwnership ownership;

  int count() const { return static_cast<int>(positions.size()); }
  /// These two are of the whole body.
  int total() const { return ownership.ranks.areSeveral() ? ownership.total : count(); }
  Vector3 centreOfMass() const;
  const Points& places() const { return insidePlaces.empty() ? positions : insidePlaces; }
};

/// A body's geometry, measured and ready to be filled.
struct Seed {
  Seed(const Body& seedBody, int dimension);

  const MaterialType& type() const { return typeOf(body.material); }

  const Body& body;
  double depth;  ///< Turns a 2D measure into a 3D one: the thickness, or 1 in 3D.
  /// The same, but for a ring its circumference there.
  double depthAt(const Vector3& place) const {
    return isRing ? 2 * M_PI * std::max(place.x(), 1e-30) : depth;
  }
  bool isRing;
  std::optional<Solid> solid;  ///< None for bare points.

  /// Columns along which its tiles lie, and the solid as seen along them unless they are the
  /// model's.
  Matrix3 axes = Matrix3::Identity();
  std::optional<Solid> turned;
  const Solid& aligned() const { return turned ? *turned : *solid; }
  /// A lattice is fitted to these, along those axes: the solid's own, or those of its bonded group.
  Box latticeBounds;

  /// Bare points: the distance between neighbours (0 for a lone point), and the area or volume
  /// that each fills.
  double pointSpacing = 0;
  double pointCell = 0;
  bool isScattered = false;  ///< Bare points that lie on no lattice.

  Subdomain subdomain;
  SeedingRules rules = SeedingRules::Current;

  int copies() const { return std::max(body.insertion.copies, 1); }

  /// The tiles in the window that hold the aligned solid. Throws if all ranks together miss part of
  /// it.
  std::vector<CutCell> cut(const Tiling& tiling, int threads, AtGaps atGaps = AtGaps::Join) const;

  /// The bare points in the window, with nothing but their positions and owners.
  SeededBody pointsInWindow() const;

  /// Bare points as particles, all but their masses. Volumes come from the Volume array, or else
  /// from the points' spacing; a lone point has none of its own and takes `spacing`.
  SeededBody barePoints(double spacing, int dimension) const;

  /// Of cubes about all the bare points, which leave next to no gap in the body.
  Eigen::ArrayXd halfWidthsOfPoints(int dimension) const;

  /// Of Rigid or Sand grains at bare points: as typed, or else as large as the spacing allows.
  Eigen::ArrayXd grainRadii(const Points& places, double spacing) const;
};

std::vector<Seed> seedsOf(const Model& model);

}  // namespace pm
