#include "Core/Seeding/PressedSurface.h"

#include <map>

#include "Core/Math/AreaGain.h"

namespace pm {

void PressedSurface::add(const Seed& seed, const Region& region, const Load& load, int loadIndex,
                         double spacing, const SharesAt& sharesAt) {
  const int dimension = seed.solid->dimension();
  // The pieces are about half a spacing across.
  std::vector<SurfacePatch> patches = surfaceIn(*seed.solid, region, seed.body.shape.rounding,
                                                (dimension == 2 ? 4 : 1.5) * spacing);
  gradePressure(seed.body, load, patches);
  isRing = seed.isRing;
  // The lips of a crack have corners in one place, but on other particles.
  std::map<std::pair<std::array<double, 3>, int>, int> known;
  for (const SurfacePatch& patch : patches) {
    Face face{{}, seed.depthAt(patch.centre) * patch.pressure.value_or(load.pressure), loadIndex};
    bool isWhole = patch.area > 0;
    for (int corner = 0; corner < dimension && isWhole; ++corner) {
      const Vector3& point = patch.piece[corner];
      std::vector<Share> own =
          sharesAt(point, point + 0.1 * (patch.centre - point) - 1e-3 * spacing * patch.normal);
      if (isWhole = !own.empty(); isWhole) {
        const Share& heaviest = *std::max_element(
            own.begin(), own.end(), [](auto& a, auto& b) { return a.weight < b.weight; });
        const auto [entry, isNew] = known.try_emplace(
            {{point.x(), point.y(), point.z()}, heaviest.particle}, corners.size());
        if (isNew) {
          corners.push_back(point);
          shares.push_back(std::move(own));
        }
        face.corners[corner] = entry->second;
      }
    }
    if (isWhole) {
      if (areaVector(patch.piece, dimension).dot(patch.normal) < 0) {
        std::swap(face.corners[0], face.corners[1]);
      }
      face.corners[2] = face.corners[dimension - 1];
      faces.push_back(face);
    }
  }
}

Points PressedSurface::forcesAt(const Points& cornerDisplacements,
                                const std::vector<double>& factors, int dimension) const {
  Points forces(corners.size(), Vector3::Zero());
  for (const Face& face : faces) {
    const auto edge = [&](const Points& points, int to) {
      return makeVec<double, 3>(
          [&](int a) { return points[face.corners[to]][a] - points[face.corners[0]][a]; });
    };
    Vec<double, 3> gain =
        areaGained(edge(corners, 1), edge(corners, 2), edge(cornerDisplacements, 1),
                   edge(cornerDisplacements, 2), dimension);
    if (isRing) {
      const Vector3 sum =
          cornerDisplacements[face.corners[0]] + cornerDisplacements[face.corners[1]];
      widen(gain, edge(corners, 1), wideningOf(face) * sum.x() / 2);
    }
    for (int corner = 0; corner < dimension; ++corner) {
      forces[face.corners[corner]] -=
          factors[face.load] * face.pressure / dimension * Vector3(gain.at);
    }
  }
  return forces;
}

void PressedSurface::transferSeeding(const Archive& archive, const Model& model,
                                     int particleCount) {
  if (archive.lacks("PressedFaces")) {
    return;
  }
  archive.rows("PressedFaces")("", faces);
  archive.rows("PressedCorners")("Position", corners);
  archive.rows("PressedShares").nested("", shares);
  requireFit(shares.size() == corners.size());
  for (const Face& face : faces) {
    requireAllWithin({face.corners.begin(), face.corners.end()}, corners.size());
    requireWithin(face.load, model.loads.size());
  }
  for (const std::vector<Share>& some : shares) {
    for (const Share& share : some) {
      requireWithin(share.particle, particleCount);
    }
  }
}

}  // namespace pm
