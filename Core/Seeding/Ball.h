#pragma once

#include "Core/Seeding/Seed.h"

namespace pm {

struct Ball {
  Vector3 centre;
  double radius;
};

inline double ballVolume(double radius, int dimension) {
  return M_PI * radius * radius * (dimension == 2 ? 1 : 4 * radius / 3);
}

/// A regular polygon with fewer sides is meant as a polygon.
constexpr int fewestSidesOfCircle = 24;

/// The sphere or circle that a solid's facets stand for, if they do.
std::optional<Ball> ballOf(const Seed& seed);

/// Facets on the ball, which miss under half a per cent of its volume.
std::vector<Facet> facetsOf(const Ball& ball, int dimension);

}  // namespace pm
