#include "Core/DEM/Grains/LooseBody.h"

#include "Core/DEM/Grains/GradedPacking.h"
#include "Core/DEM/Grains/RandomPacking.h"
#include "Core/Materials/SieveCurve.h"
#include "Core/Model/Error.h"
#include "Core/Platform/Threads.h"
#include "Core/Seeding/Resolution.h"

namespace pm::dem {
namespace {

// It closes the gaps that a random packing leaves between grains that should touch.
constexpr double cohesiveSwelling = 1.004;

bool isSet(const Body& body, const char* name) {
  const auto typed = body.material.parameters.find(name);
  return body.fields.count(name) != 0 ||
         (typed != body.material.parameters.end() && typed->second > 0);
}

bool isGraded(const Seed& seed) { return !seed.body.material.sizeDistribution.empty(); }

void weighSpheres(const Seed& seed, int dimension, SeededBody& body) {
  body.volumes = body.radii.unaryExpr(
      [&](double radius) { return seed.depth * ballVolume(radius, dimension); });
  body.masses = massesAt(seed.body, body.positions, body.volumes);
  body.spacing = 2 * body.ownership.largest(body.radii);
}

// Each point is a sphere: of the typed size, or else as large as the points' spacing allows.
SeededBody spheresAtPoints(const Seed& seed, const LooseResolution& resolution, double sizeRatio,
                           Random& random) {
  const char* property = seed.type().hasGrains() ? "GrainSize" : "Radius";
  SeededBody body = seed.pointsInWindow();
  body.radii = seed.grainRadii(body.positions, resolution.spacing);
  for (const double radius : body.radii) {
    if (radius == 0) {
      throw Error("A lone point has no size of its own. Set the material's ", property, ".");
    }
    if (!(radius >= 1e-15 && radius <= 1e15)) {
      throw Error(property, " is ", radius, ". It must be from 1e-15 to 1e15, or 0 for automatic.");
    }
  }
  body.ownership.forAll(body.count(), [&](int i) {
    const double size = random.size(sizeRatio);
    if (i >= 0) {
      body.radii[i] *= size;
    }
  });
  weighSpheres(seed, resolution.dimension, body);
  return body;
}

// Each point is a sphere of a size from the sieve curve.
SeededBody gradedAtPoints(const Seed& seed, int dimension, Random& random) {
  SeededBody body = seed.pointsInWindow();
  std::vector<double> diameters = SieveCurve(seed.body.material, dimension).diameters(body.total());
  body.radii.resize(body.count());
  body.ownership.forAll(body.count(), [&](int i) {
    const double drawn = random.between(0, static_cast<double>(diameters.size()));
    std::swap(diameters[static_cast<std::size_t>(drawn)], diameters.back());
    if (i >= 0) {
      body.radii[i] = diameters.back() / 2;
    }
    diameters.pop_back();
  });
  weighSpheres(seed, dimension, body);
  return body;
}

// A closest packing of the largest grains, with smaller ones anywhere in their place. It slumps,
// and serves where a shape is too small for a random packing and in runs stored with it.
SeededBody stackedGrains(const Seed& seed, double size, int threads, Random& random) {
  const Solid& solid = *seed.solid;
  const int dimension = solid.dimension();
  const Vector3 step = size * (dimension == 2 ? Vector3(0.5, std::sqrt(0.75), 1)
                                              : Vector3::Constant(std::sqrt(0.5)).eval());
  const Vector3 inset = size / 2 * Vector3(1, 1, dimension - 2);
  const Eigen::Array3i counts =
      ((solid.bounds().sizes() - 2 * inset).cwiseQuotient(step).array() + 1 + 1e-4)
          .max(0)
          .cast<int>();
  const auto centreOf = [&](const RowKey& key) -> Vector3 {
    const Vector3 site(2 * key.x() + (key.y() + key.z()) % 2, key.y(), key.z());
    return solid.bounds().min() + inset + site.cwiseProduct(step);
  };
  std::vector<std::vector<RowKey>> rows(static_cast<std::size_t>(counts.y()) * counts.z());
  parallelFor(static_cast<int>(rows.size()), threads, [&](int row) {
    const RowKey first(0, row % counts.y(), row / counts.y());
    const Box line(centreOf(first), centreOf(first + RowKey(counts.x(), 0, 0)));
    const int length = line.intersects(seed.subdomain.window)
                           ? (counts.x() + 1 - (first.y() + first.z()) % 2) / 2
                           : 0;
    for (RowKey key = first; key.x() < length; ++key.x()) {
      if (seed.subdomain.owns(centreOf(key)) && solid.holdsBall(centreOf(key), 0.499 * size)) {
        rows[row].push_back(key);
      }
    }
  });

  std::vector<RowKey> keys;
  for (const std::vector<RowKey>& row : rows) {
    keys.insert(keys.end(), row.begin(), row.end());
  }
  SeededBody body;
  body.positions.resize(keys.size());
  std::transform(keys.begin(), keys.end(), body.positions.begin(), centreOf);
  body.ownership = seed.subdomain.assignOwners(body.positions, [&](int i) { return keys[i]; });
  if (body.total() == 0) {
    throw Error("No grain of size ", size, " fits in it. Lower GrainSize.");
  }
  body.radii.resize(body.count());
  const double sizeRatio = seed.body.material.parameter("SizeRatio");
  body.ownership.forAll(body.count(), [&](int i) {
    const double radius = size / 2 * random.size(sizeRatio);
    const Vector3 shift = (size / 2 - radius) * random.inBall(dimension);
    if (i >= 0) {
      body.radii[i] = radius;
      body.positions[i] += shift;
    }
  });
  return body;
}

SeededBody evenSand(const Seed& seed, const LooseResolution& resolution, Random& random) {
  const int dimension = resolution.dimension;
  const bool isRandom = seed.rules == SeedingRules::Current;
  const double typed = seed.body.material.parameter("GrainSize");
  const double sizeRatio = isRandom ? seed.body.material.parameter("SizeRatio") : 1;
  const double size =
      chooseSize(typed == 0 ? resolution.spacing : typed, {seed},
                 {typed == 0 ? "Spacing" : "GrainSize", dimension,
                  std::pow(roomOfGrain(sizeRatio, dimension), -1.0 / dimension), 0,
                  bytesPerLooseParticle, resolution.memory, seed.subdomain.ranks.count()});
  SeededBody body = isRandom ? randomPacking(seed, size, resolution.threads, random) : SeededBody();
  if (body.total() == 0) {
    body = stackedGrains(seed, size, resolution.threads, random);
  } else if (isSet(seed.body, "Cohesion") || isSet(seed.body, "SurfaceEnergy")) {
    // Neighbours that overlap at the start are bonded from the start.
    body.radii = (cohesiveSwelling * body.radii).min(size / 2);
  }
  return body;
}

SeededBody fillWithSand(const Seed& seed, const LooseResolution& resolution, Random& random) {
  const Solid& solid = *seed.solid;
  SeededBody body = isGraded(seed)
                        ? gradedPacking(seed, resolution.memory / bytesPerLooseParticle, random)
                        : evenSand(seed, resolution, random);
  weighSpheres(seed, resolution.dimension, body);
  // Grains stand for the pores too, so that density and stress are those of the bulk.
  const double bulk =
      seed.depth * volumeOf(solid, resolution.threads) / body.ownership.sum(body.volumes);
  body.volumes *= bulk;
  body.masses *= bulk;
  return body;
}

// A cubic lattice, stretched a little to fit the bounds.
SeededBody fillWithDrops(const Seed& seed, const LooseResolution& resolution) {
  Tiling tiling{seed.solid->bounds().min(), Vector3::Constant(resolution.spacing)};
  for (int axis = 0; axis < resolution.dimension; ++axis) {
    const double side = seed.solid->bounds().sizes()[axis];
    tiling.step[axis] = side / std::max(std::round(side / resolution.spacing), 1.0);
  }
  SeededBody body;
  std::vector<RowKey> keys;
  double cells = 0;
  for (const CutCell& cell : seed.cut(tiling, resolution.threads)) {
    Vector3 centre = tiling.site(cell.index);
    centre.head(resolution.dimension) += tiling.step.head(resolution.dimension) / 2;
    if (!seed.subdomain.owns(centre)) {
      continue;
    }
    cells += cell.share;
    if (cell.share == 1 || (cell.share > 0.25 && seed.solid->contains(centre))) {
      body.positions.push_back(centre);
      keys.push_back(cell.index);
    }
  }
  body.ownership = seed.subdomain.assignOwners(body.positions, [&](int i) { return keys[i]; });
  cells = body.ownership.ranks.sum(cells);
  if (body.total() == 0) {
    throw Error("No particle falls inside it at Spacing ", resolution.spacing, ". Lower Spacing.");
  }
  const double volume = seed.depth * cells * tiling.step.head(resolution.dimension).prod();
  body.volumes.setConstant(body.count(), volume / body.total());
  body.spacing = resolution.spacing;
  return body;
}

SeededBody dropsOf(const Seed& seed, const LooseResolution& resolution) {
  SeededBody body = seed.solid ? fillWithDrops(seed, resolution)
                               : seed.barePoints(resolution.spacing, resolution.dimension);
  body.radii = (body.volumes / seed.depth).pow(1.0 / resolution.dimension) / 2;
  body.masses = massesAt(seed.body, body.positions, body.volumes);
  return body;
}

// A clump's diameter is that of the sphere of its volume.
void resize(LooseBody& body, double diameter, double depth, int dimension) {
  SeededBody& particles = body.particles;
  const double growth = depth * ballVolume(diameter / 2, dimension) / particles.volumes.sum();
  const double scale = std::pow(growth, 1.0 / dimension);
  const Vector3 centre = particles.centreOfMass();
  for (Vector3& position : particles.positions) {
    position = centre + scale * (position - centre);
  }
  particles.radii *= scale;
  particles.spacing *= scale;
  particles.volumes *= growth;
  particles.masses *= growth;
  body.inertia *= scale * scale;
}

// Sizes are drawn by strata wherever a mass must come out right.
void sizeCopies(const Seed& seed, double sizeRatio, int dimension, Random& random,
                LooseBody& body) {
  const Insertion& insertion = seed.body.insertion;
  if (isGraded(seed)) {
    const std::vector<double> diameters =
        SieveCurve(seed.body.material, dimension).diameters(insertion.copies);
    resize(body, diameters.front(), seed.depth, dimension);
    for (const int rank : evenOrder(insertion.copies, random)) {
      body.scales.push_back(diameters[rank] / diameters.front());
    }
  } else if (sizeRatio > 1 && insertion.mass > 0) {
    for (const int rank : evenOrder(insertion.copies, random)) {
      body.scales.push_back(1 - (1 - 1 / sizeRatio) * (rank + 0.5) / insertion.copies);
    }
  } else if (sizeRatio > 1) {
    body.scales.resize(insertion.copies);
    std::generate(body.scales.begin(), body.scales.end(), [&] { return random.size(sizeRatio); });
  }
}

void checkGraded(const Seed& seed) {
  for (const char* name : {"Radius", "GrainSize", "SizeRatio", "Volume", "Mass"}) {
    if (seed.body.fields.count(name) != 0) {
      throw Error("Both its SizeDistribution and an array give the sizes of its grains, as ", name,
                  ". Empty SizeDistribution, or drop the array with Pass Arrays.");
    }
  }
  if (seed.solid && seed.type().isRigid() && seed.body.insertion.copies == 0) {
    throw Error("A Rigid shape is one particle, and has no use for a SizeDistribution. Set Copies ",
                "or InsertionMass, or choose Sand to fill the shape.");
  }
}

}  // namespace

std::vector<std::string> warningsOfSizes(const Seed& seed, int dimension) {
  std::vector<std::string> warnings;
  if (!isGraded(seed)) {
    return warnings;
  }
  for (const char* name : {"Radius", "GrainSize", "SizeRatio"}) {
    const materials::Parameter* parameter = seed.type().find(name);
    if (parameter != nullptr && seed.body.material.parameter(name) != parameter->defaultValue) {
      warnings.push_back(text("SizeDistribution takes the place of ", name, ". Set that back to ",
                              parameter->defaultValue, ", or empty SizeDistribution."));
    }
  }
  const double largest = SieveCurve(seed.body.material, dimension).largest();
  if (seed.pointSpacing > 0 && largest > 1.01 * seed.pointSpacing) {
    warnings.push_back(text("Its points are ", seed.pointSpacing, " apart, so grains of its ",
                            "SizeDistribution overlap. Set the points ", largest, " apart."));
  }
  return warnings;
}

bool takesSpacing(const Seed& seed) {
  return !seed.type().isRigid() && !isGraded(seed) &&
         (!seed.type().hasGrains() ||
          (seed.solid && seed.body.material.parameter("GrainSize") == 0));
}

LooseBody looseBody(const Seed& seed, Role role, const LooseResolution& resolution,
                    Random& random) {
  if (role == Role::Drop) {
    return {dropsOf(seed, resolution)};
  }
  if (isGraded(seed)) {
    checkGraded(seed);
  }
  // Sand's spread of sizes is for grains that have none of their own.
  const bool hasSizes =
      !seed.solid && seed.type().hasGrains() && seed.body.fields.count("GrainSize") != 0;
  const double sizeRatio = hasSizes ? 1 : seed.body.material.parameter("SizeRatio");
  if (!seed.solid && (seed.body.shape.points.size() > 1 || seed.body.insertion.copies == 0)) {
    return {isGraded(seed) ? gradedAtPoints(seed, resolution.dimension, random)
                           : spheresAtPoints(seed, resolution, sizeRatio, random)};
  }
  if (seed.solid && seed.type().hasGrains()) {
    return {fillWithSand(seed, resolution, random)};
  }
  LooseBody body;
  if (!seed.solid) {
    body.particles = isGraded(seed) ? gradedAtPoints(seed, resolution.dimension, random)
                                    : spheresAtPoints(seed, resolution, 1, random);
  } else if (role == Role::Member) {
    body = clumpOf(seed, resolution.threads);
  } else if (const std::optional<Ball> ball = ballOf(seed)) {
    body.particles.positions = {ball->centre};
    body.particles.radii.setConstant(1, ball->radius);
    weighSpheres(seed, resolution.dimension, body.particles);
  }
  sizeCopies(seed, sizeRatio, resolution.dimension, random, body);
  return body;
}

}  // namespace pm::dem
