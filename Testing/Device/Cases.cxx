#include "Testing/Device/Cases.h"

#include "Core/Model/Error.h"

namespace pm::test {
namespace {

bool runsOnDevice(const MaterialType& type) { return type.hasLaw && !type.isRigid(); }

// A graded beam with a clamp that moves, a roller, and a load of each type.
Model loadedBeam(int dimension, const Material& material) {
  Model model = modelOf(dimension, {slab(dimension, {0, 0, 0}, {0.6, 0.1, 0}, material)});
  model.bodies[0].fields["Density"] =
      fieldOf([](const Vector3& at) { return Eigen::VectorXd::Constant(1, 1000 + 500 * at.x()); });
  model.supports.push_back({upTo(0), {true, true, true}, {-0.3, 0, 0}});
  model.supports.push_back({from(0.6), {false, true, false}});
  model.loads.resize(3);
  model.loads[0].targets = from(0.6);
  model.loads[0].force = {100, 0, 0};
  model.loads[0].schedule = Schedule({0, 0, 0.01, 1});
  model.loads[1].targets = upTo(0.4);
  model.loads[1].type = LoadType::Acceleration;
  model.loads[1].acceleration = {0, -30, 0};
  model.loads[2].targets = from(0.2);
  model.loads[2].type = LoadType::Attractor;
  model.loads[2].centre = {0.5, 0.3, 0};
  model.loads[2].strength = 20;
  model.gravity = {0, -9.81, 0};
  return model;
}

// One strikes the other a glancing blow.
Model colliding(int dimension, const Material& material) {
  Model model = modelOf(dimension, {slab(dimension, {0, 0, 0}, {0.3, 0.1, 0}, material),
                                    slab(dimension, {0.08, 0.12, 0}, {0.18, 0.22, 0}, material)});
  model.bodies[1].velocity = {1, -3, 0.2 * (dimension - 2)};
  return model;
}

}  // namespace

Body slab(int dimension, const Vector3& low, const Vector3& high, const Material& material) {
  const Vector3 depth(0, 0, 0.06 * (dimension - 2));
  return solidBody(boxFacets(low - depth, high + depth), material);
}

mpm::Settings onSharedGrid(double cellSize) {
  mpm::Settings settings = mpmSettings(cellSize);
  settings.contact = mpm::Choice::Off;
  return settings;
}

// It slides, far enough to change tiles, into a corner of a box that moves and turns.
Model thrownInBox(int dimension, const std::vector<Material>& materials) {
  Model model = modelOf(dimension, {});
  for (const Material& material : materials) {
    const Vector3 low(0.1, 0.02 + 0.13 * static_cast<double>(model.bodies.size()), 0);
    Body& body =
        model.bodies.emplace_back(slab(dimension, low, low + Vector3(0.17, 0.13, 0), material));
    body.velocity = {4, -1, 0};
    body.angularVelocity.z() = 3;
  }
  const Vector3 depth(0, 0, 0.1 * (dimension - 2));
  Wall& wall = model.walls.emplace_back();
  wall.facets = boxFacets(-depth, Vector3(0.4, 0.6, 0) + depth);
  wall.friction = 0.3;
  wall.velocity = {-0.2, 0.1, 0};
  wall.angularVelocity.z() = 0.3;
  model.gravity = {0, -9.81, 0};
  return model;
}

Model splitBar(int dimension) {
  Model split =
      modelOf(dimension, {slab(dimension, {0, 0, 0}, {0.3, 0.1, 0}, elastic(1e6, 0.3, 1000))});
  split.bodies[0].shape.cracks =
      dimension == 2
          ? std::vector{segment({0.1, 0.053, 0}, {0.3, 0.053, 0})}
          : std::vector<Facet>{{Vector3(0.1, 0.053, 0), {0.9, 0.053, -2}, {0.9, 0.053, 2}}};
  // Its faces part at first, since rounding says whether they touch at time 0.
  split.bodies[0].fields["Velocity"] = fieldOf([](const Vector3& at) {
    const double height = at.y() - 0.053;
    return Eigen::VectorXd(Vector3(0, (std::abs(height) > 0.04 ? -50 : 5) * at.x() * height, 0));
  });
  return split;
}

// MPM's sums of floats come in another order. A lattice is in doubles, but for the CPU's contacts.
std::vector<Check> checksIn(int dimension) {
  std::vector<Check> checks;
  const auto add = [&](const std::string& name, const auto& start, double time, double tolerance,
                       std::vector<std::string> totals) {
    checks.push_back({text(name, ", ", dimension, "D"), start, time, tolerance, std::move(totals)});
  };
  const mpm::Settings plain = onSharedGrid(dimension == 2 ? 0.01 : 0.025);
  mpm::Settings lively = plain;
  lively.cubic = lively.flip = true;
  const Material rubber = elastic(1e6, 0.3, 1000);
  Material hardening = metal();
  hardening.hardeningCurve = {0, 3e4, 0.02, 4e4, 0.1, 5e4};
  // A stiff soil takes so many steps that its shear bands grow from the rounding.
  const Material soil{"Soil", {{"YoungsModulus", 1e6}, {"Cohesion", 2e3}, {"DilationAngle", 10}}};
  const Material mud{"Bingham", {{"BulkModulus", 2e5}, {"Viscosity", 5}, {"YieldStress", 500}}};
  for (const Material& material :
       everyMaterial(runsOnDevice, {soil, mud, rubber, liquid(2e5, 6, 1000), sand(), hardening,
                                    softJohnsonCook(), brittle(1e6, 4e4)})) {
    add("MPM " + material.name, starterOf(thrownInBox(dimension, {material}), plain), 0.04, 2e-3,
        {"Wall0Force"});
  }
  add("MPM liquid on snow",
      starterOf(thrownInBox(dimension, {snow(), liquid(2e5, 5, 1000)}), plain), 0.04, 2e-3,
      {"Wall0Force"});
  Model barred = thrownInBox(dimension, {sand()});
  barred.walls.emplace_back().facets =
      dimension == 2 ? boxFacets({0.33, -1, 0}, {1, 1, 0})
                     : subdivided(boxFacets({0.33, -0.2, -0.2}, {1, 0.8, 0.2}), 9);
  add("MPM at two walls", starterOf(barred, plain), 0.04, 2e-3, {"Wall0Force", "Wall1Force"});
  const std::vector<std::string> reactions = {"Support0Reaction", "Support1Reaction"};
  add("MPM beam", starterOf(loadedBeam(dimension, rubber), mpmSettings(0.025)), 0.03, 2e-3,
      reactions);
  add("MPM beam, cubic FLIP", starterOf(loadedBeam(dimension, rubber), lively), 0.01, 2e-3,
      reactions);

  Model pressed = modelOf(dimension, {slab(dimension, {0, 0, 0}, {0.2, 0.1, 0}, rubber)});
  pressed.bodies[0].angularVelocity.z() = 30;
  pressed.loads.emplace_back().targets = upTo(0.05);
  pressed.loads[0].type = LoadType::Pressure;
  pressed.loads[0].pressure = 2e4;
  add("MPM turning under pressure", starterOf(pressed, mpmSettings(0.025)), 0.03, 2e-3, {});

  add("Lattice turning under pressure", starterOf(pressed, demSettings(0.025)), 0.03, 1e-6,
      {"ExternalWork"});
  Model squeezed = modelOf(dimension, {slab(dimension, {0, 0, 0}, {0.1, 0.1, 0}, rubber)});
  squeezed.supports = {{upTo(0)}, {from(0.1), {true, true, true}, {-2, 0, 0}}};
  add("Lattice pressed flat", starterOf(squeezed, demSettings(0.025)), 0.02, 1e-6,
      {"Support0Reaction"});
  add("Lattice closing a crack", starterOf(splitBar(dimension), demSettings(0.025)), 0.01, 1e-5,
      {"DissipatedEnergy"});

  dem::Settings damped = demSettings(0.025);
  damped.bondDamping = 0.1;
  dem::Settings curved = damped;
  curved.globalDamping = 0.2;
  curved.law = dem::BondLaw::table({0.002, 1, 0.02, 5});
  Model glued = loadedBeam(dimension, rubber);
  glued.bodies.push_back(slab(dimension, {0.2, 0.1, 0}, {0.4, 0.15, 0}, elastic(2e6, 0.2, 500)));
  glued.bodies[1].bondsToTouching = true;
  add("Lattice of springs", starterOf(loadedBeam(dimension, springs(1e4, 0)), demSettings(0.025)),
      0.03, 1e-8, {"ExternalWork"});
  add("Glued lattices", starterOf(glued, damped), 0.03, 1e-8, {"ExternalWork", "DissipatedEnergy"});
  add("Nonlinear lattice", starterOf(loadedBeam(dimension, rubber), curved), 0.03, 1e-8,
      {"DissipatedEnergy"});
  add("Brittle lattice", starterOf(loadedBeam(dimension, brittle(1e6, 8e3)), demSettings(0.025)),
      0.02, 1e-5, {"BrokenBonds", "CrackEnergy"});
  Material tough = brittle(1e6, 8e3);
  tough.parameters["FractureEnergy"] = 20;
  add("Softening lattice", starterOf(loadedBeam(dimension, tough), damped), 0.03, 1e-5,
      {"CrackEnergy"});
  add("Colliding lattices", starterOf(colliding(dimension, rubber), demSettings(0.025, 1e-4)),
      0.012, 1e-4, {"Contacts", "DissipatedEnergy", "LargestOverlap"});
  add("Shattering lattices", starterOf(colliding(dimension, brittle(1e6, 4e3)), damped), 0.016,
      1e-4, {"Contacts", "BrokenBonds", "Fragments", "CrackEnergy"});
  const std::vector<std::string> onWall = {"Wall0Force", "ExternalWork", "DissipatedEnergy"};
  Model thrown = thrownInBox(dimension, {rubber});
  thrown.loads.emplace_back().type = LoadType::Attractor;
  thrown.loads[0].targets = upTo(1);
  thrown.loads[0].strength = 20;
  dem::Settings dragged = damped;
  dragged.globalDamping = 0.05;
  add("Lattice in a turning box", starterOf(thrown, dragged), 0.045, 1e-5, onWall);
  thrown.walls[0].sticky = true;
  // Slowly, or the support would crush what has stuck, and rounding would decide how.
  thrown.bodies[0].velocity.x() = 0.3;
  thrown.supports.push_back({upTo(0.1), {true, false, false}, {0.3, 0, 0}});
  add("Held lattice on a sticky wall", starterOf(thrown, damped), 0.03, 1e-5, onWall);
  add("Lattice breaking on a wall", starterOf(thrownInBox(dimension, {brittle(1e6, 4e3)}), damped),
      0.03, 1e-4, {"Wall0Force", "BrokenBonds", "CrackEnergy"});
  if (dimension == 2) {
    dem::Settings slowLattice = demSettings(0.05);
    mpm::Settings slowGrid = mpmSettings(0.05);
    slowLattice.quasiStatic = slowGrid.quasiStatic = true;
    const Model beam = loadedBeam(dimension, rubber);
    add("Quasi-static lattice", starterOf(beam, slowLattice), 0.002, 1e-6, reactions);
    add("Quasi-static MPM", starterOf(beam, slowGrid), 0.002, 2e-3, reactions);
  }
  return checks;
}

}  // namespace pm::test
