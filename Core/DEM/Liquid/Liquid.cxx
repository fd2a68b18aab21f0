#include "Core/DEM/Liquid/Liquid.h"

namespace pm::dem {
namespace {

// A viscosity on changes of volume alone, over density × sound speed × spacing. It leaves shear,
// and so the typed viscosity, as it is.
constexpr double soundDamping = 0.3;

// The highest frequency of sound among drops, over sound speed / spacing.
constexpr double highestSound = 2.5;

double kernelAt(double share) {
  const double rest = std::max(1 - share, 0.0);
  return rest * rest * rest * rest * (1 + 4 * share);
}

// Less the kernel's slope.
double kernelFall(double share) {
  const double rest = std::max(1 - share, 0.0);
  return 20 * share * rest * rest * rest;
}

double volumeOfDrop(const Sphere& drop, const Surface& liquid) {
  return 4 * drop.radius * drop.radius * (liquid.depth > 0 ? liquid.depth : 2 * drop.radius);
}

// A wall counts as a layer of drops one radius behind it.
double wallShare(const Sphere& drop, double gap) {
  return std::max(gap / drop.radius + 1, 0.0) / (wallReachInRadii + 1);
}

const double wallKernelAtRest = kernelAt(2 / (wallReachInRadii + 1));

}  // namespace

double filmDashpot(const Sphere& drop, const Surface& liquid, double gap) {
  // The second layer, at three radii, must feel none of it.
  const double fade = std::clamp((wallReachInRadii - gap / drop.radius) / 0.8, 0.0, 1.0);
  const double area = volumeOfDrop(drop, liquid) / (2 * drop.radius);
  return fade * liquid.viscosity * area / std::max(gap, drop.radius);
}

Liquid::Liquid(int dimension)
    : dimension_(dimension), cutoffInSpacings_(dimension == 2 ? 2.6 : 2.2) {
  const int layers = dimension == 2 ? 0 : 2;
  for (int z = -layers; z <= layers; ++z) {
    for (int y = -2; y <= 2; ++y) {
      for (int x = -2; x <= 2; ++x) {
        const double share = Vector3(x, y, z).norm() / cutoffInSpacings_;
        restCount_ += share > 0 ? kernelAt(share) : 0;
        countPerStrain_ += share * kernelFall(share) / dimension;
        wallCount_ += x < 0 ? kernelAt(share) : 0;
      }
    }
  }
}

void Liquid::resize(const Spheres& spheres) {
  pairs_.assign(spheres.chunks.count(), {});
  states_.resize(spheres.all.size());
}

void Liquid::findPressures(int chunk, Spheres& spheres, const std::vector<WallTouch>& touches,
                           const std::function<Vector3(const WallTouch&)>& slipAt) {
  const int first = spheres.chunks.first(chunk);
  const int end = spheres.chunks.end(chunk);
  // Each drop's count, and its rate of change.
  thread_local std::vector<Eigen::Vector2d> counts;
  counts.assign(end - first, Eigen::Vector2d::Zero());
  for (const Pair& pair : pairs_[chunk]) {
    const Sphere& a = spheres[pair.own];
    const Sphere& b = spheres[pair.other];
    const Vector3 way = a.position - b.position;
    const double perCutoff = 1 / (cutoffInSpacings_ * (a.radius + b.radius));
    const double share = way.norm() * perCutoff;
    const double rest = std::max(1 - share, 0.0);
    const double parting = way.dot(a.velocity - b.velocity) * perCutoff * perCutoff;
    const Eigen::Vector2d count(kernelAt(share), -20 * rest * rest * rest * parting);
    counts[pair.own - first] += count;
    if (pair.other >= first && pair.other < end) {
      counts[pair.other - first] += count;
    }
  }
  for (const WallTouch& touch : touches) {
    if (const Sphere& drop = spheres[touch.sphere]; drop.role == Role::Drop) {
      const double share = wallShare(drop, touch.gap);
      const double parting =
          slipAt(touch).dot(touch.normal) / ((wallReachInRadii + 1) * drop.radius);
      counts[touch.sphere - first] +=
          wallCount_ / wallKernelAtRest *
          Eigen::Vector2d(kernelAt(share), -kernelFall(share) * parting);
    }
  }

  for (int slot = first; slot < end; ++slot) {
    Sphere& drop = spheres.all[slot];
    if (drop.role != Role::Drop) {
      continue;
    }
    const double excess = std::max(counts[slot - first][0] - restCount_, 0.0);
    if (excess < drop.excessDensity) {
      drop.excessDensity = static_cast<float>(excess);
    }
    const Surface& liquid = spheres.surfaces[drop.surface];
    const double volume = volumeOfDrop(drop, liquid);
    const double stiffness = liquid.bulkModulus * volume;
    const double crossings = std::sqrt(stiffness * drop.inverseMass) / (2 * drop.radius);
    State& state = states_[slot];
    state.compression = std::max(excess - drop.excessDensity, 0.0) / countPerStrain_;
    state.push = stiffness * state.compression / countPerStrain_;
    const double damper = soundDamping * stiffness / crossings * counts[slot - first][1] /
                          (countPerStrain_ * countPerStrain_);
    state.damper = state.push > 0 ? std::max(damper, -state.push) : 0;
    state.viscosity = liquid.viscosity * volume;
    spheres.loads[slot].stiffness += static_cast<float>(std::pow(highestSound * crossings, 2));
  }
}

Liquid::PairForce Liquid::forceOf(const Pair& pair, const Spheres& spheres) const {
  const Sphere& a = spheres[pair.own];
  const Sphere& b = spheres[pair.other];
  const State& first = states_[pair.own];
  const State& second = states_[pair.other];
  const Vector3 way = a.position - b.position;
  const double cutoff = cutoffInSpacings_ * (a.radius + b.radius);
  const double distance = std::max(way.norm(), 1e-9 * cutoff);
  const double perBoth = 1 / (distance * cutoff);
  const double perDistance = cutoff * perBoth;
  const double perCutoff = distance * perBoth;
  const Vector3 direction = way * perDistance;
  const double fall = kernelFall(distance * perCutoff) * perCutoff;
  const double viscosities = first.viscosity + second.viscosity;
  const double dashpot = viscosities > 0
                             ? 4 * (dimension_ + 2) * first.viscosity * second.viscosity * fall *
                                   perDistance / (viscosities * countPerStrain_)
                             : 0;
  return {direction,
          distance,
          (first.push + second.push) * fall,
          (first.damper + second.damper) * fall,
          -dashpot * direction.dot(a.velocity - b.velocity),
          dashpot};
}

void Liquid::addForces(int chunk, Spheres& spheres) const {
  const int first = spheres.chunks.first(chunk);
  const int end = spheres.chunks.end(chunk);
  for (const Pair& pair : pairs_[chunk]) {
    const PairForce parts = forceOf(pair, spheres);
    const Vector3 force = (parts.elastic + parts.damper + parts.viscous) * parts.direction;
    const Eigen::Vector3f lossy = ((parts.damper + parts.viscous) * parts.direction).cast<float>();
    // Each dashpot acts along one direction of several.
    const double damping = 0.7 * parts.dashpot / dimension_;
    SphereLoad& own = spheres.loads[pair.own];
    own.force += force;
    own.lossy += lossy;
    own.damping += static_cast<float>(damping * spheres[pair.own].inverseMass);
    if (pair.other >= first && pair.other < end) {
      SphereLoad& other = spheres.loads[pair.other];
      other.force -= force;
      other.lossy -= lossy;
      other.damping += static_cast<float>(damping * spheres[pair.other].inverseMass);
    }
  }
}

std::pair<double, double> Liquid::wallPressure(const Sphere& drop, const WallTouch& touch) const {
  const State& state = states_[touch.sphere];
  const double fall = wallCount_ / wallKernelAtRest * kernelFall(wallShare(drop, touch.gap)) /
                      ((wallReachInRadii + 1) * drop.radius);
  return {(state.push + state.damper) * fall, state.push * fall};
}

double Liquid::pressureOf(int slot, const Spheres& spheres) const {
  return spheres.surfaces[spheres[slot].surface].bulkModulus * states_[slot].compression;
}

void Liquid::restorePressure(int slot, double pressure, Spheres& spheres) const {
  Sphere& drop = spheres.all[slot];
  const double count = countPerStrain_ * pressure / spheres.surfaces[drop.surface].bulkModulus;
  drop.excessDensity = static_cast<float>(std::max(drop.excessDensity - std::max(count, 0.0), 0.0));
}

double Liquid::energyOf(int slot, const Spheres& spheres) const {
  const Surface& liquid = spheres.surfaces[spheres[slot].surface];
  const double compression = states_[slot].compression;
  return liquid.bulkModulus * volumeOfDrop(spheres[slot], liquid) * compression * compression / 2;
}

void Liquid::addVirials(const Spheres& spheres, std::vector<Matrix3>& virials) const {
  // What the pushes have beside a pressure is noise from the places of the neighbours.
  const Matrix3 pressure = Matrix3::Identity() / dimension_;
  for (int slot = 0; slot < spheres.count(); ++slot) {
    if (spheres[slot].role == Role::Drop) {
      virials[slot] = virials[slot].trace() * pressure;
    }
  }
  for (const std::vector<Pair>& pairs : pairs_) {
    for (const Pair& pair : pairs) {
      if (pair.own < pair.other) {
        const PairForce parts = forceOf(pair, spheres);
        const Matrix3 virial = -parts.distance / 2 *
                               (parts.elastic * pressure +
                                parts.viscous * parts.direction * parts.direction.transpose());
        virials[pair.own] += virial;
        virials[pair.other] += virial;
      }
    }
  }
}

void Liquid::transferLists(const Archive& archive, const Spheres& spheres) {
  archive.layout("LiquidPairs").nested("", pairs_);
  const Chunks& chunks = spheres.chunks;
  requireFit(static_cast<int>(pairs_.size()) == chunks.count());
  for (int chunk = 0; chunk < chunks.count() && archive.isReading(); ++chunk) {
    for (const Pair& pair : pairs_[chunk]) {
      requireWithin(pair.own, chunks.end(chunk), chunks.first(chunk));
      requireWithin(pair.other, spheres.count());
    }
  }
}

}  // namespace pm::dem
