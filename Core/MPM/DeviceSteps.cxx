#include <utility>

#include "Core/MPM/PointDevice.h"
#include "Core/MPM/Steps.h"
#include "Core/MPM/Transfer/Transfers.h"
#include "Core/Model/Error.h"

namespace pm::mpm {
namespace {

// The particles go to the device at a frame's first step, and come back after its last.
class DeviceSteps final : public Steps {
 public:
  DeviceSteps(const Model& model, const Settings& settings, Scene& scene, const WallBins& walls,
              Transfers& transfers);

 private:
  void sort(int threads) override;
  Extremes transfer(std::optional<double> gatherStep, std::optional<double> scatterStep, double now,
                    int threads) override;
  GridStep::Outcome updateGrid(const Stride& stride, std::vector<Vector3>& reactions) override;
  void collectImpulses(std::vector<Vector3>& impulses) override;
  void fetch(int threads) override;
  void discard() override { isOnDevice_ = false; }

  void requireOneField() const;
  device::PointPlan planFor(const Settings& settings) const;
  void upload(int threads);

  const Model& model_;
  Scene& scene_;
  const WallBins& walls_;
  Transfers& transfers_;
  std::unique_ptr<device::PointDevice> device_;
  int field_;
  bool isOnDevice_ = false;
};

DeviceSteps::DeviceSteps(const Model& model, const Settings& settings, Scene& scene,
                         const WallBins& walls, Transfers& transfers)
    : model_(model),
      scene_(scene),
      walls_(walls),
      transfers_(transfers),
      field_(scene.store.runs().front().tile.field) {
  requireOneField();
  const device::PointPlan plan = planFor(settings);
  // Beside the rows: labels, the sort's buffers, and the grid.
  constexpr double bytesBesideRows = 100;
  settings.device->requireRoom((4.0 * plan.rowCount + bytesBesideRows) * scene.store.slotCount(),
                               "Raise CellSize");
  device_ = settings.device->points(plan);
}

void DeviceSteps::requireOneField() const {
  if (!scene_.rigidBodies.isEmpty()) {
    throw Error("Device CUDA has no Rigid bodies. Set Device to CPU, or make them Particle Walls.");
  }
  const std::vector<Run>& runs = scene_.store.runs();
  if (scene_.canBreak() || std::any_of(runs.begin(), runs.end(), [&](const Run& run) {
        return pieceOf(run.tile.field) != pieceOf(field_) || partOf(run.tile.label) != commonPart;
      })) {
    throw Error(
        "Device CUDA has no contact between solids or their fragments, or across a slit. Set ",
        "Device to CPU, or Contact to Shared Grid, on which they stick.");
  }
}

device::PointPlan DeviceSteps::planFor(const Settings& settings) const {
  device::PointPlan plan{};
  plan.layout = scene_.space.layout;
  plan.spline = scene_.space.spline;
  plan.rowCount = scene_.store.rowCount();
  plan.flipShare = static_cast<float>(settings.flipRatio);
  int loadCount = 0;
  bool hasOthers = false;
  for (const Kind& kind : scene_.kinds) {
    const Substance& substance = scene_.substances[kind.body];
    const auto loads = static_cast<int>(kind.fieldLoads.size());
    plan.kinds.push_back({substance.law->number, substance.bulkiness, substance.takesPressure,
                          substance.leansOnWalls, static_cast<int>(plan.constants.size()),
                          std::exchange(loadCount, loadCount + loads), loads});
    plan.constants.insert(plan.constants.end(), substance.constants.begin(),
                          substance.constants.end());
    (substance.takesPressure ? plan.hasLayer[Pressure] : hasOthers) = true;
    plan.hasLayer[Opening] = plan.hasLayer[Opening] || canBreak(*substance.law);
  }
  plan.hasLayer[Motion] = true;
  plan.hasLayer[Before] = settings.flip;
  plan.hasLayer[Shape] = plan.hasLayer[Pressure] && hasOthers;
  plan.hasLayer[Touch] = plan.hasLayer[Bearing] = !model_.walls.empty();

  plan.walls = walls_.placing({});
  plan.wallShapes = &walls_.shapes();

  plan.watched = scene_.store.watched();
  const auto placeOf = [&](int id) {
    const auto found = std::lower_bound(plan.watched.begin(), plan.watched.end(), id);
    return found != plan.watched.end() && *found == id
               ? static_cast<int>(found - plan.watched.begin())
               : -1;
  };
  for (int load = 0; load < static_cast<int>(model_.loads.size()); ++load) {
    for (const auto& [particle, force] : scene_.constraints.forces()[load]) {
      plan.loads.push_back({placeOf(particle), load, {force.x(), force.y(), force.z()}});
    }
  }
  plan.pressed = scene_.constraints.pressedFaces();
  for (PressedParticle& pressed : plan.pressed.particles) {
    pressed.particle = placeOf(pressed.particle);
  }
  plan.heldLines = scene_.constraints.heldLines();
  for (std::vector<HeldLine>& lines : plan.heldLines) {
    for (HeldLine& line : lines) {
      line.particle = placeOf(line.particle);
    }
  }
  return plan;
}

void DeviceSteps::upload(int threads) {
  if (!model_.walls.empty()) {
    transfers_.sort(threads);
  }
  if (transfers_.hasTwoSides()) {
    throw Error("Device CUDA has one velocity for each node, and material lies on both sides of ",
                "a Particle Wall. Set Device to CPU.");
  }
  ParticleStore& store = scene_.store;
  const std::size_t count = store.slotCount();
  device::PointLabels labels{std::vector<int>(count), std::vector<int>(count),
                             std::vector(count, device::PointLabels::unused)};
  for (const Run& run : store.runs()) {
    for (int slot = run.first; slot < run.first + run.count; ++slot) {
      labels.ids[slot] = store.idOf(slot);
      labels.kinds[slot] = run.kind;
      labels.tiles[slot] = run.tile.key;
    }
  }
  device_->upload(store.rows(), labels);
  isOnDevice_ = true;
}

void DeviceSteps::fetch(int threads) {
  isOnDevice_ = false;
  device::PointLabels labels = device_->download(scene_.store.rows());
  std::vector<Run> runs;
  for (int slot = 0; slot < static_cast<int>(labels.ids.size()); ++slot) {
    if (slot == 0 || runs.back().tile.key != labels.tiles[slot] ||
        runs.back().kind != labels.kinds[slot]) {
      runs.push_back({{labels.tiles[slot], field_}, labels.kinds[slot], slot, 0});
    }
    ++runs.back().count;
  }
  scene_.store.relabel(std::move(labels.ids), std::move(runs));
  scene_.sort(threads, {});
}

void DeviceSteps::sort(int threads) {
  if (!isOnDevice_) {
    upload(threads);
  }
  device_->sort(walls_.poses());
}

Extremes DeviceSteps::transfer(std::optional<double> gatherStep, std::optional<double> scatterStep,
                               double now, int /*threads*/) {
  std::vector<device::PointField> fields;
  for (const Kind& kind : scene_.kinds) {
    for (const int index : kind.fieldLoads) {
      const Load& load = model_.loads[index];
      const Vector3 centre = scene_.space.toCells(load.centre);
      fields.push_back(
          {fieldIn(scene_.space, keyOfOrigin, load, now), {centre.x(), centre.y(), centre.z()}});
    }
  }
  return device_->transfer(gatherStep, scatterStep, fields);
}

GridStep::Outcome DeviceSteps::updateGrid(const Stride& stride, std::vector<Vector3>& reactions) {
  const double time = stride.start;
  const double step = stride.size;
  const Space& space = scene_.space;
  device::PointDevice::GridStep plain{};
  Eigen::Vector3f::Map(plain.fall) = (model_.gravity * step / space.cellSize).cast<float>();
  plain.size = static_cast<float>(step);
  for (const Load& load : model_.loads) {
    plain.loadScales.push_back(load.schedule.factor(time) * step / space.momentumUnit());
  }
  double fastest = 0;
  for (const Support& support : model_.supports) {
    device::PointHold& hold = plain.holds.emplace_back();
    std::copy(support.fixedAxes.begin(), support.fixedAxes.end(), hold.fixed);
    const Vector3 shift = Vector3::Map(hold.shift) = support.displacementAt(time) / space.cellSize;
    Vector3::Map(hold.velocity) =
        (support.displacementAt(time + step) / space.cellSize - shift) / step;
    fastest = std::max(fastest, Vector3::Map(hold.velocity).cwiseAbs().maxCoeff());
  }
  const device::PointDevice::GridOutcome outcome = device_->updateGrid(plain);
  for (std::size_t support = 0; support < reactions.size(); ++support) {
    reactions[support] =
        -Vector3::Map(&outcome.impulses[3 * support]) * space.momentumUnit() / step;
  }
  if (walls_.topSpeed() > 0) {
    device_->moveWalls(walls_.poses());
  }
  return {std::max(outcome.fastest, fastest), true};
}

void DeviceSteps::collectImpulses(std::vector<Vector3>& impulses) {
  const std::vector<double> taken = device_->wallImpulses();
  for (std::size_t wall = 0; wall < impulses.size(); ++wall) {
    impulses[wall] += scene_.space.momentumUnit() * Vector3::Map(&taken[3 * wall]);
  }
}

}  // namespace

std::unique_ptr<Steps> deviceSteps(const Model& model, const Settings& settings, Scene& scene,
                                   const WallBins& walls, Transfers& transfers) {
  return std::make_unique<DeviceSteps>(model, settings, scene, walls, transfers);
}

}  // namespace pm::mpm
