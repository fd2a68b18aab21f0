#include "Core/Seeding/Ball.h"

#include <Eigen/QR>
#include <map>

namespace pm {

namespace {

// Whether a circle has a side, or a sphere a face of five or more corners, that is larger than a
// side of a polygon with fewestSidesOfCircle. A mesh of a sphere has triangles and quadrilaterals.
bool hasFlat(const Solid& solid, const Ball& ball) {
  const int dimension = solid.dimension();
  const double nearest = ball.radius * std::cos(M_PI / (fewestSidesOfCircle - 0.5));
  std::map<std::array<long, 3>, int> facetsInPlane;
  for (const Facet& facet : solid.boundary()) {
    const Vector3 normal = areaVector(facet, dimension).normalized();
    const double distance = normal.dot(facet[0] - ball.centre);
    const Vector3 key = std::copysign(300.0, distance) * normal;
    if (!normal.isZero(0) && std::abs(distance) < nearest &&
        ++facetsInPlane[{std::lround(key.x()), std::lround(key.y()), std::lround(key.z())}] >=
            (dimension == 2 ? 1 : 3)) {
      return true;
    }
  }
  return false;
}

}  // namespace

std::optional<Ball> ballOf(const Seed& seed) {
  const Solid& solid = *seed.solid;
  const int dimension = solid.dimension();
  const Vector3 middle = solid.bounds().center();
  const double size = solid.bounds().sizes().maxCoeff();
  // |p|² = 2·c·p + constant holds on a sphere about c.
  Eigen::Matrix4d normal = Eigen::Matrix4d::Zero();
  Eigen::Vector4d right = Eigen::Vector4d::Zero();
  for (const Facet& facet : solid.boundary()) {
    for (const Vector3& corner : facet) {
      const Eigen::Vector4d row = ((corner - middle) / size).homogeneous();
      normal += row * row.transpose();
      right += row * row.head<3>().squaredNorm();
    }
  }
  const Eigen::Vector4d fit = normal.completeOrthogonalDecomposition().solve(right);
  const Ball ball{middle + size * fit.head<3>() / 2,
                  size * std::sqrt(fit[3] + fit.head<3>().squaredNorm() / 4)};
  for (const Facet& facet : solid.boundary()) {
    for (const Vector3& corner : facet) {
      if (!(std::abs((corner - ball.centre).norm() - ball.radius) <=
            1e-3 * ball.radius + seed.body.shape.rounding)) {
        return std::nullopt;
      }
    }
  }
  if (seed.rules == SeedingRules::Current && hasFlat(solid, ball)) {
    return std::nullopt;
  }
  // ParaView's coarse default sphere passes; no Platonic solid does.
  const double filled = solid.roughVolume() / ballVolume(ball.radius, dimension);
  return filled >= (dimension == 2 ? 0.89 : 0.8) ? std::optional(ball) : std::nullopt;
}

std::vector<Facet> facetsOf(const Ball& ball, int dimension) {
  constexpr int sides = 64;
  const auto corner = [&](int around, int up) -> Vector3 {
    const double longitude = 2 * M_PI * (around % sides) / sides;
    const double latitude = 2 * M_PI * up / sides;
    const double ring = std::abs(up) == sides / 4 ? 0 : std::cos(latitude);
    return ball.centre + ball.radius * Vector3(ring * std::cos(longitude),
                                               ring * std::sin(longitude), std::sin(latitude));
  };
  std::vector<Facet> facets;
  for (int i = 0; i < sides; ++i) {
    if (dimension == 2) {
      facets.push_back(segment(corner(i, 0), corner(i + 1, 0)));
    }
    for (int j = -sides / 4; j < sides / 4 && dimension == 3; ++j) {
      facets.push_back({corner(i, j), corner(i + 1, j), corner(i + 1, j + 1)});
      facets.push_back({corner(i, j), corner(i + 1, j + 1), corner(i, j + 1)});
    }
  }
  return facets;
}

}  // namespace pm
