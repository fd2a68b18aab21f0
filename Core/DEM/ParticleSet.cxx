#include "Core/DEM/ParticleSet.h"

#include <numeric>
#include <utility>

namespace pm::dem {
namespace {

// The radius of the room that a particle takes. That of a lattice or a liquid leaves no gaps.
double roomOf(const Part& part, double radius) {
  return part.contactRadius(radius) *
         (part.role == Role::Site || part.role == Role::Drop ? std::sqrt(3.0) : 1);
}

// At a scale of 1. Only the rank that holds the first copy knows it.
double massOfCopy(const Scene& scene, const Part& part, int dimension) {
  const bool isHere = part.copies > 0 && scene.copyOf(part.firstId) == 0;
  const double* masses = scene.network.particles.masses.data() + part.firstId;
  return scene.globalIds.ranks().sum(
             std::accumulate(masses, masses + (isHere ? part.size : 0), 0.0)) /
         std::pow(part.scaleOf(0), dimension);
}

// It refers to `part`.
Prototype prototypeOf(const Part& part, double mass) {
  Points offsets = part.places;
  for (Vector3& offset : offsets) {
    offset -= part.centre;
  }
  return {std::move(offsets),
          [&part](int i, int copy) { return roomOf(part, part.radii[i] * part.scaleOf(copy)); },
          [&part](int copy) { return part.scaleOf(copy); }, mass};
}

}  // namespace

ParticleSet::ParticleSet(const Model& model, const MovingWalls& walls, Scene& scene,
                         const KernelSet& kernels, double drag, int threads)
    : contactSystem(model, walls, kernels.contact, scene.surfaces.all(),
                    scene.network.particles.count(),
                    {scene.globalIds.ranks(), [&scene](int id) { return scene.globalId(id); },
                     [&scene](int globalId) { return scene.globalIds.indexOf(globalId); },
                     [&scene](int a, int b) {
                       return scene.network.graph().areJoined(a, b, scene.partOf(a).spacing);
                     }}),
      clumps(scene, model.gravity),
      lattices(scene.has(Role::Site)
                   ? std::make_unique<Lattices>(model, scene, kernels.dem, drag, threads)
                   : nullptr),
      migration(scene, contactSystem, clumps, presence_),
      model_(model),
      scene_(scene),
      contactKernels_(kernels.contact),
      presence_(scene.network.particles.count()) {
  for (const std::vector<int>& tie : scene.constraints.ties) {
    for (const int id : tie) {
      ties_[id] = &tie;
    }
  }
  std::size_t colliding = 0;
  for (const Part& part : scene.parts) {
    colliding += part.copies * (part.surfaces.size() -
                                std::count(part.surfaces.begin(), part.surfaces.end(), -1));
  }
  contactSystem.reserve(colliding);
  for (int body = 0; body < static_cast<int>(scene.parts.size()); ++body) {
    Part& part = scene.parts[body];
    if (part.isInserted) {
      inserters_.emplace_back(model, body,
                              prototypeOf(part, massOfCopy(scene, part, model.dimension)));
    } else if (!model.start && part.copies > 0) {
      start(body, 0, {part.centre, Matrix3::Identity()}, 0);
      part.velocities.resize(3, 0);
      part.spins.resize(3, 0);
    }
  }
  if (model.start) {
    resume(*model.start);
  }
  contactSystem.setInward(std::move(scene.inward));
  if (lattices) {
    const auto energyOfSites = [&] {
      double energy = 0;
      for (int id = 0; id < scene.network.siteEnd(); ++id) {
        energy += scene.network.particles.masses[id] * lattices->velocity(id).squaredNorm() / 2;
      }
      return energy;
    };
    throughput_.energy -= energyOfSites();
    lattices->obeyConstraints();
    throughput_.energy += energyOfSites();
    lattices->refreshMargin();
    lattices->agree();
    for (int id = 0; id < scene.network.siteEnd() && !scene.network.carriers.empty(); ++id) {
      if (contactSystem.slotOf(id) >= 0 && scene.partOf(id).role == Role::Site) {
        lattices->moveSphere(contactSystem.sphereToPlace(id));
      }
    }
  }
}

Sphere ParticleSet::sphereOf(int id) const {
  const Particles& particles = scene_.network.particles;
  const Part& part = scene_.partOf(id);
  const int index = (id - part.firstId) % part.size;
  const bool isOfPiece = part.role == Role::Site || part.role == Role::Member;
  const double share = part.role == Role::Site
                           ? std::pow(2 * particles.radii[id] / part.spacing, model_.dimension)
                           : 1;
  return {particles.restPositions[id],
          scene_.contactRadius(id),
          Vector3::Zero(),
          1 / particles.masses[id],
          Vector3::Zero(),
          static_cast<float>(1 / std::min(share, 1.0)),
          HUGE_VALF,
          id,
          isOfPiece ? part.firstPiece + scene_.copyOf(id) * part.size : -1,
          part.surfaces[index],
          part.role};
}

void ParticleSet::start(int body, int copy, const Placement& placement, double lastStep) {
  const Part& part = scene_.parts[body];
  const Body& source = model_.bodies[body];
  const Particles& particles = scene_.network.particles;
  const int firstId = part.firstId + copy * part.size;
  // Velocities are kept half a step behind.
  const Vector3 lag = lastStep / 2 * model_.gravity;
  if (part.role == Role::Member) {
    const auto masses = Eigen::VectorXd::Map(&particles.masses[firstId], part.size);
    const Vector3 velocity = part.velocities * masses / masses.sum();
    clumps.start(firstId, placement.centre, placement.turn, velocity - lag, source.angularVelocity);
    const Clump& clump = clumps.of(firstId);
    throughput_.energy +=
        (clump.mass * velocity.squaredNorm() + clump.spin.dot(clump.angularMomentum)) / 2;
  }
  const bool followsBody = part.isInserted && source.fields.count("Velocity") == 0;
  for (int id = firstId; id < firstId + part.size; ++id) {
    if (!scene_.globalIds.owns(id)) {
      continue;
    }
    presence_[id] = 1;
    Sphere sphere = sphereOf(id);
    if (part.role == Role::Member) {
      clumps.carry(sphere);
    } else {
      sphere.velocity =
          followsBody ? Vector3(source.velocity +
                                source.angularVelocity.cross(sphere.position - placement.centre))
                      : Vector3(part.velocities.col(id - firstId));
      sphere.velocity.z() *= model_.dimension - 2;
      sphere.spin =
          part.role == Role::Grain ? Vector3(part.spins.col(id - firstId)) : Vector3::Zero();
      throughput_.energy += (particles.masses[id] * sphere.velocity.squaredNorm() +
                             inertiaOf(sphere) * sphere.spin.squaredNorm()) /
                            2;
      sphere.velocity -= lag;
    }
    if (part.role == Role::Site) {
      lattices->start(id, sphere.velocity);
      sphere.position += Vector3(scene_.network.graph().restOffset(id).at);
    }
    if (sphere.surface >= 0) {
      contactSystem.add(sphere);
    }
  }
}

std::optional<Vector3> ParticleSet::positionOf(int id) const {
  if (contactSystem.slotOf(id) >= 0) {
    return contactSystem.spheres()[contactSystem.slotOf(id)].position;
  }
  if (isPresent(id) && scene_.partOf(id).role == Role::Site) {
    return lattices->position(id);
  }
  return std::nullopt;
}

std::vector<Ball> ParticleSet::ballsNear(const Inserter& inserter, const SphereFetcher& fetch) {
  const Particles& particles = scene_.network.particles;
  const auto roomAt = [&](int id) { return roomOf(scene_.partOf(id), particles.radii[id]); };
  for (int id = 0, end = largestRoom_ == 0 ? particles.count() : 0; id < end; ++id) {
    largestRoom_ = std::max(largestRoom_, roomAt(id));
  }
  const PeriodicCell& cell = contactSystem.cell();
  const std::vector<PeriodicCell::Image> images = cell.neighbours();
  std::vector<Ball> near;
  const auto consider = [&](int id) {
    if (const std::optional<Vector3> position = positionOf(id)) {
      for (const PeriodicCell::Image& image : images) {
        if (const Ball ball{*position + cell.shiftOf(image), roomAt(id)};
            inserter.couldTouch(ball)) {
          near.push_back(ball);
        }
      }
    }
  };
  const Vector3 margin = Vector3::Constant(largestRoom_);
  if (const auto slots =
          fetch({inserter.reach().min() - margin, inserter.reach().max() + margin})) {
    for (const int slot : *slots) {
      consider(contactSystem.spheres()[slot].id);
    }
  } else {
    for (int id = 0; id < particles.count(); ++id) {
      consider(id);
    }
  }
  return near;
}

void ParticleSet::insert(double time, double lastStep, const SphereFetcher& fetch) {
  const GlobalIds& globalIds = scene_.globalIds;
  Particles& particles = scene_.network.particles;
  // Nothing leaves a periodic cell to make room, so its first filling tries much harder.
  const int searches = model_.domain && time == 0 ? 100 : 1;
  for (Inserter& inserter : inserters_) {
    if (inserter.waiting(time) == 0) {
      continue;
    }
    inserter.beginAt(time);
    std::vector<Ball> near = ballsNear(inserter, fetch);
    const double largest = model_.domain ? globalIds.ranks().largest(largestRoom_) : 0;
    Occupancy room = inserter.emptyRoom();
    for (const Ball& ball : globalIds.ranks().gather(std::move(near))) {
      room.add(ball);
    }
    const auto isBlocked = [&](const Ball& ball) {
      bool isTaken = false;
      const PeriodicCell& cell = contactSystem.cell();
      cell.forImagesNear(ball.centre, ball.radius + largest, [&](const PeriodicCell::Image& image) {
        const Ball copy{ball.centre + cell.shiftOf(image), ball.radius};
        isTaken = isTaken || anyCuts(contactSystem.walls(), copy) ||
                  (!image.isZero() && inserter.couldTouch(copy) && room.overlaps(copy));
      });
      return isTaken;
    };
    const Part& part = scene_.parts[inserter.body()];
    while (inserter.waiting(time) > 0) {
      const int copy = inserter.inserted();
      std::optional<Placement> placement;
      for (int search = 0; search < searches && !placement; ++search) {
        placement = inserter.place(room, isBlocked);
      }
      if (!placement) {
        break;
      }
      if (const int firstId =
              globalIds.indexOf(globalIds.firstId(inserter.body()) + copy * part.size);
          firstId >= 0) {
        for (int i = 0; i < part.size; ++i) {
          particles.restPositions[firstId + i] = inserter.positionOf(i, copy, *placement);
        }
        start(inserter.body(), (firstId - part.firstId) / part.size, *placement, lastStep);
      }
    }
  }
  if (lattices) {
    lattices->agree();
  }
}

}  // namespace pm::dem
