#include "Core/Seeding/ThinParts.h"

#include <iomanip>

#include "Core/Model/Error.h"
#include "Core/Platform/Threads.h"

namespace pm {
namespace {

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

}  // namespace

std::vector<std::string> thinPartWarning(const Seed& seed, int index, double spacing,
                                         const char* property, double size, int threads) {
  // A heap or a stratum thins out at its rim, and nothing bends there.
  if (seed.solid && seed.type().flows() &&
      2 * seed.solid->roughVolume() > spacing * seed.solid->surfaceArea()) {
    return {};
  }
  const bool keepsShape = seed.solid && !seed.body.insertion.streams;
  const auto part = keepsShape ? findThinPart(*seed.solid, spacing, threads) : std::nullopt;
  if (!part) {
    return {};
  }
  return {text(std::setprecision(3), "Body ", index, " is only ", part->thickness, " thick near ",
               seed.body.shape.nameOf(part->place), ", and its particles are ", spacing,
               " apart, so that part is too stiff, too weak or missing. Set ", property, " to ",
               size * part->thickness / spacing, " or less if it matters.")};
}

}  // namespace pm
