#include "Core/DEM/Contact/WallTouches.h"

#include <utility>

namespace pm::dem {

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

WallTouches::WallTouches(const MovingWalls& walls, std::vector<WallHold> holds, int dimension)
    : dimension_(dimension), holds_(std::move(holds)), inversePoses_(walls.size()) {
  for (const MovingWall& wall : walls) {
    meshes_.emplace_back(wall, dimension);
    exist_.push_back(wall.exists());
  }
}

void WallTouches::followWalls() {
  for (std::size_t i = 0; i < meshes_.size(); ++i) {
    inversePoses_[i] = meshes_[i].motion.pose().inverse();
  }
}

bool WallTouches::noteWallsThatExist() {
  bool hasChanged = false;
  for (std::size_t i = 0; i < meshes_.size(); ++i) {
    hasChanged = hasChanged || exist_[i] != meshes_[i].motion.exists();
    exist_[i] = meshes_[i].motion.exists();
  }
  return hasChanged;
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

// Most touches are those of a grain with one face, whose place alone has changed. Returns false for
// any other.
bool WallTouches::slidesOnFace(const NearWall& nearWall, const Spheres& spheres, Touches earlier,
                               std::vector<WallTouch>& current) const {
  const WallMesh& mesh = meshes_[nearWall.wall];
  const PackedSphere& sphere = spheres.packedBySlot()[nearWall.sphere];
  const Vector3 place = inversePoses_[nearWall.wall] *
                        (spheres.units.length * Vector3::Map(sphere.place) + nearWall.shift);
  const bool turns = sphere.motion[7] > 0;
  if (!turns || nearWall.faceCount > 1 || holds_[nearWall.wall] != WallHold::None ||
      mesh.wall.outlet ||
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
  touch.facet = nearWall.faces[0];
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
    const TouchFinder finder = finderFor(slot, sphere, earlier);
    const double radius = finder.searchRadius();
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
    if (feet.size() > 1) {
      std::sort(feet.begin(), feet.end(),
                [](const Foot& a, const Foot& b) { return a.distance < b.distance; });
    }
    finder.addTouches(feet.data(), static_cast<int>(feet.size()), current);
  }
  std::swap(touches_[chunk], current);
}

}  // namespace pm::dem
