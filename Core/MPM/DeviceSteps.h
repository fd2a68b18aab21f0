#pragma once

#include "Core/MPM/PointDevice.h"
#include "Core/MPM/Scene.h"
#include "Core/Stepping/Backend.h"

namespace pm::mpm {

/// Does on a device what Transfers and GridStep do. The particles go there at a frame's first step,
/// and come back after its last.
class DeviceSteps {
 public:
  /// It refers to all but the settings. Throws for a model that the device cannot run.
  DeviceSteps(const Model& model, const Settings& settings, Scene& scene, const WallBins& walls);

  void upload();
  void download(int threads);

  void sort(double time);
  Extremes transfer(std::optional<double> gatherStep, std::optional<double> scatterStep,
                    double now);
  /// Returns the largest velocity component of any node.
  double updateGrid(double time, double step, std::vector<Vector3>& reactions);
  void moveWalls(double time);
  /// Once between two sorts.
  void collectImpulses(std::vector<Vector3>& impulses) const;

 private:
  void requireOneField() const;
  device::PointPlan planFor(const Settings& settings) const;

  const Model& model_;
  Scene& scene_;
  const WallBins& walls_;
  std::unique_ptr<device::PointDevice> device_;
  int field_ = 0;
};

}  // namespace pm::mpm
