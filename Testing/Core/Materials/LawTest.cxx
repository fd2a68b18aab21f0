#include <gtest/gtest.h>

#include <Eigen/SVD>
#include <random>

#include "Core/Materials/MaterialType.h"
#include "Core/Materials/Registry.h"
#include "Core/Materials/Tangent.h"
#include "Core/Math/Geometry.h"

namespace pm::materials {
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

using Values = std::map<std::string, double>;

template <class Law, int D>
struct MaterialPoint {
  /// Parameters that `values` lacks have their defaults.
  explicit MaterialPoint(Values values = {}, PlaneState plane = PlaneState::Strain) {
    // A modulus of 0 takes a scene.
    values.try_emplace("BulkModulus", 1e6);
    values.try_emplace(Liquid::ringingTime, 0);
    values.merge(defaultsOf(Law::name).parameters);
    if (double& modulus = values["YoungsModulus"]; modulus == 0) {
      modulus = materials::youngsModulus.defaultValue;
    }
    Law::prepare({[&](const char* name) { return values.at(name); }, D, plane, 1},
                 constants.data());
  }
  static Step<double, D> stepOf(const Matrix3& deformation, double dt) {
    return {small<D>(deformation - Matrix3::Identity()), dt};
  }
  /// By default too fast for anything to creep.
  MaterialPoint after(const Matrix3& deformation, double dt = 1e-15) const {
    MaterialPoint next = *this;
    Law::update(next.state.data(), constants.data(), stepOf(deformation, dt));
    return next;
  }
  /// The change of the stress with that of a step's increment, along `way`.
  Matrix3 slope(const Matrix3& deformation, double dt, const Matrix3& way) const {
    Matrix3 change = Matrix3::Zero();
    change.topLeftCorner<D, D>() =
        (tangentOf<Law>(state.data(), constants.data(), stepOf(deformation, dt)) *
         way.topLeftCorner<D, D>().reshaped())
            .reshaped(D, D);
    return change;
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
      (narrowed(middle).stress()(1, 1) * strain > 0 ? low : high) = middle;
    }
    return narrowed(low);
  }

  /// By a pure shear that keeps the volume.
  MaterialPoint sheared(double strain) const {
    return after(Vector3(std::exp(strain), std::exp(-strain), 1).asDiagonal());
  }

  std::array<double, stateCount<Law, D>> state{};
  std::array<double, Law::constantCount> constants{};
};

const Values steel = {{"YoungsModulus", 200e9},
                      {"PoissonsRatio", 0.3},
                      {"YieldStress", 250e6},
                      {"HardeningModulus", 2e9}};

// Calls visit(a point at rest) for each law of the registry.
template <int D, class... Declared, class Visit>
void forEachLaw(List<Declared...> /*registry*/, const Visit& visit) {
  const auto visitOne = [&](auto declared) {
    if constexpr (hasLaw<decltype(declared)>) {
      SCOPED_TRACE(declared.name);
      visit(declared, MaterialPoint<decltype(declared), D>());
    }
  };
  (visitOne(Declared()), ...);
}

// Even sand is elastic under this pressure.
const Matrix3 squeeze = (1 - 1e-4) * Matrix3::Identity();

double vonMisesOf(const Matrix3& stress) {
  return std::sqrt(1.5) * (stress - stress.trace() / 3 * Matrix3::Identity()).norm();
}

template <class Dimension>
class Laws : public testing::Test {};
using Dimensions = testing::Types<std::integral_constant<int, 2>, std::integral_constant<int, 3>>;
TYPED_TEST_SUITE(Laws, Dimensions, );

TYPED_TEST(Laws, CorotatedStressIsThatOfTheSingularValueDecomposition) {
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
    const auto response = MaterialPoint<Elastic, D>(Values{{"YoungsModulus", 1}})
                              .after(first)
                              .after(second)
                              .respond();
    EXPECT_LT((embed(response.kirchhoff, response.thicknessStress) - expected).norm(),
              1e-6 * expected.norm());
  }
}

template <class Law, int D>
void expectStressIsEnergyGradient(const MaterialPoint<Law, D>& start, double size) {
  std::mt19937 random(2);
  for (int trial = 0; trial < 50; ++trial) {
    const auto point = start.after(randomDeformation<D>(random, size));
    const Matrix3 way = randomDeformation<D>(random, 0.5) - Matrix3::Identity();
    const auto energy = [&](double step) {
      return point.after(Matrix3::Identity() + step * way).respond().energy;
    };
    const Matrix3 stress = embed(point.respond().kirchhoff, 0);
    EXPECT_NEAR((energy(1e-6) - energy(-1e-6)) / 2e-6, stress.cwiseProduct(way).sum(),
                1e-6 * stress.norm());
  }
}

TYPED_TEST(Laws, StressIsTheGradientOfTheEnergy) {
  constexpr int D = TypeParam::value;
  forEachLaw<D>(Registry(), [](auto /*law*/, const auto& point) {
    expectStressIsEnergyGradient(point.after(squeeze), 1e-5);
  });
  const auto with = [](auto law, const char* name, double value) {
    return MaterialPoint<decltype(law), D>(Values{{name, value}});
  };
  expectStressIsEnergyGradient(with(Elastic(), "PoissonsRatio", 0.4), 0.4);
  expectStressIsEnergyGradient(MaterialPoint<Liquid, D>(), 0.4);
  expectStressIsEnergyGradient(MaterialPoint<Snow, D>(), 0.002);
  expectStressIsEnergyGradient(with(Metal(), "YieldStress", 4e7), 0.02);
  expectStressIsEnergyGradient(with(Sand(), "Cohesion", 1e7), 0.02);
  expectStressIsEnergyGradient(with(Brittle(), "TensileStrength", 1e7), 0.02);
}

TYPED_TEST(Laws, ResumingFromTheStrainGivesTheStressAgain) {
  constexpr int D = TypeParam::value;
  forEachLaw<D>(Registry(), [](auto law, auto resumed) {
    std::mt19937 random(5);
    const auto point = resumed.after(squeeze).after(randomDeformation<D>(random, 1e-5));
    law.resume(resumed.state.data(), point.respond().strain, point.respond().thicknessStrain);
    EXPECT_LE((resumed.stress() - point.stress()).norm(), 1e-9 * point.stress().norm());
  });
}

// MPM takes its step from those moduli. The squeeze changes them by some 1e-4.
TYPED_TEST(Laws, TheTangentAtSmallStrainIsHookesWithTheModuliOfTheResponse) {
  constexpr int D = TypeParam::value;
  forEachLaw<D>(Registry(), [](auto /*law*/, const auto& atRest) {
    constexpr double dt = 1e-7;
    std::mt19937 random(6);
    const auto point = atRest.after(squeeze);
    const Response<double, D> response = point.respond();
    const double viscous = response.viscosity / dt;
    const Matrix3 way = randomDeformation<D>(random, 0.5) - Matrix3::Identity();
    const Matrix3 expected =
        (response.shear + viscous) * (way + way.transpose()) +
        (response.lame - 2.0 / 3 * viscous) * way.trace() * embed(scaledIdentity<double, D>(1), 0);
    EXPECT_LE((point.slope(Matrix3::Identity(), dt, way) - expected).norm(),
              2e-3 * expected.norm());
  });
}

// From τ = 2μ(V² − V) + λJ(J − 1)I, in a pull along x, whose other two stretches are equal.
TYPED_TEST(Laws, TheTangentOfElasticIsTheClosedFormAtLargeStrain) {
  constexpr int D = TypeParam::value;
  const Vector3 stretch(1.4, 0.9, D == 3 ? 0.9 : 1);
  const double volume = stretch.prod();
  const Lame moduli = lameOf(1e6, 0.3, D, PlaneState::Strain);
  const auto point = MaterialPoint<Elastic, D>().after(stretch.asDiagonal());
  for (int i = 0; i < D; ++i) {
    for (int j = 0; j < D; ++j) {
      const Matrix3 way = Vector3::Unit(i) * Vector3::Unit(j).transpose();
      const Matrix3 expected = 2 * moduli.mu * stretch[j] * stretch[j] *
                                   (1 - 1 / (stretch[i] + stretch[j])) * (way + way.transpose()) +
                               moduli.lambda * volume * (2 * volume - 1) * way.trace() *
                                   embed(scaledIdentity<double, D>(1), 0);
      EXPECT_LT((point.slope(Matrix3::Identity(), 1, way) - expected).norm(),
                1e-6 * expected.norm());
    }
  }
}

// The derivative of the radial return. It is for small strain, and so good to about the step's.
TYPED_TEST(Laws, TheTangentOfYieldingMetalIsTheConsistentOne) {
  constexpr int D = TypeParam::value;
  std::mt19937 random(7);
  Values soft = steel;
  soft["YieldStress"] = 2e5;
  const MaterialPoint<Metal, D> point(soft);
  const Lame moduli = lameOf(200e9, 0.3, 3, PlaneState::Strain);
  const auto deviator = [](const Matrix3& a) -> Matrix3 {
    return (a + a.transpose()) / 2 - a.trace() / 3 * Matrix3::Identity();
  };
  for (int trial = 0; trial < 20; ++trial) {
    const Matrix3 f = randomDeformation<D>(random, 1e-5);
    const Matrix3 way = randomDeformation<D>(random, 0.5) - Matrix3::Identity();
    const double trialStress = vonMisesOf(2 * moduli.mu * deviator(f));
    ASSERT_GT(trialStress, 2e5);
    const double plasticShare = 3 * moduli.mu / (3 * moduli.mu + 2e9);
    const double kept = 1 - plasticShare * (1 - 2e5 / trialStress);
    const Matrix3 normal = deviator(f).normalized();
    const Matrix3 expected =
        (moduli.lambda + 2.0 / 3 * moduli.mu) * way.trace() * Matrix3::Identity() +
        2 * moduli.mu *
            (kept * deviator(way) -
             (plasticShare - 1 + kept) * normal.cwiseProduct(way).sum() * normal);
    EXPECT_LT((point.slope(f, 1, way) - expected).topLeftCorner(D, D).norm(), 3e-4 * moduli.mu);
  }
}

TYPED_TEST(Laws, SnowClampsItsStretchesAndHardensByTheFormula) {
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

    const auto point = MaterialPoint<Snow, D>().after(f);
    const auto response = point.respond();
    EXPECT_NEAR(1 + point.state[0], plasticRatio, 1e-9);
    EXPECT_LT((embed(response.kirchhoff, response.thicknessStress) - expected).norm(),
              1e-6 * expected.norm());
  }
}

TYPED_TEST(Laws, LiquidResistsShearByItsViscosityAlone) {
  Matrix3 shear = Matrix3::Zero();
  shear(0, 1) = 3;
  const auto point = MaterialPoint<Liquid, TypeParam::value>(Values{{"Viscosity", 0.5}})
                         .after(Matrix3::Identity() + shear);
  EXPECT_EQ(embed(point.respond(shear).kirchhoff, 0), Matrix3(0.5 * (shear + shear.transpose())));
}

TYPED_TEST(Laws, MetalYieldsAndHardensAsTypedInAPull) {
  MaterialPoint<Metal, TypeParam::value> point(steel, PlaneState::Stress);
  for (int step = 1; step <= 400; ++step) {
    point = point.pulled(1e-4);
    const double strain = step * std::log1p(1e-4);
    const double plastic = std::max(200e9 * strain - 250e6, 0.0) / (200e9 + 2e9);
    ASSERT_NEAR(point.stress()(0, 0), 200e9 * (strain - plastic), 1e-4 * 250e6) << step;
    ASSERT_NEAR(point.state[Metal::PlasticStrain], plastic, 1e-6) << step;
  }
}

TYPED_TEST(Laws, MetalStaysOnItsYieldSurfaceAlongAnyPath) {
  std::mt19937 random(4);
  for (const PlaneState plane : {PlaneState::Stress, PlaneState::Strain}) {
    MaterialPoint<Metal, TypeParam::value> point(steel, plane);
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
  return MaterialPoint<Sand, D>(Values{{"Cohesion", cohesion}}).after(0.999 * Matrix3::Identity());
}

TYPED_TEST(Laws, SandShearsAtCoulombsStrengthAndKeepsItsPressure) {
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

TYPED_TEST(Laws, LoosenedSandPressesAgainOnlyAtItsOldVolume) {
  auto point = confinedSand<TypeParam::value>(0);
  const Matrix3 confined = point.stress();
  for (int step = 0; step < 200; ++step) {
    EXPECT_TRUE(step < 2 || step == 199 || point.stress().norm() < 1e-3) << step;
    point = point.after(std::exp(step < 100 ? 1e-3 : -1e-3) * Matrix3::Identity());
  }
  // What is left of the gap before the last step lies along one axis.
  EXPECT_NEAR(point.stress().trace() / confined.trace(), 1, 1e-5);
  EXPECT_TRUE(point.stress().isApprox(confined, 1e-3));
}

TYPED_TEST(Laws, SoilSoftensFromItsPeakToItsResidualStrength) {
  MaterialPoint<Soil, TypeParam::value> point(Values{
      {"FrictionAngle", 0}, {"Cohesion", 2e4}, {"ResidualCohesion", 5e3}, {"ResidualStrain", 0.1}});
  for (int step = 0; step < 1500; ++step) {
    const double softened = std::min(point.state[Soil::PlasticStrain] / 0.1, 1.0);
    point = point.sheared(1e-4);
    ASSERT_TRUE(softened == 0 || std::abs(point.stress()(0, 0) - 2e4 + softened * 1.5e4) < 1)
        << step;
  }
  EXPECT_NEAR(point.stress()(0, 0), 5e3, 1);
}

// The nearest point of a convex set lies in it, and no other point of it lies beyond that.
TEST(MohrCoulomb, AssociatedReturnIsTheNearestAdmissibleStress) {
  std::mt19937 random(8);
  std::uniform_real_distribution<double> share(0, 1);
  for (int trial = 0; trial < 200; ++trial) {
    const double friction = 0.9 * share(random);
    const double cohesion = trial % 4 == 0 ? 0 : share(random);
    const MohrCoulomb<double> criterion{friction, friction, cohesion,
                                        std::min(share(random), cohesion / friction),
                                        3 * share(random) - 0.2};
    std::vector<std::pair<Vector3, Vector3>> ends;
    for (int i = 0; i < 30; ++i) {
      const auto strain = makeVec<double, 3>([&](int) { return 4 * share(random) - 2; });
      const Vector3 elastic(criterion.returnFrom(strain).strain.at);
      const Vector3 stress = elastic.array() + criterion.coupling * elastic.sum();
      ASSERT_LT((1 + friction) * stress.maxCoeff() - (1 - friction) * stress.minCoeff(),
                2 * cohesion + 1e-9);
      ASSERT_LT(stress.maxCoeff(), criterion.tension + 1e-9);
      ends.emplace_back(stress, Vector3(strain.at) - elastic);
    }
    for (const auto& [stress, flow] : ends) {
      for (const auto& other : ends) {
        ASSERT_LT(flow.dot(other.first - stress), 1e-8);
      }
    }
  }
}

TYPED_TEST(Laws, BinghamAddsItsYieldStressToTheViscousOne) {
  MaterialPoint<Bingham, TypeParam::value> point(Values{{"YieldStress", 80}, {"Viscosity", 2}});
  for (int step = 0; step < 100; ++step) {
    point = point.sheared(1e-3);
  }
  const Matrix3 rate = Vector3(5, -5, 0).asDiagonal();
  EXPECT_NEAR(point.respond(rate).kirchhoff(0, 0), 80 + 2 * 10, 1e-3);
}

// The band is 1 wide, so these range from a resolved softening to one that lowers the strength.
TYPED_TEST(Laws, BrittleTakesItsEnergyAndPeaksAtItsStrengthWhereThatAllows) {
  struct Case {
    double strength;
    double energy;
    bool keepsStrength;
  };
  for (const auto& [strength, energy, keepsStrength] :
       {Case{1e5, 0, true}, Case{1e5, 60, true}, Case{1e5, 15, true}, Case{1e5, 3, false},
        Case{0, 3, false}}) {
    MaterialPoint<Brittle, TypeParam::value> point(
        {{"YoungsModulus", 1e9}, {"TensileStrength", strength}, {"FractureEnergy", energy}},
        PlaneState::Stress);
    const double strain = keepsStrength ? 2e-7 : 5e-8;
    double peak = 0;
    double work = 0;
    for (int step = 0; step < 30000 && point.state[Brittle::Damage] < 1; ++step) {
      point = point.pulled(strain);
      peak = std::max(peak, point.stress()(0, 0));
      work += point.stress()(0, 0) * strain;
    }
    SCOPED_TRACE(testing::Message() << strength << " Pa, " << energy << " J/m²");
    EXPECT_TRUE(energy == 0 || std::abs(work / energy - 1) < 0.002) << work;
    EXPECT_TRUE(keepsStrength ? std::abs(peak / strength - 1) < 0.002 : peak < 1e5) << peak;
    EXPECT_EQ(point.state[Brittle::Damage], 1);
  }
}

TYPED_TEST(Laws, BrittleCrushesAtItsCompressiveStrength) {
  for (const double typed : {0.0, 3e6}) {
    MaterialPoint<Brittle, TypeParam::value> point(
        {{"YoungsModulus", 1e9}, {"TensileStrength", 1e5}, {"CompressiveStrength", typed}},
        PlaneState::Stress);
    double peak = 0;
    while (point.state[Brittle::Crushing] < 0.1) {
      point = point.pulled(-5e-7);
      peak = std::max(peak, -point.stress()(0, 0));
    }
    EXPECT_NEAR(peak / (typed > 0 ? typed : 1e6), 1, 0.002);
  }
}

TYPED_TEST(Laws, ACrackThatHasClosedBearsPressureAsIfWhole) {
  const MaterialPoint<Brittle, TypeParam::value> whole(
      {{"YoungsModulus", 1e9}, {"FractureEnergy", 60}}, PlaneState::Stress);
  auto cracked = whole;
  for (const double strain : {1e-5, -1e-5}) {
    for (int step = 0; step < 50; ++step) {
      cracked = cracked.pulled(strain);
    }
  }
  EXPECT_GT(cracked.state[Brittle::Damage], 0.5);
  EXPECT_NEAR(cracked.pulled(-2e-4).stress()(0, 0) / whole.pulled(-2e-4).stress()(0, 0), 1, 0.002);
}

TYPED_TEST(Laws, BrittleNeverHealsNorLeavesItsEnvelopeNorMakesEnergy) {
  constexpr int D = TypeParam::value;
  std::mt19937 random(20);
  for (int trial = 0; trial < 40; ++trial) {
    MaterialPoint<Brittle, D> point(
        {{"YoungsModulus", 1e9}, {"CompressiveStrength", 8e5}, {"FractureEnergy", 20.0 * trial}},
        PlaneState::Stress);
    double work = 0;
    for (int leg = 0; leg < 8; ++leg) {
      const Matrix3 deformation = randomDeformation<D>(random, 4e-6);
      for (int step = 0; step < 200; ++step) {
        const auto next = point.after(deformation);
        ASSERT_GE(next.state[Brittle::Damage], point.state[Brittle::Damage]);
        ASSERT_GE(next.state[Brittle::Crushing], point.state[Brittle::Crushing]);
        work +=
            (point.stress() + next.stress()).cwiseProduct(deformation - Matrix3::Identity()).sum() /
            2;
        point = next;
        ASSERT_LT(Eigen::JacobiSVD<Matrix3>(point.stress() + 1e8 * Matrix3::Identity())
                          .singularValues()[0] -
                      1e8,
                  1.05e5);
        ASSERT_GE(work, 0.98 * point.respond().energy);
      }
    }
  }
}

}  // namespace
}  // namespace pm::materials
