#pragma once

#include "Core/MPM/Particles/SeededPoints.h"

namespace pm::mpm {

/// The body of a stream. Its particles are driven along its lanes, as a piece of their own that
/// pushes others aside. Each time that they have moved on by a spacing, a layer of them enters at
/// the rear, and one is set free at the front. Those that were seeded count as layer 0.
class Inlet {
 public:
  /// Throws if a wall crosses a lane.
  Inlet(const Model& model, const SeededPoints& seededPoints, int body);

  int body() const { return body_; }
  const Vector3& velocity() const { return velocity_; }
  int laneCount() const { return static_cast<int>(laneStarts_.size()) - 1; }
  double layerMass() const { return layerMass_; }

  /// The body's particle that those which enter a lane take after, and where they enter.
  int rearOf(int lane) const { return laneStarts_[lane]; }
  const Vector3& entranceOf(int lane) const { return entrances_[lane]; }
  /// How many layers must enter to push one of the body's particles out.
  int layersAhead(int particle) const {
    return *std::upper_bound(laneStarts_.begin(), laneStarts_.end(), particle) - particle;
  }

  /// The spacings by which the material has moved on.
  double progressAt(double time) const;
  /// The layers that have entered by then.
  double layersAt(double time) const;
  /// With the last, all that is left in the inlet is set free.
  double lastLayer() const { return lastLayer_; }
  /// From a layer's entrance to where it is at that time.
  Vector3 wayOf(int layer, double time) const { return (progressAt(time) - layer) * step_; }
  /// The mean over a step.
  Vector3 velocityOver(double start, double size) const;

  /// Goes on from so much progress, once it is time to start.
  void skip(double progress) { skipped_ = progress; }

 private:
  int body_;
  Vector3 velocity_;
  Vector3 step_;
  double layerTime_;
  double start_;
  double lastLayer_;
  double skipped_ = 0;
  std::vector<int> laneStarts_;
  Points entrances_;
  double layerMass_ = 0;
};

}  // namespace pm::mpm
