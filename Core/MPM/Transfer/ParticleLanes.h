#if defined(PM_PARTICLE_LANES_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PM_PARTICLE_LANES_H
#undef PM_PARTICLE_LANES_H
#else
#define PM_PARTICLE_LANES_H
#endif

#include "Core/MPM/Contact/WallLanes.h"
#include "Core/MPM/Particles/PointState.h"
#include "Core/Materials/Hencky.h"

HWY_BEFORE_NAMESPACE();
namespace pm::HWY_NAMESPACE {

/// The size of a gradient of motion, but for its turn and its change of volume.
template <int D>
PM_PORTABLE Floats shearIn(const Mat<Floats, D>& gradient) {
  return materials::SplitStrain<Floats, D>(makeSymmetric<Floats, D>([&](int a, int b) {
           return gradient(a, b) + gradient(b, a);
         }))
      .radius();
}

/// One register of a run's particles.
template <int D>
class Group {
 public:
  PM_PORTABLE Group(const mpm::RunTask& task, int done)
      : task_(task),
        slot_(task.first + done),
        count_(task.count - done < lanes ? task.count - done : lanes) {
    for (int a = 0; a < D; ++a) {
      position_[a] = load(layout().anchorRow() + a) + load(layout().travelRow() + a);
    }
  }

  PM_PORTABLE const Vec<Floats, D>& position() const { return position_; }

  void stiffen() const {
    const Mat<Floats, D> rate = sample(mpm::Motion).gradient;
    const Floats shear = load(layout().rateRow());
    const Floats isotropic = load(layout().rateRow() + 1) * trace(rate);
    give(mpm::Motion, 0.0, zeros<D>(), makeSymmetric<Floats, D>([&](int a, int b) {
           return plusDiagonal(shear * (rate(a, b) + rate(b, a)), a, b, isotropic);
         }));
  }

 protected:
  static constexpr mpm::Layout layout() { return {D}; }

  PM_PORTABLE Floats load(int row) const { return Floats::load(task_.rows[row] + slot_); }
  PM_PORTABLE void store(int row, Floats value) const { value.store(task_.rows[row] + slot_); }

  PM_PORTABLE Sample<D> sample(mpm::Layer layer) const {
    return gather(task_.spline, task_.from[layer], position_);
  }

  PM_PORTABLE void give(mpm::Layer layer, Floats weight, const Vec<Floats, D>& value,
                        const Mat<Floats, D>& slope) const {
    if (layer == mpm::Motion) {
      scatterMotion(task_, count_, position_, weight, value, slope);
    } else {
      scatter(task_.spline, task_.to[layer], count_, position_, weight, value, slope);
    }
  }

  const mpm::RunTask& task_;
  int slot_;
  int count_;
  Vec<Floats, D> position_;
};

struct Peaks {
  Floats squaredSpeed = 0.0;
  Floats signalSpeed = 0.0;
  Floats stray = 0.0;
  Floats checksum = 0.0;

  PM_PORTABLE mpm::Extremes extremes() const {
    return {squaredSpeed.largest() + 0 * checksum.sum(), signalSpeed.largest(), stray.largest()};
  }
};

/// The same with their motion and their material. Rings move in 2D, and their law has L = 3.
template <int D, class Law, int L = D>
class LawGroup : public Group<D> {
 public:
  using Group<D>::Group;

  /// The rows are more streams than the processor follows by itself. The next tile comes with
  /// them, a node for each particle.
  void fetchAhead(int done) const {
    for (int node = 0; node < lanes && task_.to[mpm::Motion] != nullptr; node += 4) {
      __builtin_prefetch(task_.to[mpm::Motion] + layout().tileFloats() + 4L * (done + node), 1);
    }
    const auto fetch = [&](int first, int end) {
      for (int row = first; row < end; ++row) {
        __builtin_prefetch(task_.rows[row] + slot_ + 2 * mpm::runAlignment);
      }
    };
    fetch(layout().anchorRow(), layout().velocityRow());
    fetch(layout().massRow(), layout().lawRow() + stateCount);
  }

  /// Ends one step and starts the next.
  PM_PORTABLE void advance(Peaks& peaks) {
    if (task_.from[mpm::Motion] != nullptr) {
      moveWithGrid();
    } else {
      loadMotion();
    }
    const materials::Response<Floats, D> response = respond();
    Floats signal = sqrt((2.0 * response.shear + response.lame) * mobility()) +
                    task_.spline.inverseInertia() * response.viscosity * mobility();
    if constexpr (isRing) {
      signal *= max(0.3 / radius(), Floats(1.0));  // A small ring is stiff in its hoop.
    }
    peaks.squaredSpeed = max(peaks.squaredSpeed, squaredSpeed());
    peaks.signalSpeed = max(peaks.signalSpeed, signal);
    peaks.checksum += squaredSpeed() + signal;
    for (int a = 0; a < D; ++a) {
      peaks.stray = max(peaks.stray, abs(position_[a] - layout().homeCentre()));
    }
    if (task_.to[mpm::Motion] != nullptr) {
      giveToGrid(response);
    } else {
      storeMotion();
    }
  }

 private:
  PM_PORTABLE void loadMotion() {
    loadLaw();
    velocity_ = storedVelocity();
    rate_ = makeMat<Floats, D>([&](int a, int b) { return load(layout().rateRow() + a * D + b); });
  }

  PM_PORTABLE void storeMotion() const {
    for (int a = 0; a < D; ++a) {
      store(layout().velocityRow() + a, velocity_[a]);
      for (int b = 0; b < D; ++b) {
        store(layout().rateRow() + a * D + b, rate_(a, b));
      }
    }
  }

  PM_PORTABLE void moveWithGrid() {
    const Sample<D> motion = sample(mpm::Motion);
    velocity_ = motion.value;
    rate_ = motion.gradient;
    const Floats step = task_.gatherStep;
    const Floats drift = task_.staysInPlace ? Floats(0.0) : step;
    auto move = makeVec<Floats, D>([&](int a) { return drift * velocity_[a]; });
    if (task_.from[mpm::Before] != nullptr) {
      keepOwnVelocity();
    }
    loadLaw();
    if constexpr (Law::traits.has(materials::SharesPressure)) {
      if (task_.takesPressure) {
        takePressure();
      }
    }
    if (task_.walls.count > 0) {
      stopParticles(task_.walls, position_, step, realMass(), strength().friction, move, velocity_);
    }
    Floats hoopStrain = 0.0;
    if constexpr (isRing) {
      hoopStrain = step * motion.value[0] / radius();
      move[0] = max(move[0], -0.5 * (radius() - leastRadius));
    }
    for (int a = 0; a < D; ++a) {
      const Floats travel = load(layout().travelRow() + a) + move[a];
      store(layout().travelRow() + a, travel);
      position_[a] = load(layout().anchorRow() + a) + travel;
    }
    materials::Step<Floats, L> further{
        forLaw([&](int a, int b) { return step * rate_(a, b); }, hoopStrain), step};
    further.hardening = task_.hardening;
    if constexpr (Law::traits.has(materials::Breaks)) {
      // Only a particle that is softening needs to know.
      const Floats softens = select(law_[Law::Damage] < 1.0, law_[Law::CrackStrain], Floats(0.0));
      further.nearbyCrackStrain = 0.0;
      if (Floats::any(softens > 0.0)) {
        const Sample<D> nearby = sample(mpm::Opening);
        further.nearbyCrackStrain = select(softens > 0.0, nearby.value[0], Floats(0.0));
        // A Gaussian's √(π/8)·σ, for a mean that has been through the spline twice.
        const Floats scale = sqrt(Floats(M_PI / 4 / task_.spline.inverseInertia())) /
                             max(nearby.value[1], Floats(1e-20));
        further.fillSlope =
            makeVec<Floats, D>([&](int a) { return scale * nearby.gradient(1, a); });
      }
    }
    if constexpr (Law::traits.has(materials::IsSoil)) {
      if (task_.fillPerMass > 0) {
        relieveCrowding(further.increment);
      }
    }
    if constexpr (locks) {
      const Floats plasticStrain = law_[Law::PlasticStrain];
      takeMeanStress(further.increment);
      Law::update(law_, law_ + stateCount, further);
      chooseSharing(law_[Law::PlasticStrain] - plasticStrain);
    } else {
      Law::update(law_, law_ + stateCount, further);
    }
    for (int i = 0; i < stateCount; ++i) {
      store(layout().lawRow() + i, law_[i]);
    }
  }

  // The volume is an integral, and in long flow the particles would crowd ever closer than it says.
  // So shear strains them by as much as they are too dense.
  PM_PORTABLE void relieveCrowding(Mat<Floats, L>& increment) const {
    constexpr double noiseOfFill = 0.02;
    const Floats shear = shearIn(increment);
    Floats fill = sample(mpm::Opening).value[1] * task_.fillPerMass *
                  Law::template volumeRatioOf<Floats, L>(law_);
    if constexpr (isRing) {
      fill = fill / max(radius(), Floats(1.5));
    }
    if (task_.walls.count > 0) {
      fill = fill / fullnessBeside(task_.walls, task_.spline, position_);
    }
    const Floats excess = clamp(fill - (1 + noiseOfFill), Floats(0.0), Floats(0.5));
    for (int a = 0; a < L; ++a) {
      increment(a, a) -= 1.0 / L * excess * min(shear, Floats(0.02));
    }
  }

  // Plastic flow fixes each particle's change of volume, which is more constraints than the grid
  // can meet. So yielding particles even out their mean stress, and keep their volume only
  // together. It goes by plastic strain and not by steps, so that a slow run gives the same.
  PM_PORTABLE void chooseSharing(Floats plasticStrain) {
    // Their mean stresses then differ by less than a third of their shear stress.
    Floats rate = 3.0;
    if (task_.sharesMeanStress) {
      if constexpr (Law::traits.has(materials::IsSoil)) {
        rate *= Law::locking(law_, law_ + stateCount);
      }
      const materials::Response<Floats, D> response = respond();
      const Floats shear = materials::SplitStrain<Floats, D>(response.kirchhoff).radius();
      law_[sharing] = min(
          rate * bulkModulusOf(response) * plasticStrain / max(shear, Floats(1e-20)), Floats(0.5));
    }
  }

  PM_PORTABLE static Floats bulkModulusOf(const materials::Response<Floats, D>& response) {
    return response.lame + 2.0 / D * response.shear;
  }

  PM_PORTABLE void giveMeanStress(Floats volume,
                                  const materials::Response<Floats, D>& response) const {
    const Floats weight = volume * law_[sharing] / bulkModulusOf(response);
    Vec<Floats, D> value = zeros<D>();
    value[0] = 1.0 / D * weight * trace(response.kirchhoff);
    give(mpm::Yielding, weight, value, makeMat<Floats, D>([&](int a, int b) {
           return a == 0 ? weight * law_[sharing + 1 + b] : Floats(0.0);
         }));
  }

  PM_PORTABLE void takeMeanStress(Mat<Floats, L>& increment) {
    const auto shares = law_[sharing] > 0.0;
    if (!task_.sharesMeanStress || !Floats::any(shares)) {
      return;
    }
    const Sample<D> around = sample(mpm::Yielding);
    const materials::Response<Floats, D> response = respond();
    const Floats lack = around.value[0] - 1.0 / D * trace(response.kirchhoff);
    for (int a = 0; a < D; ++a) {
      increment(a, a) +=
          select(shares, 1.0 / D * law_[sharing] * lack / bulkModulusOf(response), Floats(0.0));
      law_[sharing + 1 + a] = select(shares, around.gradient(0, a), law_[sharing + 1 + a]);
    }
  }

  /// An implicit step takes the viscous stress at its end.
  PM_PORTABLE materials::Response<Floats, D> respond() const {
    const Floats share = task_.isImplicit ? 0.0 : 1.0;
    const materials::Response<Floats, L> whole = Law::respond(
        law_, law_ + stateCount, forLaw([&](int a, int b) { return share * rate_(a, b); }, 0.0));
    if constexpr (isRing) {
      materials::Response<Floats, D> section;
      section.kirchhoff = makeMat<Floats, D>([&](int a, int b) { return whole.kirchhoff(a, b); });
      section.thicknessStress = whole.kirchhoff(2, 2);
      section.shear = whole.shear;
      section.lame = whole.lame;
      section.viscosity = whole.viscosity;
      section.volumeRatio = whole.volumeRatio;
      return section;
    } else {
      return whole;
    }
  }

  template <class Entry>
  PM_PORTABLE static Mat<Floats, L> forLaw(const Entry& entry, Floats hoop) {
    return makeMat<Floats, L>([&](int a, int b) {
      return a < D && b < D ? entry(a, b) : a == b ? hoop : Floats(0.0);
    });
  }

  PM_PORTABLE Floats radius() const {
    return max(position_[0] - Floats(task_.axis), Floats(leastRadius));
  }

  PM_PORTABLE void giveToGrid(const materials::Response<Floats, D>& response) {
    const Floats mass = load(layout().massRow());
    Floats volume = mass * mobility() * task_.bulkiness * min(response.volumeRatio, Floats(1.0));
    const Floats affine = task_.isAffine && !isRigid ? mass : Floats(0.0);
    if (task_.to[mpm::Before] != nullptr) {
      storeMotion();
      give(mpm::Before, mass, momentum(mass),
           makeMat<Floats, D>([&](int a, int b) { return affine * rate_(a, b); }));
    }
    // A rigid body keeps its own momentum, and takes only the loads from the grid.
    if constexpr (isRigid) {
      velocity_ = zeros<D>();
    }
    if constexpr (isRing) {
      volume = volume / radius();
      velocity_[0] -= task_.scatterStep * mobility() * response.thicknessStress / radius();
    }
    for (int i = 0; i < task_.loadCount; ++i) {
      accelerate(task_.loads[i]);
    }
    if (task_.buoyancy != nullptr) {
      const Floats submerged =
          clamp(0.5 + 2.0 * heightOver(task_.buoyancy->table, position_), Floats(0.0), Floats(1.0));
      for (int a = 0; a < D; ++a) {
        velocity_[a] += task_.scatterStep * task_.buoyancy->lift[a] * submerged * mobility();
      }
    }
    const Floats push = task_.spline.inverseInertia() * task_.scatterStep * mobility() * mass;
    if (task_.walls.count > 0) {
      meetWalls(mass, response.kirchhoff);
    }
    give(mpm::Motion, mass, momentum(mass), makeMat<Floats, D>([&](int a, int b) {
           return affine * rate_(a, b) - push * response.kirchhoff(a, b);
         }));
    if constexpr (Law::traits.has(materials::SharesPressure)) {
      if (task_.to[mpm::Pressure] != nullptr) {
        givePressure(volume);
      }
    }
    if constexpr (locks) {
      if (task_.sharesMeanStress && Floats::any(law_[sharing] > 0.0)) {
        giveMeanStress(mass * mobility() * task_.bulkiness, response);
      }
    }
    if constexpr (Law::traits.has(materials::Breaks)) {
      if (Floats::any(response.crackStrain > 0.0)) {
        Vec<Floats, D> value = zeros<D>();
        value[0] = mass * response.crackStrain;
        give(mpm::Opening, 0.0, value, scaledIdentity<Floats, D>(0.0));
      }
    }
    if (task_.to[mpm::Shape] != nullptr) {
      giveMoments(mpm::Shape, volume);
    }
    if (task_.isImplicit) {
      // The elastic stress is that of this far through the step. Over a half is stable, and all
      // beyond it only damps and takes more iterations.
      const Floats step = 0.6 * Floats(task_.scatterStep);
      store(layout().rateRow(), push * (step * response.shear + response.viscosity));
      store(layout().rateRow() + 1, push * (step * response.lame - 2.0 / 3 * response.viscosity));
    }
  }

  PM_PORTABLE Floats mobility() const { return law_[lawCount - 1]; }
  PM_PORTABLE Floats squaredSpeed() const { return dot(velocity_, velocity_); }

  using Group<D>::layout, Group<D>::load, Group<D>::store, Group<D>::sample, Group<D>::give;
  using Group<D>::task_, Group<D>::slot_, Group<D>::count_, Group<D>::position_;
  static constexpr int stateCount = mpm::pointStateCount<Law, L>;
  static constexpr int sharing = materials::stateCount<Law, L>;
  static constexpr bool locks = Law::traits.has(materials::Locks);
  static constexpr bool isRing = L != D;
  static constexpr double leastRadius = 0.1;
  static constexpr bool isRigid = Law::traits.isRigid();
  static constexpr int lawCount = stateCount + Law::constantCount + 1;

  PM_PORTABLE void loadLaw() {
    for (int i = 0; i < stateCount; ++i) {
      law_[i] = load(layout().lawRow() + i);
    }
    for (int i = stateCount; i < lawCount; ++i) {
      const mpm::Constant& constant = task_.constants[i - stateCount];
      law_[i] = constant.row < 0 ? Floats(constant.value) : load(constant.row);
    }
  }

  /// 0 in the lanes that are padding.
  PM_PORTABLE Floats realMass() const {
    return select(Floats::countingFrom(0) < count_, load(layout().massRow()), Floats(0.0));
  }

  PM_PORTABLE Vec<Floats, D> storedVelocity() const {
    return makeVec<Floats, D>([&](int a) { return load(layout().velocityRow() + a); });
  }

  PM_PORTABLE Vec<Floats, D> momentum(Floats mass) const {
    return makeVec<Floats, D>([&](int a) { return mass * velocity_[a]; });
  }

  PM_PORTABLE void keepOwnVelocity() {
    const Vec<Floats, D> own = storedVelocity();
    const Vec<Floats, D> before = sample(mpm::Before).value;
    for (int a = 0; a < D; ++a) {
      velocity_[a] += task_.flipShare * (own[a] - before[a]);
    }
  }

  // A pressure for each particle is more constraints than the grid can meet, and would lock it
  // (Zhao, Jiang and Choo 2023). Passing on its gradient too leaves a liquid at rest as it is.
  PM_PORTABLE void givePressure(Floats volume) const {
    const Floats scale = volume * law_[stateCount];
    Vec<Floats, D> value = zeros<D>();
    value[0] = scale * law_[0];
    value[1] = volume * law_[stateCount + 1] * mobility();
    give(mpm::Pressure, volume, value, makeMat<Floats, D>([&](int a, int b) {
           return a == 0 ? scale * law_[1 + b] : Floats(0.0);
         }));
  }

  PM_PORTABLE void takePressure() {
    const Sample<D> tension = sample(mpm::Pressure);
    const Floats compliance = 1.0 / law_[stateCount];
    const Floats dilation = compliance * tension.value[0];
    for (int a = 0; a < D; ++a) {
      law_[1 + a] = compliance * tension.gradient(0, a);
    }

    // The dilation is an integral, and drifts from the particles' true spacing. It is led back in
    // about the time that the flow which the pressure drives takes to cross 10 cells. Within two
    // cells of where the pressure ends, a lack of particles is just the surface.
    const Floats full =
        task_.walls.count > 0 ? fullnessBeside(task_.walls, task_.spline, position_) : 1.0;
    const Floats slope = sqrt(sumOver<D>([&](int a) { return law_[1 + a] * law_[1 + a]; }));
    const Floats excessDensity =
        clamp(tension.value[1] / full - 1.0,
              select(-dilation > 2.0 * slope, Floats(-0.05), Floats(0.0)), Floats(1.0));
    const Floats speed = sqrt(abs(tension.value[0]) * mobility());
    const Floats step = task_.staysInPlace ? 0.0 : task_.gatherStep;
    // Beside a wall the fill is less sure, and would stir still water. There it acts only in shear.
    const Floats sureness = max(200.0 * (full - 0.995), Floats(0.0));
    const Floats rate = min(0.1 * speed, 0.1 * speed * sureness + 30.0 * shearIn(rate_));
    law_[0] = max(dilation - rate * step * excessDensity, Floats(-0.9));
  }

  PM_PORTABLE void giveMoments(mpm::Layer layer, Floats weight) const {
    give(layer, weight, zeros<D>(), scaledIdentity<Floats, D>(weight));
  }

  PM_PORTABLE void meetWalls(Floats mass, const Mat<Floats, D>& kirchhoff) const {
    FacetPicks picks;
    const mpm::WallSpan walls = picks.near(task_.walls, position_, position_, 1);
    if (const Floats::Mask touches = touchesWall(walls, position_); Floats::any(touches)) {
      giveMoments(mpm::Touch, select(touches, mass, Floats(0.0)));
    }
    if (task_.leansOnWalls) {
      const Floats scale = task_.scatterStep * mobility() * mass;
      const materials::ShearStrength<Floats> own = strength();
      leanOnWalls(task_, walls, count_, position_,
                  makeSymmetric<Floats, D>([&](int a, int b) { return scale * kirchhoff(a, b); }),
                  {scale * own.cohesion, own.friction, mobility() * own.viscosity});
    }
  }

  PM_PORTABLE materials::ShearStrength<Floats> strength() const {
    if constexpr (Law::traits.has(materials::ShearsAtWalls)) {
      if (task_.leansOnWalls) {
        return Law::shearStrength(law_, law_ + stateCount);
      }
    }
    return {0.0, endlessFriction, 0.0};
  }

  PM_PORTABLE void accelerate(const mpm::FieldLoad& field) {
    const auto way = makeVec<Floats, D>([&](int a) { return field.centre[a] - position_[a]; });
    const Floats pull = field.strength / (field.softening + sqrt(dot(way, way)));
    for (int a = 0; a < D; ++a) {
      velocity_[a] += task_.scatterStep * (field.uniform[a] + pull * way[a]);
    }
  }

  Vec<Floats, D> velocity_;
  Mat<Floats, D> rate_;
  Floats law_[lawCount];  ///< The state, then the constants.
};

}  // namespace pm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
