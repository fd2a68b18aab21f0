#include <gmock/gmock.h>

#include <set>

#include "Core/MPM/Materials.h"
#include "Core/Materials/Grading.h"
#include "Testing/Core/Scenes.h"

namespace pm::test {
namespace {

TEST(Declarations, EveryMaterialHasADensityAndDefaultsInRange) {
  for (const MaterialType& type : materialTypes()) {
    SCOPED_TRACE(type.name);
    const Material material = defaultsOf(type.name);
    EXPECT_EQ(material.parameters.size(), type.parameters.size());
    EXPECT_NE(type.find("Density"), nullptr);
    EXPECT_TRUE(type.hasLaw || type.demForm != DemForm::None);
    EXPECT_NO_THROW(check(material));
    for (const materials::Preset& preset : type.presets) {
      for (const auto& [name, value] : preset.defaults) {
        EXPECT_NO_THROW(check({type.name, {{name, value}}})) << preset.name;
      }
    }
  }
}

TEST(Declarations, AValueOrFieldOutOfItsRangeIsRefusedByName) {
  for (const MaterialType& type : materialTypes()) {
    for (const materials::Parameter& parameter : type.parameters) {
      const Range& range = parameter.range;
      const double below =
          range.ends == Range::Open ? range.low : std::nextafter(range.low, -HUGE_VAL);
      const double above =
          range.ends == Range::Closed ? std::nextafter(range.high, HUGE_VAL) : range.high;
      for (const double value : {below, above, double{NAN}}) {
        const std::string message =
            text(parameter.name, " is ", value, ". It must be ", range.words, ".");
        Body body = pointBody({Vector3::Zero()}, {type.name, {{parameter.name, value}}});
        EXPECT_EQ(errorOf([&] { check(body.material); }), message);
        body.fields[parameter.name] =
            fieldOf([&](const Vector3&) { return Eigen::VectorXd::Constant(1, value); });
        EXPECT_THAT(errorOf([&] { parameterAt(body, parameter.name, body.shape.points); }),
                    testing::EndsWith(message));
      }
    }
  }
}

TEST(Declarations, EachNumberOfAStateHasANameOfItsOwn) {
  for (const Material& material :
       everyMaterial([](const MaterialType& type) { return type.hasLaw; }, {})) {
    for (const int dimension : {2, 3}) {
      const mpm::MaterialLaw& law = mpm::lawOf(material, dimension);
      EXPECT_THAT(law.stateNames, testing::SizeIs(law.stateCount)) << law.name;
      EXPECT_THAT(std::set(law.stateNames.begin(), law.stateNames.end()),
                  testing::SizeIs(law.stateCount))
          << law.name;
    }
  }
  EXPECT_THAT(mpm::lawOf(metal(), 2).stateNames,
              testing::ElementsAre("PlasticStrain", "ElasticStrainXX", "ElasticStrainYY",
                                   "ElasticStrainXY", "ThicknessStrain", "StressSharing",
                                   "MeanStressGradientX", "MeanStressGradientY"));
}

TEST(Declarations, ASolverThatLacksAMaterialListsThoseItHas) {
  const auto block = [](const Material& material) {
    return modelOf(2, {solidBody(boxFacets({0, 0, 0}, {1, 1, 0}), material)});
  };
  EXPECT_THAT(
      errorOf([&] { dem::simulate(block(snow()), demSettings(0.1)); }),
      testing::HasSubstr("no material Snow. Choose Elastic, Springs, Brittle, Rigid, Sand"));
  EXPECT_THAT(errorOf([&] { mpm::simulate(block(springs(1, 1)), mpmSettings(0.1)); }),
              testing::HasSubstr(
                  "no material Springs. Choose Elastic, Brittle, Rigid, Sand, Liquid, Metal"));
  EXPECT_THAT(errorOf([&] { dem::simulate(block(sand()), equilibriumSettings(0.1)); }),
              testing::HasSubstr("no material Sand. Choose Elastic or Springs, or"));
}

}  // namespace
}  // namespace pm::test
