// How WallTouches lists the facets near each sphere, and finds its feet on as few as it can.

#include <utility>

#include "Core/DEM/Contact/WallTouches.h"

namespace pm::dem {
namespace {

// In radii.
constexpr double mostClearance = 0.25;

// Consecutive spheres lie together, so one search tells that most such runs are far from a wall.
constexpr int spheresInRun = 16;

// Facets are listed this share of the skin farther out, so that a list can outlast the next search.
constexpr double spareSkin = 0.3;

// From a place over a facet's face to its rim, along the face; negative beside it.
double marginOn(const Facet& facet, const Vector3& normal, const Vector3& place, int dimension) {
  double margin = HUGE_VAL;
  for (int corner = 0; corner < dimension; ++corner) {
    const Vector3 edge = facet[(corner + 1) % dimension] - facet[corner];
    const Vector3 inward = dimension == 2 ? edge : normal.cross(edge);
    margin = std::min(margin, inward.dot(place - facet[corner]) / edge.norm());
  }
  return margin;
}

// How far a sphere at `place` can move over a face, which is `height` behind it along `up`, before
// another facet can give a touch of its own. `way` leads from that facet to the sphere.
double hiddenRange(const Facet& other, const Vector3& way, const Vector3& place, const Vector3& up,
                   double height) {
  if (std::all_of(other.begin(), other.end(), [&](const Vector3& corner) {
        return up.dot(place - corner) > (1 - 1e-6) * height;
      })) {
    return HUGE_VAL;
  }
  // The distance to a facet is convex, and the way from it changes no faster than the place.
  const double distance = way.norm();
  const double cosine = up.dot(way) / distance;
  const double sine = std::sqrt(std::max(1 - cosine * cosine, 1e-24));
  const double staysFarther = (distance - height) / std::max((way / distance - up).norm(), 1e-12);
  const double staysSame =
      distance * (std::sqrt(1 - sameNormal * sameNormal) * cosine - sameNormal * sine);
  return std::min(staysFarther, staysSame);
}

}  // namespace

void WallTouches::listFacets(int chunk, const Spheres& spheres, double skin,
                             const PeriodicCell& cell) {
  std::vector<WallTouch>& touches = touches_[chunk];
  std::stable_sort(touches.begin(), touches.end(),
                   [](const WallTouch& a, const WallTouch& b) { return a.sphere < b.sphere; });
  const std::vector<Candidate> oldCandidates = std::exchange(candidates_[chunk], {});
  const std::vector<NearWall> oldWalls = std::exchange(nearWalls_[chunk], {});
  candidates_[chunk].reserve(oldCandidates.size());
  nearWalls_[chunk].reserve(oldWalls.size());
  if (cell.exists()) {
    listFacetsInCell(chunk, spheres, skin, cell);
    return;
  }
  auto old = oldWalls.begin();
  // A sphere that has stayed where it was on a wall keeps what is known there.
  const auto keeps = [&](int slot, int wall, double radius) {
    old = std::find_if(old, oldWalls.end(), [&](const NearWall& near) {
      return std::pair(near.sphere, near.wall) >= std::pair(slot, wall);
    });
    if (old == oldWalls.end() || old->sphere != slot || old->wall != wall ||
        (inversePoses_[wall] * spheres[slot].position - old->listedPlace).norm() + radius >
            old->range) {
      return false;
    }
    std::vector<Candidate>& candidates = candidates_[chunk];
    NearWall& near = nearWalls_[chunk].emplace_back(*old);
    near.firstCandidate = static_cast<int>(candidates.size());
    candidates.insert(candidates.end(), oldCandidates.begin() + old->firstCandidate,
                      oldCandidates.begin() + old->endCandidate);
    near.endCandidate = static_cast<int>(candidates.size());
    return true;
  };
  Touches earlier{touches.data(), touches.data()};
  std::vector<int> wallsInReach;
  const int end = meshes_.empty() ? 0 : spheres.chunks.end(chunk);
  for (int first = spheres.chunks.first(chunk); first < end; first += spheresInRun) {
    const int count = std::min(spheresInRun, end - first);
    double radii[spheresInRun];
    for (int i = 0; i < count; ++i) {
      advance(earlier, touches.data() + touches.size(), first + i);
      radii[i] = finderFor(first + i, spheres[first + i], earlier).searchRadius() + skin;
    }
    const Vector3 margin = Vector3::Constant(*std::max_element(radii, radii + count));
    wallsInReach.clear();
    for (int wall = 0; wall < static_cast<int>(meshes_.size()); ++wall) {
      Box box;
      for (int i = 0; i < count; ++i) {
        box.extend(inversePoses_[wall] * spheres[first + i].position);
      }
      if (exist_[wall] && meshes_[wall].tree.meets({box.min() - margin, box.max() + margin})) {
        wallsInReach.push_back(wall);
      }
    }
    for (int i = 0; i < count; ++i) {
      for (const int wall : wallsInReach) {
        if (!keeps(first + i, wall, radii[i])) {
          listFacetsNear(chunk, first + i, spheres[first + i], wall, radii[i], spareSkin * skin);
        }
      }
    }
  }
}

// A wall repeats as the part of it in the cell does, and takes that part along as it moves.
void WallTouches::listFacetsInCell(int chunk, const Spheres& spheres, double skin,
                                   const PeriodicCell& cell) {
  const std::vector<WallTouch>& touches = touches_[chunk];
  for (int wall = 0; wall < static_cast<int>(meshes_.size()); ++wall) {
    const WallMesh& mesh = meshes_[wall];
    const Vector3 middle = mesh.bounds.center();
    const Vector3 travel = mesh.motion.pose() * middle - middle;
    Touches earlier{touches.data(), touches.data()};
    for (int slot = spheres.chunks.first(chunk); slot < spheres.chunks.end(chunk) && exist_[wall];
         ++slot) {
      advance(earlier, touches.data() + touches.size(), slot);
      const Sphere& sphere = spheres[slot];
      const double radius = finderFor(slot, sphere, earlier).searchRadius() + skin;
      cell.forImagesNear(sphere.position - travel, radius, [&](const PeriodicCell::Image& image) {
        listFacetsNear(chunk, slot, sphere, wall, radius, 0, cell.shiftOf(image));
      });
    }
  }
  std::stable_sort(nearWalls_[chunk].begin(), nearWalls_[chunk].end(),
                   [](const NearWall& a, const NearWall& b) { return a.sphere < b.sphere; });
}

void WallTouches::listFacetsNear(int chunk, int slot, const Sphere& sphere, int wall, double radius,
                                 double spare, const Vector3& shift) {
  const double range = radius + spare;
  std::vector<Candidate>& candidates = candidates_[chunk];
  const WallMesh& mesh = meshes_[wall];
  const Vector3 place = inversePoses_[wall] * (sphere.position + shift);
  const int first = static_cast<int>(candidates.size());
  for (const int index : mesh.tree.within(place, range)) {
    const Facet& facet = mesh.wall.facets[index];
    const Vector3& normal = mesh.normals[index];
    if (normal.isZero(0) || std::abs(normal.dot(place - facet[0])) >= range) {
      continue;
    }
    if (const double distance = (place - nearestOn(facet, place)).norm(); distance < range) {
      candidates.push_back({index, static_cast<float>(0.999 * (distance - wallReachOf(sphere)))});
    }
  }
  if (const int end = static_cast<int>(candidates.size()); end > first) {
    nearWalls_[chunk].push_back(
        {slot, wall, first, end, place, 0, 0, 0, 0, {}, place, range, shift});
  }
}

// The nearest facet goes first, since it hides the most.
void WallTouches::findFaces(NearWall& nearWall, Candidate* candidates, const Sphere& sphere) const {
  const WallMesh& mesh = meshes_[nearWall.wall];
  const Vector3& place = nearWall.lastPlace;
  const double reach = wallReachOf(sphere);
  double clearance = mostClearance * sphere.radius;
  Vector3 ups[3];
  double heights[3];
  int count = 0;
  const auto consider = [&](Candidate& candidate) {
    const Facet& facet = mesh.wall.facets[candidate.facet];
    const Vector3 way = place - nearestOn(facet, place);
    const double distance = way.norm();
    candidate.due = static_cast<float>(nearWall.travel + 0.999 * (distance - reach));
    double range = distance - reach;
    for (int i = 0; i < count && range < clearance; ++i) {
      range = std::max(range, hiddenRange(facet, way, place, ups[i], heights[i]));
    }
    if (range < clearance && count < 3 && distance > 2 * mostClearance * sphere.radius) {
      if (const double margin = marginOn(facet, mesh.normals[candidate.facet], place, dimension_);
          margin > range && margin > 0) {
        range = margin;
        ups[count] = way / distance;
        heights[count] = distance;
        nearWall.faces[count++] = candidate.facet;
      }
    }
    clearance = std::min(clearance, range);
  };
  Candidate* const first = candidates + nearWall.firstCandidate;
  Candidate* const end = candidates + nearWall.endCandidate;
  Candidate* const nearest =
      std::min_element(first, end, [](auto& a, auto& b) { return a.due < b.due; });
  consider(*nearest);
  for (Candidate* candidate = first; candidate < end && clearance > 0; ++candidate) {
    if (candidate != nearest && candidate->due - nearWall.travel < clearance) {
      consider(*candidate);
    }
  }
  nearWall.clearance = std::max(clearance, 0.0);
  nearWall.faceCount = count;
}

void WallTouches::findFeet(NearWall& nearWall, Candidate* candidates, const Sphere& sphere,
                           double radius, std::vector<Foot>& feet) const {
  const WallMesh& mesh = meshes_[nearWall.wall];
  const Vector3 place = inversePoses_[nearWall.wall] * (sphere.position + nearWall.shift);
  const double reach = wallReachOf(sphere);
  const auto& turn = mesh.motion.pose().linear();
  if ((place - nearWall.lastPlace).squaredNorm() < nearWall.clearance * nearWall.clearance &&
      radius == reach) {
    for (int i = 0; i < nearWall.faceCount; ++i) {
      const Vector3& normal = mesh.normals[nearWall.faces[i]];
      const double height = normal.dot(place - mesh.wall.facets[nearWall.faces[i]][0]);
      if (const double distance = std::abs(height); distance < reach) {
        const Vector3 direction = std::copysign(1.0, height) * (turn * normal);
        feet.push_back(
            {distance * direction, direction, distance, 1, nearWall.wall, nearWall.faces[i]});
      }
    }
    return;
  }
  nearWall.clearance = 0;
  nearWall.travel += (place - nearWall.lastPlace).norm();
  nearWall.lastPlace = place;
  const auto horizon = static_cast<float>(nearWall.travel + radius - reach);
  if (horizon < nearWall.due) {
    nearWall.clearance = nearWall.due - nearWall.travel;
    nearWall.faceCount = 0;
    return;
  }
  float nextDue = HUGE_VALF;
  for (int i = nearWall.firstCandidate; i < nearWall.endCandidate; ++i) {
    Candidate& candidate = candidates[i];
    if (candidate.due <= horizon) {
      const Vector3 way = place - nearestOn(mesh.wall.facets[candidate.facet], place);
      const double distance = way.norm();
      candidate.due = static_cast<float>(nearWall.travel + 0.999 * (distance - reach));
      if (distance < radius) {
        feet.push_back(footOf(way, distance, mesh.normals[candidate.facet], turn, sphere,
                              nearWall.wall, candidate.facet));
      }
    }
    nextDue = std::min(nextDue, candidate.due);
  }
  nearWall.due = nextDue;
  if (radius == reach) {
    findFaces(nearWall, candidates, sphere);
  }
}

void WallTouches::transferLists(const Archive& archive, const Chunks& chunks) {
  archive.layout("NearWalls").nested("", nearWalls_);
  archive.layout("NearFacets").nested("", candidates_);
  requireFit(nearWalls_.size() == touches_.size() && candidates_.size() == touches_.size());
  for (int chunk = 0; chunk < chunks.count() && archive.isReading(); ++chunk) {
    for (const NearWall& near : nearWalls_[chunk]) {
      requireWithin(near.sphere, chunks.end(chunk), chunks.first(chunk));
      requireWithin(near.wall, meshes_.size());
      for (int i = near.firstCandidate; i < near.endCandidate; ++i) {
        requireWithin(i, candidates_[chunk].size());
        requireWithin(candidates_[chunk][i].facet, meshes_[near.wall].wall.facets.size());
      }
      requireFit(near.firstCandidate < near.endCandidate);
      requireWithin(near.faceCount, near.faces.size() + 1);
      for (const int face : near.faces) {
        requireWithin(face, meshes_[near.wall].wall.facets.size());
      }
    }
  }
}

}  // namespace pm::dem
