#include <gmock/gmock.h>

#include "Testing/Core/Scenes.h"

namespace pm::test {
namespace {

using dem::BondLaw;

struct Case {
  BondLaw law;
  std::function<double(double)> force;
};

std::vector<Case> cases() {
  const auto softening = [](double strain) {
    const double rising = std::clamp(strain, -0.1, 0.1);
    return rising - rising * rising * rising / 0.03;
  };
  return {
      {BondLaw::cubic(200), [](double e) { return e + 200 * e * e * e; }},
      {BondLaw::cubic(-1 / 0.03), softening},
      {BondLaw::morse(4), [](double e) { return (std::exp(-4 * e) - std::exp(-8 * e)) / 4; }},
      {BondLaw::table({0.025, 50, 0.1, 80}),
       [](double e) { return std::copysign(std::min(std::abs(e), 0.02 + std::abs(e) / 5), e); }},
      {BondLaw::table({-1, 0, 1, 7}), [](double e) { return std::max(e, 0.0); }}};
}

Model bar(double stretch) {
  Model model = modelOf(2, {solidBody(boxFacets({0, 0, 0}, {1, 0.3, 0}), elastic(1e4, 0.1, 10))});
  model.supports.emplace_back().targets = upTo(0);
  model.supports.emplace_back().targets = from(1);
  model.supports[1].displacement = {stretch, stretch, 0};
  return model;
}

TEST(BondLaw, GivesItsForceAndTheSlopeOfIt) {
  for (const Case& test : cases()) {
    for (const double strain : {-0.2, -0.03, -1e-7, 1e-7, 0.01, 0.06, 0.3}) {
      const auto value = test.law.curve().at(strain);
      EXPECT_NEAR(value.strain * value.slope, test.force(strain), 1e-8 * std::abs(strain));
      EXPECT_NEAR(value.stiffness, (test.force(strain + 1e-8) - test.force(strain - 1e-8)) / 2e-8,
                  1e-5);
    }
  }
}

TEST(BondLaw, OneSpringPulledByItsSupportsFollowsTheLaw) {
  Model model = modelOf(2, {pointBody({{0, 0, 0}, {2, 0, 0}}, springs(50, 1))});
  model.supports = bar(0).supports;
  model.supports[1].displacement.x() = 0.4;
  for (const Case& test : cases()) {
    dem::Settings settings = equilibriumSettings(0);
    settings.law = test.law;
    EXPECT_NEAR(totalVector(frameAt(*dem::simulate(model, settings), 1), "Support1Reaction").x(),
                100 * test.force(0.2), 1e-9);
  }
}

// The kernels, the output and the static solver each apply the law in code of their own.
TEST(BondLaw, DampedMotionEndsAtTheEquilibriumOnEveryKernelSet) {
  for (const BondLaw& law :
       {BondLaw::cubic(2000), BondLaw::morse(4), BondLaw::table({0.01, 1, 0.1, 4})}) {
    dem::Settings settings = equilibriumSettings(0.05);
    settings.law = law;
    const Frame settled = frameAt(*dem::simulate(bar(0.04), settings), 1);
    // The stress integrates to the reaction times the length.
    const Vector3 pull = totalVector(settled, "Support1Reaction");
    EXPECT_NEAR(values(settled, "Stress").row(0).dot(values(settled, "Volume").row(0)),
                1.04 * pull.x(), 0.05 * pull.x());
    settings.equilibrium = false;
    settings.globalDamping = 1;
    for (const KernelSet& kernels : supportedKernelSets()) {
      settings.kernels = &kernels;
      EXPECT_TRUE(values(frameAt(*dem::simulate(bar(0.04), settings), 2.5), "Displacement")
                      .isApprox(values(settled, "Displacement"), 1e-6));
    }
  }
}

TEST(BondLaw, TheStepShrinksAsBondsStiffenAndEnergyIsKept) {
  Model model = bar(0);
  model.supports.clear();
  model.bodies[0].fields["Velocity"] =
      fieldOf([](const Vector3& x) { return Vector3(8 * (x.x() - 0.5), 0, 0); });
  dem::Settings settings = demSettings(0.05);
  settings.law = BondLaw::cubic(1e5);
  const auto run = dem::simulate(model, settings);
  const double energy = total(run->frame(), "KineticEnergy");
  const Frame frame = frameAt(*run, 0.05);
  EXPECT_NEAR(total(frame, "KineticEnergy") + total(frame, "ElasticEnergy"), energy, 0.02 * energy);
}

TEST(BondLaw, NamesWhatIsWrong) {
  using testing::HasSubstr;
  EXPECT_THAT(errorOf([] { BondLaw::morse(0); }), HasSubstr("Steepness"));
  EXPECT_THAT(errorOf([] { BondLaw::cubic(std::nan("")); }), HasSubstr("Nonlinearity"));
  EXPECT_THAT(errorOf([] { BondLaw::table({1, 2, 3}); }), HasSubstr("pairs"));
  EXPECT_THAT(errorOf([] { BondLaw::table({1, -2}); }), HasSubstr("sign"));
  EXPECT_THAT(errorOf([] { BondLaw::table({1, 2, 1, 3}); }), HasSubstr("twice"));
  EXPECT_THAT(errorOf([] { BondLaw::table({1, 0, 2, 3}); }), HasSubstr("no slope"));
}

}  // namespace
}  // namespace pm::test
