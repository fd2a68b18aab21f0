#include "Core/DEM/Contact/WallTouches.h"

#include <utility>

#include "Core/DEM/Liquid/Liquid.h"

namespace pm::dem {

double WallTouches::wallReachOf(const Sphere& sphere) {
  // A constraint must know of a wall before the step in which it is met. The less of a cell a site
  // has, the further it stands out of its sphere.
  const double siteReach = std::clamp(1.3 * sphere.softness, 1 + mostTravelInStep, 6.0);
  return sphere.radius * (sphere.role == Role::Drop   ? wallReachInRadii
                          : sphere.role == Role::Site ? siteReach
                                                      : 1);
}

void WallTouches::advance(Touches& range, const WallTouch* end, int slot) {
  const WallTouch* touch = range.second;
  while (touch != end && touch->sphere < slot) {
    ++touch;
  }
  range.first = touch;
  while (touch != end && touch->sphere == slot) {
    ++touch;
  }
  range.second = touch;
}

WallTouches::WallTouches(const MovingWalls& walls, int dimension)
    : dimension_(dimension), inversePoses_(walls.size()) {
  for (const MovingWall& wall : walls) {
    meshes_.emplace_back(wall, dimension);
  }
}

void WallTouches::followWalls() {
  for (std::size_t i = 0; i < meshes_.size(); ++i) {
    inversePoses_[i] = meshes_[i].motion.pose().inverse();
  }
}

void WallTouches::relabel(const std::vector<int>& newSlots, const Chunks& chunks) {
  std::vector<std::vector<WallTouch>> moved(chunks.count());
  for (const std::vector<WallTouch>& touches : touches_) {
    for (WallTouch touch : touches) {
      touch.sphere = newSlots[touch.sphere];
      if (touch.sphere >= 0) {
        moved[chunks.of(touch.sphere)].push_back(touch);
      }
    }
  }
  touches_ = std::move(moved);
  nearWalls_.assign(chunks.count(), {});
  candidates_.assign(chunks.count(), {});
}

Vector3 WallTouches::inwardOf(const Sphere& sphere) const {
  return sphere.id < static_cast<int>(inward.size()) ? inward[sphere.id] : Vector3::Zero();
}

bool WallTouches::holds(const WallTouch& touch, const Sphere& sphere) const {
  return touch.gap < 0 || (meshes_[touch.wall].wall.sticky && touch.memory.forgiven >= 0 &&
                           sphere.role != Role::Drop);
}

double WallTouches::searchRadius(const Sphere& sphere, Touches earlier) const {
  double radius = wallReachOf(sphere) + inwardOf(sphere).norm();
  for (const WallTouch* touch = earlier.first; touch != earlier.second; ++touch) {
    if (holds(*touch, sphere)) {
      radius = std::max(radius, std::abs(touch->gap) + mostTravelInStep * sphere.radius);
    }
  }
  return radius;
}

WallTouch WallTouches::touchAt(const Foot& foot, int slot, const Sphere& sphere,
                               Touches earlier) const {
  WallTouch touch{slot, foot.wall, foot.direction, foot.way.dot(foot.direction), {}};
  const bool canBeBehind = foot.squareness > 0.5;
  bool isBehind = canBeBehind && (foot.way + inwardOf(sphere)).dot(foot.direction) < 0;
  double best = mostTravelInStep * sphere.radius;
  for (const WallTouch* old = earlier.first; old != earlier.second; ++old) {
    const double cosine = old->normal.dot(foot.direction);
    const double change = std::abs(old->gap - std::copysign(touch.gap, cosine));
    if ((cosine > sameNormal - 0.2 || (cosine < 0.2 - sameNormal && canBeBehind)) &&
        change + (1 - std::abs(cosine)) * sphere.radius < best) {
      best = change + (1 - std::abs(cosine)) * sphere.radius;
      isBehind = cosine < 0;
      touch.memory = old->memory;
      touch.standOff = old->standOff;
    }
  }
  if (isBehind) {
    touch.normal = -touch.normal;
    touch.gap = -touch.gap;
  }
  return touch;
}

void WallTouches::addTouches(int slot, const Sphere& sphere, std::vector<Foot>& feet,
                             Touches earlier, std::vector<WallTouch>& current) const {
  if (feet.size() > 1) {
    std::sort(feet.begin(), feet.end(),
              [](const Foot& a, const Foot& b) { return a.distance < b.distance; });
  }
  const auto first = static_cast<std::ptrdiff_t>(current.size());
  for (auto foot = feet.begin(); foot != feet.end(); ++foot) {
    // A facet lies wholly behind the plane that touches it at its foot, its edges included. So
    // an edge behind such a plane is a seam, or is screened.
    const auto screens = [&](const Foot& nearer) {
      return (nearer.way - foot->way).dot(nearer.direction) < planeTolerance * sphere.radius;
    };
    if (foot->squareness < 1 - 1e-9 && std::any_of(feet.begin(), foot, screens)) {
      continue;
    }
    const WallTouch touch = touchAt(*foot, slot, sphere, earlier);
    const auto isSame = [&](const WallTouch& other) {
      return other.normal.dot(touch.normal) > sameNormal;
    };
    if ((touch.gap < wallReachOf(sphere) || holds(touch, sphere)) &&
        std::none_of(current.begin() + first, current.end(), isSame)) {
      current.push_back(touch);
    }
  }
}

// Most touches are those of a grain with one face, whose place alone has changed. Returns false for
// any other.
bool WallTouches::slidesOnFace(const NearWall& nearWall, const Spheres& spheres, Touches earlier,
                               std::vector<WallTouch>& current) const {
  const WallMesh& mesh = meshes_[nearWall.wall];
  const PackedSphere& sphere = spheres.packedBySlot()[nearWall.sphere];
  const Vector3 place =
      inversePoses_[nearWall.wall] * (spheres.units.length * Vector3::Map(sphere.place));
  const bool turns = sphere.motion[7] > 0;
  if (!turns || nearWall.faceCount > 1 || mesh.wall.sticky || mesh.wall.outlet ||
      !((place - nearWall.lastPlace).squaredNorm() < nearWall.clearance * nearWall.clearance)) {
    return false;
  }
  const Vector3& normal = mesh.normals[nearWall.faces[0]];
  const double height = normal.dot(place - mesh.wall.facets[nearWall.faces[0]][0]);
  if (nearWall.faceCount == 0 || std::abs(height) >= spheres.units.length * sphere.place[3]) {
    return true;
  }
  const Vector3 direction = std::copysign(1.0, height) * (mesh.motion.pose().linear() * normal);
  if (earlier.second - earlier.first != 1 || earlier.first->normal.dot(direction) < sameNormal) {
    return false;
  }
  WallTouch& touch = current.emplace_back(*earlier.first);
  touch.wall = nearWall.wall;
  touch.normal = direction;
  touch.gap = std::abs(height);
  __builtin_prefetch(&spheres[touch.sphere].position);
  __builtin_prefetch(&spheres[touch.sphere].role);
  return true;
}

void WallTouches::locate(int chunk, const Spheres& spheres, std::vector<int>& leaving) {
  thread_local std::pair<std::vector<Foot>, std::vector<WallTouch>> scratch;
  auto& [feet, current] = scratch;
  current.clear();
  const std::vector<WallTouch>& touches = touches_[chunk];
  Touches earlier{touches.data(), touches.data()};
  std::vector<NearWall>& nearWalls = nearWalls_[chunk];
  for (auto nearWall = nearWalls.begin(); nearWall != nearWalls.end();) {
    const int slot = nearWall->sphere;
    advance(earlier, touches.data() + touches.size(), slot);
    if ((nearWall + 1 == nearWalls.end() || nearWall[1].sphere != slot) &&
        slidesOnFace(*nearWall, spheres, earlier, current)) {
      ++nearWall;
      continue;
    }
    const Sphere& sphere = spheres[slot];
    const double radius = searchRadius(sphere, earlier);
    feet.clear();
    for (; nearWall != nearWalls.end() && nearWall->sphere == slot; ++nearWall) {
      const std::size_t known = feet.size();
      findFeet(*nearWall, candidates_[chunk].data(), sphere, radius, feet);
      if (meshes_[nearWall->wall].wall.outlet) {
        if (std::any_of(feet.begin() + static_cast<std::ptrdiff_t>(known), feet.end(),
                        [&](const Foot& foot) { return foot.distance <= sphere.radius; })) {
          leaving.push_back(sphere.id);
        }
        feet.resize(known);
      }
    }
    addTouches(slot, sphere, feet, earlier, current);
  }
  std::swap(touches_[chunk], current);
}

}  // namespace pm::dem
