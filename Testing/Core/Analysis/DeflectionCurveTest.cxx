#include "Core/Analysis/DeflectionCurve.h"

#include <gmock/gmock.h>

#include "Testing/Core/Scenes.h"

namespace pm::test {
namespace {

std::vector<Array> curveOf(const Points& points, const std::function<Vector3(const Vector3&)>& move,
                           CurveLine line) {
  Points displacements(points.size());
  std::transform(points.begin(), points.end(), displacements.begin(), move);
  return deflectionCurve(points, displacements,
                         Eigen::VectorXd::Ones(static_cast<Eigen::Index>(points.size())), line);
}

Points gridOf(int nx, int ny, int nz) {
  Points points;
  for (int i = 0; i < nx * ny * nz; ++i) {
    const Eigen::Vector3i index(i % nx, i / nx % ny, i / (nx * ny));
    points.emplace_back(0.1 * index.cast<double>());
  }
  return points;
}

TEST(DeflectionCurve, FindsTheLongAxisOfAChainAPlateAndABarBentIntoAnArc) {
  constexpr double radius = 8;
  const auto bend = [](const Vector3& x) {
    return Vector3(radius * std::sin(x.x() / radius) - x.x(),
                   radius * (std::cos(x.x() / radius) - 1), 0);
  };
  for (const Points& points :
       {gridOf(41, 1, 1), gridOf(41, 2, 1), gridOf(41, 6, 1), gridOf(41, 4, 5)}) {
    const std::vector<Array> curve = curveOf(points, bend, {});
    const Eigen::ArrayXXd angle = findArray(curve, "Distance") / radius;
    ASSERT_EQ(angle.size(), 101);
    EXPECT_NEAR(angle(100), 4 / radius, 1e-9);
    const auto column = [&](const char* name) { return findArray(curve, name).array(); };
    EXPECT_LT((column("Deflection") - radius * (angle.cos() - 1)).abs().maxCoeff(), 1e-4);
    EXPECT_LT((column("Slope") + angle.sin()).abs().maxCoeff(), 2e-3);
    EXPECT_LT((column("Curvature") * radius + 1).abs().maxCoeff(), 0.01);
  }
}

TEST(DeflectionCurve, PassesThroughTheParticlesOnItsLine) {
  const auto rough = [](const Vector3& x) {
    return Vector3(0, std::sin(100 * x.x() + 7 * x.y()), 0);
  };
  const auto curve = curveOf(gridOf(11, 5, 1), rough, {{0, 0.2, 0}, {1, 0.2, 0}, 10, {0, -1, 0}});
  EXPECT_NEAR(findArray(curve, "Deflection")(3), -rough({0.3, 0.2, 0}).y(), 1e-9);
}

TEST(DeflectionCurve, LeavesOutWhatIsNotInTheBody) {
  const auto still = [](const Vector3&) { return Vector3(0, 0, 0); };
  const auto curve = curveOf(gridOf(11, 5, 1), still, {{0, 0.2, 0}, {2, 0.2, 0}, 8});
  EXPECT_EQ(findArray(curve, "Distance").size(), 5);
  EXPECT_THAT(errorOf([&] {
                curveOf(gridOf(11, 5, 1), still, {{0, 3, 0}, {1, 3, 0}});
              }),
              testing::HasSubstr("misses the undeformed body"));
}

}  // namespace
}  // namespace pm::test
