#pragma once

#include "Core/DEM/Grains/Relaxation.h"
#include "Core/Seeding/Interior.h"

namespace pm::dem {

/// A solid in the units of a packing: diameters of the largest grain, from the middle of its
/// bounds.
class Mould {
 public:
  Mould(const Seed& seed, double size)
      : solid_(*seed.solid),
        interior_(seed.body.shape.interior.get()),
        middle_(solid_.bounds().center()),
        size_(size) {}

  Vector3 inModel(const Vector3& place) const { return middle_ + size_ * place; }
  Box inModel(const Box& box) const { return {inModel(box.min()), inModel(box.max())}; }
  Vector3 sizes() const { return solid_.bounds().sizes() / size_; }

  bool contains(const Vector3& place) const {
    return solid_.bounds().contains(inModel(place)) && solid_.contains(inModel(place));
  }
  bool hasSurfaceIn(const Ball& ball) const {
    return solid_.hasFacetWithin(inModel(ball.centre), size_ * ball.radius) || hasParticleIn(ball);
  }

  /// The planes that touch the surface where it is nearest to the centre.
  std::vector<Barrier> barriersNear(const Ball& reach) const {
    struct Foot {
      Vector3 way;
      bool isOnEdge;
    };
    std::vector<Foot> feet;
    const Vector3 centre = inModel(reach.centre);
    for (const int index : solid_.tree().within(centre, size_ * reach.radius)) {
      const Facet& facet = solid_.boundary()[index];
      const Vector3 way = (centre - nearestOn(facet, centre)) / size_;
      if (way.norm() < reach.radius) {
        const Vector3 normal = areaVector(facet, solid_.dimension()).normalized();
        feet.push_back({way, std::abs(way.dot(normal)) < (1 - 1e-9) * way.norm()});
      }
    }
    if (hasParticleIn(reach)) {
      feet.push_back({wayFromParticles(reach), false});
    }
    std::stable_sort(feet.begin(), feet.end(), [](const Foot& a, const Foot& b) {
      return a.way.squaredNorm() < b.way.squaredNorm();
    });
    std::vector<Barrier> barriers;
    for (const Foot& foot : feet) {
      const Vector3 normal = foot.way.normalized();
      const Vector3 place = reach.centre - foot.way;
      const auto screens = [&](const Barrier& nearer) {
        return nearer.signedDistance(place) < 1e-4 ||
               (foot.isOnEdge && nearer.normal().dot(normal) > sameBarrier);
      };
      if (std::none_of(barriers.begin(), barriers.end(), screens)) {
        barriers.emplace_back(normal, place);
      }
    }
    return barriers;
  }

 private:
  // The edges of facets that a grain sees within 26° of a nearer point are no obstacles of their
  // own.
  static constexpr double sameBarrier = 0.9;

  bool hasParticleIn(const Ball& ball) const {
    return interior_ != nullptr &&
           interior_->hasParticleIn(inModel(ball.centre), size_ * ball.radius);
  }

  // The bare points of another body have no facets, and only tell whether they reach into a ball.
  Vector3 wayFromParticles(const Ball& reach) const {
    const auto distanceAt = [&](const Vector3& place) {
      double clear = 0;
      double step = reach.radius;
      for (int halving = 0; halving < 14; ++halving, step /= 2) {
        clear += hasParticleIn({place, clear + step}) ? 0 : step;
      }
      return clear;
    };
    const double distance = distanceAt(reach.centre);
    Vector3 slope = Vector3::Zero();
    for (int axis = 0; axis < solid_.dimension(); ++axis) {
      slope[axis] = distanceAt(reach.centre + reach.radius / 32 * Vector3::Unit(axis)) - distance;
    }
    return distance * slope.normalized();
  }

  const Solid& solid_;
  const Interior* interior_;
  Vector3 middle_;
  double size_;
};

}  // namespace pm::dem
