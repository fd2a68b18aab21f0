#include "Core/MPM/Steps.h"

namespace pm::mpm {
namespace {

class CpuSteps final : public Steps {
 public:
  CpuSteps(Layout layout, Transfers& transfers, GridStep& gridStep, WallBins& walls)
      : layout_(layout), transfers_(transfers), gridStep_(gridStep), walls_(walls) {}

 private:
  double sort(double /*now*/, int threads) override {
    transfers_.sort(threads);
    gridStep_.learnFields();
    return transfers_.hasTwoSides() ? mostTravelBesideWall(layout_) : HUGE_VAL;
  }

  Extremes transfer(std::optional<double> gatherStep, std::optional<double> scatterStep, double now,
                    int threads) override {
    return transfers_.run(gatherStep, scatterStep, now, threads);
  }

  GridStep::Outcome updateGrid(const Stride& stride, std::vector<Vector3>& reactions) override {
    const GridStep::Outcome outcome =
        gridStep_.take(stride.start, stride.size, stride.threads, reactions);
    walls_.followWalls(stride.threads);
    return outcome;
  }

  void collectImpulses(std::vector<Vector3>& impulses) override {
    walls_.collectImpulses(impulses);
  }

  Layout layout_;
  Transfers& transfers_;
  GridStep& gridStep_;
  WallBins& walls_;
};

}  // namespace

std::unique_ptr<Steps> cpuSteps(Layout layout, Transfers& transfers, GridStep& gridStep,
                                WallBins& walls) {
  return std::make_unique<CpuSteps>(layout, transfers, gridStep, walls);
}

}  // namespace pm::mpm
