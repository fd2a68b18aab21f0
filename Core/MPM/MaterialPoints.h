#pragma once

#include "Core/MPM/Contact/WallImpulses.h"
#include "Core/MPM/Inflow/Throughflow.h"
#include "Core/MPM/Steps.h"
#include "Core/Stepping/Integrator.h"

namespace pm::mpm {

/// Material points, with their grid, rigid bodies and walls, in the phases of a step.
///
/// Scattering to the grid finds the forces, and the grid's update and the gather from it are the
/// kick and the drift. A gather waits to be fused with the next scatter, unless the particles must
/// be sorted between them or the frame ends. Each frame thus starts from the particles alone.
class MaterialPoints final : public Subsystem {
 public:
  /// It refers to all but the settings.
  MaterialPoints(Integrator& integrator, const Settings& settings, const KernelTable& kernels,
                 Scene& scene, const StepRule& rule, int threads);

  const StepRule& stepRule() const { return rule_; }
  double stableStep() const;
  /// Null unless the scene is open.
  const Throughflow* throughflow() const { return flow_ ? &*flow_ : nullptr; }

  /// This rank's parts: of the mean over the last frame, and over the last step.
  const std::vector<Vector3>& wallForces() const { return wallForces_; }
  const std::vector<Vector3>& reactions() const { return reactions_; }
  /// Null on a device, which keeps only each wall's total.
  const WallTractions* tractions() const { return tractions_ ? &*tractions_ : nullptr; }

 private:
  void begin(const Stride& stride) override;
  void kickAndDrift(const Stride& stride) override;
  void insertAndRemove(const Stride& stride) override;
  void exchange(const Stride& stride) override;
  void addForces(const Stride& stride) override;
  void finish(const Stride& stride) override;
  void transferState(const Archive& archive) override;
  void scaleVelocities(double factor) override;

  int team(int threads) const;
  void sort(double time, std::int64_t stepNumber, int threads);
  double mostStray() const;
  bool isSortingDue(const Stride& stride) const;
  bool sortingHolds(const Stride& stride, double gridSpeed);
  void runAhead(const Stride& first);
  GridStep::Outcome updateGrid(const Stride& stride);
  void gather(const Stride& stride, std::optional<double> scatterStep);

  Integrator& integrator_;
  Scene& scene_;
  WallBins walls_;
  Grid grid_;
  Transfers transfers_;
  GridStep gridStep_;
  std::unique_ptr<Steps> steps_;
  std::optional<Throughflow> flow_;

  StepRule rule_;
  Extremes extremes_;
  double frameStart_ = 0;
  std::vector<Vector3> wallImpulses_;
  std::vector<Vector3> wallForces_;
  WallImpulses facetImpulses_;
  std::optional<WallTractions> tractions_;
  std::vector<Vector3> reactions_;
  bool isImplicit_;
  bool gatherWaits_ = false;
  bool isFlowDue_ = false;
  struct {
    double time;
    std::int64_t stepNumber;
    double travelLeft;
  } sorted_{};
};

}  // namespace pm::mpm
