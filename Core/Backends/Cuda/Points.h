#pragma once

#include <set>

#include "Core/Backends/Cuda/BinnedWalls.h"
#include "Core/Backends/Cuda/GridThreads.h"
#include "Core/Backends/Cuda/PressureThreads.h"
#include "Core/Backends/Cuda/SortedPoints.h"
#include "Core/Backends/Cuda/TileTeam.h"
#include "Core/Materials/Registry.h"

namespace pm::PM_THREAD_LANES {

template <int D>
class Points final : public device::PointDevice {
 public:
  explicit Points(const device::PointPlan& plan)
      : plan_(plan),
        particles_(plan),
        walls_(plan),
        pressures_(plan.pressed),
        heldLines_(plan.heldLines.size()) {
    kinds_.load(plan.kinds);
    constants_.load(plan.constants);
    loads_.load(plan.loads);
    for (std::size_t support = 0; support < heldLines_.size(); ++support) {
      heldLines_[support].load(plan.heldLines[support]);
    }
    for (const device::PointKind& kind : plan.kinds) {
      laws_.insert(kind.law);
      mostLoads_ = std::max(mostLoads_, kind.loadCount);
    }
  }

  void upload(const float* const* rows, const device::PointLabels& labels) override {
    particles_.upload(rows, labels);
  }
  device::PointLabels download(float* const* rows) const override {
    return particles_.download(rows);
  }

  void sort(const std::vector<mpm::WallPose>& poses) override {
    particles_.sort();
    const PointView grid = particles_.view();
    walls_.fill(grid, poses);
    for (int layer = 0; layer < mpm::layerCount; ++layer) {
      const std::size_t floats = plan_.hasLayer[layer] ? static_cast<std::size_t>(grid.blockCount) *
                                                             mpm::Layout{D}.blockFloats()
                                                       : 0;
      sums_[layer].assign(floats, 0.0F);
      means_[layer].assign(mpm::holdsMeans(layer) ? floats : 0, 0.0F);
    }
  }

  void moveWalls(const std::vector<mpm::WallPose>& poses) override { walls_.move(poses); }
  std::vector<double> wallImpulses() override { return walls_.impulses(); }

  mpm::Extremes transfer(std::optional<double> gatherStep, std::optional<double> scatterStep,
                         const std::vector<device::PointField>& fields) override {
    fields_.load(fields);
    totals_.assign(3, 0.0);
    TransferPass pass{view(),
                      kinds_.raw(),
                      constants_.raw(),
                      fields_.raw(),
                      plan_.flipShare,
                      static_cast<float>(gatherStep.value_or(0)),
                      static_cast<float>(scatterStep.value_or(0)),
                      {},
                      {},
                      0,
                      totals_.raw()};
    const auto room = [&](bool isWanted) {
      return isWanted ? (pass.loads += mpm::Layout{D}.tileFloats()) - mpm::Layout{D}.tileFloats()
                      : -1;
    };
    for (int layer = 0; layer < mpm::layerCount; ++layer) {
      if (mpm::holdsMeans(layer)) {
        pass.from[layer] = room(gatherStep && plan_.hasLayer[layer]);
      }
      pass.to[layer] = room(scatterStep && plan_.hasLayer[layer]);
    }
    launchLaws(pass, materials::Registry());
    const std::vector<double> found = totals_.onHost();
    return {static_cast<float>(found[0]), static_cast<float>(found[1]),
            static_cast<float>(found[2])};
  }

  std::vector<double> updateGrid(const GridStep& step) override {
    const PointView all = view();
    totals_.assign(1 + 3 * heldLines_.size(), 0.0);
    loadScales_.load(step.loadScales);
    for (DeviceArray<device::PointLoad>* loads :
         {&loads_, &pressures_.find(all, loadScales_.raw())}) {
      launchThreads(static_cast<int>(loads->size()),
                    LoadThread<D>{all, loads->raw(), loadScales_.raw()});
    }
    launchThreads(
        all.blockCount * mpm::Layout{D}.blockNodes(),
        NodeThread<D>{all, {step.fall[0], step.fall[1], step.fall[2]}, step.size, totals_.raw()});
    for (std::size_t support = 0; support < heldLines_.size(); ++support) {
      launchThreads(static_cast<int>(heldLines_[support].size()),
                    HeldLineThread{all, heldLines_[support].raw(), step.holds[support],
                                   totals_.raw() + 1 + 3 * support});
    }
    return totals_.onHost();
  }

 private:
  PointView view() {
    PointView all = particles_.view();
    for (int layer = 0; layer < mpm::layerCount; ++layer) {
      all.sums[layer] = plan_.hasLayer[layer] ? sums_[layer].raw() : nullptr;
      if (mpm::holdsMeans(layer)) {
        all.means[layer] = means_[layer].raw();
      }
    }
    walls_.addTo(all);
    return all;
  }

  // A kernel for each law, so that none pays for another's registers.
  template <class Law>
  void launchLaw(const TransferPass& pass, int law) {
    if constexpr (materials::hasLaw<Law> && !Law::traits.isRigid()) {
      const int floats =
          pass.loads + mostLoads_ * static_cast<int>(sizeof(mpm::FieldLoad) / sizeof(float));
      if (laws_.count(law) != 0) {
        launchTeams(particles_.runCount(), floats, TileTeam<D, Law>{pass, law});
      }
    }
  }
  template <class... Law>
  void launchLaws(const TransferPass& pass, materials::List<Law...> /*registry*/) {
    int law = 0;
    (launchLaw<Law>(pass, law++), ...);
  }

  device::PointPlan plan_;
  std::set<int> laws_;
  int mostLoads_ = 0;
  SortedPoints particles_;
  BinnedWalls walls_;
  PressureGains pressures_;
  DeviceArray<float> sums_[mpm::layerCount];
  DeviceArray<float> means_[mpm::layerCount];
  DeviceArray<device::PointKind> kinds_;
  DeviceArray<mpm::Constant> constants_;
  DeviceArray<device::PointField> fields_;
  DeviceArray<device::PointLoad> loads_;
  DeviceArray<double> loadScales_;
  std::vector<DeviceArray<mpm::HeldLine>> heldLines_;
  DeviceArray<double> totals_;
};

}  // namespace pm::PM_THREAD_LANES
