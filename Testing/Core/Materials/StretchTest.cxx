#include <gtest/gtest.h>

#include <Eigen/Eigenvalues>

#include "Core/Math/Random.h"
#include "Core/Math/Stretch.h"

namespace pm::test {
namespace {

TEST(Stretch, TheSeriesIsGoodToAFloatUpToItsLimit) {
  Random random(1, 0, Random::Places);
  for (int trial = 0; trial < 200; ++trial) {
    const Vector3 axis = random.inCube();
    // Of rank one it has all its norm in one direction, which is the worst.
    Matrix3 b = axis * (trial % 2 == 0 ? axis : random.inCube()).transpose();
    b = (trial % 4 < 2 ? 1 : -1) * mostNormForSeries * (b + b.transpose()).normalized();
    const Matrix3 root =
        Eigen::SelfAdjointEigenSolver<Matrix3>(b + Matrix3::Identity()).operatorSqrt();
    const Matrix3 found =
        embed(strainBySeries(makeMat<double, 3>([&](int i, int j) { return b(i, j); })), 0);
    EXPECT_TRUE(found.isApprox(root - Matrix3::Identity(), 1e-7));
  }
}

}  // namespace
}  // namespace pm::test
