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
    particles_.sort(algorithms_);
    const PointView grid = particles_.view();
    walls_.fill(grid, poses, algorithms_);
    const std::size_t nodes = std::size_t{blockNodes} * grid.blockCount;
    for (int layer = 0; layer < mpm::layerCount; ++layer) {
      if (plan_.hasLayer[layer]) {
        tiles_[layer].makeRoom(std::size_t{nodesInTile(mpm::Layout{D})} * particles_.runCount());
        means_[layer].makeRoom(mpm::holdsMeans(layer) ? nodes : 0);
      }
    }
    givenLayers_.makeRoom(particles_.runCount());
    pushes_.assign(plan_.loads.empty() && plan_.pressed.particles.empty() ? 0 : nodes, {});
  }

  void moveWalls(const std::vector<mpm::WallPose>& poses) override { walls_.move(poses); }
  std::vector<double> wallImpulses() override { return walls_.impulses(); }

  mpm::Extremes transfer(std::optional<double> gatherStep, std::optional<double> scatterStep,
                         const std::vector<device::PointField>& fields) override {
    fields_.load(fields);
    const TransferPass pass{view(),
                            kinds_.raw(),
                            constants_.raw(),
                            fields_.raw(),
                            plan_.flipShare,
                            static_cast<float>(gatherStep.value_or(0)),
                            static_cast<float>(scatterStep.value_or(0))};
    LayerSet layers = 0;
    for (int layer = 0; layer < mpm::layerCount; ++layer) {
      layers |= plan_.hasLayer[layer] ? setOf(layer) : 0;
    }
    launchLaws(pass, gatherStep ? layers : 0, scatterStep ? layers : 0, materials::Registry());
    return extremes_.take();
  }

  GridOutcome updateGrid(const GridStep& step) override {
    const PointView all = view();
    if (!pushes_.empty()) {
      loadScales_.load(step.loadScales);
      for (DeviceArray<device::PointLoad>* loads :
           {&loads_, &pressures_.find(all, loadScales_.raw())}) {
        launchThreads(loads->count(),
                      LoadThread<D>{all, loads->raw(), loadScales_.raw(), pushes_.raw()});
      }
    }
    fastest_.launchThreads(
        all.blockCount * blockNodes,
        NodeThread<D>{all, pushes_.raw(), {step.fall[0], step.fall[1], step.fall[2]}, step.size});
    impulses_.assign(3 * heldLines_.size(), 0.0);
    for (std::size_t support = 0; support < heldLines_.size(); ++support) {
      launchThreads(static_cast<int>(heldLines_[support].size()),
                    HeldLineThread{all, heldLines_[support].raw(), step.holds[support],
                                   impulses_.raw() + 3 * support});
    }
    return {fastest_.take().value, impulses_.onHost()};
  }

 private:
  PointView view() {
    PointView all = particles_.view();
    for (int layer = 0; layer < mpm::layerCount; ++layer) {
      all.tiles[layer] = tiles_[layer].raw();
      if (mpm::holdsMeans(layer)) {
        all.means[layer] = means_[layer].raw();
      }
    }
    all.givenLayers = givenLayers_.raw();
    walls_.addTo(all);
    return all;
  }

  // A kernel for each law, so that none pays for another's registers.
  template <class Law>
  void launchLaw(const TransferPass& pass, LayerSet gathered, LayerSet scattered, int law) {
    if constexpr (materials::hasLaw<Law> && !Law::traits.isRigid()) {
      const LayerSet idle = (Law::traits.has(materials::Breaks) ? 0 : setOf(mpm::Opening)) |
                            (Law::traits.has(materials::SharesPressure) ? 0 : setOf(mpm::Pressure));
      const auto launch = [&](Runs runs, LayerSet leftOut) {
        const TeamMemory memory(mpm::Layout{D}, gathered & ~leftOut, scattered & ~leftOut);
        extremes_.launchTeams(
            laws_.count(law) != 0 ? particles_.runCount() : 0,
            memory.loads + mostLoads_ * static_cast<int>(sizeof(mpm::FieldLoad) / sizeof(float)),
            TileTeam<D, Law>{pass, memory, law, runs});
      };
      // Away from the walls twice as many teams fit, which counts once there are enough.
      constexpr int runsAtOnce = 4096;
      if (has(scattered, mpm::Touch) && particles_.runCount() > runsAtOnce) {
        launch(Runs::Inner, idle | setOf(mpm::Touch) | setOf(mpm::Bearing));
        launch(Runs::AtWalls, idle);
      } else {
        launch(Runs::All, idle);
      }
    }
  }
  template <class... Law>
  void launchLaws(const TransferPass& pass, LayerSet gathered, LayerSet scattered,
                  materials::List<Law...> /*registry*/) {
    int law = 0;
    (launchLaw<Law>(pass, gathered, scattered, law++), ...);
  }

  device::PointPlan plan_;
  std::set<int> laws_;
  int mostLoads_ = 0;
  Algorithms algorithms_;
  SortedPoints particles_;
  BinnedWalls walls_;
  PressureGains pressures_;
  DeviceArray<Quad> tiles_[mpm::layerCount];
  DeviceArray<Quad> means_[mpm::layerCount];
  DeviceArray<LayerSet> givenLayers_;
  DeviceArray<Quad> pushes_;
  DeviceArray<device::PointKind> kinds_;
  DeviceArray<mpm::Constant> constants_;
  DeviceArray<device::PointField> fields_;
  DeviceArray<device::PointLoad> loads_;
  DeviceArray<double> loadScales_;
  std::vector<DeviceArray<mpm::HeldLine>> heldLines_;
  DeviceArray<double> impulses_;
  Tallies<ExtremesTally> extremes_;
  Tallies<Largest> fastest_;
};

}  // namespace pm::PM_THREAD_LANES
