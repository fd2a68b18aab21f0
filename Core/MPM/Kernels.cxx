#include "Core/MPM/Kernels.h"

#include "Core/MPM/TransferLanes.h"
#include "Core/MPM/WallLanes.h"

// MLS-MPM (Hu et al. 2018). One pass over the particles ends a step and starts the next.
namespace pm::PM_KERNEL_SET {
namespace {

using mpm::Layout;

Floats laneNumbers(int first) { return hn::Iota(Floats::Tag(), static_cast<float>(first)); }

// One register of a run's particles.
template <int D, class Law>
class Group {
 public:
  Group(const mpm::RunTask& task, int done)
      : task_(task), slot_(task.first + done), count_(HWY_MIN(lanes, task.count - done)) {
    for (int a = 0; a < D; ++a) {
      position_[a] = load(layout.anchorRow() + a) + load(layout.travelRow() + a);
    }
  }

  void loadMotion() {
    loadLaw();
    velocity_ = makeVec<Floats, D>([&](int a) { return load(layout.velocityRow() + a); });
    rate_ = makeMat<Floats, D>([&](int a, int b) { return load(layout.rateRow() + a * D + b); });
  }

  void storeMotion() const {
    for (int a = 0; a < D; ++a) {
      store(layout.velocityRow() + a, velocity_[a]);
      for (int b = 0; b < D; ++b) {
        store(layout.rateRow() + a * D + b, rate_(a, b));
      }
    }
  }

  void moveWithGrid() {
    gather(task_.velocities, position_, velocity_, rate_);
    const Floats step = task_.gatherStep;
    auto move = makeVec<Floats, D>([&](int a) { return step * velocity_[a]; });
    if (task_.walls.count > 0) {
      const Floats mass = select(laneNumbers(0) < count_, load(layout.massRow()), Floats(0.0));
      stopParticles(task_.walls, position_, step, mass, move, velocity_);
    }
    for (int a = 0; a < D; ++a) {
      const Floats travel = load(layout.travelRow() + a) + move[a];
      store(layout.travelRow() + a, travel);
      position_[a] = load(layout.anchorRow() + a) + travel;
    }
    loadLaw();
    Law::deform(law_, law_ + stateCount,
                makeMat<Floats, D>([&](int a, int b) { return step * rate_(a, b); }));
    for (int i = 0; i < stateCount; ++i) {
      store(layout.lawRow() + i, law_[i]);
    }
  }

  mpm::Response<Floats, D> respond() const { return Law::respond(law_, law_ + stateCount, rate_); }

  void giveToGrid(const Mat<Floats, D>& kirchhoff) {
    for (int i = 0; i < task_.loadCount; ++i) {
      accelerate(task_.loads[i]);
    }
    const Floats mass = load(layout.massRow());
    const Floats push = mpm::splineInverseInertia * task_.scatterStep * mobility();
    scatter(task_.momenta, count_, position_, mass,
            makeVec<Floats, D>([&](int a) { return mass * velocity_[a]; }),
            makeMat<Floats, D>(
                [&](int a, int b) { return mass * (rate_(a, b) - push * kirchhoff(a, b)); }));
    if (const Floats::Mask touches = touchesWall(task_.walls, position_); Floats::any(touches)) {
      const Floats weight = select(touches, mass, Floats(0.0));
      scatter(task_.moments, count_, position_, weight,
              makeVec<Floats, D>([](int) { return Floats(0.0); }),
              scaledIdentity<Floats, D>(weight));
    }
  }

  Floats mobility() const { return load(layout.mobilityRow()); }
  Floats squaredSpeed() const { return dot(velocity_, velocity_); }
  Floats stray(int axis) const { return abs(position_[axis] - layout.homeCentre()); }

 private:
  static constexpr Layout layout{D};
  static constexpr int stateCount = Law::template stateCount<D>;

  Floats load(int row) const { return Floats::load(task_.rows[row] + slot_); }
  void store(int row, Floats value) const { value.store(task_.rows[row] + slot_); }

  void loadLaw() {
    for (int i = 0; i < stateCount + Law::constantCount; ++i) {
      law_[i] = load(layout.lawRow() + i);
    }
  }

  void accelerate(const mpm::FieldLoad& field) {
    const auto way = makeVec<Floats, D>([&](int a) { return field.centre[a] - position_[a]; });
    const Floats pull = field.strength / (field.softening + sqrt(dot(way, way)));
    for (int a = 0; a < D; ++a) {
      velocity_[a] += task_.scatterStep * (field.uniform[a] + pull * way[a]);
    }
  }

  const mpm::RunTask& task_;
  int slot_;
  int count_;
  Vec<Floats, D> position_;
  Vec<Floats, D> velocity_;
  Mat<Floats, D> rate_;
  Floats law_[stateCount + Law::constantCount];
};

template <int D, class Law>
HWY_FLATTEN mpm::Extremes transfer(const mpm::RunTask& shared) {
  const mpm::RunTask task = shared;  // Vector stores may alias anything but a local.
  Floats squaredSpeed = 0.0;
  Floats signalSpeed = 0.0;
  Floats stray = 0.0;
  Floats checksum = 0.0;
  for (int done = 0; done < task.count; done += lanes) {
    Group<D, Law> group(task, done);
    if (task.velocities != nullptr) {
      group.moveWithGrid();
    } else {
      group.loadMotion();
    }
    const mpm::Response<Floats, D> response = group.respond();
    const Floats signal = sqrt(response.stiffness * group.mobility()) +
                          mpm::splineInverseInertia * response.viscosity * group.mobility();
    squaredSpeed = max(squaredSpeed, group.squaredSpeed());
    signalSpeed = max(signalSpeed, signal);
    checksum += group.squaredSpeed() + signal;
    for (int a = 0; a < D; ++a) {
      stray = max(stray, group.stray(a));
    }
    if (task.momenta != nullptr) {
      group.giveToGrid(response.kirchhoff);
    } else {
      group.storeMotion();
    }
  }
  return {squaredSpeed.largest() + 0 * checksum.sum(), signalSpeed.largest(), stray.largest()};
}

template <int D>
void sumTiles(const float* const* tiles, float* block) {
  constexpr Layout layout{D};
  constexpr int rowLength = 4 * layout.blockEdge();
  for (int row = 0; row < layout.rowsInBlock(); ++row) {
    for (int i = 0; i < rowLength; i += lanes) {
      sumOver<layout.blocksInTile()>([&](int part) {
        return Floats::load(tiles[part] + layout.rowInTile(part, row) + i);
      }).store(&block[row * rowLength + i]);
    }
  }
}

template <int D>
Vec<Floats, D> nodeCoordinates(int firstNode) {
  constexpr double edge = Layout{D}.blockEdge();
  Floats number = laneNumbers(firstNode);
  return makeVec<Floats, D>([&](int) {
    const Floats higher = floor(number / edge);
    const Floats coordinate = number - higher * edge;
    number = higher;
    return coordinate;
  });
}

template <int D>
HWY_FLATTEN float update(const mpm::BlockTask& task) {
  constexpr Layout layout{D};
  alignas(64) float momenta[layout.blockFloats()];
  alignas(64) float moments[layout.blockFloats()];
  sumTiles<D>(task.momenta, momenta);
  if (task.walls.count > 0) {
    sumTiles<D>(task.moments, moments);
  }
  Floats fastest = 0.0;
  for (int node = 0; node < layout.blockNodes(); node += lanes) {
    const Vec<Floats, 4> sum = Quads::unpack(momenta + 4 * node);
    const Floats mass = sum[3];
    const Floats inverseMass = 1.0 / mass;
    auto velocity = makeVec<Floats, D>([&](int a) {
      return select(mass > 0.0, sum[a] * inverseMass + task.gravityKick[a], Floats(0.0));
    });
    if (task.walls.count > 0) {
      stopNodes(task.walls, nodeCoordinates<D>(node), mass, Quads::unpack(moments + 4 * node),
                velocity);
    }
    for (int a = 0; a < D; ++a) {
      fastest = max(fastest, abs(velocity[a]));
    }
    Quads::pack(velocity, mass, task.velocities + 4L * node);
  }
  return fastest.largest();
}

template <class... Law>
constexpr mpm::Kernels kernelsFor(mpm::LawList<Law...> /*laws*/) {
  return {{{transfer<2, Law>...}, {transfer<3, Law>...}}, {update<2>, update<3>}};
}

}  // namespace

const mpm::Kernels& mpmKernels() {
  static constexpr mpm::Kernels kernels = kernelsFor(mpm::Laws());
  return kernels;
}

}  // namespace pm::PM_KERNEL_SET
