#include <gmock/gmock.h>

#include <random>
#include <set>

#include "Core/Seeding/CutCells.h"
#include "Core/Seeding/ShellOverlap.h"
#include "Testing/Core/Scenes.h"

namespace pm::test {
namespace {

// Boxes with corners on a coarse grid, so that many faces are flush, and their union by counting.
struct Assembly {
  Assembly(int dimension, std::mt19937& random) {
    constexpr int side = 5;
    std::set<std::array<int, 3>> cells;
    const double deep = dimension - 2;
    const Eigen::Affine3d turn(Eigen::AngleAxisd(static_cast<double>(random() % 3),
                                                 Vector3(deep, 2 * deep, 3).normalized()));
    for (int part = 0; part < 4; ++part) {
      Eigen::Array3i low = Eigen::Array3i::Zero();
      Eigen::Array3i high = Eigen::Array3i::Ones();
      for (int axis = 0; axis < dimension; ++axis) {
        low[axis] = static_cast<int>(random() % 2);
        high[axis] = 2 + static_cast<int>(random() % (side - 1));
      }
      for (int i = 0; i < side * side * side; ++i) {
        const Eigen::Array3i cell(i % side, i / side % side, i / side / side);
        if ((cell >= low && cell < high).all()) {
          cells.insert({cell.x(), cell.y(), cell.z()});
        }
      }
      std::vector<Facet> facets = transformed(
          boxFacets(low.cast<double>(), high.cast<double>() * Eigen::Array3d(1, 1, deep)), turn);
      for (Facet& facet : facets) {
        for (Vector3& corner : facet) {
          corner = corner.cast<float>().cast<double>();
        }
      }
      shape.boundary.insert(shape.boundary.end(), facets.begin(), facets.end());
      blocks.push_back({{facets}});
    }
    shape.rounding = 2e-6;
    volume = static_cast<double>(cells.size());
    for (const std::array<int, 3>& cell : cells) {
      for (int way = 0; way < 2 * dimension; ++way) {
        std::array<int, 3> next = cell;
        next[way / 2] += way % 2 == 0 ? 1 : -1;
        area += cells.count(next) == 0 ? 1 : 0;
      }
    }
  }

  Shape shape;
  std::vector<std::vector<Shell>> blocks;
  double volume = 0;
  double area = 0;
};

TEST(Overlap, RandomFlushBoxesHaveTheVolumeAndSurfaceOfTheirUnion) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 40; ++trial) {
    SCOPED_TRACE(trial);
    const int dimension = 2 + trial % 2;
    Assembly assembly(dimension, random);
    unite(assembly.shape, assembly.blocks, dimension, 1);
    const Solid solid(assembly.shape, dimension);
    EXPECT_NEAR(solid.surfaceArea(), assembly.area, 1e-4 * assembly.area);
    EXPECT_NEAR(solid.roughVolume(), assembly.volume, 0.01 * assembly.volume);
  }
}

TEST(Overlap, TheMeshOfRandomFlushBoxesFillsTheirUnion) {
  std::mt19937 random(2);
  for (int trial = 0; trial < 12; ++trial) {
    SCOPED_TRACE(trial);
    const int dimension = 2 + trial % 2;
    Assembly assembly(dimension, random);
    Model model = modelOf(dimension, {solidBody({}, defaultMaterial())});
    unite(model.bodies[0].shape = assembly.shape, assembly.blocks, dimension, 1);
    model.supports.emplace_back().targets = {{}};
    const auto simulation = fea::simulate(model, feaSettings(0.9));
    EXPECT_NEAR(values(simulation->frame(), "Volume").sum(), assembly.volume,
                1e-4 * assembly.volume);
    EXPECT_THAT(simulation->warnings(), testing::IsEmpty());
  }
}

}  // namespace
}  // namespace pm::test
