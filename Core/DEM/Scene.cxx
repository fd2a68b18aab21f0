#include "Core/DEM/Scene.h"

#include "Core/DEM/Constraints.h"
#include "Core/DEM/Grains/LooseBody.h"
#include "Core/DEM/Lattice/MovingSites.h"
#include "Core/DEM/Lattice/SurfaceSites.h"
#include "Core/DEM/Lattice/SurfaceStress.h"
#include "Core/Materials/SieveCurve.h"
#include "Core/Model/Error.h"
#include "Core/Seeding/Bonding.h"
#include "Core/Seeding/CrackBand.h"
#include "Core/Seeding/Division.h"
#include "Core/Seeding/OwnAxes.h"
#include "Core/Seeding/Resolution.h"
#include "Core/Seeding/ThinParts.h"
#include "Core/Seeding/WallClearance.h"

namespace pm::dem {
namespace {

void checkDamping(const char* property, double ratio) {
  if (!(ratio >= 0 && ratio <= 10)) {
    throw Error(property, " is ", ratio, ". It must be from 0 to 10, as a fraction of critical.");
  }
}

Role roleOf(const Seed& seed) {
  const MaterialType& type = seed.type();
  if (type.demForm == DemForm::None) {
    throw Error("DEM Solver has no material ", seed.body.material.name, ". Choose ",
                materialsThat([](const MaterialType& one) { return one.demForm != DemForm::None; }),
                otherSolverFor(type, false));
  }
  if (type.isLattice()) {
    return Role::Site;
  }
  if (type.demForm == DemForm::Drops) {
    return Role::Drop;
  }
  return type.isRigid() && seed.solid && !ballOf(seed) ? Role::Member : Role::Grain;
}

bool canSettle(const MaterialType& type) {
  return type.isLattice() && !type.has(materials::Breaks);
}

void checkForEquilibrium(const Model& model, const std::string& analysis) {
  for (std::size_t i = 0; i < model.bodies.size(); ++i) {
    if (const Material& material = model.bodies[i].material; !canSettle(typeOf(material))) {
      throw Error("Body ", i, ": ", analysis, " has no material ", material.name, ". Choose ",
                  materialsThat(canSettle), otherSolverFor(typeOf(material), true));
    }
  }
  refuseContact(model, analysis.c_str());
  refuseBulkHandling(model, analysis.c_str());
}

double spacingFor(const std::vector<Seed>& seeds, int dimension, const Settings& settings) {
  const bool flat = dimension == 2;
  const bool needsMatrix = settings.equilibrium || settings.globalDamping > 0;
  const double bytes = needsMatrix ? (flat ? 4000 : 11000) : (flat ? 1100 : 2000);
  std::vector<Seed> filled;
  std::copy_if(seeds.begin(), seeds.end(), std::back_inserter(filled), takesSpacing);
  if (filled.empty() && settings.spacing == 0) {
    return 0;
  }
  ResolutionRule rule{"Spacing",
                      dimension,
                      1,
                      flat ? 4000.0 : 10000.0,
                      bytes,
                      settings.memory,
                      needsMatrix ? 1 : settings.ranks.count()};
  if (seeds.front().rules == SeedingRules::Current) {
    // An even number of rows of triangles is its own mirror image.
    rule.fittingUnit =
        flat && std::any_of(seeds.begin(), seeds.end(), isBondedSolid) ? std::sqrt(3.0) : 1;
    rule.affordableParticles = !settings.equilibrium ? 0 : flat ? 3e5 : 2.4e5;
    if (settings.modeCount > 0) {
      // The matrix is factored, which in 3D costs the square of its size.
      rule.affordableParticles = flat ? 6e4 : 2.5e4;
    }
    rule.wantedInRadius = flat ? 14 : 6;
    rule.wantedInWall = flat ? 16 : 8;
    rule.widestWanted = sizeForSoftening(seeds, crackBand);
  }
  return chooseSize(settings.spacing, filled, rule);
}

// Rigid bodies with a shape, and copies, are seeded whole and dealt out to the ranks.
bool isDealt(const Seed& seed) {
  return seed.body.insertion.copies > 0 || (seed.solid && seed.type().isRigid());
}

// Strain is fitted up to three bonds from a site, and the cells at a window's rim are unsure.
double marginOfLattice(const Seed& seed, double spacing, int dimension) {
  const Material& material = seed.body.material;
  const double own = seed.solid ? spacing : seed.pointSpacing;
  const bool isSprings = seed.type().demForm == DemForm::SpringLattice;
  const double typed = isSprings ? material.parameter("BondCutoff") : 0;
  const double bond = typed > 0 ? typed
                                : own * (isSprings || !seed.solid ? automaticCutoff
                                         : dimension == 2         ? std::sqrt(3.0)
                                                                  : 1);
  return 3.01 * (bond + (seed.solid ? own : 0));
}

class SceneBuilder {
 public:
  SceneBuilder(Scene& scene, const Model& model, const Settings& settings, int threads)
      : scene_(scene),
        model_(model),
        settings_(settings),
        threads_(threads),
        seeds_(seedsOf(model)) {}

  void build() {
    bool compact = !model_.walls.empty();
    for (const Seed& seed : seeds_) {
      Part& part = scene_.parts.emplace_back();
      part.role = about(text("Body ", scene_.parts.size() - 1), [&] { return roleOf(seed); });
      scene_.canBreak = scene_.canBreak || isBrittle(seed);
      part.isInserted = seed.body.insertion.copies > 0;
      compact = compact || part.role != Role::Site || part.isInserted || isBrittle(seed);
    }
    const Model* const settled = settings_.equilibrium ? &model_ : nullptr;
    alignGroups(seeds_, {}, settled);
    spacing_ = spacingFor(seeds_, model_.dimension, settings_);
    scene_.warnings = loweredStrengthWarnings(seeds_, "Spacing", spacing_, crackBand);
    const std::vector<Seam> seams = seamsOf(seeds_, spacing_, scene_.warnings);
    if (!seams.empty()) {
      alignGroups(seeds_, seams, settled);
    }
    divideSeeds();
    for (int index = 0; index < static_cast<int>(seeds_.size()); ++index) {
      about(text("Body ", index), [&] { addBody(index, compact); });
    }
    for (const std::vector<int>& group : bondedGroups(seeds_.size(), seams)) {
      for (const int body : group) {
        scene_.parts[body].firstPiece = scene_.globalIds.firstId(group.front());
      }
    }
    scene_.network.link();
    scene_.network.pressureIsNodal = model_.seedingRules == SeedingRules::Current;
    addCarriers();
    addConstraints(scene_, model_, seeds_, bodies_, seams);
    if (settings_.equilibrium && model_.seedingRules == SeedingRules::Current) {
      scene_.surfaceSamples = surfaceSamplesOf(model_, seeds_, seams, bodies_, scene_, threads_);
    }
  }

 private:
  static bool isBrittle(const Seed& seed) { return seed.type().has(materials::Breaks); }

  // Bonds and contacts take their turns in a step, so each is divided evenly by itself.
  void divideSeeds() {
    const auto spacingOf = [&](const Seed& seed) {
      if (!seed.body.material.sizeDistribution.empty()) {
        return SieveCurve(seed.body.material, model_.dimension).meanDiameter();
      }
      const double typed = seed.type().hasGrains() ? seed.body.material.parameter("GrainSize") : 0;
      return typed > 0 ? typed : spacing_ > 0 ? spacing_ : 1;
    };
    std::vector<Seed*> lattices;
    std::vector<Seed*> loose;
    for (std::size_t body = 0; body < seeds_.size(); ++body) {
      if (!isDealt(seeds_[body])) {
        (scene_.parts[body].role == Role::Site ? lattices : loose).push_back(&seeds_[body]);
      }
    }
    divide(lattices, settings_.ranks, spacingOf, threads_);
    divide(loose, settings_.ranks, spacingOf, threads_);
    for (Seed* seed : lattices) {
      seed->subdomain.widen(marginOfLattice(*seed, spacing_, model_.dimension));
    }
  }

  void addBody(int index, bool compact) {
    const Seed& seed = seeds_[index];
    Part& part = scene_.parts[index];
    part.firstId = scene_.network.particles.count();
    part.copies = isDealt(seed) ? scene_.globalIds.copiesHere(index, seed.copies()) : 1;
    SeededBody body = part.role == Role::Site ? addLattice(index, compact) : addLoose(index);
    if (takesSpacing(seed)) {
      for (std::string& warning :
           thinPartWarning(seed, index, spacing_, "Spacing", spacing_, threads_)) {
        scene_.warnings.push_back(std::move(warning));
      }
    }
    part.size = body.count();
    part.spacing = body.spacing;
    part.centre = body.centreOfMass();
    part.velocities = initialVelocities(seed.body, body.positions, part.centre);
    if (part.role == Role::Grain) {
      part.spins = initialSpins(seed.body, body.positions);
      part.spins.topRows<2>() *= model_.dimension - 2;
    }
    if (part.isInserted) {
      part.places = body.positions;
      part.radii = body.radii;
    }
    if (isDealt(seed)) {
      scene_.globalIds.deal(part.size, seed.copies());
    } else {
      scene_.globalIds.add(body.ownership, part.size);
    }
    if (part.copies == 0) {
      body = {};
      body.spacing = part.spacing;
    }
    bodies_.push_back(std::move(body));
  }

  SeededBody addLattice(int index, bool compact) {
    const Seed& seed = seeds_[index];
    Part& part = scene_.parts[index];
    const int dimension = model_.dimension;
    LatticeBody body = seed.type().demForm == DemForm::SpringLattice
                           ? springLattice(seed, spacing_, dimension, threads_)
                           : elasticLattice(seed, spacing_, compact, dimension, threads_);
    if (!body.particles.ownership.ranks.any(!body.bonds.empty()) && body.particles.total() > 1) {
      scene_.warnings.push_back(
          text("Body ", index, " has no bonds. Raise BondCutoff to its points' spacing."));
    }
    const BrittlePatches patches =
        isBrittle(seed)
            ? BrittlePatches::of(seed, body, {seed.body.insertion.seed, index, Random::Strengths})
            : BrittlePatches();
    if (!settings_.equilibrium) {
      part.dimension = dimension;
      // A lone body without gaps seldom touches anything.
      part.meetsAtSurface = isBondedSolid(seed) && seed.rules == SeedingRules::Current &&
                            (compact || seeds_.size() > 1 || body.hasGaps);
      part.surfaces = scene_.surfaces.ofLattice(seed, body, dimension, part.meetsAtSurface);
    }
    const Points& offsets = sphereOffsets_[index] =
        part.meetsAtSurface ? placeSpheres(index, body) : Points();
    for (int copy = 0; copy < part.copies; ++copy) {
      scene_.brittlePatches.append(patches, scene_.network.particles.count());
      scene_.network.append(
          body, copy + 1 < part.copies ? std::vector(body.bonds) : std::move(body.bonds), index);
    }
    const SeededBody& particles = body.particles;
    scene_.finestSpacing = std::min(scene_.finestSpacing, particles.spacing);
    if (!model_.walls.empty() && !part.isInserted) {
      const Points ways =
          waysClearOfWalls(model_, seed, particles.places(), particles.spacing, 0, threads_);
      scene_.inward.resize(part.firstId + particles.count(), Vector3::Zero());
      for (int i = 0; i < particles.count(); ++i) {
        scene_.inward[part.firstId + i] = particles.places()[i] - particles.positions[i] +
                                          (ways.empty() ? Vector3::Zero() : ways[i]) -
                                          (offsets.empty() ? Vector3::Zero() : offsets[i]);
      }
    }
    return std::move(body.particles);
  }

  Points placeSpheres(int index, const LatticeBody& body) {
    Part& part = scene_.parts[index];
    const SeededBody& sites = body.particles;
    part.spacing = sites.spacing;
    const std::vector<bool> collides = collidingSites(seeds_[index], body, model_.dimension);
    const Eigen::ArrayXd radii = Eigen::ArrayXd::NullaryExpr(sites.count(), [&](Eigen::Index site) {
      return collides[site] ? part.contactRadius(sites.radii[site]) : 0;
    });
    Points offsets = inscribeSpheres(*seeds_[index].solid, body, radii, threads_);
    if (body.hasGaps) {
      const auto pairs = pairsAcrossGaps(seeds_[index], sites, offsets, radii);
      for (int copy = 0; copy < part.copies; ++copy) {
        const int first = part.firstId + copy * sites.count();
        for (const auto& [one, other] : pairs) {
          scene_.network.facingPairs.push_back({first + one, first + other});
        }
      }
    }
    return offsets;
  }

  void addCarriers() {
    Network& network = scene_.network;
    for (const auto& [body, offsets] : sphereOffsets_) {
      const Part& part = scene_.parts[body];
      for (int id = part.firstId; id < part.endId() && !offsets.empty(); ++id) {
        if (const Vector3& offset = offsets[(id - part.firstId) % part.size]; !offset.isZero(0)) {
          forWeightsAt(network.graph(), id, part.spacing, model_.dimension, offset,
                       [&](int other, double weight) {
                         network.carriers.push_back({id, other, weight});
                       });
        }
      }
    }
    network.linkCarriers(settings_.ranks);
  }

  SeededBody addLoose(int index) {
    const Seed& seed = seeds_[index];
    Part& part = scene_.parts[index];
    const int dimension = model_.dimension;
    Random random(seed.body.insertion.seed, index, Random::Sizes);
    checkRoom(scene_.globalIds.total() + 1.0 * seed.copies());
    LooseBody body =
        looseBody(seed, part.role, {spacing_, dimension, settings_.memory, threads_}, random);
    // No centre of a rigid body is behind a wall that it is sunk into by under half its spacing.
    const bool isRigid = seed.solid && !seed.type().flows();
    Points& centres = body.particles.positions;
    const double resolution = body.particles.spacing * (isRigid ? 0.5 : 1);
    // A centre that is pressed through two walls at their corner would be lost.
    const double gap = 0.2 * body.particles.ownership.least(body.particles.radii);
    const Points ways =
        waysClearOfWalls(model_, seed, isRigid ? Points() : centres, resolution, gap, threads_);
    std::transform(ways.begin(), ways.end(), centres.begin(), centres.begin(),
                   std::plus<Vector3>());
    Particles& particles = scene_.network.particles;
    checkRoom(scene_.globalIds.total() + 1.0 * seed.copies() * body.particles.total());
    part.surfaces =
        scene_.surfaces.ofLoose(seed, body.particles, dimension, settings_.linearContact);
    part.inertia = body.inertia;
    part.scales = std::move(body.scales);
    for (const std::string& warning : warningsOfSizes(seed, dimension)) {
      scene_.warnings.push_back(text("Body ", index, ": ", warning));
    }
    for (int copy = 0; copy < part.copies; ++copy) {
      const int first = particles.count();
      particles.append(body.particles, index);
      if (!part.scales.empty()) {
        const double scale = part.scales[scene_.globalIds.copyNumber(index, copy)];
        for (int id = first; id < particles.count(); ++id) {
          particles.radii[id] *= scale;
          particles.volumes[id] *= std::pow(scale, dimension);
          particles.masses[id] *= std::pow(scale, dimension);
        }
      }
    }
    return std::move(body.particles);
  }

  void checkRoom(double count) const {
    const double allowed =
        mostParticles(settings_.memory / bytesPerLooseParticle, settings_.ranks.count());
    if (count > allowed) {
      throw Error("It would bring the run to ", count, " particles, but there is room for ",
                  std::floor(allowed),
                  ". Lower Copies or InsertionMass, or use fewer seed points.");
    }
  }

  Scene& scene_;
  const Model& model_;
  const Settings& settings_;
  int threads_;
  std::vector<Seed> seeds_;
  double spacing_ = 0;
  std::vector<SeededBody> bodies_;
  std::map<int, Points> sphereOffsets_;
};

}  // namespace

Scene::Scene(const Model& model, const Settings& settings, int threads)
    : globalIds(settings.ranks), surfaces(model.interactions) {
  checkDamping("BondDamping", settings.bondDamping);
  checkDamping("GlobalDamping", settings.globalDamping);
  if (settings.equilibrium) {
    checkForEquilibrium(model,
                        settings.modeCount != 0 ? "Analysis Modes" : "DEM Solver's Equilibrium");
  }
  network.dampingRatio = settings.equilibrium ? 0 : settings.bondDamping;
  network.law = settings.law;
  const Archive* stored = settings.seededModel;
  if (stored != nullptr && stored->isReading()) {
    transferSeeding(*stored, model);
    requireSound(model, !settings.equilibrium);
    network.link();
    network.linkCarriers(settings.ranks);
  } else {
    SceneBuilder(*this, model, settings, threads).build();
    if (stored != nullptr) {
      transferSeeding(*stored, model);
    }
  }
  brittlePatches.link(network);
  brittlePatches.noteSupports(constraints);
  if (settings.globalDamping > 0 && !settings.equilibrium && !(hasOnlyLattices() && !hasCopies())) {
    throw Error("GlobalDamping is tuned to the vibration of bonded bodies, and cannot act on ",
                "loose material or Copies. Set it to 0, and use BondDamping and Restitution.");
  }
}

}  // namespace pm::dem
