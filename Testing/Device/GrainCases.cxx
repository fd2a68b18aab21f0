#include "Core/Math/Random.h"
#include "Core/Model/Error.h"
#include "Testing/Device/Cases.h"

namespace pm::test {
namespace {

Vector3 inSpace(int dimension, const Vector3& vector) {
  return vector.cwiseProduct(Vector3(1, 1, dimension - 2));
}

std::vector<Facet> boxIn(int dimension, const Vector3& low, const Vector3& high) {
  return boxFacets(inSpace(dimension, low), inSpace(dimension, high));
}

// Of two sizes, a little apart, in the cube from −0.045 to 0.045, and thrown at each other.
Body cloud(int dimension) {
  Random random(7, 0, Random::Places);
  Points centres;
  for (int i = 0; i < (dimension == 2 ? 25 : 125); ++i) {
    const Vector3 cell = Eigen::Vector3i(i % 5, i / 5 % 5, i / 25).cast<double>().array() - 2;
    centres.push_back(inSpace(dimension, 0.018 * cell + 0.0008 * random.inCube()));
  }
  Body body = pointBody(centres, rigid(2e6, 0.008));
  body.fields["Radius"] = fieldOf([](const Vector3& at) {
    return Eigen::VectorXd::Constant(1, std::sin(300 * at.sum()) > 0 ? 0.008 : 0.0065);
  });
  body.fields["Velocity"] = fieldOf([=](const Vector3& at) {
    return Eigen::VectorXd(
        inSpace(dimension, Vector3(0.6, -1, 0.2) - 10 * at + 8 * at.cross(Vector3(1, 1, 1))));
  });
  return body;
}

// Many facets meet each grain.
std::vector<Facet> roundShell(int dimension, double radius) {
  if (dimension == 2) {
    Points corners;
    for (int i = 0; i < 400; ++i) {
      corners.emplace_back(radius * std::cos(M_PI * i / 200), radius * std::sin(M_PI * i / 200), 0);
    }
    return polygonFacets(corners);
  }
  std::vector<Facet> facets = subdivided(boxFacets(-Vector3::Ones(), Vector3::Ones()), 30);
  for (Facet& facet : facets) {
    for (Vector3& corner : facet) {
      corner = radius * corner.normalized();
    }
  }
  return facets;
}

// Grains and clumps fall on a ledge, and from there into an outlet or past it.
Model poured(int dimension) {
  Model model = modelOf(
      dimension, {pointBody({Vector3::Zero()}, rigid(2e6, 0.008)),
                  solidBody(boxIn(dimension, {0, 0, 0}, {0.03, 0.016, 0.016}), rigid(2e6, 0))});
  for (Body& body : model.bodies) {
    const bool isGrain = body.shape.isBarePoints();
    body.insertion.copies = isGrain ? 40 : 6;
    body.insertion.rate = 10.0 * body.insertion.copies;
    body.insertion.start = 0.002;
    body.insertion.placement = Eigen::Scaling(inSpace(dimension, {0.12, 0.01, 0.03}));
    body.velocity = {0, -3, 0};
  }
  model.gravity = {0, -30, 0};
  model.walls.resize(2);
  model.walls[0].facets = boxIn(dimension, {0.07, -0.06, -0.1}, {0.2, -0.05, 0.1});
  model.walls[0].friction = 0.4;
  model.walls[1].facets = boxIn(dimension, {-0.02, -0.09, -0.1}, {0.07, -0.08, 0.1});
  model.walls[1].outlet = true;
  return model;
}

}  // namespace

Model grainsInTurningBox(int dimension) {
  Model model = modelOf(dimension, {cloud(dimension)});
  model.gravity = {0, -9.81, 0};
  Wall& box = model.walls.emplace_back();
  box.facets = boxIn(dimension, Vector3::Constant(-0.048), Vector3::Constant(0.048));
  box.friction = 0.4;
  box.velocity = {-0.2, 0.1, 0};
  box.angularVelocity.z() = 2;
  return model;
}

// The CPU finds the forces of pairs in single precision, and collisions amplify that.
std::vector<Check> grainChecksIn(int dimension) {
  std::vector<Check> checks;
  const auto add = [&](const std::string& name, const Model& model, double time,
                       std::vector<std::string> totals, bool isLinear = false) {
    dem::Settings settings = demSettings(0.008, 4e-5);
    settings.linearContact = isLinear;
    totals.emplace_back("DissipatedEnergy");
    checks.push_back({text(name, ", ", dimension, "D"), starterOf(model, settings), time, 1e-3,
                      std::move(totals)});
  };
  const std::vector<std::string> onWall = {"Wall0Force", "Wall0Torque", "ExternalWork"};
  Model model = grainsInTurningBox(dimension);
  add("Grains in a turning box", model, 0.03, onWall);

  Model resumed = model;
  resumed.walls[0].velocity = resumed.walls[0].angularVelocity = Vector3::Zero();
  resumed.start = startFrom(frameAt(*dem::simulate(resumed, demSettings(0.008)), 0.015));
  add("Grains from a Start", resumed, 0.01, {"Wall0Force"});

  model.bodies[0].material.parameters["RollingFriction"] = 0.2;
  model.bodies[0].material.parameters["Cohesion"] = 2000;
  add("Cohesive grains that resist rolling", model, 0.02, onWall, true);

  model = grainsInTurningBox(dimension);
  model.walls[0].facets = boxIn(dimension, {-0.06, -0.13, -0.06}, {0.06, 0.06, 0.06});
  for (const double radius : {0.04, 0.0015}) {
    const Vector3 centre = radius > 0.01 ? Vector3(0, -0.088, 0) : Vector3(0.009, -0.046, 0);
    model.bodies.push_back(pointBody({centre}, rigid(2e6, radius)));
  }
  add("Grains of very different sizes", model, 0.015, {"Contacts"});

  model = grainsInTurningBox(dimension);
  model.bodies[0].name = "grains";
  model.bodies[0].material.parameters["TwistingFriction"] = 0.1;
  model.walls[0].name = "box";
  model.walls[0].youngsModulus = 5e6;
  model.walls[0].rollingFriction = 0.1;
  model.walls[0].surfaceVelocity = {0.5, 0, 0};
  model.interactions = {{"grains", "grains", 0.2, 0.7, {}, {}, 2.0},
                        {"grains", "box", 0.6, {}, {}, {}, 4.0}};
  add("Adhesive grains on a belt", model, 0.02, {"Wall0Force", "Wall0WornVolume", "ExternalWork"});

  model = grainsInTurningBox(dimension);
  model.walls.push_back(model.walls[0]);
  model.walls[0].endTime = 0.008;
  model.walls[1].startTime = 0.011;
  add("Walls that come and go", model, 0.02, {"Wall0WornVolume", "Wall1Force"});

  model = grainsInTurningBox(dimension);
  model.walls[0].sticky = true;
  add("Grains on a sticky wall", model, 0.02, onWall);

  model = grainsInTurningBox(dimension);
  model.walls[0].facets = roundShell(dimension, dimension == 2 ? 0.062 : 0.074);
  add("Grains in a fine mesh", model, 0.03, onWall);

  model = grainsInTurningBox(dimension);
  model.walls[0].facets = boxIn(dimension, {-0.06, -0.075, -0.06}, {0.06, 0.06, 0.06});
  Body& brick = model.bodies.emplace_back(
      solidBody(boxIn(dimension, {-0.03, -0.07, -0.02}, {0.03, -0.05, 0.02}), rigid(2e6, 0)));
  brick.angularVelocity.z() = 5;
  add("Grains on a clump", model, 0.025, onWall);

  Model loaded = model;
  loaded.loads.resize(2);
  loaded.loads[0].targets = upTo(1);
  loaded.loads[0].type = LoadType::Attractor;
  loaded.loads[0].strength = 30;
  loaded.loads[0].schedule = Schedule({0, 0, 0.01, 1});
  loaded.loads[1].targets = upTo(-0.02);
  loaded.loads[1].targets[0].body = 1;
  loaded.loads[1].type = LoadType::Pressure;
  loaded.loads[1].pressure = 500;
  add("Loads on grains and a clump", loaded, 0.02, {"ExternalWork"});

  // Rounding can give a frame one step more, which changes it by the method's own error.
  checks.push_back({text("Grains on a clump, in automatic steps, ", dimension, "D"),
                    starterOf(model, demSettings(0.008)),
                    0.02,
                    0.02,
                    {"Steps", "GoverningLimit"}});

  model.walls.clear();
  brick.material = elastic(2e5, 0.3, 1000);
  add("Grains on a lattice", model, 0.015, {"ElasticEnergy"});

  add("Insertion and an outlet", poured(dimension), 0.1,
      {"Inserted", "Removed", "RemovedMass", "CarriedEnergy", "Wall0Force"});
  model = poured(dimension);
  model.walls.pop_back();
  for (Body& body : model.bodies) {
    body.velocity.y() = -6;
  }
  add("Falling past the last wall", model, 0.1, {"Wall0Force"});
  model = poured(dimension);
  model.bodies[1].material = elastic(2e5, 0.3, 1000);
  model.bodies[1].angularVelocity.z() = 20;  // Or in flight its stress would be rounding.
  add("Lattices that come and go", model, 0.06, {"Inserted", "RemovedMass", "CarriedEnergy"});
  return checks;
}

}  // namespace pm::test
