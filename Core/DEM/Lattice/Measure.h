#pragma once

#include "Core/DEM/Lattice/Network.h"
#include "Core/Stepping/Frame.h"

namespace pm::dem {

/// The bond forces of a deformed network, and the stress and strain that follow from them.
class Measure {
 public:
  /// It refers to its arguments. `velocities` drive the dashpots, if there are any.
  Measure(const Network& network, const Points& displacements, const Points& velocities,
          int dimension, int threads);

  /// The sum of a particle's bond forces.
  Vector3 forceOn(int particle) const;

  /// Whether a particle gets its stress from the strain that fits its bonds best, which is exact at
  /// a boundary too. Raw springs, and damaged sites, get the virial of their forces.
  bool followsHooke(int particle) const;

  /// Whether some cell may resist being pressed flat.
  bool isSqueezed() const { return !barriers_.empty(); }

  /// All but the velocity. Also gives forceOn(particle), if asked.
  ParticleState stateOf(int particle, Vector3* force = nullptr) const;

  /// Sets the strain and stress of a site that follows Hooke's law from this gradient of
  /// displacement. If `takesOwnDilation`, its pressure stays that of the lattice.
  void strainBy(int particle, const Matrix3& gradient, bool takesOwnDilation,
                ParticleState& state) const;

  /// Moves the whole bonds and their arrays into `frame`. Call it last. `indices` gives by id the
  /// place of each particle in the frame or among its ghosts, or −1; it is empty if none is
  /// missing. A bond goes with its first site. `more` have a column for each bond of the network.
  void describeBonds(Frame& frame, const std::vector<int>& indices = {},
                     std::vector<Array> more = {});

 private:
  template <int D>
  struct Sums;

  Vector3 way(int from, int to) const;
  template <int D>
  Sums<D> sumsOf(int particle) const;
  template <int D>
  ParticleState stateIn(int particle, Vector3* force) const;
  template <int D>
  void fitStrain(int particle, const Sums<D>& sums, ParticleState& state) const;
  void smoothSwellings();
  void findBarriers();
  double dilationOf(int particle) const;
  template <int D>
  void setStrain(int particle, const Matrix3& gradient, ParticleState& state) const;
  template <int D>
  void applyHooke(int particle, bool takesOwnDilation, ParticleState& state) const;
  double swellingOf(int particle, const BondCurve& law) const;
  double elasticTension(int index, const BondCurve& law, double pressures) const;
  template <class Tension>
  Matrix3 virialOf(int particle, const Tension& tensionOf) const;

  const Network& network_;
  const Points& displacements_;
  int dimension_;
  int threads_;
  BondCurve law_;
  Eigen::MatrixXd strains_;
  Eigen::MatrixXd tensions_;
  std::vector<double> swellings_;
  std::vector<double> smoothed_;           ///< Those of linear bonds; empty if none needs it.
  std::vector<Eigen::Vector2d> barriers_;  ///< Each site's part of their energy, and of J·p·V.
};

}  // namespace pm::dem
