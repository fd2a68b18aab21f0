#include "Core/MPM/FollowerPressure.h"

#include <algorithm>
#include <map>
#include <numeric>

namespace pm::mpm {
namespace {

Vec<double, 3> plain(const Vector3& vector) { return {{vector.x(), vector.y(), vector.z()}}; }

// This rank's own faces, with its own numbers for the corners, and ids in place of particles.
PressedFaces ownFacesOf(const PressedSurface& surface, const SeededPoints& seededPoints) {
  const Space& space = seededPoints.space;
  PressedFaces own;
  std::vector<int> numbers(surface.corners.size(), -1);
  std::map<int, Vector3> starts;
  const auto numberOf = [&](int corner) {
    if (numbers[corner] < 0) {
      numbers[corner] = own.cornerCount++;
      for (const auto& [index, weight] : surface.shares[corner]) {
        const int id = seededPoints.globalIds.idOf(index);
        own.shares.push_back({numbers[corner], id, weight});
        starts[id] = space.toCells(seededPoints.particles.restPositions[index]);
      }
    }
    return numbers[corner];
  };
  const double cellFace = std::pow(space.cellSize, space.layout.dimension - 1);
  for (const PressedSurface::Face& face : surface.faces) {
    const auto& [corners, pressure, load] = face;
    const Vector3& first = surface.corners[corners[0]];
    if (seededPoints.seeds.front().subdomain.owns(first)) {
      own.faces.push_back({{numberOf(corners[0]), numberOf(corners[1]), numberOf(corners[2])},
                           load,
                           pressure * cellFace,
                           {plain((surface.corners[corners[1]] - first) / space.cellSize),
                            plain((surface.corners[corners[2]] - first) / space.cellSize)},
                           surface.wideningOf(face) * space.cellSize});
    }
  }
  for (const auto& [id, start] : starts) {
    own.particles.push_back({id, plain(start)});
  }
  return own;
}

}  // namespace

PressedFaces pressedFacesOf(const Model& model, const Selector& selector,
                            const SeededPoints& seededPoints) {
  const Ranks& ranks = seededPoints.globalIds.ranks();
  PressedFaces own = ownFacesOf(
      selector.pressedSurface(model, [&](int body) { return !seededPoints.laws[body]->flows(); }),
      seededPoints);
  const std::vector<int> counts = ranks.gather(std::vector{own.cornerCount});
  const int first = std::accumulate(counts.begin(), counts.begin() + ranks.rank(), 0);
  for (PressedFace& face : own.faces) {
    for (int& corner : face.corners) {
      corner += first;
    }
  }
  for (CornerShare& share : own.shares) {
    share.corner += first;
  }

  PressedFaces all{std::accumulate(counts.begin(), counts.end(), 0),
                   ranks.gather(std::move(own.faces)), ranks.gather(std::move(own.shares)),
                   ranks.gather(std::move(own.particles))};
  std::vector<PressedParticle>& particles = all.particles;
  std::sort(particles.begin(), particles.end(),
            [](auto& a, auto& b) { return a.particle < b.particle; });
  particles.erase(std::unique(particles.begin(), particles.end(),
                              [](auto& a, auto& b) { return a.particle == b.particle; }),
                  particles.end());
  for (CornerShare& share : all.shares) {
    const auto isBefore = [&](const PressedParticle& other) {
      return other.particle < share.particle;
    };
    share.particle = static_cast<int>(
        std::partition_point(particles.begin(), particles.end(), isBefore) - particles.begin());
  }
  return all;
}

Points pressureGains(const PressedFaces& pressed, const Points& displacements,
                     const std::vector<double>& factors, int dimension) {
  std::vector<Vec<double, 3>> moved(pressed.cornerCount);
  for (const auto& [corner, particle, weight] : pressed.shares) {
    Vector3::Map(moved[corner].at) += weight * displacements[particle];
  }
  Points atCorners(pressed.cornerCount, Vector3::Zero());
  for (const PressedFace& face : pressed.faces) {
    const Vec<double, 3> gain = face.gain(moved.data(), dimension);
    for (int i = 0; i < dimension; ++i) {
      atCorners[face.corners[i]] += factors[face.load] * Vector3::Map(gain.at);
    }
  }
  Points gains(displacements.size(), Vector3::Zero());
  for (const auto& [corner, particle, weight] : pressed.shares) {
    gains[particle] += weight * atCorners[corner];
  }
  return gains;
}

}  // namespace pm::mpm
