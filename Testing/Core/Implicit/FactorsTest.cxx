#include <gtest/gtest.h>

#include <Eigen/Dense>
#include <random>
#include <set>

#include "Core/Implicit/Cholesky.h"
#include "Core/Implicit/Lanczos.h"

namespace pm::statics {
namespace {

Eigen::MatrixXd randomMatrix(Eigen::Index rows, Eigen::Index columns, std::mt19937& random) {
  std::uniform_real_distribution<double> entry(-1, 1);
  return Eigen::MatrixXd::NullaryExpr(rows, columns, [&] { return entry(random); });
}

// Springs between random pairs of nodes, which may leave several pieces.
Eigen::MatrixXd randomStiffness(int nodes, int springs, std::mt19937& random) {
  Eigen::MatrixXd stiffness = Eigen::MatrixXd::Identity(3L * nodes, 3L * nodes);
  for (int spring = 0; spring < springs; ++spring) {
    Eigen::VectorXd stretch = Eigen::VectorXd::Zero(3L * nodes);
    for (int end = 0; end < 2; ++end) {
      stretch.segment<3>(3 * static_cast<Eigen::Index>(random() % nodes)) =
          randomMatrix(3, 1, random);
    }
    stiffness += stretch * stretch.transpose();
  }
  return stiffness;
}

BlockMatrix<3, 3> blocksOf(const Eigen::MatrixXd& dense) {
  BlockMatrix<3, 3> matrix;
  matrix.columnCount = static_cast<int>(dense.cols() / 3);
  for (int row = 0; row < matrix.columnCount; ++row) {
    for (int column = 0; column < matrix.columnCount; ++column) {
      if (const Eigen::Matrix3d block = dense.block<3, 3>(3L * row, 3L * column);
          !block.isZero(0)) {
        matrix.add(column, block);
      }
    }
    matrix.endRow();
  }
  return matrix;
}

TEST(Cholesky, SolvesAnyPatternAlikeOnAnyThreads) {
  std::mt19937 random(1);
  for (const auto& [nodes, springs] : {std::pair{1, 0}, {30, 10}, {60, 100}, {150, 900}}) {
    const Eigen::MatrixXd dense = randomStiffness(nodes, springs, random);
    const Eigen::VectorXd forces = randomMatrix(dense.rows(), 1, random);
    Cholesky serial;
    Cholesky threaded;
    ASSERT_TRUE(serial.factor(blocksOf(dense), 1));
    ASSERT_TRUE(threaded.factor(blocksOf(dense), 3));
    EXPECT_LT((dense * serial.solve(forces) - forces).norm(), 1e-12 * forces.norm());
    EXPECT_EQ(serial.solve(forces), threaded.solve(forces));
    EXPECT_EQ(serial.backward(serial.forward(Eigen::MatrixXd(dense.rows(), 0))).cols(), 0);
  }
}

// Each point is joined to those within `reach`.
BlockMatrix<3, 3> stiffnessAmong(const Points& points, double reach) {
  BlockMatrix<3, 3> matrix;
  matrix.columnCount = static_cast<int>(points.size());
  for (int row = 0; row < matrix.columnCount; ++row) {
    for (int column = 0; column < matrix.columnCount; ++column) {
      if ((points[row] - points[column]).norm() <= reach) {
        matrix.add(column, -Eigen::Matrix3d::Identity());
      }
    }
    matrix.endRow();
    matrix.blocks[matrix.entryAt(row, row)] *= matrix.starts[row] - matrix.starts[row + 1];
  }
  return matrix;
}

TEST(Cholesky, DissectsASolidIntoLessWork) {
  std::mt19937 random(3);
  const Eigen::MatrixXd places = randomMatrix(3, 4000, random);
  const Points points(places.colwise().begin(), places.colwise().end());
  const BlockMatrix<3, 3> matrix = stiffnessAmong(points, 0.26);
  Cholesky byDegree;
  Cholesky dissected(points);
  byDegree.analyse(matrix);
  ASSERT_TRUE(dissected.factor(matrix, 2));
  EXPECT_LT(dissected.operations(), 0.7 * byDegree.operations());
  const Eigen::MatrixXd forces = randomMatrix(places.size(), 2, random);
  const Eigen::MatrixXd motions = dissected.backward(dissected.forward(forces));
  for (const int j : {0, 1}) {
    EXPECT_LT((matrix.times(motions.col(j), 1) - forces.col(j)).norm(), 1e-12 * forces.norm());
  }
}

TEST(Orderings, DissectionTakesEachRowOnceWhereverItLies) {
  std::mt19937 random(4);
  for (const double spread : {0.0, 0.3, 1.0, 100.0}) {
    const Eigen::MatrixXd places = spread * randomMatrix(3, 400, random).array().round();
    const Points points(places.colwise().begin(), places.colwise().end());
    const BlockMatrix<3, 3> matrix = stiffnessAmong(points, 1);
    const std::vector<int> order = dissectionOrder({matrix.starts, matrix.columns}, points);
    EXPECT_EQ(order.size(), points.size());
    EXPECT_EQ(std::set(order.begin(), order.end()).size(), points.size());
  }
}

TEST(Cholesky, TellsAMatrixThatIsNotDefinite) {
  std::mt19937 random(2);
  const Eigen::MatrixXd dense = randomStiffness(40, 400, random);
  const double lowest = Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd>(dense).eigenvalues()[0];
  Cholesky factors;
  for (const double share : {1.001, 0.999}) {
    const Eigen::MatrixXd shifted = dense - share * lowest * Eigen::MatrixXd::Identity(120, 120);
    EXPECT_EQ(factors.factor(blocksOf(shifted), 1), share < 1);
  }
}

TEST(Lanczos, FindsRepeatedValuesAndLeavesOutNegativeOnes) {
  std::mt19937 random(3);
  constexpr int size = 200;
  Eigen::VectorXd values = Eigen::VectorXd::LinSpaced(size, 1, size).array().square().inverse();
  values.head<6>() << 5, 2, 2, 2, 1, 1;
  values.tail<2>() << -3, -40;
  const Eigen::MatrixXd axes = randomMatrix(size, size, random).householderQr().householderQ();
  const Eigen::MatrixXd matrix = axes * values.asDiagonal() * axes.transpose();
  const Eigenpairs pairs = largestEigenpairs(
      [&](const Eigen::MatrixXd& block) -> Eigen::MatrixXd { return matrix * block; }, size, 8, 3);
  ASSERT_EQ(pairs.values.size(), 8);
  EXPECT_LT((pairs.values - values.head<8>()).norm(), 1e-8);
  EXPECT_LT((matrix * pairs.vectors - pairs.vectors * pairs.values.asDiagonal()).norm(), 1e-4);
}

}  // namespace
}  // namespace pm::statics
