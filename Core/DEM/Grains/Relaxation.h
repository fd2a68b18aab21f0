#pragma once

#include <functional>

#include "Core/DEM/Contact/Spheres.h"
#include "Core/Seeding/Ball.h"

namespace pm::dem {

/// Grains stay on the side that its normal points to.
using Barrier = Eigen::Hyperplane<double, 3>;

/// Pushes overlapping grains apart, without friction, until they jam. It works in rounds, each with
/// one list of neighbours. Lengths are in diameters of the largest grain.
class Relaxation {
 public:
  using Barriers = std::function<std::vector<Barrier>(const Ball& reach)>;

  Relaxation(std::vector<Ball> grains, int dimension, double sizeRatio);
  /// For grains of any sizes, which they keep.
  static Relaxation ofFixedSizes(std::vector<Ball> grains, int dimension, double meanDiameter);

  /// Each begins a round: in a periodic cube from 0 to `period`, or among fixed balls and barriers.
  void repeat(double period);
  void confine(const std::vector<Ball>& fixed, const Barriers& barriersNear);

  /// Each step also takes `shrinking` times their overlaps off the grains' radii.
  void relax(int steps, double shrinking = 0);
  /// Shrinks each grain until it overlaps nothing, but not below the smallest size.
  void clearOverlaps();

  /// The mean overlap over the diameter, less what shrinking can take up.
  double excessStrain() const;
  /// These two end a round. One takes out grains that fit nowhere, and the most crowded up to
  /// `share` of the excess.
  void thinOut(double share);
  void expand(double factor);

  std::vector<Ball> grains() const { return {balls_.begin(), balls_.begin() + count_}; }

 private:
  struct Load {
    Vector3 force = Vector3::Zero();
    double overlap = 0;
    double contacts = 0;
  };
  struct Image {
    int grain;
    Vector3 shift;
  };
  struct Contact {
    int grain;
    Barrier barrier;
  };

  void listPairs();
  void findLoads();
  double meanOverlap(int grain) const;
  double volumeOf(int grain) const { return ballVolume(balls_[grain].radius, dimension_); }
  double excessVolume() const;

  std::vector<Ball> balls_;  ///< The grains, and then their images or the fixed balls.
  int count_;
  int dimension_;
  double leastRadius_;
  double skin_;
  double allowedStrain_;
  Points velocities_;
  Points anchors_;
  std::vector<Load> loads_;
  std::vector<Image> images_;
  std::vector<Pair> pairs_;
  std::vector<Contact> barriers_;
};

}  // namespace pm::dem
