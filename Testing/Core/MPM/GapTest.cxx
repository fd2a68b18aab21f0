#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <random>

#include "Core/MPM/Particles/SeededPoints.h"
#include "Testing/Core/Scenes.h"
#include "Testing/Core/ThreadRanks.h"

namespace pm::test {
namespace {

// A fork of two prongs on a root, with the lower face of its slit at y = 0.
constexpr double forkLength = 0.6;
constexpr double forkRoot = 0.2;
constexpr double prong = 0.1;
constexpr double forkCell = 0.02;
constexpr double forkPeriod = 0.45;  // Of a prong, about.

double forkDepth(int dimension) { return 2 * forkCell * (dimension - 2); }

Model forkOf(int dimension, double gap) {
  const double depth = forkDepth(dimension);
  Body body =
      solidBody(boxFacets({0, -prong, 0}, {forkLength, prong, depth}), elastic(1e6, 0, 1000));
  if (gap == 0) {
    const Vector3 tip(forkRoot, 0, 0);
    const Vector3 mouth(forkLength, 0, 0);
    const Vector3 deep(0, 0, depth);
    body.shape.cracks = {{tip, mouth, mouth + deep}};
    if (dimension == 3) {
      body.shape.cracks.push_back({tip, mouth + deep, tip + deep});
    }
  } else {
    body.shape.boundary = boxFacets({0, -prong, 0}, {forkRoot, prong + gap, depth});
    for (const double low : {-prong, gap}) {
      for (const Facet& facet : boxFacets({forkRoot, low, 0}, {forkLength, low + prong, depth})) {
        body.shape.boundary.push_back(facet);
      }
    }
  }
  body.shape.rounding = 1e-12;
  return modelOf(dimension, {body});
}

// For each unit of depth, on the end of the prong above or below the slit. It rises over a period.
void pushProng(Model& model, double gap, int side, double force) {
  const double low = side > 0 ? gap : -prong;
  Load& load = model.loads.emplace_back();
  load.targets = {
      {0, boxRegion({Vector3(forkLength, low + 1e-4, -1), Vector3(1, low + prong - 1e-4, 1)})}};
  load.force.y() = force * (model.dimension == 2 ? 1 : forkDepth(3));
  load.schedule = Schedule({0, 0, forkPeriod, 1});
}

Model priedFork(int dimension, double gap, double degrees) {
  Model model = forkOf(dimension, gap);
  model.supports.emplace_back().targets = upTo(0);
  pushProng(model, gap, 1, 5);
  pushProng(model, gap, -1, -5);
  const Eigen::Affine3d turn(Eigen::AngleAxisd(degrees * M_PI / 180, Vector3::UnitZ()));
  Shape& shape = model.bodies[0].shape;
  shape.boundary = transformed(shape.boundary, turn);
  shape.cracks = transformed(shape.cracks, turn);
  const auto turnTarget = [&](Target& target) {
    target.region = [region = target.region, back = turn.inverse()](const Vector3& point) {
      return region(back * point);
    };
  };
  turnTarget(model.supports[0].targets[0]);
  for (Load& load : model.loads) {
    turnTarget(load.targets[0]);
    load.force = turn * load.force;
  }
  return model;
}

// Across the slit, of the middle of a prong a cell from its end.
double deflectionOf(const Frame& frame, double gap, int side, double degrees = 0) {
  const Eigen::AngleAxisd turn(degrees * M_PI / 180, Vector3::UnitZ());
  const Eigen::MatrixXd& displacements = values(frame, "Displacement");
  Eigen::Matrix3d normal = Eigen::Matrix3d::Zero();
  Vector3 right = Vector3::Zero();
  for (Eigen::Index i = 0; i < displacements.cols(); ++i) {
    const Vector3 way = turn.inverse() * Vector3(frame.positions.col(i) - displacements.col(i)) -
                        Vector3(forkLength - forkCell, side > 0 ? gap + prong / 2 : -prong / 2, 0);
    if (way.head<2>().norm() < 0.4 * prong) {
      const Vector3 row(1, way.x(), way.y());
      normal += row * row.transpose();
      right += row * (turn * Vector3::UnitY()).dot(displacements.col(i));
    }
  }
  return normal.ldlt().solve(right)[0];
}

double openingOf(const Frame& frame, double gap, double degrees = 0) {
  return deflectionOf(frame, gap, 1, degrees) - deflectionOf(frame, gap, -1, degrees);
}

double openingByFea() {
  constexpr double gap = 0.002;
  Model model = priedFork(2, gap, 0);
  model.bodies[0].shape.boundary = polygonFacets({{0, -prong, 0},
                                                  {forkLength, -prong, 0},
                                                  {forkLength, 0, 0},
                                                  {forkRoot, 0, 0},
                                                  {forkRoot, gap, 0},
                                                  {forkLength, gap, 0},
                                                  {forkLength, gap + prong, 0},
                                                  {0, gap + prong, 0}});
  return openingOf(frameAt(*fea::simulate(model, feaSettings(0.01, false)), 1), gap);
}

// The grid may shorten the slit by up to a cell and a quarter, which is 16% of the opening. A
// prong of ten particles bends too easily by up to 2%.
TEST(Gaps, ProngsOpenAsInFeaHoweverNarrowTheSlit) {
  const double expected = openingByFea();
  for (const auto& [dimension, gap, degrees] :
       std::vector<std::tuple<int, double, double>>{{2, 0, 0},
                                                    {2, 0, 33},
                                                    {2, 0.001, 0},
                                                    {2, 0.001, 45},
                                                    {2, 0.013, 70},
                                                    {3, 0, 0},
                                                    {3, 0.002, 20}}) {
    const auto run = mpm::simulate(priedFork(dimension, gap, degrees), mpmSettings(forkCell));
    EXPECT_NEAR(openingOf(frameAt(*run, forkPeriod), gap, degrees) / expected, 0.93, 0.09)
        << dimension << "D, gap " << gap << " at " << degrees;
  }
  mpm::Settings settings = mpmSettings(forkCell);
  settings.semiImplicit = true;
  EXPECT_NEAR(
      openingOf(frameAt(*mpm::simulate(priedFork(2, 0, 0), settings), forkPeriod), 0) / expected,
      0.92, 0.08);
}

TEST(Gaps, AProngMeetsTheOtherOnceItHasClosedTheGapAndNoSooner) {
  const double compliance = openingByFea() / 10;
  for (const double gap : {0.2 * forkCell, 1.3 * forkCell, 3.5 * forkCell}) {
    const auto tipAt = [&](double share) {
      Model model = forkOf(2, gap);
      model.supports.emplace_back().targets = {
          {0, halfSpaceRegion(Vector3::Zero(), Vector3::UnitY())}};
      model.supports.emplace_back().targets = upTo(forkRoot - 0.05);
      pushProng(model, gap, 1, -share * gap / compliance);
      model.loads[0].schedule = Schedule({0, 0, 2 * forkPeriod, 1});
      return deflectionOf(frameAt(*mpm::simulate(model, mpmSettings(forkCell)), 2 * forkPeriod),
                          gap, 1);
    };
    EXPECT_NEAR(tipAt(0.8) / tipAt(0.2), 4, 0.1) << gap;
    // The prong bends by 3/2 of the mean slope at its end, which touches first.
    const double touching = -gap * (1 - 1.4 * forkCell / (forkLength - forkRoot));
    EXPECT_NEAR(tipAt(2), touching, 0.1 * forkCell + 0.05 * gap) << gap;
  }
}

// Stress along a slit does not feel it, so the seams between parts must not show away from
// the tips.
TEST(Gaps, AnEvenPullAlongRandomCracksStaysEven) {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> within(0.05, 0.35);
  for (int trial = 0; trial < 4; ++trial) {
    Model model =
        modelOf(2, {solidBody(boxFacets({0, 0, 0}, {0.8, 0.4, 0}), elastic(1e6, 0, 1000))});
    Points tips;
    for (int crack = 0; crack <= 2 * trial; ++crack) {
      const Vector3 start(within(random), within(random), 0);
      const Vector3 end = start + Vector3(within(random) + 0.05, 0, 0);
      // A strip of less than a cell between two cracks is not resolved.
      if (std::any_of(tips.begin(), tips.end(),
                      [&](const Vector3& tip) { return std::abs(tip.y() - start.y()) < 0.02; })) {
        continue;
      }
      tips.insert(tips.end(), {start, end});
      model.bodies[0].shape.cracks.push_back(segment(start, end));
    }
    ASSERT_GE(mpm::SeededPoints(model, mpmSettings(0.02), 500, 1).parts.count, 2);
    model.supports.emplace_back().targets = upTo(0);
    Load& load = model.loads.emplace_back();
    load.targets = from(0.8);
    load.force.x() = 400;
    const double period = 3.2 / std::sqrt(1000.0);
    load.schedule = Schedule({0, 0, 2 * period, 1});
    const Frame frame = frameAt(*mpm::simulate(model, mpmSettings(0.02)), 2 * period);
    for (int i = 0; i < frame.positions.cols(); ++i) {
      const Vector3 place = frame.positions.col(i);
      if (place.x() < 0.72 && std::none_of(tips.begin(), tips.end(), [&](const Vector3& tip) {
            return (place - tip).norm() < 0.05;
          })) {
        ASSERT_NEAR(values(frame, "Stress")(0, i), 1000, 60) << trial << ": " << place.transpose();
      }
    }
  }
}

TEST(Gaps, HolesAndCornersLeaveABodyInOnePart) {
  const auto circleOf = [](double radius) {
    Points corners;
    for (int i = 0; i < 48; ++i) {
      corners.emplace_back(Eigen::AngleAxisd(i * M_PI / 24, Vector3::UnitZ()) *
                           Vector3(radius, 0, 0));
    }
    return polygonFacets(corners);
  };
  const auto with = [](std::vector<Facet> outer, const std::vector<Facet>& inner) {
    outer.insert(outer.end(), inner.begin(), inner.end());
    return outer;
  };
  const std::vector<Facet> plate = boxFacets({-0.5, -0.5, 0}, {0.5, 0.5, 0});
  for (const std::vector<Facet>& outline :
       {with(plate, circleOf(0.004)), with(plate, circleOf(0.03)),
        with(circleOf(0.5), circleOf(0.47)), with(plate, boxFacets({0, 0, 0}, {0.3, 0.2, 0})),
        polygonFacets(
            {{0, 0, 0}, {1, 0, 0}, {1, 0.1, 0}, {0.1, 0.1, 0}, {0.1, 1, 0}, {0, 1, 0}})}) {
    for (const double angle : {0.0, 0.3, M_PI / 4}) {
      const Eigen::Affine3d turn(Eigen::AngleAxisd(angle, Vector3::UnitZ()));
      const Model model =
          modelOf(2, {solidBody(transformed(outline, turn), elastic(1e6, 0, 1000))});
      EXPECT_EQ(mpm::SeededPoints(model, mpmSettings(0.02), 500, 1).parts.count, 0);
    }
  }
}

TEST(Gaps, AShellFallsPastTheHeldOneBesideIt) {
  std::vector<Facet> shells = boxFacets({0, 0, 0}, {0.203, 0.2, 0});
  for (const Facet& facet : boxFacets({0.208, 0, 0}, {0.4, 0.2, 0})) {
    shells.push_back(facet);
  }
  Model model = modelOf(2, {solidBody(shells, elastic(1e6, 0.3, 1000))});
  model.supports.emplace_back().targets = upTo(0.204);
  model.gravity.y() = -10;
  const Frame frame = frameAt(*mpm::simulate(model, mpmSettings(0.02)), 0.1);
  // Their corners brush as they pass.
  EXPECT_NEAR(values(frame, "Displacement")(1, particleFrom(frame, {0.215, 0.1, 0})), -0.05,
              0.0025);
  EXPECT_NEAR(values(frame, "Displacement")(1, particleFrom(frame, {0.19, 0.1, 0})), 0, 1e-6);
}

// One strip faces itself, and its outer end lies beside the turn before.
TEST(Gaps, NoLinkedPartsFaceEachOtherInASpiral) {
  std::mt19937 random(2);
  for (int trial = 0; trial < 6; ++trial) {
    const double sweep = std::uniform_real_distribution<double>(1.2, 3)(random) * 2 * M_PI;
    constexpr double pitch = 0.034;
    const auto innerAt = [](double angle) { return 0.05 + pitch * angle / (2 * M_PI); };
    Points outline;
    for (int i = 0; i < 400; ++i) {
      const double angle = sweep * std::min(i, 399 - i) / 199;
      outline.emplace_back((innerAt(angle) + (i < 200 ? 0 : 0.032)) *
                           Vector3(std::cos(angle), std::sin(angle), 0));
    }
    const Model model = modelOf(2, {solidBody(polygonFacets(outline), elastic(1e6, 0, 1000))});
    const mpm::SeededPoints seeded(model, mpmSettings(0.008), 500, 1);
    const Points& places = seeded.particles.restPositions;
    const auto turnsAt = [&](int index) {
      const double angle = std::atan2(places[index].y(), places[index].x());
      return angle / (2 * M_PI) +
             std::floor((places[index].norm() - innerAt(angle)) / pitch + 0.03);
    };
    const BoxTree tree(places);
    for (int a = 0; a < static_cast<int>(places.size()); ++a) {
      for (const int b : tree.within(places[a], 0.01)) {
        const std::array labels = {seeded.parts.labelAt(a), seeded.parts.labelAt(b)};
        ASSERT_TRUE(std::abs(turnsAt(a) - turnsAt(b)) < 0.5 ||
                    !(mpm::isRim(labels[0]) ||
                      seeded.parts.links.link(mpm::partOf(labels[0]), mpm::partOf(labels[1]))))
            << trial << ": " << places[a].transpose();
      }
    }
  }
}

TEST(OnRanks, AForkUnderPressureIsTheSerialOne) {
  for (const int dimension : {2, 3}) {
    Model model = priedFork(dimension, 0.003, 25);
    Load& load = model.loads.emplace_back();
    load.targets = from(0.5);
    load.type = LoadType::Pressure;
    load.pressure = 3e3;
    const auto energyOn = [&](const Ranks& ranks) {
      mpm::Settings settings = mpmSettings(0.03);
      settings.ranks = ranks;
      settings.threads = 1;
      return total(frameAt(*mpm::simulate(model, settings), 0.02), "KineticEnergy");
    };
    const double serial = energyOn({});
    EXPECT_THAT(
        onRanks(3, [&](const Ranks& ranks) { EXPECT_NEAR(energyOn(ranks) / serial, 1, 1e-5); }),
        testing::Each(""));
  }
}

}  // namespace
}  // namespace pm::test
