#include <map>

#include "Core/MPM/DevicePlan.h"
#include "Core/MPM/HostedPlaces.h"
#include "Core/MPM/Steps.h"
#include "Core/Stepping/Burst.h"

namespace pm::mpm {
namespace {

// The particles stay on the device. The host gets a copy at the end of a frame, and when more have
// broken, to find their pieces.
class DeviceSteps final : public Steps {
 public:
  DeviceSteps(const Model& model, const device::Backend& backend, const device::PointPlan& plan,
              Scene& scene, Grid& grid, WallBins& walls, GridStep& gridStep)
      : model_(model),
        scene_(scene),
        walls_(walls),
        layers_(plan.layers),
        device_(backend.points(plan)),
        hosted_(model, scene, grid, walls, gridStep, *device_) {}

 private:
  double sort(double now, int threads) override;
  Extremes transfer(std::optional<double> gatherStep, std::optional<double> scatterStep, double now,
                    int threads) override;
  GridStep::Outcome updateGrid(const Stride& stride, std::vector<Vector3>& reactions) override;
  void collectImpulses(std::vector<Vector3>& impulses) override;
  void fetch(int threads) override;
  void discard() override {
    isOnDevice_ = false;
    ahead_ = {};
  }
  bool canRunAhead() const override { return !isHosting_ && ahead_.fastest.empty(); }
  void addToBurst(const Stride& stride, const PlannedStep& next) override {
    burst_.push_back({gridStepOf(stride),
                      walls_.topSpeed() > 0 ? walls_.poses() : std::vector<WallPose>(), stride.size,
                      next, fieldsAt(stride.arrival)});
  }
  int takeBurst(const BurstBounds& bounds) override {
    ahead_ = device_->takeBurst(std::exchange(burst_, {}), bounds);
    return static_cast<int>(ahead_.extremes.size());
  }
  bool isAhead() const override { return !ahead_.extremes.empty(); }

  void upload(int threads);
  std::vector<device::PointField> fieldsAt(double now) const;
  device::PointDevice::GridStep gridStepOf(const Stride& stride) const;

  const Model& model_;
  Scene& scene_;
  WallBins& walls_;
  Layers layers_;
  std::unique_ptr<device::PointDevice> device_;
  HostedPlaces hosted_;
  std::vector<device::FieldKind> fieldKinds_;
  std::vector<device::PointDevice::BurstStep> burst_;
  device::PointDevice::BurstTotals ahead_;
  int brokenCount_ = 0;
  bool isOnDevice_ = false;
  bool isHosting_ = false;
};

void DeviceSteps::upload(int threads) {
  if (const std::vector<int> fields = scene_.fieldsAfterBreaks(threads); !fields.empty()) {
    scene_.sort(threads, fields);
  }
  ParticleStore& store = scene_.store;
  std::map<std::array<int, 3>, int> numbers;
  for (const Run& run : store.runs()) {
    for (const int side : {0, 1}) {
      numbers[{fieldOf(pieceOf(run.tile.field), side), run.tile.label, run.kind}];
    }
  }
  fieldKinds_.clear();
  for (auto& [key, number] : numbers) {
    number = static_cast<int>(fieldKinds_.size());
    fieldKinds_.push_back({key[0], key[1], key[2], 0});
  }
  for (device::FieldKind& own : fieldKinds_) {
    own.otherSide = numbers.at({own.field ^ 1, own.label, own.kind});
  }

  const std::size_t count = store.slotCount();
  device::PointLabels labels{std::vector<int>(count), std::vector<int>(count),
                             std::vector(count, device::PointLabels::unused)};
  for (const Run& run : store.runs()) {
    const int number = numbers.at({run.tile.field, run.tile.label, run.kind});
    for (int slot = run.first; slot < run.first + run.count; ++slot) {
      labels.ids[slot] = store.idOf(slot);
      labels.fieldKinds[slot] = number;
      labels.tiles[slot] = run.tile.key;
    }
  }
  device_->upload(store.rows(), labels, fieldKinds_);
  brokenCount_ = -1;
  isOnDevice_ = true;
}

void DeviceSteps::fetch(int threads) {
  device::PointLabels labels = device_->download(scene_.store.rows());
  std::vector<Run> runs;
  for (std::size_t slot = 0; slot < labels.ids.size(); ++slot) {
    const device::FieldKind& own = fieldKinds_[labels.fieldKinds[slot]];
    appendTo(runs, {labels.tiles[slot], own.field, own.label}, own.kind);
  }
  scene_.store.relabel(std::move(labels.ids), std::move(runs));
  scene_.sort(threads, {});
}

double DeviceSteps::sort(double now, int threads) {
  if (isOnDevice_ && scene_.canBreak() && device_->countBroken() != brokenCount_) {
    fetch(threads);
    discard();
  }
  if (!isOnDevice_) {
    upload(threads);
  }
  const auto [hasTwoSides, fieldsMeet] = device_->sort(walls_.poses());
  if (brokenCount_ < 0 && scene_.canBreak()) {
    brokenCount_ = device_->countBroken();
  }
  // The device's supports hold whatever material is there.
  const device::FieldKind& first = fieldKinds_.front();
  const bool isOnePart = std::all_of(fieldKinds_.begin(), fieldKinds_.end(), [&](auto& other) {
    return pieceOf(other.field) == pieceOf(first.field) && partOf(other.label) == commonPart;
  });
  const bool isHeld = !model_.supports.empty();
  isHosting_ = fieldsMeet || !scene_.rigidBodies.isEmpty() || (isHeld && !isOnePart);
  if (isHosting_) {
    hosted_.choose(now, layers_, threads);
  }
  return std::min(hasTwoSides ? mostTravelBesideWall(scene_.space.layout) : HUGE_VAL,
                  isHosting_ && isHeld ? HostedPlaces::mostTravel : HUGE_VAL);
}

Extremes DeviceSteps::transfer(std::optional<double> gatherStep, std::optional<double> scatterStep,
                               double now, int /*threads*/) {
  return nextOr(ahead_.extremes,
                [&] { return device_->transfer(gatherStep, scatterStep, fieldsAt(now)); });
}

std::vector<device::PointField> DeviceSteps::fieldsAt(double now) const {
  std::vector<device::PointField> fields;
  for (const Kind& kind : scene_.kinds) {
    for (const int index : kind.fieldLoads) {
      const Load& load = model_.loads[index];
      const Vector3 centre = scene_.space.toCells(load.centre);
      fields.push_back(
          {fieldIn(scene_.space, keyOfOrigin, load, now), {centre.x(), centre.y(), centre.z()}});
    }
  }
  return fields;
}

device::PointDevice::GridStep DeviceSteps::gridStepOf(const Stride& stride) const {
  const double time = stride.start;
  const double step = stride.size;
  const Space& space = scene_.space;
  device::PointDevice::GridStep plain{};
  Eigen::Vector3f::Map(plain.fall) = (model_.gravity * step / space.cellSize).cast<float>();
  plain.size = static_cast<float>(step);
  for (const Load& load : model_.loads) {
    plain.loadScales.push_back(load.schedule.factor(time) * step / space.momentumUnit());
  }
  for (std::size_t index = 0; index < model_.supports.size() && !isHosting_; ++index) {
    const Support& support = model_.supports[index];
    device::PointHold& hold = plain.holds.emplace_back();
    std::copy(support.fixedAxes.begin(), support.fixedAxes.end(), hold.fixed);
    const Vector3 shift = Vector3::Map(hold.shift) = support.displacementAt(time) / space.cellSize;
    Vector3::Map(hold.velocity) =
        (support.displacementAt(time + step) / space.cellSize - shift) / step;
  }
  return plain;
}

GridStep::Outcome DeviceSteps::updateGrid(const Stride& stride, std::vector<Vector3>& reactions) {
  const device::PointDevice::GridStep step = gridStepOf(stride);
  // Reactions are those of a frame's last step, which is in no burst.
  const double fastest = nextOr(ahead_.fastest, [&] {
    auto [speed, impulses] = device_->updateGrid(step);
    for (std::size_t support = 0; support < step.holds.size(); ++support) {
      reactions[support] =
          -Vector3::Map(&impulses[3 * support]) * scene_.space.momentumUnit() / stride.size;
    }
    if (isHosting_) {
      speed = std::max(speed, hosted_.take(stride, reactions).fastest);
    }
    if (walls_.topSpeed() > 0) {
      device_->moveWalls(walls_.poses());
    }
    return speed;
  });
  return {std::max(fastest, step.heldSpeed()), true};
}

void DeviceSteps::collectImpulses(std::vector<Vector3>& impulses) {
  const std::vector<double> taken = device_->wallImpulses();
  for (std::size_t wall = 0; wall < impulses.size(); ++wall) {
    impulses[wall] += scene_.space.momentumUnit() * Vector3::Map(&taken[3 * wall]);
  }
  if (isHosting_) {
    walls_.collectImpulses(impulses);
  }
}

}  // namespace

std::unique_ptr<Steps> deviceSteps(const Model& model, const Settings& settings, Scene& scene,
                                   Grid& grid, WallBins& walls, GridStep& gridStep) {
  const device::PointPlan plan = planFor(model, settings, scene, walls);
  // Beside the rows: labels and the sort's buffers, and for each layer the tiles and blocks.
  const double bytes = 4.0 * plan.rowCount + 60 + 30.0 * static_cast<double>(plan.layers.count());
  settings.device->requireRoom(bytes * scene.store.slotCount(), "Raise CellSize");
  return std::make_unique<DeviceSteps>(model, *settings.device, plan, scene, grid, walls, gridStep);
}

}  // namespace pm::mpm
