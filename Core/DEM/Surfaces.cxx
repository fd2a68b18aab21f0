#include "Core/DEM/Surfaces.h"

#include "Core/DEM/Contact/Interactions.h"

namespace pm::dem {
namespace {

// For Springs, and for materials that were stored without these parameters.
constexpr double usualFriction = materials::friction.defaultValue;
constexpr double usualRestitution = materials::restitution.defaultValue;

constexpr double dropDampingRatio = 0.2;

// Those that lack a bond, and their neighbours.
std::vector<bool> outerSites(const LatticeBody& body, int wholeDegree) {
  Eigen::ArrayXd degrees = Eigen::ArrayXd::Zero(body.particles.count());
  for (const Bond& bond : body.bonds) {
    ++degrees[bond.first];
    ++degrees[bond.second];
  }
  // A site at the tip of a crack has more than its share.
  const double most = body.hasGaps ? wholeDegree : body.particles.ownership.largest(degrees);
  const bool hasInside = body.particles.ownership.least(degrees) < most && most >= 6;
  std::vector<bool> isOuter(degrees.size(), !hasInside);
  for (const Bond& bond : body.bonds) {
    if (std::min(degrees[bond.first], degrees[bond.second]) < most) {
      isOuter[bond.first] = isOuter[bond.second] = true;
    }
  }
  return isOuter;
}

// The modulus at which a sphere of this radius meets a wall with this stiffness.
double modulusFor(double stiffness, double radius, double depth) {
  return stiffness / linearStiffness(1.0, radius, depth);
}

}  // namespace

std::vector<bool> collidingSites(const Seed& seed, const LatticeBody& body, int dimension) {
  const SeededBody& sites = body.particles;
  const bool breaks = seed.type().has(materials::Breaks);
  const double leastRadius = sites.spacing / 2 * std::pow(leastCollidingShare, 1.0 / dimension);
  std::vector<bool> collides = outerSites(body, dimension == 2 ? 6 : 18);
  for (int i = 0; i < sites.count(); ++i) {
    collides[i] = breaks || (collides[i] && sites.radii[i] >= leastRadius);
  }
  return collides;
}

int Surfaces::indexOf(const Surface& surface) {
  const auto [entry, isNew] = indices_.try_emplace(
      {surface.compliance, surface.shearCompliance, surface.friction, surface.dampingRatio,
       surface.rollingFriction, surface.cohesion, surface.depth, surface.bulkModulus,
       surface.viscosity, (surface.linear ? 1.0 : 0.0) + (surface.isStoppedByWalls ? 2.0 : 0.0),
       surface.twistingFriction, surface.surfaceEnergy, 1.0 * surface.group},
      static_cast<int>(all_.size()));
  if (isNew) {
    all_.push_back(surface);
  }
  return entry->second;
}

// Spheres take their surface's index to other ranks, so all number them by their first particles.
std::vector<int> Surfaces::takeOver(const Surfaces& own, std::vector<int> indices,
                                    const BodyOwnership& ownership) {
  std::vector<std::pair<int, Surface>> firsts;
  for (int i = 0; i < static_cast<int>(indices.size()); ++i) {
    if (indices[i] == static_cast<int>(firsts.size())) {
      firsts.emplace_back(ownership.numbers.empty() ? i : ownership.numbers[i],
                          own.all_[indices[i]]);
    }
  }
  firsts = ownership.ranks.gather(std::move(firsts));
  std::sort(firsts.begin(), firsts.end(), [](auto& a, auto& b) { return a.first < b.first; });
  for (const auto& [number, surface] : firsts) {
    indexOf(surface);
  }
  std::vector<int> shared(own.all_.size());
  std::transform(own.all_.begin(), own.all_.end(), shared.begin(),
                 [&](const Surface& surface) { return indexOf(surface); });
  for (int& index : indices) {
    index = index < 0 ? index : shared[index];
  }
  return indices;
}

double Surfaces::dampingFor(double restitution) {
  const auto [entry, isNew] = dampingRatios_.try_emplace(restitution);
  if (isNew) {
    entry->second = dampingRatioFor(restitution);
  }
  return entry->second;
}

std::vector<int> Surfaces::ofLoose(const Seed& seed, const SeededBody& body, int dimension,
                                   bool linear) {
  const auto valuesOf = [&](const char* name) {
    return parameterAt(seed.body, name, body.positions);
  };
  Surfaces own;
  std::vector<int> indices(body.count());
  Surface surface;
  surface.depth = dimension == 2 ? seed.depth : 0;
  surface.group = groupOf(interactions_, seed.body.name);
  surface.linear = linear || dimension == 2;
  if (seed.type().demForm == DemForm::Drops) {
    const Eigen::ArrayXd bulk = valuesOf("BulkModulus");
    const Eigen::ArrayXd viscosity = valuesOf("Viscosity");
    surface.linear = true;
    surface.dampingRatio = dropDampingRatio;
    for (int i = 0; i < body.count(); ++i) {
      // As stiff as the cube of liquid that it stands for.
      const double side = dimension == 2 ? seed.depth : 2 * body.radii[i];
      surface.setModuli(modulusFor(bulk[i] * side, body.radii[i], surface.depth), 0);
      surface.bulkModulus = bulk[i];
      surface.viscosity = viscosity[i];
      indices[i] = own.indexOf(surface);
    }
    return takeOver(own, std::move(indices), body.ownership);
  }
  const Eigen::ArrayXd youngs = valuesOf("YoungsModulus");
  const Eigen::ArrayXd poissons = valuesOf("PoissonsRatio");
  const Eigen::ArrayXd friction =
      seed.type().hasGrains() ? Eigen::ArrayXd((valuesOf("FrictionAngle") * M_PI / 180).tan())
                              : valuesOf("Friction");
  const Eigen::ArrayXd restitution = valuesOf("Restitution");
  const Eigen::ArrayXd rolling = valuesOf("RollingFriction");
  const Eigen::ArrayXd cohesion = valuesOf("Cohesion");
  const Eigen::ArrayXd twisting = parameterAt(seed.body, "TwistingFriction", body.positions, 0);
  const Eigen::ArrayXd adhesion = parameterAt(seed.body, "SurfaceEnergy", body.positions, 0);
  for (int i = 0; i < body.count(); ++i) {
    surface.setModuli(youngs[i], poissons[i]);
    surface.friction = friction[i];
    surface.dampingRatio = dampingFor(restitution[i]);
    surface.rollingFriction = rolling[i];
    surface.cohesion = cohesion[i];
    surface.twistingFriction = twisting[i];
    surface.surfaceEnergy = adhesion[i];
    surface.bondsAtTouch = seed.rules == SeedingRules::Current;
    indices[i] = own.indexOf(surface);
  }
  return takeOver(own, std::move(indices), body.ownership);
}

std::vector<int> Surfaces::ofLattice(const Seed& seed, const LatticeBody& body, int dimension,
                                     bool isStoppedByWalls) {
  const SeededBody& sites = body.particles;
  const Points& places = sites.places();
  Surface surface;
  surface.depth = dimension == 2 ? seed.depth : 0;
  surface.group = groupOf(interactions_, seed.body.name);
  surface.linear = true;  // A site stands for a patch of surface, not for a ball.
  surface.isStoppedByWalls = isStoppedByWalls;
  const Eigen::ArrayXd youngs =
      body.moduli.empty() ? Eigen::ArrayXd(parameterAt(seed.body, "Stiffness", places) *
                                           modulusFor(1, sites.spacing / 2, surface.depth))
                          : parameterAt(seed.body, "YoungsModulus", places);
  const Eigen::ArrayXd poissons = parameterAt(seed.body, "PoissonsRatio", places, 0);
  const Eigen::ArrayXd friction = parameterAt(seed.body, "Friction", places, usualFriction);
  const Eigen::ArrayXd restitution =
      parameterAt(seed.body, "Restitution", places, usualRestitution);
  const std::vector<bool> collides = collidingSites(seed, body, dimension);
  Surfaces own;
  std::vector<int> indices(sites.count(), -1);
  for (int i = 0; i < sites.count(); ++i) {
    if (sites.ownership.owns(i) && collides[i]) {
      surface.setModuli(youngs[i], poissons[i]);
      surface.friction = friction[i];
      surface.dampingRatio = dampingFor(restitution[i]);
      indices[i] = own.indexOf(surface);
    }
  }
  return takeOver(own, std::move(indices), sites.ownership);
}

}  // namespace pm::dem
