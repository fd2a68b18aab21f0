#include "Core/MPM/Particles/GapFaces.h"

#include <algorithm>
#include <map>

#include "Core/MPM/Particles/Pieces.h"
#include "Core/Platform/Threads.h"
#include "Core/Seeding/Bonding.h"

namespace pm::mpm {

struct GluedSolids::Crossing {
  double distance;
  Vector3 place;
  Vector3 normal;  // Along the way.
  const Seed* seed;
  bool isCrack;
};

GluedSolids::GluedSolids(const std::vector<const Seed*>& seeds, double spacing)
    : spacing_(spacing) {
  for (const Seed* seed : seeds) {
    if (seed->solid) {
      seeds_.push_back(seed);
      bounds_.extend(seed->solid->bounds());
    }
  }
}

std::vector<GluedSolids::Crossing> GluedSolids::crossingsOn(const Vector3& from,
                                                            const Vector3& way) const {
  std::vector<Crossing> crossings;
  const Box box = Box(from).extend(from + way);
  for (const Seed* seed : seeds_) {
    const Solid& solid = *seed->solid;
    for (const bool isCrack : {false, true}) {
      for (const int index : (isCrack ? solid.crackTree() : solid.tree()).overlapping(box)) {
        const Facet& facet = (isCrack ? solid.cracks() : solid.boundary())[index];
        const Vector3 normal = areaVector(facet, solid.dimension()).normalized();
        const double closing = normal.dot(way);
        const double share = closing == 0 ? -1 : normal.dot(facet[0] - from) / closing;
        const Vector3 place = from + share * way;
        if (share >= 0 && share <= 1 &&
            (nearestOn(facet, place) - place).norm() < 1e-6 * spacing_) {
          crossings.push_back(
              {share * way.norm(), place, (closing < 0 ? -1 : 1) * normal, seed, isCrack});
        }
      }
    }
  }
  std::stable_sort(crossings.begin(), crossings.end(),
                   [](const Crossing& a, const Crossing& b) { return a.distance < b.distance; });
  return crossings;
}

bool GluedSolids::isEmptyBetween(const Crossing& first, const Crossing& second) const {
  const Body& one = first.seed->body;
  const Body& other = second.seed->body;
  const bool isSeam = first.seed != second.seed;
  const double least =
      std::max(one.shape.rounding + other.shape.rounding, (isSeam ? widestSeam : 1e-9) * spacing_);
  if ((second.place - first.place).dot(first.normal) <= least) {
    return isSeam && !one.bondsToTouching && !other.bondsToTouching;
  }
  return std::none_of(seeds_.begin(), seeds_.end(), [&](const Seed* seed) {
    return seed->solid->contains((first.place + second.place) / 2);
  });
}

std::optional<Gap> GluedSolids::gapOn(const Vector3& from, const Vector3& way, double range) const {
  // A short way meets few facets, and most ways lead into the solid.
  if (range < way.norm() && crossingsOn(from, range * way.normalized()).empty()) {
    return std::nullopt;
  }
  const std::vector<Crossing> crossings = crossingsOn(from, way);
  for (std::size_t i = 0; i < crossings.size() && crossings[i].distance <= range; ++i) {
    const Crossing& exit = crossings[i];
    if (exit.isCrack) {
      return Gap{exit.place, exit.place, exit.normal, -exit.normal};
    }
    if (i + 1 < crossings.size() && isEmptyBetween(exit, crossings[i + 1])) {
      return Gap{exit.place, crossings[i + 1].place, exit.normal, -crossings[i + 1].normal};
    }
  }
  return std::nullopt;
}

bool GluedSolids::hasSurfaceOn(const Vector3& from, const Vector3& way) const {
  return std::any_of(seeds_.begin(), seeds_.end(), [&](const Seed* seed) {
    return seed->solid->firstHit(from, from + way).has_value();
  });
}

namespace {

// Whether the gap, which a way along `axis` has crossed, runs on to all sides for its own width.
// One that the grid does not yet bridge must run on for twice that, or it is unlikely to close.
bool runsOn(const Gap& gap, int axis, const GluedSolids& solids, const Space& space) {
  const Vector3 normal = (gap.exitNormal - gap.entryNormal).normalized();
  // One axis always crosses a face more squarely than this. The faces may open by 45°.
  if (std::abs(normal[axis]) < 0.5 || gap.exitNormal.dot(gap.entryNormal) > -std::sqrt(0.5)) {
    return false;
  }
  const double width = (gap.entry - gap.exit).dot(normal);
  const double length = width > space.spline.width * space.cellSize ? 2 * width : width;
  for (int other = 0; other < space.layout.dimension && width > 0; ++other) {
    const Vector3 along = Vector3::Unit(other) - normal[other] / normal[axis] * Vector3::Unit(axis);
    for (const double sign : {-1.0, 1.0}) {
      if (other != axis &&
          solids.hasSurfaceOn((gap.exit + gap.entry) / 2, sign * length * along.normalized())) {
        return false;
      }
    }
  }
  return true;
}

// By index: this rank's own particles that may lack a neighbour in their solid. Beside a gap's tip
// one can have two on another side, so its neighbours' counts tell too.
std::vector<int> surfaceParticlesOf(const SeededPoints& seededPoints) {
  const std::vector<int>& bodies = seededPoints.particles.bodies;
  std::vector<int> counts(bodies.size());
  seededPoints.linkage.forLinks([&](int a, int b) {
    counts[a] += bodies[a] == bodies[b] ? 1 : 0;
    counts[b] += bodies[a] == bodies[b] ? 1 : 0;
  });
  const auto isOdd = [&](int index) {
    return counts[index] != 2 * seededPoints.space.layout.dimension;
  };
  std::vector<bool> isBesideOdd(bodies.size());
  seededPoints.linkage.forLinks([&](int a, int b) {
    if (isOdd(a) || isOdd(b)) {
      isBesideOdd[a] = isBesideOdd[b] = true;
    }
  });
  std::vector<int> surface;
  for (int index = 0; index < static_cast<int>(bodies.size()); ++index) {
    const int body = bodies[index];
    if ((isOdd(index) || isBesideOdd[index]) && seededPoints.globalIds.owns(index) &&
        seededPoints.groups[body] != commonPiece &&
        seededPoints.laws[body]->contactKind == ContactKind::Solid &&
        seededPoints.seeds[body].solid) {
      surface.push_back(index);
    }
  }
  return surface;
}

}  // namespace

std::vector<GapFace> gapFacesOf(const SeededPoints& seededPoints, int threads) {
  std::map<int, std::vector<const Seed*>> members;
  for (std::size_t body = 0; body < seededPoints.seeds.size(); ++body) {
    members[seededPoints.groups[body]].push_back(&seededPoints.seeds[body]);
  }
  std::vector<GluedSolids> solids;
  for (std::size_t body = 0; body < seededPoints.seeds.size(); ++body) {
    solids.emplace_back(members[seededPoints.groups[body]], seededPoints.bodies[body].spacing);
  }

  const std::vector<int> surface = surfaceParticlesOf(seededPoints);
  std::vector<std::vector<GapFace>> found(surface.size());
  parallelForEach(static_cast<int>(surface.size()), threads, [&](int i) {
    const int body = seededPoints.particles.bodies[surface[i]];
    const Vector3& position = seededPoints.particles.restPositions[surface[i]];
    const double range = 1.2 * seededPoints.bodies[body].spacing;
    for (int axis = 0; axis < seededPoints.space.layout.dimension; ++axis) {
      for (const double sign : {-1.0, 1.0}) {
        const Vector3 way = sign * solids[body].bounds().sizes()[axis] * Vector3::Unit(axis);
        if (const std::optional<Gap> gap = solids[body].gapOn(position, way, range);
            gap && runsOn(*gap, axis, solids[body], seededPoints.space)) {
          found[i].push_back(
              {seededPoints.globalIds.idOf(surface[i]), seededPoints.groups[body], position, *gap});
        }
      }
    }
  });

  std::vector<GapFace> faces;
  for (const std::vector<GapFace>& some : found) {
    faces.insert(faces.end(), some.begin(), some.end());
  }
  faces = seededPoints.globalIds.ranks().gather(std::move(faces));
  std::stable_sort(faces.begin(), faces.end(),
                   [](const GapFace& a, const GapFace& b) { return a.particle < b.particle; });
  return faces;
}

}  // namespace pm::mpm
