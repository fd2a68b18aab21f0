#include "Core/Seeding/Ball.h"

#include <Eigen/QR>

namespace pm {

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
  // ParaView's coarse default sphere passes, as does an octagon; a cube or hexagon does not.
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
