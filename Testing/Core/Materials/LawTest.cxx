#include <gtest/gtest.h>

#include <Eigen/SVD>
#include <random>

#include "Core/Materials/Registry.h"
#include "Core/Math/Geometry.h"

namespace pm::mpm {
namespace {

template <int D>
Mat<double, D> small(const Matrix3& matrix) {
  return makeMat<double, D>([&](int i, int j) { return matrix(i, j); });
}

// I plus entries up to `size`, with a positive determinant.
template <int D>
Matrix3 randomDeformation(std::mt19937& random, double size) {
  std::uniform_real_distribution<double> entry(-size, size);
  Matrix3 deformation;
  do {
    deformation =
        Matrix3::Identity() + embed(makeMat<double, D>([&](int, int) { return entry(random); }), 0);
  } while (deformation.determinant() < 0.2);
  return deformation;
}

template <class Law, int D>
struct MaterialPoint {
  explicit MaterialPoint(const std::vector<double>& inputs, PlaneState plane = PlaneState::Strain) {
    Law::prepare(inputs.data(), {D, plane, 1}, constants.data());
  }
  MaterialPoint after(const Matrix3& deformation) const {
    MaterialPoint next = *this;
    Law::deform(next.state.data(), constants.data(), small<D>(deformation - Matrix3::Identity()));
    return next;
  }
  Response<double, D> respond(const Matrix3& rate = Matrix3::Zero()) const {
    return Law::respond(state.data(), constants.data(), small<D>(rate));
  }

  Matrix3 stress() const { return embed(respond().kirchhoff, respond().thicknessStress); }

  /// Stretched along x, with the sides free.
  MaterialPoint pulled(double strain) const {
    const auto narrowed = [&](double share) {
      return after(Vector3(1 + strain, 1 - share * strain, 1 - share * strain).asDiagonal());
    };
    double low = -1;
    double high = 2;
    while (high - low > 1e-12) {
      const double middle = (low + high) / 2;
      (narrowed(middle).stress()(1, 1) > 0 ? low : high) = middle;
    }
    return narrowed(low);
  }

  /// By a pure shear that keeps the volume.
  MaterialPoint sheared(double strain) const {
    return after(Vector3(std::exp(strain), std::exp(-strain), 1).asDiagonal());
  }

  std::array<double, Law::template stateCount<D>> state{};
  std::array<double, Law::constantCount> constants{};
};

const std::vector<double> snowInputs = {1.4e5, 0.2, 0.025, 0.0075, 10, 0, 100};
const std::vector<double> steelInputs = {200e9, 0.3, 250e6, 2e9};

double vonMisesOf(const Matrix3& stress) {
  return std::sqrt(1.5) * (stress - stress.trace() / 3 * Matrix3::Identity()).norm();
}

template <class Dimension>
class Law : public testing::Test {};
using Dimensions = testing::Types<std::integral_constant<int, 2>, std::integral_constant<int, 3>>;
TYPED_TEST_SUITE(Law, Dimensions, );

TYPED_TEST(Law, CorotatedStressIsThatOfTheSingularValueDecomposition) {
  constexpr int D = TypeParam::value;
  std::mt19937 random(1);
  const Lame moduli = lameOf(1, 0.3, D, PlaneState::Strain);
  for (int trial = 0; trial < 300; ++trial) {
    const Matrix3 first = randomDeformation<D>(random, 0.5);
    const Matrix3 second = randomDeformation<D>(random, 0.5);
    const Matrix3 f = second * first;
    const Eigen::JacobiSVD<Matrix3> svd(f, Eigen::ComputeFullU | Eigen::ComputeFullV);
    const double j = f.determinant();
    const Matrix3 expected =
        2 * moduli.mu * (f - svd.matrixU() * svd.matrixV().transpose()) * f.transpose() +
        moduli.lambda * j * (j - 1) * Matrix3::Identity();
    const auto response = MaterialPoint<Elastic, D>({1, 0.3}).after(first).after(second).respond();
    EXPECT_LT((embed(response.kirchhoff, response.thicknessStress) - expected).norm(),
              1e-6 * expected.norm());
  }
}

template <class Material, int D>
void expectStressIsEnergyGradient(const std::vector<double>& inputs, double size) {
  std::mt19937 random(2);
  for (int trial = 0; trial < 50; ++trial) {
    const auto point = MaterialPoint<Material, D>(inputs).after(randomDeformation<D>(random, size));
    const Matrix3 way = randomDeformation<D>(random, 0.5) - Matrix3::Identity();
    const auto energy = [&](double step) {
      return point.after(Matrix3::Identity() + step * way).respond().energy;
    };
    const Matrix3 stress = embed(point.respond().kirchhoff, 0);
    EXPECT_NEAR((energy(1e-6) - energy(-1e-6)) / 2e-6, stress.cwiseProduct(way).sum(),
                1e-6 * stress.norm());
  }
}

TYPED_TEST(Law, StressIsTheGradientOfTheEnergy) {
  expectStressIsEnergyGradient<Elastic, TypeParam::value>({3e6, 0.4}, 0.4);
  expectStressIsEnergyGradient<Liquid, TypeParam::value>({2e5, 0}, 0.4);
  expectStressIsEnergyGradient<Snow, TypeParam::value>(snowInputs, 0.002);
  expectStressIsEnergyGradient<Metal, TypeParam::value>({2e7, 0.3, 1e7, 0}, 0.02);
  expectStressIsEnergyGradient<Sand, TypeParam::value>({1e6, 0.3, 30, 1e6}, 0.02);
  expectStressIsEnergyGradient<Brittle, TypeParam::value>({1e6, 0.3, 1e6, 0, 0.5}, 0.02);
}

TYPED_TEST(Law, SnowClampsItsStretchesAndHardensByTheFormula) {
  constexpr int D = TypeParam::value;
  std::mt19937 random(3);
  const Lame moduli = lameOf(1.4e5, 0.2, D, PlaneState::Strain);
  for (int trial = 0; trial < 300; ++trial) {
    const Matrix3 f = randomDeformation<D>(random, 0.05);
    const Eigen::JacobiSVD<Matrix3> svd(f, Eigen::ComputeFullU);
    const Eigen::Array3d kept = svd.singularValues().array().max(0.975).min(1.0075);
    const double plasticRatio = f.determinant() / kept.prod();
    const Vector3 principal =
        std::exp(10 * (1 - plasticRatio)) *
        (2 * moduli.mu * (kept - 1) * kept + moduli.lambda * kept.prod() * (kept.prod() - 1));
    const Matrix3 expected = svd.matrixU() * principal.asDiagonal() * svd.matrixU().transpose();

    const auto point = MaterialPoint<Snow, D>(snowInputs).after(f);
    const auto response = point.respond();
    EXPECT_NEAR(1 + point.state[0], plasticRatio, 1e-9);
    EXPECT_LT((embed(response.kirchhoff, response.thicknessStress) - expected).norm(),
              1e-6 * expected.norm());
  }
}

TYPED_TEST(Law, LiquidResistsShearByItsViscosityAlone) {
  Matrix3 shear = Matrix3::Zero();
  shear(0, 1) = 3;
  const auto point =
      MaterialPoint<Liquid, TypeParam::value>({1e6, 0.5}).after(Matrix3::Identity() + shear);
  EXPECT_EQ(embed(point.respond(shear).kirchhoff, 0), Matrix3(0.5 * (shear + shear.transpose())));
}

TYPED_TEST(Law, MetalYieldsAndHardensAsTypedInAPull) {
  MaterialPoint<Metal, TypeParam::value> point(steelInputs, PlaneState::Stress);
  for (int step = 1; step <= 400; ++step) {
    point = point.pulled(1e-4);
    const double strain = step * std::log1p(1e-4);
    const double plastic = std::max(200e9 * strain - 250e6, 0.0) / (200e9 + 2e9);
    ASSERT_NEAR(point.stress()(0, 0), 200e9 * (strain - plastic), 1e-4 * 250e6) << step;
    ASSERT_NEAR(point.state[Metal::PlasticStrain], plastic, 1e-6) << step;
  }
}

TYPED_TEST(Law, MetalStaysOnItsYieldSurfaceAlongAnyPath) {
  std::mt19937 random(4);
  for (const PlaneState plane : {PlaneState::Stress, PlaneState::Strain}) {
    MaterialPoint<Metal, TypeParam::value> point(steelInputs, plane);
    for (int step = 0; step < 1000; ++step) {
      const double before = point.state[Metal::PlasticStrain];
      point = point.after(randomDeformation<TypeParam::value>(random, 1e-3));
      const double plastic = point.state[Metal::PlasticStrain];
      const double share = vonMisesOf(point.stress()) / (250e6 + 2e9 * plastic);
      ASSERT_LT(share, 1 + 1e-5);
      ASSERT_TRUE(plastic == before || (plastic > before && share > 1 - 1e-5));
    }
    EXPECT_GT(point.state[Metal::PlasticStrain], 0.01);
  }
}

template <int D>
MaterialPoint<Sand, D> confinedSand(double cohesion) {
  return MaterialPoint<Sand, D>({1e7, 0.3, 30, cohesion}).after(0.999 * Matrix3::Identity());
}

TYPED_TEST(Law, SandShearsAtCoulombsStrengthAndKeepsItsPressure) {
  for (const double cohesion : {0.0, 5e3}) {
    auto point = confinedSand<TypeParam::value>(cohesion);
    const double pressure = -point.stress()(0, 0);
    for (int step = 0; step < 500; ++step) {
      point = point.sheared(1e-3);
    }
    const double strength = pressure * 0.5 + cohesion * std::cos(M_PI / 6);
    EXPECT_NEAR(point.stress()(0, 0), strength - pressure, 1e-3 * pressure);
    EXPECT_NEAR(point.stress()(1, 1), -strength - pressure, 1e-3 * pressure);
  }
}

TYPED_TEST(Law, LoosenedSandPressesAgainOnlyAtItsOldVolume) {
  auto point = confinedSand<TypeParam::value>(0);
  const Matrix3 confined = point.stress();
  for (int step = 0; step < 200; ++step) {
    EXPECT_TRUE(step < 2 || step == 199 || point.stress().norm() < 1e-3) << step;
    point = point.after(std::exp(step < 100 ? 1e-3 : -1e-3) * Matrix3::Identity());
  }
  EXPECT_TRUE(point.stress().isApprox(confined, 1e-5));
}

TYPED_TEST(Law, BrittlePeaksAtItsStrengthOrTakesItsEnergy) {
  for (const double energy : {0.0, 3.0}) {
    MaterialPoint<Brittle, TypeParam::value> point({1e9, 0.25, 1e5, energy, 0.5},
                                                   PlaneState::Stress);
    constexpr double strain = 1e-7;
    double peak = 0;
    double work = 0;
    for (int step = 0; step < 10000 && point.state[Brittle::Damage] < 1; ++step) {
      point = point.pulled(strain);
      peak = std::max(peak, point.stress()(0, 0));
      work += point.stress()(0, 0) * strain;
    }
    EXPECT_NEAR(energy > 0 ? work / energy : peak / 1e5, 1, 0.002);
    EXPECT_EQ(point.state[Brittle::Damage], 1);
  }
}

}  // namespace
}  // namespace pm::mpm
