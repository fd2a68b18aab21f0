#pragma once

#include <set>

#include "Core/Backends/Cuda/BinnedWalls.h"
#include "Core/Backends/Cuda/HostedBlocks.h"
#include "Core/Backends/Cuda/PressureThreads.h"
#include "Core/Backends/Cuda/SideThreads.h"
#include "Core/Backends/Cuda/SortedPoints.h"
#include "Core/Backends/Cuda/TileTeam.h"
#include "Core/Materials/Registry.h"

namespace pm::PM_THREAD_LANES {

struct BrokenThread {
  PointView view;

  PM_PORTABLE void operator()(int slot, Count& count) const {
    const int row = view.kindAt(slot).damageRow;
    count.value += row >= 0 && view.rows[row][slot] >= 1 ? 1 : 0;
  }
};

struct SharedBlockThread {
  PointView view;
  PM_PORTABLE void operator()(int block, Count& count) const {
    count.value += view.isShared(block) ? 1 : 0;
  }
};

/// Whether a gather can be fused with the next scatter as planned; see MaterialPoints.
struct GridJudge {
  mpm::BurstBounds bounds;
  const ExtremesTally* before;  ///< Null in the first step.
  double heldSpeed;
  double step;
  PlannedStep next;

  PM_PORTABLE bool operator()(const Largest& fastest, double& travelled) const {
    const mpm::Extremes& found = before != nullptr ? *before : bounds.first;
    const double travel =
        (max(static_cast<double>(fastest.value), heldSpeed) + bounds.rule.wallSpeed) * step;
    travelled += travel;
    return found.stray + travel < bounds.mostStray && travelled <= bounds.travelLeft &&
           next.suits(bounds.rule.limit(found));
  }
};

/// Whether the run has not diverged.
struct TransferJudge {
  mpm::StepRule rule;
  double step;

  PM_PORTABLE bool operator()(const ExtremesTally& found, double& /*memory*/) const {
    return rule.topSpeed(found) * step < 1;
  }
};

template <int D>
class Points final : public device::PointDevice {
 public:
  explicit Points(const device::PointPlan& plan)
      : plan_(plan),
        particles_(plan),
        walls_(plan),
        pressures_(plan.pressed),
        heldLines_(plan.heldLines.size()) {
    constants_.load(plan.constants);
    knots_.load(plan.knots);
    loads_.load(plan.loads);
    for (std::size_t support = 0; support < heldLines_.size(); ++support) {
      heldLines_[support].load(plan.heldLines[support]);
    }
    for (const device::PointKind& kind : plan.kinds) {
      laws_.insert(kind.law);
      mostLoads_ = std::max(mostLoads_, kind.loadCount);
    }
  }

  void upload(const float* const* rows, const device::PointLabels& labels,
              const std::vector<device::FieldKind>& fieldKinds) override {
    particles_.upload(rows, labels, fieldKinds);
  }
  device::PointLabels download(float* const* rows) const override {
    return particles_.download(rows);
  }

  int countBroken() override {
    counts_.launchThreads(particles_.count(), BrokenThread{view()});
    return counts_.take().value;
  }

  Sorting sort(const std::vector<mpm::WallPose>& poses) override {
    layOut(poses);
    const SideTally sides = poses.empty()
                                ? SideTally()
                                : sides_.assign(view(), particles_.runCount(), particles_.count());
    if (sides.hasChanged) {
      layOut(poses);
    }
    const PointView grid = particles_.view();
    counts_.launchThreads(grid.blockCount, SharedBlockThread{grid});
    const bool fieldsMeet = counts_.take().value > 0;
    layers_ = plan_.layers;
    layers_[mpm::Shape] = layers_[mpm::Shape] || fieldsMeet;
    shareBlocks({});
    const std::size_t nodes = std::size_t{blockNodes} * grid.blockCount;
    for (int layer = 0; layer < mpm::layerCount; ++layer) {
      if (layers_[layer]) {
        tiles_[layer].makeRoom(std::size_t{nodesInTile(mpm::Layout{D})} * particles_.runCount());
        means_[layer].makeRoom(mpm::holdsMeans(layer) ? nodes : 0);
      }
    }
    givenLayers_.makeRoom(particles_.runCount());
    pushes_.assign(plan_.loads.empty() && plan_.pressed.particles.empty() ? 0 : nodes, {});
    return {sides.hasTwoSides, fieldsMeet};
  }

  void moveWalls(const std::vector<mpm::WallPose>& poses) override { walls_.move(poses); }
  std::vector<double> wallImpulses() override { return walls_.impulses(); }

  mpm::Extremes transfer(std::optional<double> gatherStep, std::optional<double> scatterStep,
                         const std::vector<device::PointField>& fields) override {
    launchTransfer(gatherStep, scatterStep, fields);
    return extremes_.take();
  }

  GridOutcome updateGrid(const GridStep& step) override {
    launchGrid(step);
    return {fastest_.take().value, impulses_.onHost()};
  }

  BurstTotals takeBurst(const std::vector<BurstStep>& steps,
                        const mpm::BurstBounds& bounds) override {
    const int passes = burst_.take(steps.size(), [&](std::size_t i, BurstProgress* progress) {
      const BurstStep& step = steps[i];
      launchGrid(step.grid);
      if (!step.poses.empty()) {
        walls_.move(step.poses);
      }
      fastest_.keep(i, progress,
                    GridJudge{bounds, i > 0 ? extremes_.keptAt(i - 1) : nullptr,
                              step.grid.heldSpeed(), step.size, step.next});
      launchTransfer(step.size, step.next.size, step.fields);
      extremes_.keep(i, progress, TransferJudge{bounds.rule, step.size});
    });
    const std::vector<ExtremesTally> extremes = extremes_.kept(passes / 2);
    BurstTotals totals{{}, {extremes.begin(), extremes.end()}};
    for (const Largest& fastest : fastest_.kept(dividedUp(passes, 2))) {
      totals.fastest.push_back(fastest.value);
    }
    return totals;
  }

  device::PointIndex index() override { return particles_.index(); }
  std::vector<int> shareParticles(const std::vector<int>& slots) override {
    hosted_.slots().load(slots);
    return particles_.idsAt(hosted_.slots());
  }
  std::vector<float> sharedPlaces() override { return hosted_.places(view()); }
  void shareBlocks(const std::vector<int>& numbers) override {
    hosted_.choose(numbers, view().blockCount, plan_.layers);
  }
  void downloadBlocks(float* const* layers) override { hosted_.download(layers); }
  void uploadBlocks(const float* const* layers) override { hosted_.upload(layers, view()); }

 private:
  void launchTransfer(std::optional<double> gatherStep, std::optional<double> scatterStep,
                      const std::vector<device::PointField>& fields) {
    fields_.load(fields);
    const TransferPass pass{view(),
                            constants_.raw(),
                            knots_.raw(),
                            fields_.raw(),
                            plan_.isAffine,
                            static_cast<float>(gatherStep.value_or(0)),
                            static_cast<float>(scatterStep.value_or(0)),
                            plan_.layers[mpm::Shape]};
    const auto layers = static_cast<LayerSet>(layers_.to_ulong());
    launchLaws(pass, gatherStep ? layers : 0, scatterStep ? layers : 0, materials::Registry());
  }

  void launchGrid(const GridStep& step) {
    const PointView all = view();
    if (!pushes_.empty()) {
      loadScales_.load(step.loadScales);
      for (DeviceArray<device::PointLoad>* loads :
           {&loads_, &pressures_.find(all, loadScales_.raw())}) {
        launchThreads(loads->count(),
                      LoadThread<D>{all, loads->raw(), loadScales_.raw(), pushes_.raw()});
      }
    }
    const NodeSums<D> sums{
        all, pushes_.raw(), plan_.layers[mpm::Shape], {step.fall[0], step.fall[1], step.fall[2]}};
    fastest_.launchThreads(all.blockCount * blockNodes,
                           NodeThread<D>{sums, hosted_.marks(), step.size});
    hosted_.addUp(sums);
    impulses_.assign(3 * step.holds.size(), 0.0);
    for (std::size_t support = 0; support < step.holds.size(); ++support) {
      launchThreads(static_cast<int>(heldLines_[support].size()),
                    HeldLineThread{all, heldLines_[support].raw(), step.holds[support],
                                   impulses_.raw() + 3 * support});
    }
  }

  void layOut(const std::vector<mpm::WallPose>& poses) {
    particles_.sort(algorithms_);
    walls_.fill(particles_.view(), poses, algorithms_);
  }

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
    if constexpr (materials::hasLaw<Law>) {
      constexpr LayerSet atWalls = setOf(mpm::Touch) | setOf(mpm::Bearing) | setOf(mpm::Strength);
      const LayerSet idle =
          (Law::traits.isRigid() ? setOf(mpm::Before) | atWalls : 0) |
          (Law::traits.has(materials::Breaks) || Law::traits.has(materials::IsSoil)
               ? 0
               : setOf(mpm::Opening)) |
          (Law::traits.has(materials::Locks) ? 0 : setOf(mpm::Yielding)) |
          (Law::traits.has(materials::SharesPressure) ? 0 : setOf(mpm::Pressure));
      const auto launch = [&](Runs runs, LayerSet leftOut) {
        const TeamMemory memory(mpm::Layout{D}, gathered & ~leftOut, scattered & ~leftOut);
        extremes_.launchTeams(
            laws_.count(law) != 0 ? particles_.runCount() : 0,
            memory.loads + mostLoads_ * static_cast<int>(sizeof(mpm::FieldLoad) / sizeof(float)),
            TileTeam<D, typename materials::KernelOf<Law>::Law>{pass, memory, law, runs});
      };
      // Away from the walls twice as many teams fit, which counts once there are enough.
      constexpr int runsAtOnce = 4096;
      if (has(scattered & ~idle, mpm::Touch) && particles_.runCount() > runsAtOnce) {
        launch(Runs::Inner, idle | atWalls);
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
  WallSides<D> sides_;
  HostedBlocks<D> hosted_;
  PressureGains pressures_;
  mpm::Layers layers_;
  DeviceArray<Quad> tiles_[mpm::layerCount];
  DeviceArray<Quad> means_[mpm::layerCount];
  DeviceArray<LayerSet> givenLayers_;
  DeviceArray<Quad> pushes_;
  DeviceArray<mpm::Constant> constants_;
  DeviceArray<materials::Knot> knots_;
  DeviceArray<device::PointField> fields_;
  DeviceArray<device::PointLoad> loads_;
  DeviceArray<double> loadScales_;
  std::vector<DeviceArray<mpm::HeldLine>> heldLines_;
  DeviceArray<double> impulses_;
  Tallies<ExtremesTally> extremes_;
  Tallies<Largest> fastest_;
  Tallies<Count> counts_;
  Burst burst_;
};

}  // namespace pm::PM_THREAD_LANES
