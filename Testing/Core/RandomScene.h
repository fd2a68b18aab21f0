#pragma once

#include <random>

#include "Testing/Core/Scenes.h"

namespace pm::test {

/// A scene drawn from a seed: for MPM if that is odd, and else for DEM.
class RandomScene {
 public:
  explicit RandomScene(int seed) : random_(seed), isMpm_(seed % 2 == 1) {
    model.dimension = seed % 8 < 6 ? 2 : 3;
    for (int body = 0, count = 1 + below(3); body < count; ++body) {
      addBody(vectorUpTo(0.02) + Vector3(0.35 * body, 0, 0));
    }
    model.gravity = vectorUpTo(10);
  }

  void addConstraints() {
    Wall& wall = model.walls.emplace_back();
    const Vector3 depth(0, 0, 0.2 * (model.dimension - 2));
    wall.facets = boxFacets(Vector3(-0.2, -0.2, 0) - depth, Vector3(1, 0.2, 0) + depth);
    wall.friction = between(0, 1);
    wall.velocity = vectorUpTo(1);
    Load& load = model.loads.emplace_back();
    load.targets = {Target()};
    load.type = below(2) == 0 ? LoadType::Acceleration : LoadType::Attractor;
    load.acceleration = vectorUpTo(20);
    load.strength = between(-5, 5);
    if (typeOf(model.bodies[0].material).isLattice()) {
      model.supports.push_back({upTo(-0.02)});
    }
  }

  /// Puts the bodies in a closed box that stands still, and returns that.
  Box enclose() {
    const Vector3 depth(0, 0, 0.22 * (model.dimension - 2));
    const Box box(Vector3(-0.22, -0.22, 0) - depth, Vector3(0.95, 0.22, 0) + depth);
    Wall& wall = model.walls.emplace_back();
    wall.facets = boxFacets(box.min(), box.max());
    wall.friction = between(0, 1);
    return box;
  }

  /// Gives one number of the scene a value that no sound one has.
  void spoil() {
    std::vector<double*> numbers = {&size_,
                                    &step_,
                                    &model.gravity.y(),
                                    &model.walls[0].friction,
                                    &model.walls[0].velocity.x(),
                                    &model.walls[0].angularVelocity.z(),
                                    &model.loads[0].acceleration.x(),
                                    &model.loads[0].strength};
    Body& body = model.bodies[0];
    numbers.insert(numbers.end(), {&body.thickness, &body.velocity.x(), &body.angularVelocity.z()});
    for (auto& parameter : body.material.parameters) {
      numbers.push_back(&parameter.second);
    }
    const std::array values = {double{NAN}, HUGE_VAL, -HUGE_VAL, 1e300, 1e29,
                               1e12,        1e-29,    1e-300,    0.0,   -1.0};
    *numbers[below(numbers.size())] = values[below(values.size())];
  }

  std::unique_ptr<Simulation> start(RunSettings run = {}) const {
    run.timeStep = step_;
    return isMpm_ ? mpm::simulate(model, {run, 2 * size_}) : dem::simulate(model, {run, size_});
  }

  Model model;

 private:
  // The standard leaves its distributions to each library.
  double between(double low, double high) {
    return low + (high - low) * 0x1p-32 * static_cast<double>(random_());
  }
  int below(std::size_t count) { return static_cast<int>(random_() % count); }
  Vector3 vectorUpTo(double size) {
    return Vector3{between(-size, size), between(-size, size),
                   between(-size, size) * (model.dimension - 2)};
  }

  void addBody(const Vector3& centre) {
    const std::vector<Material> choices = everyMaterial(
        [&](const MaterialType& type) {
          return isMpm_ ? type.hasLaw : type.demForm != DemForm::None;
        },
        {elastic(between(1e5, 1e6), between(0, 0.45), 1000), brittle(1e6, between(1e3, 1e5)),
         liquid(1e5, between(0, 5), 1000), rigid(1e6, 0), sand(), snow(), metal(),
         softJohnsonCook()});
    const Vector3 half = Vector3(0.07, 0.07, 0.07 * (model.dimension - 2)) + vectorUpTo(0.02);
    const Vector3 axis = model.dimension == 2 ? Vector3::UnitZ() : vectorUpTo(1).normalized();
    const Eigen::Affine3d pose =
        Eigen::Translation3d(centre) * Eigen::AngleAxisd(between(0, 3), axis);
    Body& body = model.bodies.emplace_back(
        solidBody(transformed(boxFacets(-half, half), pose), choices[below(choices.size())]));
    body.velocity = vectorUpTo(4);
    body.angularVelocity = between(-5, 5) * axis;
  }

  std::mt19937 random_;
  bool isMpm_;
  double size_ = 0.025;
  double step_ = 0;
};

/// Grains and a clump in a periodic cell that strains, between a belt and a servo, with a gate.
inline Model randomShearCell(int seed) {
  std::mt19937 random(seed);
  const auto upTo = [&](double most) { return most * 0x1p-32 * static_cast<double>(random()); };
  const int dimension = 2 + seed % 2;
  const Vector3 inSpace(1, 1, dimension - 2);
  Points centres;
  for (int i = 0; i < (dimension == 2 ? 15 : 75); ++i) {
    const Vector3 site = Eigen::Vector3i(i % 5, i / 5 % 3, i / 15).cast<double>().array() + 0.5;
    centres.push_back(
        (0.02 * site + Vector3{upTo(2e-4), upTo(2e-4), upTo(2e-4)}).cwiseProduct(inSpace));
  }
  Model model =
      modelOf(dimension, {pointBody(centres, rigid(1e6, 0.0098)),
                          solidBody(boxFacets(Vector3(0.07, 0.0605, 0.01).cwiseProduct(inSpace),
                                              Vector3(0.099, 0.0805, 0.035).cwiseProduct(inSpace)),
                                    rigid(1e6, 0))});
  for (Body& body : model.bodies) {
    body.name = "grains";
    body.velocity = Vector3{1 + upTo(1), 0, -upTo(2)}.cwiseProduct(inSpace);
    body.material.parameters["TwistingFriction"] = upTo(0.1);
  }
  model.gravity = {0, -9.81, 0};
  model.domain = {{Vector3::Zero(), 0.1 * inSpace},
                  {true, false, dimension == 3},
                  {-1 - upTo(1), 0, 0},
                  {0, 0, 300.0 * (dimension - 2)}};
  for (const double height : {-0.05, 0.081}) {
    Wall& wall = model.walls.emplace_back();
    wall.facets = boxFacets(Vector3(-1, height, -1).cwiseProduct(inSpace),
                            Vector3(1, height + 0.05, 1).cwiseProduct(inSpace));
    wall.friction = upTo(1);
  }
  model.walls.push_back(model.walls[0]);
  model.walls[0].name = "belt";
  model.walls[0].surfaceVelocity.x() = -1;
  model.walls[0].startTime = model.walls[2].endTime = upTo(0.01);
  model.walls[1].servo = {dimension == 2 ? 50.0 : 5.0, -Vector3::UnitY(), 0};
  model.interactions = {{"grains", "belt", upTo(1), upTo(1), {}, {}, upTo(1)}};
  return model;
}

/// A plate of a random outline, clamped on one side and loaded on the other: for MPM if the seed is
/// odd, and else for DEM. Any pose but 0 moves and turns it at random, and an odd one mirrors it.
class RandomBracket {
 public:
  RandomBracket(int seed, int pose) : isMpm_(seed % 2 == 1) {
    std::mt19937 random(seed);
    const auto upTo = [&](double most) { return most * 0x1p-32 * static_cast<double>(random()); };
    const double length = 0.3 + upTo(0.1);
    const Points corners = {{0, 0, 0},
                            {0.1 + upTo(0.1), upTo(0.03), 0},
                            {length, upTo(0.03), 0},
                            {length, 0.07 + upTo(0.03), 0},
                            {0.1 + upTo(0.1), 0.07 + upTo(0.03), 0},
                            {0, 0.12, 0}};
    Eigen::Affine3d placement = Eigen::Affine3d::Identity();
    if (pose > 0) {
      placement.translate(Vector3{upTo(5), upTo(5), 0})
          .rotate(Eigen::AngleAxisd(upTo(6), Vector3::UnitZ()))
          .scale(Vector3(pose % 2 == 1 ? -1 : 1, 1, 1));
    }
    const auto beyond = [&](double x, double side) {
      return std::vector<Target>{{0, halfSpaceRegion(placement * Vector3(x, 0, 0),
                                                     placement.linear() * Vector3(side, 0, 0))}};
    };
    model_ = modelOf(
        2, {solidBody(transformed(polygonFacets(corners), placement), elastic(1e9, 0.3, 1000))});
    model_.bodies[0].shape.rounding = 1e-12;
    model_.supports.push_back({beyond(0.03 * (seed / 2 % 2), 1)});
    model_.loads.emplace_back().targets = beyond(length, -1);
    model_.loads[0].force = placement.linear() * Vector3(30, -100, 0);
  }

  std::unique_ptr<Simulation> settle() const {
    mpm::Settings grid = mpmSettings(0.015);
    grid.equilibrium = true;
    return isMpm_ ? mpm::simulate(model_, grid) : dem::simulate(model_, equilibriumSettings(0.008));
  }

 private:
  bool isMpm_;
  Model model_;
};

}  // namespace pm::test
