#include "Core/MPM/Particles/SeededPoints.h"

#include <cmath>
#include <numeric>
#include <unordered_map>
#include <utility>

#include "Core/MPM/Contact/CoarseWalls.h"
#include "Core/MPM/Grid/Footprint.h"
#include "Core/MPM/Inflow/Inflow.h"
#include "Core/MPM/Particles/GapFaces.h"
#include "Core/MPM/Particles/GridResolution.h"
#include "Core/MPM/Particles/Pieces.h"
#include "Core/MPM/Particles/SlitTips.h"
#include "Core/Math/DisjointSets.h"
#include "Core/Model/Error.h"
#include "Core/Seeding/CellPieces.h"
#include "Core/Seeding/CrackBand.h"
#include "Core/Seeding/Division.h"
#include "Core/Seeding/Streams.h"
#include "Core/Seeding/ThinParts.h"
#include "Core/Seeding/WallClearance.h"

namespace pm::mpm {
namespace {

// Rows of particles are numbered along x, so a tile's later pieces stand in rows of their own.
std::vector<RowKey> rowKeysOf(const std::vector<CutCell>& cells) {
  constexpr int mostPieces = 64;
  std::vector<RowKey> keys(cells.size());
  for (std::size_t i = 0; i < cells.size(); ++i) {
    keys[i] = i > 0 && cells[i].index == cells[i - 1].index
                  ? RowKey(keys[i - 1] + RowKey::UnitY())
                  : RowKey(cells[i].index.cwiseProduct(RowKey(1, mostPieces, 1)));
  }
  return keys;
}

// Also sets the particle of each cell.
SeededBody atCentroids(const Seed& seed, const Tiling& tiling, const std::vector<CutCell>& cells,
                       std::vector<int>& particles) {
  const int dimension = seed.solid->dimension();
  const std::vector<RowKey> keys = rowKeysOf(cells);
  std::vector<int> order(cells.size());
  std::iota(order.begin(), order.end(), 0);
  if (!std::is_sorted(keys.begin(), keys.end(), isInRowOrder)) {
    std::stable_sort(order.begin(), order.end(),
                     [&](int a, int b) { return isInRowOrder(keys[a], keys[b]); });
  }
  particles.resize(cells.size());
  SeededBody body;
  body.volumes.resize(static_cast<Eigen::Index>(cells.size()));
  for (const int number : order) {
    const CutCell& cell = cells[number];
    particles[number] = body.count();
    body.volumes[body.count()] = cell.share * tiling.step.prod();
    Vector3 centre = tiling.site(cell.index) + tiling.step / 2;
    centre.z() *= dimension - 2;
    body.positions.push_back(cell.share == 1 ? centre : cell.centroid);
  }
  body.ownership =
      seed.subdomain.assignOwners(body.positions, [&](int i) { return keys[order[i]]; });
  body.hasSlivers = true;
  body.radii = body.volumes.pow(1.0 / dimension) / 2;
  for (int i = 0; i < body.count(); ++i) {
    body.volumes[i] *= seed.depthAt(body.positions[i]);
  }
  return body;
}

bool canBeGlued(const MaterialType& type) {
  return type.hasLaw && type.contactKind == ContactKind::Solid;
}

// One stray point would also take the middle of the grid away from all the others.
void requireNoStrayPoint(const pm::Shape& shape, double reach) {
  if (!shape.isBarePoints() || boundsOf(shape).sizes().maxCoeff() <= 2 * reach) {
    return;
  }
  const auto points = Eigen::Matrix3Xd::Map(shape.points.front().data(), 3,
                                            static_cast<Eigen::Index>(shape.points.size()));
  Eigen::Index stray = 0;
  (points.colwise() - Vector3(points.rowwise().mean())).colwise().squaredNorm().maxCoeff(&stray);
  throw Error("Point ", stray, " at ", shape.nameOf(points.col(stray)),
              " is too far from the others for the grid, which reaches over ", 2 * reach,
              ". Remove it, or raise CellSize.");
}

}  // namespace

SeededPoints::SeededPoints(const Model& model, const Settings& settings, double bytesPerParticle,
                           int threads)
    : seeds(seedsOf(model)), globalIds(settings.ranks) {
  space = {Layout{model.dimension}, settings.cubic ? cubic : quadratic, 0, Vector3::Zero(), 0};
  for (const Body& body : model.bodies) {
    about(text("Body ", laws.size()), [&] {
      laws.push_back(&lawOf(body.material, model.isAxisymmetric() ? 3 : model.dimension));
      if (!laws.back()->formsRings()) {
        refuseRings(model, body.material.name + " in MPM Solver", "Model the body in 3D.");
      }
    });
  }
  checkInflow(model, seeds);
  const bool isStored = settings.seededModel != nullptr && settings.seededModel->isReading();
  if (isStored) {
    transferSeeding(*settings.seededModel);
  } else {
    seed(model, settings, bytesPerParticle, threads);
  }
  linkage.halo = globalIds.halo([](int /*index*/) { return true; });
  for (int body = 0; body < static_cast<int>(bodies.size()); ++body) {
    particles.append(bodies[body], body);
  }
  if (!isStored && !settings.equilibrium && model.seedingRules == SeedingRules::Current) {
    const std::vector<GapFace> faces = gapFacesOf(*this, threads);
    parts = partsOf(*this, faces);
    behindTips = particlesBehindTips(*this, faces);
  }
  if (!isStored && settings.seededModel != nullptr) {
    transferSeeding(*settings.seededModel);
  }
}

void SeededPoints::seed(const Model& model, const Settings& settings, double bytesPerParticle,
                        int threads) {
  const GridResolution resolution = resolutionOf(model, seeds, settings, bytesPerParticle);
  const double cellSize = resolution.cellSize;
  const double spacing = resolution.spacing;
  space.cellSize = cellSize;
  warnings = loweredStrengthWarnings(seeds, "CellSize", cellSize, crackBandOf(space.spline));
  // An automatic grid is centred on the bodies, so it falls alike on them wherever they are.
  space.origin = boundsOfBodies(model).center();
  if (settings.cellSize != 0 || model.seedingRules != SeedingRules::Current) {
    space.origin = (space.origin / cellSize).array().round() * cellSize;
  }

  divideSeeds(settings.ranks, spacing, threads);
  for (const Seed& seed : seeds) {
    const std::string subject = text("Body ", bodies.size());
    about(subject, [&] {
      requireNoStrayPoint(seed.body.shape, cellSize * farthestBlock * space.layout.blockEdge());
      fill(seed, spacing, threads);
      if (seed.body.insertion.streams && model.start) {
        // What is yet to enter has no place in the Start.
        Model fresh = model;
        fresh.start = nullptr;
        clearWalls(fresh, threads);
      } else {
        clearWalls(model, threads);
      }
    });
    for (std::string& warning : thinPartWarning(seed, static_cast<int>(bodies.size()) - 1, spacing,
                                                "CellSize", cellSize, threads)) {
      warnings.push_back(std::move(warning));
    }
    space.massUnit =
        std::max(space.massUnit, bodies.back().ownership.largest(bodies.back().masses));
    if (seed.pointSpacing > 1.01 * cellSize) {
      warnings.push_back(
          text(subject, " has points ", seed.pointSpacing,
               " apart, so it will not hold together. Raise CellSize to twice that."));
    }
  }
  group(settings.contact);
  if (settings.rasterisedVolumes) {
    rasteriseVolumes();
  }
}

void SeededPoints::divideSeeds(const Ranks& ranks, double spacing, int threads) {
  std::vector<Seed*> all;
  double coarsest = spacing;
  for (Seed& seed : seeds) {
    all.push_back(&seed);
    coarsest = std::max(coarsest, seed.pointSpacing);
  }
  divide(
      all, ranks, [&](const Seed& /*seed*/) { return spacing; }, threads);
  for (Seed& seed : seeds) {
    // Every rank has the whole of a rigid body, and of one that new particles take after.
    seed.subdomain.widen(seed.type().isRigid() || seed.body.insertion.addsMaterial()
                             ? 1e300
                             : std::max(space.spline.width * space.cellSize, 3 * coarsest));
  }
}

void SeededPoints::fill(const Seed& seed, double spacing, int threads) {
  const int dimension = space.layout.dimension;
  const MaterialLaw& law = *laws[bodies.size()];
  const bool isSolid = law.contactKind == ContactKind::Solid;
  SeededBody body;
  if (seed.body.insertion.streams) {
    body = inLanes(seed, spacing);
  } else if (seed.solid) {
    const Tiling tiling = fittedTiling(seed.solid->bounds(), spacing, dimension);
    const std::vector<CutCell> cells =
        seed.cut(tiling, threads, isSolid ? AtGaps::Split : AtGaps::Join);
    std::vector<int> numbers;
    body = atCentroids(seed, tiling, cells, numbers);
    body.spacing = spacing;
    if (isSolid) {
      linkCells(*seed.solid, cells, numbers);
    }
  } else {
    body = seed.barePoints(spacing, dimension);
    if (isSolid) {
      linkPoints(body, canBreak(law));
    }
  }
  body.masses = massesAt(seed.body, body.positions, body.volumes);
  globalIds.add(body.ownership, body.count());
  bodies.push_back(std::move(body));
}

void SeededPoints::clearWalls(const Model& model, int threads) {
  const SeededBody& body = bodies.back();
  Points ways = waysClearOfWalls(model, seeds[bodies.size() - 1], body.positions,
                                 std::max(space.cellSize, body.spacing), 0, threads);
  if (const Seed& seed = seeds[bodies.size() - 1];
      !seed.type().isRigid() && seed.body.insertion.copies == 0) {
    clearFineWalls(model, space.cellSize, body.positions, ways, threads);
  }
  if (!ways.empty() || !shifts.empty()) {
    shifts.resize(globalIds.count(), Vector3::Zero());
    std::copy_backward(ways.begin(), ways.end(), shifts.end());
  }
}

void SeededPoints::link(int first, int other) {
  std::vector<Links>& links = linkage.links;
  if (!links.empty() && links.back().first + links.back().count == first &&
      links.back().other + links.back().count == other) {
    ++links.back().count;
  } else {
    links.push_back({first, other, 1});
  }
}

void SeededPoints::linkCells(const Solid& solid, const std::vector<CutCell>& cells,
                             const std::vector<int>& numbers) {
  const Seed& seed = seeds[bodies.size()];
  const GluedSolids own({&seed}, space.cellSize);
  // Just beyond a gap's mouth, two tiles can hold its two sides and touch neither face. A way that
  // only grazes a curved wall is no such gap.
  const auto faceEachOther = [&](const CutCell& a, const CutCell& b) {
    if (seed.rules != SeedingRules::Current || a.chords || b.chords ||
        std::max(a.share, b.share) == 1) {
      return false;
    }
    const std::optional<Gap> gap = own.gapOn(a.centroid, b.centroid - a.centroid, HUGE_VAL);
    return gap && gap->exitNormal.dot(gap->entryNormal) < 0.5;
  };
  const int count = static_cast<int>(cells.size());
  for (int axis = 0; axis < space.layout.dimension; ++axis) {
    for (int cell = 0, next = 0; cell < count; ++cell) {
      const Eigen::Vector3i wanted = cells[cell].index + Eigen::Vector3i::Unit(axis);
      while (next < count && isInRowOrder(cells[next].index, wanted)) {
        ++next;
      }
      for (int other = next; other < count && cells[other].index == wanted; ++other) {
        if (areJoined(solid, cells[cell], cells[other]) &&
            !faceEachOther(cells[cell], cells[other])) {
          link(globalIds.count() + numbers[cell], globalIds.count() + numbers[other]);
        }
      }
    }
  }
}

void SeededPoints::linkPoints(const SeededBody& points, bool canBreak) {
  const int first = globalIds.count();
  if (!canBreak) {
    linkage.wholeBodies.push_back(static_cast<int>(bodies.size()));
    return;
  }
  const BoxTree tree(points.positions);
  for (int point = 0; point < points.count(); ++point) {
    for (const int other : tree.within(points.positions[point], 1.5 * points.spacing)) {
      if (other > point) {
        link(first + point, first + other);
      }
    }
  }
}

void SeededPoints::group(Choice contact) {
  const int count = static_cast<int>(bodies.size());
  DisjointSets glued(count);
  for (int body = 0; body < count; ++body) {
    if (!seeds[body].body.bondsToTouching || !isOn(contact, seeds[body])) {
      continue;
    }
    bool touches = false;
    for (int other = 0; other < count; ++other) {
      if (other != body && globalIds.ranks().any(glue(body, other))) {
        glued.join(body, other);
        touches = true;
      }
    }
    if (!touches) {
      warnings.push_back(text("Body ", body, " has BondToTouching on, but is glued to nothing. ",
                              "Both bodies must be ", materialsThat(canBeGlued),
                              ", with no gap between."));
    }
  }
  for (int body = 0; body < count; ++body) {
    const ContactKind contactKind = laws[body]->contactKind;
    const bool isApart =
        contactKind == ContactKind::Rigid ||
        (contactKind == ContactKind::Solid && isOn(contact, seeds[glued.find(body)]));
    groups.push_back(isApart ? pieceLedBy(globalIds.firstId(glued.find(body))) : commonPiece);
  }
  // Liquids, soils and snow each have a piece, and the first of those has the common one.
  std::map<int, std::vector<int>> flowing;
  for (int body = 0; body < count; ++body) {
    const MaterialLaw& law = *laws[body];
    if (law.flows() && isOn(contact, seeds[body]) && seeds[body].rules == SeedingRules::Current) {
      flowing[law.has(materials::SharesPressure) ? 0
              : law.has(materials::IsSoil)       ? 1
                                                 : 2]
          .push_back(body);
    }
  }
  for (const auto& [kind, members] : flowing) {
    for (const int body : members) {
      groups[body] = kind == flowing.begin()->first
                         ? commonPiece
                         : pieceLedBy(globalIds.firstId(members.front()));
    }
  }
}

bool SeededPoints::glue(int body, int other) {
  const double reach = 0.6 * (bodies[body].spacing + bodies[other].spacing);
  const Box bounds = boundsOf(bodies[body].positions);
  if (!canBeGlued(*laws[body]) || !canBeGlued(*laws[other]) ||
      seeds[other].body.insertion.copies > 0 ||
      bounds.exteriorDistance(boundsOf(bodies[other].positions)) > 2 * reach) {
    return false;
  }
  const BoxTree tree(bodies[body].positions);
  const GluedSolids solids({&seeds[body], &seeds[other]},
                           std::min(bodies[body].spacing, bodies[other].spacing));
  bool touches = false;
  for (int i = 0; i < bodies[other].count(); ++i) {
    // The two tilings need not line up, so a neighbour may lie aslant.
    for (const int near : tree.within(bodies[other].positions[i], 1.1 * reach)) {
      const Vector3& from = bodies[body].positions[near];
      if (seeds[body].rules != SeedingRules::Current ||
          !solids.gapOn(from, bodies[other].positions[i] - from, HUGE_VAL)) {
        link(globalIds.firstIndex(other) + i, globalIds.firstIndex(body) + near);
        touches = true;
      }
    }
  }
  return touches;
}

void SeededPoints::rasteriseVolumes() {
  const int dimension = space.layout.dimension;
  const auto hash = [](const Eigen::Vector3i& node) {
    return static_cast<std::size_t>(keyStep(node));
  };
  std::map<int, std::unordered_map<Eigen::Vector3i, double, decltype(hash)>> massesByGroup;
  const auto forNodes = [&](const auto& visit) {
    for (std::size_t body = 0; body < bodies.size(); ++body) {
      // Where a body with copies was given, it meets no other.
      const Insertion& insertion = seeds[body].body.insertion;
      const int group = insertion.copies > 0 ? -1 - static_cast<int>(body) : groups[body];
      auto& masses = massesByGroup.try_emplace(group, 0, hash).first->second;
      for (int i = 0; i < bodies[body].count() && !insertion.streams; ++i) {
        Footprint(space.spline, dimension, space.toCells(bodies[body].positions[i]))
            .forEach([&](const Eigen::Vector3i& node, double weight) {
              visit(body, i, weight, masses[node]);
            });
      }
    }
  };
  forNodes([&](std::size_t body, int i, double weight, double& mass) {
    mass += weight * bodies[body].masses[i] / seeds[body].depthAt(bodies[body].positions[i]);
    bodies[body].volumes[i] = 0;
  });
  forNodes([&](std::size_t body, int i, double weight, const double& mass) {
    bodies[body].volumes[i] += weight * mass;
  });
  for (std::size_t number = 0; number < bodies.size(); ++number) {
    if (SeededBody& body = bodies[number]; !seeds[number].body.insertion.streams) {
      body.volumes = body.masses * std::pow(space.cellSize, dimension) / body.volumes;
    }
  }
}

Eigen::MatrixXd SeededPoints::constantsOf(int body, bool staysElastic) const {
  const MaterialLaw& law = *laws[body];
  const SeededBody& seeded = bodies[body];
  const Body& source = seeds[body].body;
  int particle = 0;
  bool isGraded = false;
  std::map<std::string_view, Eigen::ArrayXd> values;
  const auto parameter = [&](const char* name) {
    const auto [entry, isNew] = values.try_emplace(name);
    if (isNew) {
      entry->second =
          about(text("Body ", body), [&] { return parameterAt(source, name, seeded.positions); });
      isGraded = isGraded || source.fields.count(name) != 0;
    }
    return entry->second[particle];
  };
  materials::Inputs inputs{parameter, space.layout.dimension, source.planeState,
                           crackBandOf(space.spline) * space.cellSize};
  inputs.staysElastic = staysElastic;

  Eigen::MatrixXd constants = Eigen::MatrixXd::Zero(law.constantCount + 1, seeded.count());
  for (; particle < seeded.count(); ++particle) {
    const bool bridged = std::exchange(inputs.bridgesSlit,
                                       std::binary_search(behindTips.begin(), behindTips.end(),
                                                          globalIds.firstIndex(body) + particle));
    if (particle == 0 || isGraded || bridged != inputs.bridgesSlit) {
      about(text("Body ", body), [&] { law.prepare(inputs, constants.col(particle).data()); });
    } else {
      constants.col(particle) = constants.col(particle - 1);
    }
  }
  constants.bottomRows<1>() =
      (seeded.volumes / seeded.masses).transpose() / std::pow(space.cellSize, 2);
  return constants;
}

}  // namespace pm::mpm
