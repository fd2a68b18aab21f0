#pragma once

#include "Core/DEM/Contact/WallTouches.h"

// A drop counts its neighbours through a kernel that ends at a cut-off, and stores the energy
// ½·K·V·θ² of the compression θ that the count shows. So the force of a pair is central, depends
// on how crowded both are, and never pulls. This is smoothed particle hydrodynamics, with
// Wendland's C2 kernel and Monaghan's viscosity. A drop's diameter is the spacing of its liquid.
namespace pm::dem {

/// The viscous drag between a drop and a surface at `gap` from its centre, over their slip.
double filmDashpot(const Sphere& drop, const Surface& liquid, double gap);

class Liquid {
 public:
  explicit Liquid(int dimension);

  /// Half the cut-off, in radii.
  double reachInRadii() const { return cutoffInSpacings_; }

  /// Empties the lists of pairs.
  void resize(const Spheres& spheres);
  std::vector<Pair>& pairsOf(int chunk) { return pairs_[chunk]; }

  /// The first pass. It must be through for all chunks before the second begins.
  void findPressures(int chunk, Spheres& spheres, const std::vector<WallTouch>& touches,
                     const std::function<Vector3(const WallTouch&)>& slipAt);
  void addForces(int chunk, Spheres& spheres) const;

  /// Adds the pressure of a drop on a wall to the force of their contact.
  /// The push along a touch's normal, and the part of it that has a potential.
  std::pair<double, double> wallPressure(const Sphere& drop, const WallTouch& touch) const;

  double pressureOf(int slot, const Spheres& spheres) const;
  /// Gives a drop that has none so far this pressure, as far as its neighbours are close enough.
  void restorePressure(int slot, double pressure, Spheres& spheres) const;
  double energyOf(int slot, const Spheres& spheres) const;

  /// Completes the drops' stress times volume, by slot, which comes in as that of their contacts.
  void addVirials(const Spheres& spheres, std::vector<Matrix3>& virials) const;

  struct State {
    double compression = 0;
    double push = 0;       ///< The energy's slope by the count of neighbours.
    double damper = 0;     ///< What calms sound, in the same unit.
    double viscosity = 0;  ///< Times the volume.

    template <class Visit>
    void forColumns(Visit& visit) {
      visit("Compression", compression);
      visit("Push", push);
      visit("Damper", damper);
      visit("Viscosity", viscosity);
    }
  };
  /// By slot, from the first pass.
  std::vector<State>& states() { return states_; }
  const std::vector<State>& states() const { return states_; }

  void transferLists(const Archive& archive, const Spheres& spheres);

 private:
  struct PairForce {
    Vector3 direction;
    double distance;
    double elastic;
    double damper;
    double viscous;
    double dashpot;
  };

  PairForce forceOf(const Pair& pair, const Spheres& spheres) const;

  int dimension_;
  double cutoffInSpacings_;
  double restCount_ = 0;       ///< The kernel's sum in a cubic lattice,
  double countPerStrain_ = 0;  ///< its slope by compression,
  double wallCount_ = 0;       ///< and what a drop at a face lacks of it.
  std::vector<std::vector<Pair>> pairs_;
  std::vector<State> states_;
};

}  // namespace pm::dem
