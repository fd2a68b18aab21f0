#include "Core/Seeding/Flaws.h"

#include <iomanip>
#include <set>

#include "Core/Model/Error.h"
#include "Core/Numerics/DisjointSets.h"
#include "Core/Numerics/Parallel.h"

namespace pm {
namespace {

// The share of the way from `from` to `to` at which it passes through a facet, if the ends and the
// facet's edges are all over `margin` clear.
std::optional<double> piercing(const Facet& facet, int dimension, const Vector3& from,
                               const Vector3& to, double margin) {
  const Vector3 normal = areaVector(facet, dimension).normalized();
  const double before = normal.dot(from - facet[0]);
  const double after = normal.dot(to - facet[0]);
  if (!(std::min(before, after) < -margin && std::max(before, after) > margin)) {
    return std::nullopt;
  }
  const double share = before / (before - after);
  for (int corner = 0; corner < dimension; ++corner) {
    const Vector3 along = (facet[(corner + 1) % dimension] - facet[corner]).normalized();
    const Vector3 inward = dimension == 2 ? along : normal.cross(along);
    if (inward.dot(from + share * (to - from) - facet[corner]) < margin) {
      return std::nullopt;
    }
  }
  return share;
}

std::optional<Vector3> piercingOf(const Solid& solid, const Facet& facet, double margin) {
  const int dimension = solid.dimension();
  for (const int other : solid.facetsIn(boundsOf(facet))) {
    const Facet& cutter = solid.boundary()[other];
    const bool isBeside =
        std::find_first_of(facet.begin(), facet.end(), cutter.begin(), cutter.end()) != facet.end();
    for (int edge = 0; !isBeside && edge < 2 * dimension - 3; ++edge) {
      const Vector3& to = cutter[(edge + 1) % 3];
      if (const auto share = piercing(facet, dimension, cutter[edge], to, margin)) {
        return cutter[edge] + *share * (to - cutter[edge]);
      }
    }
  }
  return std::nullopt;
}

std::optional<Vector3> findPiercedFacet(const Solid& solid, double margin, int threads) {
  const std::vector<Facet>& facets = solid.boundary();
  std::vector<std::optional<Vector3>> places(facets.size());
  parallelForEach(static_cast<int>(facets.size()), threads,
                  [&](int i) { places[i] = piercingOf(solid, facets[i], margin); });
  const auto first = std::find_if(places.begin(), places.end(),
                                  [](const auto& place) { return place.has_value(); });
  return first != places.end() ? *first : std::nullopt;
}

// For each facet, the lowest of those that corners join it to.
std::vector<int> shellsOf(const std::vector<Facet>& facets) {
  std::vector<std::pair<std::array<double, 3>, int>> corners;
  std::vector<int> shells(facets.size());
  for (int i = 0; i < static_cast<int>(facets.size()); ++i) {
    for (const Vector3& corner : facets[i]) {
      corners.push_back({{corner.x(), corner.y(), corner.z()}, i});
    }
  }
  std::sort(corners.begin(), corners.end());
  DisjointSets joined(facets.size());
  for (std::size_t i = 1; i < corners.size(); ++i) {
    if (corners[i].first == corners[i - 1].first) {
      joined.join(corners[i].second, corners[i - 1].second);
    }
  }
  std::generate(shells.begin(), shells.end(), [&, i = 0]() mutable { return joined.find(i++); });
  return shells;
}

// Flush shells overlap without piercing each other. A cavity lies wholly within its shell, so two
// overlap if each has room that the other lacks, and they share some.
std::optional<Vector3> findSharedRoom(const Solid& solid, double margin) {
  constexpr int rays = 4181;
  const std::vector<int> shells = shellsOf(solid.boundary());
  if (std::equal(shells.begin() + 1, shells.end(), shells.begin())) {
    return std::nullopt;
  }
  std::map<int, double> lengths;
  std::map<std::pair<int, int>, std::pair<double, Vector3>> shared;
  std::vector<double> found;
  for (int ray = 0; ray < rays; ++ray) {
    Vector3 place = solid.bounds().min();
    place.tail<2>() += spreadPoint(ray, rays).cwiseProduct(solid.bounds().sizes().tail<2>());
    std::vector<std::pair<double, int>> crossings;
    for (const int facet : solid.facetsAlong(Box(place))) {
      solid.findCrossings(place.y(), place.z(), {facet}, found);
      if (!found.empty()) {
        crossings.emplace_back(found.front(), shells[facet]);
      }
    }
    std::sort(crossings.begin(), crossings.end());
    std::set<int> around;
    for (std::size_t i = 0; i + 1 < crossings.size(); ++i) {
      if (around.erase(crossings[i].second) == 0) {
        around.insert(crossings[i].second);
      }
      const double length = crossings[i + 1].first - crossings[i].first;
      place.x() = crossings[i].first + length / 2;
      for (auto a = around.begin(); length > margin && a != around.end(); ++a) {
        lengths[*a] += length;
        for (auto b = std::next(a); b != around.end(); ++b) {
          shared.try_emplace({*a, *b}, 0, place).first->second.first += length;
        }
      }
    }
  }
  for (const auto& [pair, room] : shared) {
    const double share = room.first / std::min(lengths[pair.first], lengths[pair.second]);
    if (share > 1e-3 && share < 1 - 1e-3) {
      return room.second;
    }
  }
  return std::nullopt;
}

struct ThinPart {
  Vector3 place;
  double thickness;
};

// Faces that meet at under 25° count as opposite, which leaves out edges and blunt tips.
std::optional<ThinPart> thinPartAt(const Solid& solid, const Facet& facet, double most) {
  const int dimension = solid.dimension();
  const Vector3 centre = centreOf(facet, dimension);
  const Vector3 normal = areaVector(facet, dimension).normalized();
  const Vector3 reach = most * normal;
  for (const int index : solid.facetsIn(Box(centre - reach).extend(centre + reach))) {
    const Facet& other = solid.boundary()[index];
    const Vector3 facing = areaVector(other, dimension).normalized();
    const double cosine = facing.dot(normal);
    const double way = std::abs(cosine) > 0.9 ? facing.dot(other[0] - centre) / cosine : 0;
    const Vector3 across = centre + way * normal;
    if (std::abs(way) > 1e-4 * most && std::abs(way) < most &&
        (nearestOn(other, across) - across).norm() < 0.01 * std::abs(way)) {
      const auto holds = [&](double share) {
        return solid.contains(centre + share * way * normal);
      };
      if (holds(0.01) && !holds(-0.01) && !holds(1.01)) {
        return ThinPart{centre, std::abs(way)};
      }
    }
  }
  return std::nullopt;
}

std::optional<ThinPart> findThinPart(const Solid& solid, double spacing, int threads) {
  const std::vector<Facet>& facets = solid.boundary();
  std::vector<std::optional<ThinPart>> parts(facets.size());
  // The slack lets a plate be as thick as the spacing that was fitted to it.
  parallelForEach(static_cast<int>(facets.size()), threads,
                  [&](int i) { parts[i] = thinPartAt(solid, facets[i], 0.9 * spacing); });
  return *std::min_element(parts.begin(), parts.end(), [](const auto& a, const auto& b) {
    return a && (!b || a->thickness < b->thickness);
  });
}

std::optional<Vector3> findOverlap(const Solid& solid, double rounding, int threads) {
  const double margin = std::max(4 * rounding, 1e-4 * solid.bounds().diagonal().norm());
  const std::optional<Vector3> pierced = findPiercedFacet(solid, margin, threads);
  return pierced ? pierced : findSharedRoom(solid, margin);
}

}  // namespace

std::vector<std::string> overlapWarnings(const Model& model, int threads) {
  std::vector<std::string> warnings;
  for (std::size_t body = 0; body < model.bodies.size(); ++body) {
    const Shape& shape = model.bodies[body].shape;
    if (const auto place =
            shape.isBarePoints()
                ? std::nullopt
                : findOverlap(Solid(shape.boundary, model.dimension), shape.rounding, threads)) {
      warnings.push_back(
          text("Body ", body, ": The geometry overlaps itself near ", shape.nameOf(*place),
               ", and the overlap is left empty. Unite the parts in the program that made them."));
    }
  }
  return warnings;
}

std::vector<std::string> thinPartWarning(const Seed& seed, int index, double spacing,
                                         const char* property, double size, int threads) {
  const auto part = seed.solid ? findThinPart(*seed.solid, spacing, threads) : std::nullopt;
  if (!part) {
    return {};
  }
  return {text(std::setprecision(3), "Body ", index, " is only ", part->thickness, " thick near ",
               seed.body.shape.nameOf(part->place), ", and its particles are ", spacing,
               " apart, so that part is too stiff, too weak or missing. Set ", property, " to ",
               size * part->thickness / spacing, " or less if it matters.")};
}

}  // namespace pm
