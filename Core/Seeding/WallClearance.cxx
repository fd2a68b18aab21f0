#include "Core/Seeding/WallClearance.h"

#include <algorithm>
#include <iomanip>

#include "Core/Model/Error.h"
#include "Core/Platform/Threads.h"
#include "Core/Seeding/FacetCuts.h"
#include "Core/Seeding/Interior.h"

namespace pm {
namespace {

struct WallsNearby {
  std::vector<Facet> facets;
  std::vector<int> walls;
  Box bounds;  ///< Of all walls.
};

WallsNearby wallsIn(const Model& model, const Box& box) {
  WallsNearby near;
  for (int wall = 0; wall < static_cast<int>(model.walls.size()); ++wall) {
    const Eigen::Isometry3d pose = model.walls[wall].poseAt(0);
    for (const Facet& given : model.walls[wall].facets) {
      const Facet facet = {pose * given[0], pose * given[1], pose * given[2]};
      near.bounds.extend(boundsOf(facet));
      if (!model.walls[wall].outlet && model.walls[wall].existsAt(0) &&
          box.intersects(boundsOf(facet)) && !areaVector(facet, model.dimension).isZero(0)) {
        near.facets.push_back(facet);
        near.walls.push_back(wall);
      }
    }
  }
  return near;
}

class Clearance {
 public:
  Clearance(const Model& model, const Seed& seed, WallsNearby near, double resolution)
      : model_(model),
        seed_(seed),
        dimension_(model.dimension),
        near_(std::move(near)),
        tree_(near_.facets),
        bounds_(boundsOf(seed.body.shape)),
        // The slack lets a body be sunk by just its resolution.
        reach_(1.02 * resolution),
        onWall_(std::clamp(4 * seed.body.shape.rounding, 1e-3 * resolution, 0.1 * resolution)) {
    if (!seed.solid) {
      const Eigen::ArrayXd halves = seed.halfWidthsOfPoints(dimension_);
      points_.emplace(seed.body.shape.points);
      cells_ = unionOf(seed.body.shape.points, {halves.begin(), halves.end()}, false);
    }
  }

  struct Crossing {
    Vector3 place;
    int wall;
  };

  std::optional<Crossing> findDeepCrossing(int threads) const {
    std::vector<std::optional<Vector3>> places(near_.facets.size());
    parallelFor(static_cast<int>(places.size()), threads,
                [&](int facet) { places[facet] = deepPlaceOn(near_.facets[facet]); });
    for (std::size_t facet = 0; facet < places.size(); ++facet) {
      if (const std::optional<Vector3>& place = places[facet]) {
        return Crossing{*place, near_.walls[facet]};
      }
    }
    return std::nullopt;
  }

  Vector3 wayOf(const Vector3& place, bool maySink, double gap) const {
    const std::vector<int> near = tree_.within(place, maySink ? 2 * reach_ : onWall_);
    if (!isInDoubt(place, near, maySink)) {
      return Vector3::Zero();
    }
    const Vector3 inside = centroidAround(place);
    Vector3 moved = place;
    // In a corner, one wall after another.
    for (int round = 0; round < dimension_; ++round) {
      for (const int index : near) {
        const Facet& facet = near_.facets[index];
        const Vector3 normal = normalTowards(inside, facet);
        const double height = normal.dot(moved - facet[0]);
        const double rise = normal.dot(inside - moved);
        const Vector3 through =
            moved - (height < -onWall_ && rise > 0 ? height / rise : 0) * (inside - moved);
        if (height <= onWall_ && height >= -(maySink ? 2 * reach_ : onWall_) &&
            liesOver(facet, through, dimension_, onWall_)) {
          moved += (std::max(2 * onWall_, gap) - height) * normal;
        }
      }
    }
    return moved - place;
  }

 private:
  bool contains(const Vector3& place) const {
    return seed_.solid ? bounds_.contains(place) && seed_.solid->contains(place)
                       : cells_->contains(place);
  }

  std::optional<Vector3> nearestOnWalls(const Vector3& place, double range) const {
    std::optional<Vector3> nearest;
    for (const int facet : tree_.within(place, range)) {
      if (const Vector3 foot = nearestOn(near_.facets[facet], place);
          (foot - place).norm() <= range) {
        range = (foot - place).norm();
        nearest = foot;
      }
    }
    return nearest;
  }

  std::optional<Vector3> deepPlaceOn(const Facet& facet) const {
    const Vector3 normal = areaVector(facet, dimension_).normalized();
    for (std::vector<Facet> pieces = {facet}; !pieces.empty();) {
      const Facet piece = dimension_ == 2 ? pieces.back() : longestEdgeFirst(pieces.back());
      pieces.pop_back();
      const Vector3 centre = centreOf(piece, dimension_);
      const double size = (piece[1] - piece[0]).norm();
      if (!widened(bounds_, reach_).intersects(boundsOf(piece)) ||
          (seed_.solid && size > reach_ && !seed_.solid->hasFacetWithin(centre, size) &&
           !contains(centre))) {
        continue;
      }
      if (size > reach_ / 2) {
        const Vector3 middle = (piece[0] + piece[1]) / 2;
        for (const Vector3& end : {piece[0], piece[1]}) {
          pieces.push_back({end, middle, dimension_ == 2 ? middle : piece[2]});
        }
      } else if (isDeep(centre, normal)) {
        return centre;
      }
    }
    return std::nullopt;
  }

  // Deep under the surface, or between material on both sides, as where a thin plate goes through.
  bool isDeep(const Vector3& place, const Vector3& normal) const {
    if (!contains(place + onWall_ * normal) || !contains(place - onWall_ * normal)) {
      return false;
    }
    const Vector3 first =
        dimension_ == 2 ? normal.cross(Vector3::UnitZ()) : normal.unitOrthogonal();
    const Vector3 second = (dimension_ - 2) * normal.cross(first);
    const std::array<Vector3, 6> around = {first, -first, second, -second, normal, -normal};
    const auto isMaterial = [&](const Vector3& way) { return contains(place + reach_ * way); };
    if (seed_.solid ? !seed_.solid->hasFacetWithin(place, reach_)
                    : std::all_of(around.begin(), around.end(), isMaterial)) {
      return true;
    }
    // A wall that ends nearby only dents the body.
    const auto goesOn = [&](const Vector3& way) {
      return nearestOnWalls(place + reach_ * way, 0.3 * reach_).has_value();
    };
    const auto reaches = [&](const Vector3& side) {
      const int across = 3 * (dimension_ - 2);
      for (int a = -3; a <= 3; ++a) {
        for (int b = -across; b <= across; ++b) {
          const Vector3 probe = place + reach_ * (side + 0.5 * (a * first + b * second));
          if (contains(probe) && !nearestOnWalls(probe, 0.9 * reach_) &&
              contains((place + probe) / 2)) {
            return true;
          }
        }
      }
      return false;
    };
    return std::all_of(around.begin(), around.begin() + 4, goesOn) && reaches(normal) &&
           reaches(-normal);
  }

  // Whether it is on a wall, or its material goes on behind one.
  bool isInDoubt(const Vector3& place, const std::vector<int>& near, bool maySink) const {
    double nearest = HUGE_VAL;
    for (const int index : near) {
      const Facet& facet = near_.facets[index];
      const Vector3 way = nearestOn(facet, place) - place;
      const double distance = way.norm();
      if (distance <= onWall_ || (maySink && distance <= 2 * reach_ &&
                                  (distance < nearest || liesOver(facet, place, dimension_, 0)) &&
                                  contains(place + (1 + onWall_ / distance) * way))) {
        return true;
      }
      nearest = std::min(nearest, distance);
    }
    return false;
  }

  // Of the material nearby. It is in front of a wall that the body is sunk into.
  Vector3 centroidAround(const Vector3& place) const {
    const double half = 3 * reach_;
    Eigen::Vector4d moments = Eigen::Vector4d::Zero();
    if (points_) {
      for (const int point : points_->within(place, half)) {
        moments += (seed_.body.shape.points[point] - place).homogeneous();
      }
    }
    const Box window = widened(Box(place), half).intersection(bounds_);
    const std::vector<int> facets =
        seed_.solid ? seed_.solid->facetsAlong(window) : std::vector<int>();
    std::vector<double> crossings;
    for (int ray = 0; ray < 13 && seed_.solid; ++ray) {
      Vector3 start = window.min();
      start.tail<2>() += spreadPoint(ray, 13).cwiseProduct(window.sizes().tail<2>());
      seed_.solid->findCrossings(start.y(), start.z(), facets, crossings);
      for (std::size_t i = 1; i < crossings.size(); i += 2) {
        const double from = std::max(crossings[i - 1], window.min().x());
        const double to = std::min(crossings[i], window.max().x());
        start.x() = (from + to) / 2;
        moments += std::max(to - from, 0.0) * (start - place).homogeneous();
      }
    }
    return moments.w() > 0 ? Vector3(place + moments.hnormalized()) : place;
  }

  // A layer of points that lies wholly on a wall rests on it, or else is within it.
  Vector3 normalTowards(const Vector3& inside, const Facet& facet) const {
    const Vector3 normal = areaVector(facet, dimension_).normalized();
    for (const Vector3& hint : {inside, Vector3(bounds_.center()),
                                Vector3(facet[0] - reach_ * model_.gravity.normalized()),
                                Vector3(near_.bounds.center())}) {
      if (const double height = normal.dot(hint - facet[0]); std::abs(height) > onWall_) {
        return std::copysign(1.0, height) * normal;
      }
    }
    return normal;
  }

  const Model& model_;
  const Seed& seed_;
  int dimension_;
  WallsNearby near_;
  BoxTree tree_;
  Box bounds_;
  double reach_;
  double onWall_;
  std::optional<BoxTree> points_;  ///< These two for bare points.
  InteriorPointer cells_;
};

}  // namespace

Points waysClearOfWalls(const Model& model, const Seed& seed, const Points& places,
                        double resolution, double gap, int threads) {
  const Body& body = seed.body;
  if (model.walls.empty() || model.start || body.insertion.copies > 0) {
    return {};
  }
  const Box bounds = boundsOf(body.shape);
  WallsNearby near = wallsIn(model, widened(bounds, 2 * resolution));
  if (near.facets.empty()) {
    return {};
  }
  const Clearance clearance(model, seed, std::move(near), resolution);
  const bool areLoosePoints = !seed.solid && (seed.type().flows() || seed.type().isRigid());
  const auto crossing = areLoosePoints ? std::nullopt : clearance.findDeepCrossing(threads);
  if (crossing && !seed.type().flows()) {
    throw Error("It crosses wall ", crossing->wall, " near ", body.shape.nameOf(crossing->place),
                ", by more than its resolution of ", std::setprecision(3), resolution,
                ". Move the body or the wall until they only touch.");
  }
  Points ways(places.size());
  parallelForEach(static_cast<int>(places.size()), threads, [&](int i) {
    ways[i] = clearance.wayOf(places[i], !areLoosePoints && !crossing, gap);
  });
  const bool isClear =
      std::all_of(ways.begin(), ways.end(), [](const Vector3& way) { return way.isZero(0); });
  return isClear ? Points() : ways;
}

}  // namespace pm
