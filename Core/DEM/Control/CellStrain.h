#pragma once

#include "Core/DEM/Control/ServoLoop.h"
#include "Core/DEM/Subsystems.h"

namespace pm::dem {

/// Sizes a periodic cell, so that it strains at its rate or holds its stress.
///
/// Particles have their true velocities. When the cell's rate changes, each gets the change of the
/// even flow at its place, so that no wave starts from the sides.
class CellStrain final : public ContactSubsystem {
 public:
  /// Throws for bodies that the cell cannot hold.
  explicit CellStrain(System& system);

  /// Adds the cell to a frame.
  void describe(Frame& frame) const;

 private:
  /// On all ranks, along each axis.
  struct Survey {
    Vector3 stress = Vector3::Zero();
    double modulus = 0;    ///< A bound on the stress that a strain of all axes adds,
    double viscosity = 0;  ///< and that its rate does.
    double power = 0;      ///< These two of the cell on this rank's particles, as in WallLoad.
    double lossyPower = 0;
  };

  void begin(const Stride& stride) override;
  void insertAndRemove(const Stride& stride) override;
  void finish(const Stride& stride) override;
  void transferState(const Archive& archive) override;

  double volume() const;
  void requireRoom(double time) const;
  void requireBodiesInside() const;
  Survey survey(int threads) const;
  bool strainsAt(int axis, double time) const;
  double topRateAlong(int axis, double time) const;
  double growthAlong(int axis, const Survey& found, const Stride& stride);
  void setGrowth(const Vector3& growth);

  const PeriodicDomain& domain_;
  const Ranks& ranks_;
  double widest_ = 0;   ///< Of the grains.
  double topRate_ = 0;  ///< Over the root of the target.
  Vector3 firstSize_;
  std::array<ServoLoop, 3> loops_;
  Vector3 dueSize_;  ///< That which the rates of strain ask for, at the last update.
  double lastUpdate_ = 0;
  int stepsToUpdate_ = 0;
};

}  // namespace pm::dem
