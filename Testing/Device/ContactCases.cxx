#include "Core/Model/Error.h"
#include "Testing/Device/Cases.h"

namespace pm::test {
namespace {

// A plate across the box, which it turns with.
Wall plateAt(int dimension, double x) {
  Wall plate;
  plate.facets = dimension == 2
                     ? std::vector{segment({x, -0.1, 0}, {x, 0.7, 0})}
                     : std::vector<Facet>{{Vector3(x, -0.1, -1), {x, -0.1, 1}, {x, 2, 0}}};
  plate.friction = 0.2;
  return plate;
}

// A block falls on a beam, which a clamp and a roller carry along. It is a little off the
// grid, or rounding would say whether material lies over its face or its edge.
Model blockOnBeam(int dimension, const Material& material) {
  const double z = 0.0013 * (dimension - 2);
  Model model =
      modelOf(dimension, {slab(dimension, {0, 0, 0}, {0.5, 0.1, 0}, elastic(1e6, 0.3, 1000)),
                          slab(dimension, {0.0313, 0.1037, z}, {0.2013, 0.2, z}, material)});
  model.bodies[1].velocity = {4, -1, 0};
  model.supports.push_back({upTo(0), {true, true, true}, {3, 0, 0}});
  model.supports.push_back({from(0.5), {false, true, false}});
  model.bodies[0].velocity.x() = 3;
  model.loads.emplace_back().targets = from(0.19);
  model.loads[0].force = {0, -50, 0};
  model.gravity = {0, -9.81, 0};
  return model;
}

}  // namespace

std::vector<Check> contactChecksIn(int dimension) {
  std::vector<Check> checks;
  const double cell = dimension == 2 ? 0.0125 : 0.025;
  mpm::Settings settings = mpmSettings(cell);
  const auto add = [&](const std::string& name, const Model& model, double time,
                       std::vector<std::string> totals) {
    checks.push_back({text("MPM ", name, ", ", dimension, "D"), starterOf(model, settings), time,
                      2e-3, std::move(totals)});
  };
  const Material rubber = elastic(1e6, 0.3, 1000);
  const Material water = liquid(2e5, 5, 1000);
  const Material stone = rigid(1e6, 0);
  add("with friction between solids", thrownInBox(dimension, {rubber, metal()}), 0.03,
      {"Wall0Force"});
  add("with liquid on a solid", thrownInBox(dimension, {rubber, water}), 0.03, {"Wall0Force"});
  add("with a rigid body on sand", thrownInBox(dimension, {sand(), stone}), 0.03, {"Wall0Force"});
  add("with two rigid bodies", thrownInBox(dimension, {stone, stone}), 0.03, {"Wall0Force"});
  add("with a block on a moving beam", blockOnBeam(dimension, rubber), 0.04,
      {"Support0Reaction", "Support1Reaction"});

  // The second body reaches the plate only within the run.
  Model divided = thrownInBox(dimension, {sand()});
  divided.walls[0].facets =
      boxFacets({-0.2, 0, -0.2 * (dimension - 2)}, {0.6, 0.6, 0.2 * (dimension - 2)});
  divided.walls.push_back(plateAt(dimension, 0.28));
  divided.bodies.push_back(slab(dimension, {0.39, 0.02, 0}, {0.5, 0.15, 0}, water));
  divided.bodies[1].velocity.x() = -4;
  add("on both sides of a wall", divided, 0.04, {"Wall1Force"});

  add("closing a slit", splitBar(dimension), 0.01, {});

  Model torn = modelOf(dimension, {slab(dimension, {0, 0, 0}, {0.3, 0.1, 0}, brittle(1e6, 2e4))});
  torn.bodies[0].fields["Velocity"] = fieldOf(
      [](const Vector3& at) { return Eigen::VectorXd(Vector3(at.x() < 0.14 ? -2 : 2, 0, 0)); });
  add("breaking in two", torn, 0.03, {});

  settings.cubic = settings.flip = true;
  add("with a rigid block on a beam, cubic FLIP", blockOnBeam(dimension, stone), 0.01,
      {"Support0Reaction"});
  return checks;
}

}  // namespace pm::test
