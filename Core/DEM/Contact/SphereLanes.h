#if defined(PM_SPHERE_LANES_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PM_SPHERE_LANES_H
#undef PM_SPHERE_LANES_H
#else
#define PM_SPHERE_LANES_H
#endif

#include "Core/DEM/Contact/Kernels.h"
#include "Core/Simd/Records.h"

HWY_BEFORE_NAMESPACE();
// The motion of spheres, one at a time with a vector in a register.
namespace pm::HWY_NAMESPACE {

inline Double4 vectorAt(const double* numbers) {
  return withLast(loadRecord<Double4>(numbers), Double4{});
}

/// For a loop along an array too large for the cache: the processor does not look past a page.
template <class Item>
void fetchAhead(const Item& item) {
  for (std::size_t line = 0; line < sizeof(Item); line += 64) {
    __builtin_prefetch(reinterpret_cast<const char*>(&item) + 32 * sizeof(Item) + line);
  }
}

class SpherePacker {
 public:
  explicit SpherePacker(const dem::ContactUnits& units)
      : perLength_(1 / units.length),
        time_(units.time),
        ofMotion_{time_ * perLength_, time_ * perLength_, time_ * perLength_, units.mass} {}

  /// Returns the velocity and inverse mass as they are packed.
  Float4 pack(Double4 place, Double4 motion, Double4 spin, dem::Role role,
              dem::PackedSphere& to) const {
    const bool turns = role == dem::Role::Grain || role == dem::Role::Member;
    const Double4 scaled = perLength_ * place;
    const Float4 packed = narrowed(ofMotion_ * motion);
    storeRecord(scaled, to.place);
    storeRecord(packed, to.motion);
    storeRecord(narrowed(scaled[3] * withLast(time_ * spin, Double4{0, 0, 0, turns ? 1.0 : 0.0})),
                to.motion + 4);
    return packed;
  }

 private:
  double perLength_;
  double time_;
  Double4 ofMotion_;
};

HWY_FLATTEN inline void packSpheres(const dem::SphereSpan& span) {
  const SpherePacker packer(span.units);
  for (int i = 0; i < span.count; ++i) {
    const dem::PlainSphere& sphere = span.spheres[i];
    packer.pack(loadRecord<Double4>(sphere.place), loadRecord<Double4>(sphere.motion),
                vectorAt(sphere.spin), sphere.role, span.packed[i]);
  }
}

HWY_FLATTEN inline dem::MoveTally moveSpheres(const dem::MoveTask& shared) {
  const dem::MoveTask task = shared;  // Vector stores may alias anything but a local.
  const dem::ContactUnits& units = task.span.units;
  const SpherePacker packer(units);
  const double perLength = 1 / units.length;
  const double turning = task.kick / task.squaredGyration;
  const Double4 gravity = {task.gravity[0], task.gravity[1], task.gravity[2], 0};
  const Double4 drift = {task.drift, task.drift, task.drift, 0};
  Double4 lows[2] = {Double4{} + HUGE_VAL, Double4{} + HUGE_VAL};
  Double4 highs[2] = {-lows[0], -lows[0]};
  Float8 largest = {};
  Double4 power = {};
  for (std::ptrdiff_t i = 0; i < task.span.count; ++i) {
    dem::PlainSphere& sphere = task.span.spheres[i];
    const dem::PlainLoad& load = task.loads[i];
    const double* anchor = task.anchors + 3 * i;
    fetchAhead(sphere);
    fetchAhead(load);
    fetchAhead(task.span.packed[i]);
    __builtin_prefetch(anchor + 96);
    auto place = loadRecord<Double4>(sphere.place);
    auto motion = loadRecord<Double4>(sphere.motion);
    Double4 spin = vectorAt(sphere.spin);
    const dem::Role role = sphere.role;
    if (role <= dem::Role::Drop) {
      const auto* bytes = reinterpret_cast<const char*>(&load);
      const auto at = [&](std::size_t offset) { return loadRecord<Double4>(bytes + offset); };
      const Double4 force = withLast(at(offsetof(dem::PlainLoad, force)), Double4{});
      const Double4 torque = withLast(at(offsetof(dem::PlainLoad, torque)), Double4{});
      const Double4 lossy = widened(loadRecord<Float4>(bytes + offsetof(dem::PlainLoad, lossy)));
      const double inverseMass = sphere.motion[3];
      const double radius = sphere.place[3];
      const Double4 motionBefore = motion;
      const Double4 spinBefore = spin;
      motion += task.kick * (inverseMass * force + gravity);
      spin += turning * inverseMass / (radius * radius) * torque;
      place += drift * motion;
      power += lossy * (motionBefore + motion) + torque * (spinBefore + spin);
      storeRecord(withLast(spin, loadRecord<Double4>(sphere.spin)), sphere.spin);
      storeRecord(place, sphere.place);
      storeRecord(motion, sphere.motion);
    }
    const Float4 packed = packer.pack(place, motion, spin, role, task.span.packed[i]);
    const Double4 spread[2] = {place - Double4{anchor[0], anchor[1], anchor[2], 0}, motion};
    for (int k = 0; k < 2; ++k) {
      lows[k] = lows[k] < spread[k] ? lows[k] : spread[k];
      highs[k] = highs[k] > spread[k] ? highs[k] : spread[k];
    }
    Float8 squares = joined(narrowed(perLength * spread[0]), packed);
    squares *= squares;
    squares += __builtin_shufflevector(squares, squares, 1, 0, 0, 0, 5, 4, 4, 4) +
               __builtin_shufflevector(squares, squares, 2, 0, 0, 0, 6, 4, 4, 4);
    largest = largest > squares ? largest : squares;
  }
  const double speed = units.length / units.time;
  dem::MoveTally tally{{},
                       {},
                       {units.length * units.length * largest[0], speed * speed * largest[4]},
                       power[0] + power[1] + power[2]};
  for (int k = 0; k < 2; ++k) {
    storeRecord(lows[k], tally.lows[k]);
    storeRecord(highs[k], tally.highs[k]);
  }
  return tally;
}

}  // namespace pm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
