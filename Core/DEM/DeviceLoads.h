#pragma once

#include <numeric>

#include "Core/DEM/SphereDevice.h"
#include "Core/Stepping/NodalConstraints.h"

// A model's loads, as a device takes them for sites and for spheres.
namespace pm::dem {

/// For entries in order of particle: where each particle's begin, and one past the last.
template <class Entry>
std::vector<int> firstsByParticle(const std::vector<Entry>& entries, int count) {
  std::vector<int> firsts(count + 1);
  for (const Entry& entry : entries) {
    ++firsts[entry.particle + 1];
  }
  std::partial_sum(firsts.begin(), firsts.end(), firsts.begin());
  return firsts;
}

inline std::vector<device::Push> plainPushes(const std::vector<Push>& pushes) {
  std::vector<device::Push> plain;
  plain.reserve(pushes.size());
  for (const auto& [particle, force, mass, load] : pushes) {
    plain.push_back({vecOf(force), mass, load});
  }
  return plain;
}

/// For places that count from `origin`.
inline std::vector<device::LoadNow> loadsAt(const Model& model, double time, double midway,
                                            const Vector3& origin) {
  std::vector<device::LoadNow> all;
  for (const Load& load : model.loads) {
    device::LoadNow& plain = all.emplace_back();
    plain.factor = load.schedule.factor(time);
    plain.factorMidway = load.schedule.factor(midway);
    plain.isPressure = load.type == LoadType::Pressure;
    if (load.type == LoadType::Acceleration) {
      plain.uniform = vecOf(load.acceleration);
    } else if (load.type == LoadType::Attractor) {
      plain.centre = vecOf(load.centre - origin);
      plain.strength = load.strength;
      plain.softening = load.softening;
    }
  }
  return all;
}

}  // namespace pm::dem
