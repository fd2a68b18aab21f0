#include "Core/DEM/Scene.h"

#include "Core/DEM/StandIns.h"
#include "Core/Model/Error.h"
#include "Core/Numerics/DisjointSets.h"
#include "Core/Seeding/Bonding.h"
#include "Core/Seeding/Resolution.h"
#include "Core/Seeding/Selector.h"

namespace pm::dem {
namespace {

void checkDamping(const char* property, double ratio) {
  if (!(ratio >= 0 && ratio <= 10)) {
    throw Error(property, " is ", ratio, ". It must be from 0 to 10, as a fraction of critical.");
  }
}

double spacingFor(const std::vector<Seed>& seeds, int dimension, const Settings& settings) {
  const bool flat = dimension == 2;
  const bool needsMatrix = settings.equilibrium || settings.globalDamping > 0;
  const double bytes = needsMatrix ? (flat ? 4000 : 11000) : (flat ? 1100 : 2000);
  return chooseSize(settings.spacing, seeds,
                    {"Spacing", dimension, 1, flat ? 4000.0 : 10000.0, bytes, settings.memory});
}

LatticeBody latticeOf(const Seed& seed, double spacing, int dimension, int threads) {
  const std::string& material = seed.body.material.name;
  if (material == "Elastic") {
    return elasticLattice(seed, spacing, dimension, threads);
  }
  if (material == "Springs") {
    return springLattice(seed, spacing, dimension, threads);
  }
  throw Error("DEM Solver has no material ", material,
              ". Choose Elastic or Springs, or use MPM Solver.");
}

void shareLattices(std::vector<Seed>& seeds, const std::vector<Seam>& seams) {
  for (const std::vector<int>& group : bondedGroups(seeds.size(), seams)) {
    Box bounds;
    for (const int body : group) {
      bounds.extend(seeds[body].latticeBounds);
    }
    for (const int body : group) {
      seeds[body].latticeBounds = bounds;
    }
  }
}

// Bonded bodies lie on one lattice, and each has a particle at the sites around their seam.
Ties tiesOf(const std::vector<Seam>& seams, const std::vector<SeededBody>& bodies,
            const Particles& particles) {
  if (seams.empty()) {
    return {};
  }
  const auto firstId = [&](int body) {
    const auto first = particles.bodies.begin();
    return static_cast<int>(std::lower_bound(first, particles.bodies.end(), body) - first);
  };
  DisjointSets tied(particles.count());
  for (const Seam& seam : seams) {
    const SeededBody& body = bodies[seam.body];
    const BoxTree others(bodies[seam.other].positions);
    for (const SurfacePatch& patch : seam.patches) {
      for (const Share& corner : body.cornersAt(patch.centre, patch.normal)) {
        for (const int other :
             others.within(body.positions[corner.particle], 0.01 * body.spacing)) {
          tied.join(firstId(seam.body) + corner.particle, firstId(seam.other) + other);
        }
      }
    }
  }
  return tied.sets(2);
}

// The particles in the region, and of each cell on a held face the corners nearest to that face,
// as far as the region reaches along it.
std::vector<int> heldParticles(const Support& support, const Selector& selector,
                               const Particles& particles, const std::vector<SeededBody>& bodies,
                               std::vector<int>& outside) {
  const Selection selection = selector.select(support.targets);
  std::vector<int> held = selection.inside;
  for (const SurfaceGrip& grip : selection.surface) {
    const auto depth = [&](const Share& share) {
      return grip.patch.normal.dot(grip.patch.centre - particles.restPositions[share.particle]);
    };
    const Share& outermost =
        *std::min_element(grip.shares.begin(), grip.shares.end(),
                          [&](const Share& a, const Share& b) { return depth(a) < depth(b); });
    const int body = particles.bodies[outermost.particle];
    const double reach = faceHoldDepth * bodies[body].spacing;
    for (const Share& share : grip.shares) {
      const Vector3 foot =
          particles.restPositions[share.particle] + depth(share) * grip.patch.normal;
      const auto isNear = [&](const Target& target) {
        return target.body == body && target.region(foot) <= reach / 2;
      };
      if (depth(share) <= std::max(reach, depth(outermost)) &&
          std::any_of(support.targets.begin(), support.targets.end(), isNear)) {
        held.push_back(share.particle);
        if (depth(share) < -reach / 4) {
          outside.push_back(share.particle);
        }
      }
    }
  }
  if (held.empty()) {
    // The region is smaller than a cell.
    const std::vector<Share>& shares = selection.surface[selection.surface.size() / 2].shares;
    held = {std::max_element(shares.begin(), shares.end(), [](const Share& a, const Share& b) {
              return a.weight < b.weight;
            })->particle};
  }
  return held;
}

std::vector<Push> pushesOf(const Load& load, const Selector& selector, const Particles& particles) {
  std::vector<Push> pushes;
  if (load.actsOnSurface()) {
    for (const ParticleForce& share : selector.forcesOf(load)) {
      pushes.push_back({share.particle, share.force, 0});
    }
  } else {
    for (const int particle : selector.particlesOf(load)) {
      pushes.push_back({particle, Vector3::Zero(), particles.masses[particle]});
    }
  }
  return pushes;
}

}  // namespace

Scene::Scene(const Model& model, const Settings& settings, int threads) {
  if (!model.walls.empty()) {
    throw Error("DEM Solver has no contact, so it cannot use a Particle Wall. Remove the wall ",
                "from Input, or use MPM Solver.");
  }
  checkDamping("BondDamping", settings.bondDamping);
  checkDamping("GlobalDamping", settings.globalDamping);
  network.dampingRatio = settings.equilibrium ? 0 : settings.bondDamping;
  network.law = settings.law;

  std::vector<Seed> seeds = seedsOf(model);
  const double spacing = spacingFor(seeds, model.dimension, settings);
  const std::vector<Seam> seams = seamsOf(seeds, spacing, warnings);
  shareLattices(seeds, seams);
  std::vector<SeededBody> bodies;
  for (const Seed& seed : seeds) {
    const int index = static_cast<int>(bodies.size());
    about(text("Body ", index), [&] {
      LatticeBody body = latticeOf(seed, spacing, model.dimension, threads);
      if (body.bonds.empty() && body.particles.count() > 1) {
        warnings.push_back(
            text("Body ", index, " has no bonds. Raise BondCutoff to its points' spacing."));
      }
      network.append(body, index);
      const Eigen::Matrix3Xd starting =
          initialVelocities(seed.body, body.particles.positions, body.particles.masses);
      velocities.insert(velocities.end(), starting.colwise().begin(), starting.colwise().end());
      finestSpacing = std::min(finestSpacing, body.particles.spacing);
      bodies.push_back(std::move(body.particles));
    });
  }
  network.link();

  const Particles& particles = network.particles;
  const Selector selector(seeds, bodies);
  std::vector<int> heldOutside;
  constraints = NodalConstraints(
      model, tiesOf(seams, bodies, particles),
      [&](const Support& support) {
        return heldParticles(support, selector, particles, bodies, heldOutside);
      },
      [&](const Load& load) { return pushesOf(load, selector, particles); });
  network.standIns = findStandIns(network, heldOutside);
}

}  // namespace pm::dem
