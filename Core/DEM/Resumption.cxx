#include "Core/DEM/ParticleSet.h"
#include "Core/Math/RigidFit.h"

#include "Core/Stepping/Start.h"

// How a ParticleSet takes up the frame of a Start.
namespace pm::dem {

void ParticleSet::resume(const Start& earlier) {
  const GlobalIds& globalIds = scene_.globalIds;
  std::vector<bool> isPlaced;
  const std::optional<Frame::Domain>& cell = earlier.frame().domain;
  for (const Part& part : scene_.parts) {
    isPlaced.push_back(part.isInserted || (cell && part.role != Role::Site));
  }
  earlier.requireFit(scene_.network.particles, globalIds, isPlaced);
  if (cell) {
    contactSystem.resumeCell(cell->bounds, cell->strainRate);
  }
  for (int body = 0; body < static_cast<int>(scene_.parts.size()); ++body) {
    const Part& part = scene_.parts[body];
    int copies = 0;
    for (int copy = 0; copy < part.copies; ++copy) {
      const int firstId = part.firstId + copy * part.size;
      for (int id = firstId; id < firstId + part.size; ++id) {
        if (!globalIds.owns(id) || !earlier.has(globalIds.idOf(id))) {
          continue;
        }
        // Grains and fragments may have left by an outlet.
        copies = scene_.copyOf(id) + 1;
        if (part.role == Role::Member && !isPresent(id)) {
          resumeClump(earlier, firstId);
        }
        resumeParticle(earlier, id);
      }
    }
    copies = static_cast<int>(globalIds.ranks().largest(copies));
    if (copies == 0 && !part.isInserted && model_.walls.empty()) {
      earlier.requireAll(globalIds.firstId(body), globalIds.firstId(body + 1));
    }
    for (Inserter& inserter : inserters_) {
      if (inserter.body() == body) {
        inserter.skip(copies);
      }
    }
  }
  contactSystem.expectWalls(earlier, [&](int globalId) { return globalIds.indexOf(globalId); });
  if (lattices) {
    lattices->resume(earlier);
  }
}

void ParticleSet::resumeClump(const Start& earlier, int firstId) {
  const Part& part = scene_.partOf(firstId);
  const int dimension = model_.dimension;
  const int first = scene_.globalId(firstId);
  const Eigen::Matrix3Xd rest = earlier.restPositions(first, part.size);
  const auto masses = Eigen::VectorXd::Map(&scene_.network.particles.masses[firstId], part.size);
  const Matrix3 turn =
      part.isInserted
          ? Matrix3(rigidFit(Eigen::Matrix3Xd::Map(part.places.front().data(), 3, part.size), rest,
                             dimension)
                        .linear())
          : Matrix3::Identity();
  const Eigen::Isometry3d motion = earlier.motionOf(first, part.size, dimension);
  clumps.start(firstId, rest * masses / masses.sum(), turn,
               earlier.valuesOf("Velocity", first, part.size) * masses / masses.sum(),
               motion.linear().transpose() * earlier.valuesOf("AngularVelocity", first, 1));
  clumps.displace(firstId, motion);
}

void ParticleSet::resumeParticle(const Start& earlier, int id) {
  const Part& part = scene_.partOf(id);
  const int globalId = scene_.globalId(id);
  if (part.isInserted || (earlier.frame().domain && part.role != Role::Site)) {
    scene_.network.particles.restPositions[id] = earlier.restPositions(globalId, 1);
  }
  presence_[id] = 1;
  const Vector3 displacement = earlier.valuesOf("Displacement", globalId, 1);
  Sphere sphere = sphereOf(id);
  sphere.position += displacement;
  sphere.velocity = earlier.valuesOf("Velocity", globalId, 1);
  if (part.role == Role::Grain) {
    sphere.spin = earlier.valuesOf("AngularVelocity", globalId, 1);
  } else if (part.role == Role::Member) {
    clumps.carry(sphere);
  } else if (part.role == Role::Site) {
    lattices->start(id, sphere.velocity, displacement);
  }
  if (id < static_cast<int>(scene_.inward.size()) &&
      displacement.norm() > scene_.inward[id].norm()) {
    scene_.inward[id].setZero();  // The site has left the wall that it may have started behind.
  }
  if (sphere.surface >= 0) {
    contactSystem.add(sphere);
  }
}

}  // namespace pm::dem
