#include <gtest/gtest.h>

#include <random>

#include "Core/FEA/Mesh/Delaunay.h"
#include "Core/FEA/Mesh/Topology.h"
#include "Testing/Core/Scenes.h"

namespace pm::test {
namespace {

TEST(Delaunay, FillsAGridOfPointsAlthoughItsCubesAreDegenerate) {
  Points points;
  for (int i = 0; i < 64; ++i) {
    points.emplace_back(i % 4, i / 4 % 4, i / 16);
  }
  const Eigen::MatrixXi cells = fea::delaunay(points, std::vector<double>(64), 3);
  double volume = 0;
  for (const auto& cell : cells.colwise()) {
    const auto edge = [&](int corner) -> Vector3 { return points[cell[corner]] - points[cell[0]]; };
    EXPECT_GT(edge(1).cross(edge(2)).dot(edge(3)), 0);
    volume += edge(1).cross(edge(2)).dot(edge(3)) / 6;
  }
  EXPECT_NEAR(volume, 27, 1e-9);
}

std::vector<Facet> prism(const Points& corners, double height) {
  std::vector<Facet> facets;
  const Vector3 up(0, 0, height);
  for (const Facet& side : polygonFacets(corners)) {
    facets.insert(facets.end(), {{side[0], side[1], side[1] + up},
                                 {side[0], side[1] + up, side[0] + up},
                                 {Vector3::Zero(), side[0], side[1]},
                                 {up, side[0] + up, side[1] + up}});
  }
  return facets;
}

// Under a pressure all round, any shape has a uniform stress: one crack or fold would show.
TEST(Mesh, RandomStarsAndPrismsKeepTheirVolumeAndPassThePatchTest) {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> uniform(0, 1);
  for (int trial = 0; trial < 16; ++trial) {
    const int dimension = 2 + trial % 2;
    const int count = 5 + trial;
    Points corners;
    for (int i = 0; i < count; ++i) {
      const double angle = 2 * M_PI * (i + 0.5 * uniform(random)) / count;
      corners.emplace_back((0.5 + uniform(random)) * Vector3(std::cos(angle), std::sin(angle), 0));
    }
    const double height = dimension == 2 ? 1 : 0.05 + 0.5 * uniform(random);
    double volume = 0;
    for (const Facet& side : polygonFacets(corners)) {
      volume += height * side[0].cross(side[1]).z() / 2;
    }
    const Vector3 axis = Vector3((dimension - 2) * uniform(random), dimension - 2, 1).normalized();
    const Eigen::Affine3d turn(Eigen::AngleAxisd(6 * uniform(random), axis));
    Model model = modelOf(
        dimension,
        {solidBody(
            transformed(dimension == 2 ? polygonFacets(corners) : prism(corners, height), turn),
            elastic(1e6, 0.3, 1))});
    model.loads.emplace_back().targets = {{}};
    model.loads[0].type = LoadType::Pressure;
    model.loads[0].pressure = 1;
    const double strain = -(1 - 0.3 * (dimension - 1)) / 1e6;
    for (int i = 0; i < 3; ++i) {
      Support& support = model.supports.emplace_back();
      support.targets = {{0, sphereRegion(turn * corners[i], 1e-9)}};
      support.displacement = strain * (turn * corners[i]);
    }
    const Frame frame = frameAt(*fea::simulate(model, feaSettings(0.25, false)), 1);
    // Slight corners between short sides are taken for a curve, and rounded.
    EXPECT_NEAR(total(frame, "Mass"), volume, 1e-3 * volume) << trial;
    EXPECT_LT((values(frame, "Stress").topRows(dimension).array() + 1).abs().maxCoeff(), 1e-3)
        << trial;
    const SimplexMesh mesh{
        Points(frame.positions.colwise().begin(), frame.positions.colwise().end()), frame.cells};
    for (Eigen::Index cell = 0; cell < mesh.cells.cols(); ++cell) {
      ASSERT_GT(fea::qualityOf(mesh, cell, dimension), 1e-3) << trial;
    }
  }
}

// One of two leaves is loaded. If the mesh bridged the slit between them, the other would follow.
TEST(Mesh, KeepsASlitFarNarrowerThanItsElements) {
  for (const double deep : {0.0, 0.4}) {
    std::vector<Facet> leaves = boxFacets({0, 0, 0}, {1, 0.2, deep});
    for (const Facet& facet : boxFacets({0, 0.205, 0}, {0.93, 0.4, 0.9 * deep})) {
      leaves.push_back(facet);
    }
    Model model = modelOf(deep > 0 ? 3 : 2, {solidBody(leaves, elastic(1e6, 0.3, 1))});
    model.supports.emplace_back().targets = upTo(0);
    model.loads.emplace_back().targets = from(1);
    model.loads[0].force = {0, -1, 0};
    const Frame frame = frameAt(*fea::simulate(model, feaSettings(0.1)), 1);
    EXPECT_LT(values(frame, "Displacement").col(particleFrom(frame, {0.93, 0.4, 0})).norm(), 1e-12);
  }
}

TEST(Mesh, FollowsTheBorderOfASupport) {
  for (const double deep : {0.0, 0.3}) {
    Model model = modelOf(deep > 0 ? 3 : 2,
                          {solidBody(boxFacets({0, 0, 0}, {1, 0.3, deep}), elastic(1e6, 0, 1))});
    model.supports.emplace_back().targets = upTo(0.437);
    model.loads.emplace_back().targets = from(1);
    model.loads[0].force = {0.3 * (deep > 0 ? deep : 1), 0, 0};
    const Frame frame = frameAt(*fea::simulate(model, feaSettings(0.1, false)), 1);
    EXPECT_NEAR(values(frame, "Displacement").row(0).maxCoeff(), 0.563e-6, 0.005 * 0.563e-6);
  }
}

}  // namespace
}  // namespace pm::test
